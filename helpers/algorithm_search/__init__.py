"""Lesson 3: searching for a convolution algorithm, and remembering the scratch that it needs."""

from helpers.algorithm_search.algorithms import ALGORITHMS, convolve
from helpers.algorithm_search.clocks import CostModel, wall_clock
from helpers.algorithm_search.examples import NETWORK, example, outcome
from helpers.algorithm_search.measured import LAYERS, candidates, recorded_clock
from helpers.algorithm_search.model.autotune import (
    AlgorithmConfig,
    AlgorithmConfigBefore,
    AutoTuneMap,
    Entry,
)
from helpers.algorithm_search.model.cuda import Cuda
from helpers.algorithm_search.model.errors import NotApplicable
from helpers.algorithm_search.model.miopen import MIOpen, ProfileResult
from helpers.algorithm_search.model.rocm import Rocm, RocmBefore
from helpers.algorithm_search.parameters import conv_layer
from helpers.aliases import forward as _forward

__all__ = [
    "ALGORITHMS",
    "LAYERS",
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
    "candidates",
    "conv_layer",
    "convolve",
    "example",
    "outcome",
    "recorded_clock",
    "wall_clock",
]
__getattr__ = _forward(__name__)
