"""Lesson 3: searching for a convolution algorithm, and remembering the scratch that it needs."""

from helpers.algorithm_search.algorithms import ALGORITHMS, convolve
from helpers.algorithm_search.autotune import AutoTuneMap
from helpers.algorithm_search.clocks import CostModel, wall_clock
from helpers.algorithm_search.errors import ConvError, NotApplicable
from helpers.algorithm_search.libraries import MIOpen, ProfileResult
from helpers.algorithm_search.ops import Cuda, Rocm, RocmBefore
from helpers.algorithm_search.parameters import conv_layer

__all__ = [
    "ALGORITHMS",
    "AutoTuneMap",
    "ConvError",
    "CostModel",
    "Cuda",
    "MIOpen",
    "NotApplicable",
    "ProfileResult",
    "Rocm",
    "RocmBefore",
    "conv_layer",
    "convolve",
    "wall_clock",
]
