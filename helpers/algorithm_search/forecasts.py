"""What calls would come to, worked out with no time spent on their arithmetic."""

from typing import Any, NamedTuple

from helpers.algorithm_search.algorithms import ALGORITHMS
from helpers.algorithm_search.libraries import Call
from helpers.algorithm_search.model.ops import ConvOps
from helpers.algorithm_search.model.rocm import Rocm
from helpers.algorithm_search.parameters import ConvParameters


class Forecast(NamedTuple):
    algorithm: str
    given: int
    needed: int | None  # None if the algorithm does not apply


def forecast(tf: ConvOps, layer: ConvParameters) -> Forecast:
    """What a call would be given and what it would need, with no time spent on arithmetic."""
    name, given = tf.plan(layer)
    applies = ALGORITHMS[name] in tf.library.candidates(Call(layer))
    return Forecast(name, given, ALGORITHMS[name].scratch_size(layer) if applies else None)


def key_without(field: str) -> Rocm:
    class Forgetful(Rocm):
        def key(self, layer: ConvParameters) -> Any:
            return tuple(value for name, value in layer._asdict().items() if name != field)

    return Forgetful()
