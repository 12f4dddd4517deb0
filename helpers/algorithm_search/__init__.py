"""Lesson 3: searching for a convolution algorithm, and remembering the scratch that it needs."""

from helpers.algorithm_search.algorithms import ALGORITHMS, convolve
from helpers.algorithm_search.autotune import (
    AlgorithmConfig,
    AlgorithmConfigBefore,
    AutoTuneMap,
    Entry,
)
from helpers.algorithm_search.clocks import CostModel, wall_clock
from helpers.algorithm_search.errors import NotApplicable
from helpers.algorithm_search.examples import NETWORK, example, outcome
from helpers.algorithm_search.libraries import MIOpen, ProfileResult
from helpers.algorithm_search.ops import Cuda, Rocm, RocmBefore
from helpers.algorithm_search.parameters import conv_layer

__all__ = [
    "ALGORITHMS",
    "NETWORK",
    "AlgorithmConfig",
    "AlgorithmConfigBefore",
    "AutoTuneMap",
    "CostModel",
    "Cuda",
    "Entry",
    "MIOpen",
    "NotApplicable",
    "ProfileResult",
    "Rocm",
    "RocmBefore",
    "conv_layer",
    "convolve",
    "example",
    "outcome",
    "wall_clock",
]
