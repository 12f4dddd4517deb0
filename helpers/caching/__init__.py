"""Lesson 1: Keras's Conv1D in five versions, which differ in what they store."""

from helpers.caching.histories import Call, Edit, outcome, random_histories, shrink
from helpers.caching.layer import CachingConv1D, Conv1D, fresh
from helpers.caching.ops import InvalidArgumentError, convolution
from helpers.caching.versions import VERSIONS, Conv1DAfter, Conv1DBefore, conv1d

__all__ = [
    "VERSIONS",
    "CachingConv1D",
    "Call",
    "Conv1D",
    "Conv1DAfter",
    "Conv1DBefore",
    "Edit",
    "InvalidArgumentError",
    "conv1d",
    "convolution",
    "fresh",
    "outcome",
    "random_histories",
    "shrink",
]
