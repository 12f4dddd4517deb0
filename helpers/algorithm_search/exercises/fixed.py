"""Store the size, and read it back."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from helpers.algorithm_search import (
    ALGORITHMS,
    AlgorithmConfig,
    MIOpen,
    ProfileResult,
    Rocm,
    example,
    solutions,
)
from helpers.algorithm_search.measured import TIMED, recorded_clock, recorded_winner
from helpers.algorithm_search.model.library import Call
from helpers.algorithm_search.repairs import AssumeZero, SearchAgain, WorstCase
from helpers.algorithm_search.solutions import Fixed
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario
from helpers.kit.compare import kind

BEST = recorded_winner(TIMED["blur"])
MISPLACED = (
    "The size sits in the config's second field, which is meant for an algorithm. Pass it by "
    "name: `scratch_size=...`."
)
HIDDEN = (
    "After your `remember` has run, `self.scratch_size` is no longer a method: a value has taken "
    "its place. The size belongs in the config."
)


class NextRelease(MIOpen):
    """A library whose algorithms have come to need a little more than today's formulas say."""

    def find(self, call: Call, scratch: Any, clock: Any) -> ProfileResult:
        best = super().find(call, scratch, clock)
        return best._replace(scratch_size=best.scratch_size + 256)


def stored(cls: Any) -> str:
    """Look at the config itself, so that its faults are named whatever the other method does."""
    tf = cls()
    had_the_method = callable(tf.scratch_size)
    config = tf.remember(BEST)
    if had_the_method and not callable(tf.scratch_size):
        raise NotYet(HIDDEN)
    if not hasattr(config, "algorithm"):
        raise NotYet(
            f"`remember` gave {kind(config)} with no attribute `.algorithm`. A config needs one, "
            "because TensorFlow reads the winner's name from it."
        )
    if config.algorithm is None:
        raise NotYet('Your config names no algorithm, and to TensorFlow that means "search".')
    if not isinstance(config.algorithm, str) or config.algorithm != BEST.algorithm:
        raise NotYet("The config's `algorithm` should be the winner's name, `best.algorithm`.")
    fallback = getattr(config, "algorithm_no_scratch", None)
    if fallback == BEST.scratch_size:
        raise NotYet(MISPLACED)
    if fallback is not None:
        raise NotYet("Leave `algorithm_no_scratch` unset: Find gave no second choice.")
    return config.algorithm


def calls(cls: Any, names: list[str], **options: Any) -> dict[str, Any]:
    tf = cls(clock=recorded_clock, **options)
    real_runs = [tf.plan(TIMED[name]) for name in names]
    return {"algorithm and scratch": real_runs, "searches": tf.searches}


def calls_on(names: list[str], remark: str = "", **options: Any) -> Scenario:
    lines = [f"calls on {', then '.join(names)}", remark]
    for name in dict.fromkeys(names):
        best = Rocm(clock=recorded_clock, **options).search(Call(TIMED[name]))
        lines.append(f"for {name}, Find reports {best.algorithm} and {best.scratch_size:,} bytes")
    return Scenario("\n".join(filter(None, lines)), partial(calls, names=names, **options))


def two_gemm_layers(cls: Any) -> list[tuple[str, int]]:
    tf = cls()
    return [tf.plan(example(stride=stride)) for stride in (3, 2, 3)]


def both_directions(cls: Any) -> list[tuple[str, int]]:
    tf = cls()
    return [tf.plan(example(), way) for way in ("forward", "backward_filter", "forward")]


def cases() -> Iterator[Scenario]:
    yield Scenario(f"remember({BEST})", stored)
    yield calls_on(["blur"])
    yield calls_on(["digits", "digits"])
    yield calls_on(["audio", "audio"])
    yield calls_on(["blur", "digits", "blur"])
    yield calls_on(["digits", "mix", "tiny", "digits", "mix"])
    yield calls_on(["blur", "blur"], "with little memory to lend", limit=4_000_000)
    yield calls_on(["blur", "blur"], "with a later release of MIOpen", library=NextRelease())
    yield Scenario("two layers that GEMM wins, and then the first again", two_gemm_layers)
    yield Scenario(
        "one layer's output, then its filters' gradient (which has a search and a config of its "
        "own),\nthen its output again",
        both_directions,
    )


mistakes = Mistakes(
    [
        Mistake(
            AssumeZero,
            "Every real run still gets 0 bytes. Store `best.scratch_size`, and read it back.",
        ),
        Mistake(
            WorstCase,
            "Each real run gets the most that any candidate needs, which can be far more than the "
            "winner needs.",
        ),
        Mistake(
            SearchAgain,
            "The sizes are right, but every real run starts another search. Only a miss should "
            "search, and only once.",
        ),
    ]
)


@mistakes.known(MISPLACED)
class SizeAsFallback(Fixed):
    def remember(self, best: Any) -> Any:
        return AlgorithmConfig(best.algorithm, best.scratch_size)


@mistakes.known(HIDDEN)
class HidesTheMethod(Fixed):
    def remember(self, best: ProfileResult) -> Any:
        vars(self)["scratch_size"] = best.scratch_size
        return super().remember(best)


@mistakes.known(
    "A number is being called as if it were a function. A candidate's `scratch_size` is a method, "
    "but in a config, and in `best`, it is already a number, and takes no brackets."
)
class CallsTheNumber(Fixed):
    def scratch_size(self, call: Any, config: Any) -> int:
        return config.scratch_size(call)


@mistakes.known(
    "The size comes back as `None`. `remember` has to put it in the config, and the method "
    "`scratch_size` has to return it."
)
class SizeUnset(Fixed):
    def remember(self, best: ProfileResult) -> Any:
        return AlgorithmConfig(best.algorithm)


@mistakes.known(
    "A winner that needs no scratch gets the most that any candidate needs. A stored 0 is a real "
    "answer, though `or` and `if` take it for a missing one."
)
class ZeroMeansUnset(Fixed):
    def scratch_size(self, call: Any, config: Any) -> int:
        return config.scratch_size or self.library.get_workspace_size(call)


@mistakes.known(
    "Every real run gets the size from the latest search, whichever layer that was for. Each "
    "layer needs its own, so the size belongs in the config."
)
class OnSelf(Fixed):
    def remember(self, best: ProfileResult) -> Any:
        self.size = best.scratch_size
        return super().remember(best)

    def scratch_size(self, call: Any, config: Any) -> int:
        return self.size


@mistakes.known(
    "Layers with the same winner get the same size. The size depends on the layer too, so it "
    "belongs in the config."
)
class ByAlgorithm(Fixed):
    sizes: dict[str, int] = {}

    def remember(self, best: ProfileResult) -> Any:
        self.sizes[best.algorithm] = best.scratch_size
        return super().remember(best)

    def scratch_size(self, call: Any, config: Any) -> int:
        return self.sizes[config.algorithm]


@mistakes.known(
    "Your sizes follow today's formulas, even when Find reports something else. The formulas are "
    "the library's own business, and may change with any release. Use the size that Find reported."
)
class ByFormula(Fixed):
    def scratch_size(self, call: Any, config: Any) -> int:
        return ALGORITHMS[config.algorithm].scratch_size(call.layer)


def always(size: int) -> type:
    class OneSize(Fixed):
        def scratch_size(self, call: Any, config: Any) -> int:
            return size

    return OneSize


for example_size in (BEST.scratch_size, 7_798_784):  # the stub's example, in each edition
    mistakes.append(
        Mistake(
            always(example_size),
            "Every layer gets the same size. Read each one's own from `config`.",
        )
    )


fixed = Exercise(
    name="fixed",
    title="Cache the whole decision",
    solutions=solutions,
    defines="Fixed",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "`best` is the first result of Find, so it has `.algorithm` and `.scratch_size`.",
        "Whatever `remember` returns comes back to `scratch_size` as `config`, on every call "
        "for that layer.",
        "Have `remember` return an object that holds both the name and the size. Then "
        "`scratch_size` has only to return that field of `config`.",
    ],
    why="The size is written down at the one moment when it is known, beside the algorithm that "
    "it belongs to.",
)
