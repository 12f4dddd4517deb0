"""AMD's library in mid-2019. It tells an algorithm's scratch size once: in the results of Find."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from helpers.algorithm_search.algorithms import ALGORITHMS, Algorithm
from helpers.algorithm_search.clocks import Clock
from helpers.algorithm_search.model.errors import NoAlgorithm
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.library import Call, Library
from helpers.algorithm_search.model.scratch import Scratch
from helpers.arrays import Array


class ProfileResult(NamedTuple):
    """What one timed run showed."""

    algorithm: str
    elapsed_ms: float
    scratch_size: int = 0


Timer = Callable[[Algorithm], float]
Find = Callable[[ConvParameters, Sequence[Algorithm], int, Timer], list[ProfileResult]]


def find(
    layer: ConvParameters, candidates: Sequence[Algorithm], available: int, time: Timer
) -> list[ProfileResult]:
    """A result for each candidate that fits in `available` bytes, fastest first."""
    results = []
    for algorithm in candidates:
        needed = algorithm.scratch_size(layer)
        if needed <= available:
            results.append(ProfileResult(algorithm.name, time(algorithm), needed))
    return sorted(results, key=lambda result: result.elapsed_ms)


class MIOpen(Library):
    def __init__(self, find: Find = find) -> None:
        self._find = find

    def get_workspace_size(self, call: Call) -> int:
        """The most scratch that any candidate needs. It takes no algorithm."""
        return max(each.scratch_size(call.layer) for each in self.candidates(call))

    def find(self, call: Call, scratch: Scratch, clock: Clock) -> ProfileResult:
        """The fastest algorithm that fits in `scratch`, and how much of it that one needs."""

        def time(algorithm: Algorithm) -> float:
            run = partial(self.execute, call, algorithm.name, scratch)
            return clock(algorithm, call.layer, run)

        results = self._find(call.layer, self.candidates(call), scratch.nbytes, time)
        if not results:
            raise NoAlgorithm(f"Find has no algorithm that fits in {scratch.nbytes:,} bytes.")
        return results[0]

    def obstacle(self, algorithm: Algorithm, call: Call) -> str | None:
        layer, name = call.layer, algorithm.name
        if len(layer.size) == 3 and name != "gemm":
            return "a 2D layer"
        if name in ("fft", "winograd") and (layer.groups > 1 or max(layer.dilation) > 1):
            return "a layer with no groups and no dilation"
        if name == "fft" and call.direction == "backward_filter":
            return "a forward or backward_data call"
        return super().obstacle(algorithm, call)

    def execute(self, call: Call, name: str, scratch: Scratch) -> Array:
        fft, layer = ALGORITHMS["fft"], call.layer
        runs_fft = name == "fft" and fft in self.candidates(call)
        if runs_fft and scratch.nbytes < fft.scratch_size(layer):
            # MIOpen's FFT does nothing and reports success. NaN stands for bytes never written.
            x, _, y = layer.shapes
            return np.full(y if call.direction == "forward" else x, np.nan, layer.dtype)
        return super().execute(call, name, scratch)
