"""The exercises of the review lab, one to a file. Each file gives its patch away."""

from helpers.kit.exercise import gather

globals().update(gather(__name__))
