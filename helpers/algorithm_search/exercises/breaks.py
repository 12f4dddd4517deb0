"""Work out, from the evidence alone, what the cache has lost."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from helpers.algorithm_search import ProfileResult, solutions
from helpers.algorithm_search.measured import TIMED, recorded_winner
from helpers.kit import Exercise, Mistake, NotYet, Scenario
from helpers.kit.compare import kind

# Results for other layers: needs from 0 to beyond 32 bits, each with times that tell nothing.
OTHERS = [
    ProfileResult("gemm", 0.6, 8),
    ProfileResult("gemm", 0.01, 57_600),
    ProfileResult("gemm", 3.0, 0),
    ProfileResult("winograd", 40.0, 0),
    ProfileResult("gemm", 90.0, 2**32),
]


def run(breaks: Any, best: ProfileResult) -> bool:
    verdict = breaks(best)
    if not isinstance(verdict, int | np.integer | np.bool_):  # a size will do: 0 counts as False
        raise NotYet(
            f"Your code gave {kind(verdict)}. Return `True` if the call goes wrong, and `False` if "
            "it does not."
        )
    return bool(verdict)


def cases() -> Iterator[Scenario]:
    for best in [*map(recorded_winner, TIMED.values()), *OTHERS]:
        yield Scenario(f"best = {best}", partial(run, best=best))


mistakes = [
    Mistake(
        lambda best: best.algorithm == "fft",
        "You pick out FFT alone. It does go wrong, but a crash counts too.",
    ),
    Mistake(
        lambda best: best.algorithm in ("fft", "gemm"),
        "The winner's name is not enough. GEMM works on one layer and crashes on another. What "
        "differs between those two results of Find?",
    ),
    Mistake(
        lambda best: best.algorithm != "winograd",
        "The winner's name is not enough. Winograd works, but so do some others. What do their "
        "results of Find have in common?",
    ),
    Mistake(
        lambda best: best.scratch_size > 1000,
        "Your rule is right except for a winner that needs only a few bytes. That goes wrong too.",
    ),
    Mistake(
        lambda best: not solutions.breaks(best),
        "That picks out the calls that work. Return `True` for the others.",
    ),
    Mistake(
        lambda best: True,
        "You say that every call goes wrong, but some work. What do those have in common?",
    ),
]

breaks = Exercise(
    name="breaks",
    title="What did the cache lose?",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Find two layers with the same winner, of which one works and the other does not.",
        "Compare their `scratch_size`. Then look at that field for every other layer that works.",
    ],
    why="A call works only if its winner needs no scratch. So the real run gets none: the cache "
    "has kept the winner's name, and lost its size.",
)
