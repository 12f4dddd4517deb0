"""The layers of the lesson's story, and the times that we measured for them."""

from functools import cache, partial

from helpers.algorithm_search.algorithms import Algorithm
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.library import Call
from helpers.algorithm_search.model.miopen import MIOpen, ProfileResult, find
from helpers.algorithm_search.model.scratch import DEFAULT_LIMIT
from helpers.algorithm_search.parameters import conv_layer
from helpers.recorded import recording

# Each has a different winner, by a margin of about 2 or more.
LAYERS = {
    "audio": conv_layer(channels=128, size=(4096,), filters=1, kernel=7),
    "blur": conv_layer(channels=1, size=(128, 128), filters=1, kernel=21),
    "digits": conv_layer(batch=8, channels=1, size=(28, 28), filters=32, kernel=5),
    "tiny": conv_layer(batch=512, channels=16, size=(4, 4), filters=16, kernel=3),
}
# With a 1x1 kernel, GEMM wins and needs no scratch. So a winner's name does not give its size.
TIMED = LAYERS | {"mix": conv_layer(batch=8, channels=16, size=(32, 32), filters=64, kernel=1)}


def candidates(layer: ConvParameters) -> list[Algorithm]:
    """The algorithms that can compute this layer."""
    return MIOpen().candidates(Call(layer))


@cache
def recorded_times() -> dict[str, dict[str, float]]:
    """Milliseconds by layer and algorithm, of our NumPy code on one processor."""
    return recording("algorithm_search", "times")["ms"]


def recorded_clock(algorithm: Algorithm, layer: ConvParameters, run: object = None) -> float:
    """The milliseconds that we measured, so that a search ends alike on every machine."""
    for name, timed in TIMED.items():
        if layer == timed:
            return recorded_times()[name][algorithm.name]
    raise ValueError(
        f"We recorded times only for the layers {', '.join(TIMED)}, with their own settings. "
        "To time another layer on this machine, pass clock=wall_clock."
    )


def recorded_winner(layer: ConvParameters) -> ProfileResult:
    """The first result of Find, given plenty of memory."""
    results = find(layer, candidates(layer), DEFAULT_LIMIT, partial(recorded_clock, layer=layer))
    return results[0]
