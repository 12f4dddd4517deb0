"""Work out, from the evidence alone, what the cache has lost."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from helpers.algorithm_search import ProfileResult, RocmBefore, example, solutions
from helpers.algorithm_search.exercises.shared import written
from helpers.algorithm_search.model.library import Call
from helpers.kit import Exercise, Mistake, NotYet, Scenario

# Each can be set up in the explorer, but for the last two: a tiny buffer, and a slow winner.
LAYERS: list[dict[str, Any]] = [
    {"kernel": 5},
    {"kernel": 3},
    {"kernel": 5, "stride": 2},
    {"kernel": 1},
    {"kernel": 1, "stride": 2, "batch": 1},
    {"kernel": 2, "batch": 1, "channels": 1, "size": (1, 1), "dtype": "float16"},
    {"kernel": 3, "batch": 256},
]


def run(breaks: Any, best: ProfileResult) -> bool:
    verdict = breaks(best)
    if not isinstance(verdict, bool | np.bool_):
        raise NotYet("Return `True` if the call goes wrong, and `False` if it does not.")
    return bool(verdict)


def cases() -> Iterator[Scenario]:
    for changes in LAYERS:
        best = RocmBefore().search(Call(example(**changes)))
        best = best._replace(elapsed_ms=round(best.elapsed_ms, 3))
        yield Scenario(f"example({written(changes)})\nbest = {best}", partial(run, best=best))


MISTAKES = [
    Mistake(
        lambda best: best.algorithm == "fft",
        "FFT does go wrong, but it is not alone. Set the stride to 2 in the explorer.",
    ),
    Mistake(
        lambda best: best.algorithm in ("fft", "gemm"),
        "The winner's name is not enough. With a 1×1 kernel, GEMM works at stride 1 and crashes "
        "at stride 2. What differs between those two results of Find?",
    ),
    Mistake(
        lambda best: best.scratch_size > 1000,
        "You are looking at the right field. But even a very small need is not met.",
    ),
    Mistake(
        lambda best: not solutions.breaks(best),
        "That picks out the calls that work. Return `True` for the others.",
    ),
]

breaks = Exercise(
    name="breaks",
    title="What did the cache lose?",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Find two layers with the same winner, of which one works and the other does not.",
        "Keep the kernel at 1 and change the stride. Then look at that same field of Find's "
        "result for every other layer that works.",
    ],
    why="A call works only if its winner needs no scratch. So the real run gets none: the cache "
    "has kept the winner's name, and lost its size.",
)
