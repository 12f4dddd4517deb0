"""The exercises of notebook 07, one to a file. The notebook gives their order."""

from helpers.kit.exercise import gather

globals().update(gather(__name__))
