"""What calls would come to, worked out with no time spent on their arithmetic."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from helpers.algorithm_search.algorithms import ALGORITHMS
from helpers.algorithm_search.clocks import CostModel
from helpers.algorithm_search.examples import example
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.library import Call
from helpers.algorithm_search.model.ops import ConvOps
from helpers.algorithm_search.model.rocm import Rocm
from helpers.conv.geometry import Shape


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


class Time(NamedTuple):
    """Simulated milliseconds."""

    searching: float
    running: float


@cache
def time_for(size: Shape) -> Time:
    """What the search takes, and what each real run takes, for our layer on images of a size."""
    tf, layer = Rocm(), example(size=size)
    winner = ALGORITHMS[tf.plan(layer)[0]]
    return Time(sum(event.ms for event in tf.log), CostModel()(winner, layer))


def time_spent(sizes: Sequence[Shape]) -> Time:
    """The time for a call on each size in turn. Only the first call on a size searches."""
    searching = sum(time_for(size).searching for size in dict.fromkeys(sizes))
    return Time(searching, sum(time_for(size).running for size in sizes))
