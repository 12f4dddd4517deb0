"""Lesson 1: Keras's Conv1D in five versions, which differ in what they store."""

from helpers.aliases import forward as _forward
from helpers.caching.detector.search import find_stale
from helpers.caching.model.histories import Call, Edit, outcome, random_histories, shrink
from helpers.caching.model.layer import CachingConv1D, Conv1D, fresh
from helpers.caching.model.ops import InvalidArgumentError, convolution
from helpers.caching.model.versions import VERSIONS, Conv1DAfter, Conv1DBefore, conv1d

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
    "find_stale",
    "fresh",
    "outcome",
    "random_histories",
    "shrink",
]
__getattr__ = _forward(__name__)
