"""Store the size, and read it back."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from helpers.algorithm_search import (
    ALGORITHMS,
    AlgorithmConfig,
    AutoTuneMap,
    CostModel,
    MIOpen,
    ProfileResult,
    example,
    solutions,
)
from helpers.algorithm_search.exercises.shared import written
from helpers.algorithm_search.model.library import Call
from helpers.algorithm_search.repairs import AssumeZero, SearchAgain, WorstCase
from helpers.algorithm_search.solutions import Fixed
from helpers.kit import Exercise, Mistake, NotYet, Scenario
from helpers.kit.compare import kind


class NextRelease(MIOpen):
    """A library whose algorithms have come to need a little more than today's formulas say."""

    def find(self, call: Call, scratch: Any, clock: Any) -> ProfileResult:
        best = super().find(call, scratch, clock)
        return best._replace(scratch_size=best.scratch_size + 256)


BEST = ProfileResult("fft", 0.7, 7_798_784)
MISPLACED = (
    "The size sits in the config's second field, which is meant for an algorithm. Pass it by "
    "name: `scratch_size=...`."
)


def stored(cls: Any) -> str:
    """Look at the config itself, so that its faults are named whatever the other method does."""
    config = cls().remember(BEST)
    if not hasattr(config, "algorithm"):
        raise NotYet(f"`remember` should return a `Config`, but gave {kind(config)}.")
    fallback = getattr(config, "algorithm_no_scratch", None)
    if config.algorithm is None:
        raise NotYet('Your config names no algorithm, and to TensorFlow that means "search".')
    if not isinstance(config.algorithm, str) or config.algorithm != BEST.algorithm:
        raise NotYet("The config's `algorithm` should be the winner's name, `best.algorithm`.")
    if fallback == BEST.scratch_size:
        raise NotYet(MISPLACED)
    if fallback is not None:
        raise NotYet("Leave `algorithm_no_scratch` unset: Find gave no second choice.")
    if config != cls().remember(BEST):
        raise NotYet(
            "The same result gives two configs that are not equal, so no two searches could "
            "agree. Use your `Config`, which has an `__eq__`."
        )
    return config.algorithm


def both_directions(cls: Any) -> list[tuple[str, int]]:
    tf = cls()
    return [tf.plan(example(), way) for way in ("forward", "backward_filter", "forward")]


def cases() -> Iterator[Scenario]:
    yield Scenario(f"remember({BEST})", stored)

    def run(cls: Any, history: list[dict[str, int]], options: Any = dict) -> dict[str, Any]:
        tf = cls(**options())
        plans = [tf.plan(example(**changes)) for changes in history]
        return {"algorithm and scratch": plans, "searches": tf.searches}

    def patient() -> dict[str, Any]:
        return {"clock": CostModel(noise=0.01), "cache": partial(AutoTuneMap, threshold=2)}

    plans: list[tuple[list[dict[str, int]], str, Any]] = [
        ([{}], "", dict),
        ([{"batch": 1}] * 2, "", dict),
        ([{"kernel": 3}] * 2, "", dict),
        ([{}, {"stride": 2}, {}], "", dict),
        ([{"stride": 2}, {"stride": 3}, {"stride": 2}], "", dict),
        ([{}] * 2, "with a limit of 4 MB", lambda: {"limit": 4_000_000}),
        ([{}] * 2, "with a later release of the library", lambda: {"library": NextRelease()}),
        ([{}] * 3, "with noisy timings, and a cache that waits for 2 equal configs", patient),
    ]
    for history, remark, options in plans:
        label = ", ".join(f"example({written(changes)})" for changes in history)
        label = f"calls on {label}\n{remark}".strip()
        yield Scenario(label, partial(run, history=history, options=options))
    yield Scenario(
        "example() forward, then for its filters' gradient, then forward", both_directions
    )


class OnSelf(Fixed):
    def remember(self, best: ProfileResult) -> Any:
        self.size = best.scratch_size
        return super().remember(best)

    def scratch_size(self, call: Any, config: Any) -> int:
        return self.size


class ByAlgorithm(Fixed):
    sizes: dict[str, int] = {}

    def remember(self, best: ProfileResult) -> Any:
        self.sizes[best.algorithm] = best.scratch_size
        return super().remember(best)

    def scratch_size(self, call: Any, config: Any) -> int:
        return self.sizes[config.algorithm]


class ByFormula(Fixed):
    def scratch_size(self, call: Any, config: Any) -> int:
        return ALGORITHMS[config.algorithm].scratch_size(call.layer)


class OneSize(Fixed):
    def scratch_size(self, call: Any, config: Any) -> int:
        return BEST.scratch_size


class SizeUnset(Fixed):
    def remember(self, best: ProfileResult) -> Any:
        return AlgorithmConfig(best.algorithm)


class ZeroMeansUnset(Fixed):
    def scratch_size(self, call: Any, config: Any) -> int:
        return config.scratch_size or self.library.get_workspace_size(call)


class KeepsTheTime(Fixed):
    def remember(self, best: ProfileResult) -> Any:
        return best


class SizeAsFallback(Fixed):
    def remember(self, best: Any) -> Any:
        return solutions.Config(best.algorithm, best.scratch_size)


class HidesTheMethod(Fixed):
    def remember(self, best: ProfileResult) -> Any:
        vars(self)["scratch_size"] = best.scratch_size
        return super().remember(best)


MISTAKES = [
    Mistake(SizeAsFallback, MISPLACED),
    Mistake(
        HidesTheMethod,
        "`self.scratch_size` is the method, and you have put a number in its place. The size "
        "belongs in the config.",
    ),
    Mistake(
        AssumeZero, "Every run still gets 0 bytes. Store `best.scratch_size`, and read it back."
    ),
    Mistake(WorstCase, "That is the worst case, which can be far more than the winner needs."),
    Mistake(SearchAgain, "The sizes are right, but every call searches. A hit should not."),
    Mistake(
        SizeUnset,
        "The size comes back as `None`. `remember` has to put it in the config, with "
        "`scratch_size=...`, and the method `scratch_size` has to return it.",
    ),
    Mistake(
        ZeroMeansUnset,
        "A winner that needs no scratch gets the worst case. A stored 0 is a real answer, though "
        "`or` and `if` take it for a missing one.",
    ),
    Mistake(
        OnSelf,
        "You keep one size, from the latest search. Each layer needs its own, so it belongs in "
        "the config.",
    ),
    Mistake(
        ByAlgorithm,
        "You keep one size for each algorithm. It depends on the layer too, so it belongs in the "
        "config.",
    ),
    Mistake(
        ByFormula,
        "You work the size out from a formula. That is the library's private business, and may "
        "change with any release. Use the size that Find reported.",
    ),
    Mistake(
        KeepsTheTime,
        "Your config includes the measured time, so no two searches ever agree. Keep the "
        "decision, and leave out the evidence for it.",
    ),
    Mistake(OneSize, "Every layer gets our layer's size. Read each one's own from `config`."),
]


fixed = Exercise(
    name="fixed",
    title="Cache the whole decision",
    solutions=solutions,
    defines="Fixed",
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "`best` is the first result of Find, so it has `.algorithm` and `.scratch_size`.",
        "Whatever `remember` returns comes back to `scratch_size` as `config`, on every call "
        "for that layer.",
    ],
    why="The size is written down at the one moment when it is known, beside the algorithm that "
    "it belongs to.",
)
