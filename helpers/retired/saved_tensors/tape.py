"""A name that release 0.1 had in its module `tape`."""

from helpers.saved_tensors.checks import gradient_for

__all__ = ["gradient_for"]
