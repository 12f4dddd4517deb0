"""How long an algorithm takes. A clock is given the algorithm, the layer and a way to run it."""

import math
import time
from collections.abc import Callable

import numpy as np

from helpers.algorithm_search.algorithms import Algorithm
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.arguments import whole

Clock = Callable[[Algorithm, ConvParameters, Callable[[], object]], float]


def wall_clock(algorithm: Algorithm, layer: ConvParameters, run: Callable[[], object]) -> float:
    """The milliseconds that one run takes on this machine."""
    start = time.perf_counter()
    run()
    return 1000 * (time.perf_counter() - start)


class CostModel:
    """Milliseconds on an invented device, worked out from counts. It never runs anything."""

    MULTIPLICATIONS_PER_MS = 100e6
    SCRATCH_BYTES_PER_MS = 20e6
    DIRECT_PENALTY = 3  # the others do their multiplying in large matrix products

    def __init__(self, noise: float = 0.0, seed: int = 0) -> None:
        if not isinstance(noise, int | float | np.number) or not 0 <= noise <= 1:
            raise ValueError(f"noise must be from 0 to 1 (0.1 is about 10%), but got {noise!r}.")
        self.noise = noise
        self.rng = np.random.default_rng(whole("seed", seed, 0))

    def __call__(self, algorithm: Algorithm, layer: ConvParameters, run: object = None) -> float:
        penalty = self.DIRECT_PENALTY if algorithm.name == "direct" else 1
        ms = penalty * algorithm.multiplications(layer) / self.MULTIPLICATIONS_PER_MS
        ms += algorithm.scratch_traffic(layer) / self.SCRATCH_BYTES_PER_MS
        return ms * math.exp(self.noise * self.rng.standard_normal())
