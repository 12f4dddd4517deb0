"""The still figures and tables of lesson 3."""

from helpers.algorithm_search.figures.arithmetic import W, X, direct_and_gemm, fft_and_winograd
from helpers.algorithm_search.figures.crops import padding, running_time
from helpers.algorithm_search.figures.scratch import (
    GIB,
    MB,
    against_real_gpus,
    lending,
    needs,
    network,
)
from helpers.algorithm_search.figures.search import (
    buffers,
    dialogues,
    evidence,
    outputs,
    two_calls,
    winners,
)
from helpers.algorithm_search.survey import survey
from helpers.aliases import forward

__all__ = [
    "GIB",
    "MB",
    "W",
    "X",
    "against_real_gpus",
    "buffers",
    "dialogues",
    "direct_and_gemm",
    "evidence",
    "fft_and_winograd",
    "lending",
    "needs",
    "network",
    "outputs",
    "padding",
    "running_time",
    "survey",
    "two_calls",
    "winners",
]
__getattr__ = forward(__name__)
