"""The exercises of lesson 5, one to a file. The notebook gives their order."""

from helpers.kit.exercise import gather

globals().update(gather(__name__))
