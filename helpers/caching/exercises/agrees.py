"""Compare a used layer with a fresh one at every call."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.caching import (
    Call,
    Conv1D,
    Edit,
    conv1d,
    fresh,
    outcome,
    solutions,
)
from helpers.caching.exercises.shared import CAUSAL, DILATE, SAME, STRIDE
from helpers.caching.model.histories import DIGITS, History, calls, ramp
from helpers.kit import Exercise, Mistake, NotYet, Scenario, Seen


def cases() -> Iterator[Scenario]:
    def run(agrees: Any, version: str, rate: int, history: History) -> Seen:
        layer = conv1d(version, DIGITS, dilation_rate=rate)
        story = [
            f"Call({n}) gives {outcome(layer, n)}; a fresh layer, {outcome(fresh(layer), n)}"
            for n in calls(layer, history)
        ]
        handed = list(history)
        verdict = agrees(conv1d(version, DIGITS, dilation_rate=rate), handed)
        if handed != history:
            raise NotYet("Your code changes `history`, which the caller needs again. Only read it.")
        return Seen(verdict, "\n".join(story))

    plans: list[tuple[str, int, History]] = [
        ("before", 1, [Call(5)]),
        ("before", 1, [STRIDE, Call(5)]),
        ("before", 1, [Call(5), STRIDE, Call(5)]),
        ("after", 1, [Call(5), STRIDE, Call(5)]),
        ("before", 1, [Call(5), STRIDE]),
        ("before", 1, [SAME, Call(5), DILATE, Call(5)]),
        ("before", 1, [Call(5), STRIDE, Call(5), Edit("strides", 1), Call(5)]),
        ("2.7", 1, [CAUSAL, Call(5)]),
        ("2.2", 2, [Call(8), Call(9), Call(8)]),
        ("2.2", 2, [Call(8), Call(9), Call(10), Call(8)]),
        ("after", 2, [Call(8), STRIDE, Call(8)]),
        ("before", 2, [Call(8), STRIDE, Call(8)]),
        ("before", 1, [Call(2), Call(5), SAME, Call(5)]),
        ("before", 1, [Call(5), Edit("strides", 1), Call(6), STRIDE, Edit("strides", 1), Call(5)]),
        ("before", 1, [STRIDE]),
    ]
    for version, rate, history in plans:
        dilated = f", dilation_rate={rate}" if rate > 1 else ""
        label = f"layer = conv1d({version!r}, {DIGITS}{dilated})\nhistory = {history}"
        yield Scenario(label, partial(run, version=version, rate=rate, history=history))

    def with_a_past(agrees: Any) -> Any:
        layer = conv1d("before", DIGITS)
        layer(ramp(5))
        layer.strides = 2
        return agrees(layer, [Call(5)])

    label = f"layer = conv1d('before', {DIGITS}), already called and then given stride 2"
    yield Scenario(f"{label}\nhistory = {[Call(5)]}", with_a_past)


def agreements(layer: Conv1D, history: History) -> list[bool]:
    return [outcome(layer, n) == outcome(fresh(layer), n) for n in calls(layer, history)]


def compares_lengths(layer: Conv1D, history: History) -> bool:
    return all(
        len(outcome(layer, n)) == len(outcome(fresh(layer), n)) for n in calls(layer, history)
    )


def makes_the_fresh_layer_once(layer: Conv1D, history: History) -> bool:
    twin = fresh(layer)
    return all(outcome(layer, n) == outcome(twin, n) for n in calls(layer, history))


def by_call(index: int, otherwise: Any) -> Callable[[Conv1D, History], bool]:
    """A detector that one call decides. `otherwise` is its answer to a history with none."""
    return lambda layer, history: (agreements(layer, history) or [otherwise])[index]


MISTAKES = [
    *(
        Mistake(by_call(index, otherwise), message)
        for index, message in [
            (
                -1,
                "Only the last call decides your answer. A layer can be wrong in the middle of a "
                "history and right again at the end.",
            ),
            (0, "You stop at the first call. Return `True` only after the loop, when all agree."),
        ]
        for otherwise in (True, None)
    ),
    Mistake(
        lambda layer, history: all(agreements(layer, history[:1])),
        "Only the first step decides your answer. Is `return True` inside the loop? It belongs "
        "after it, when every step has been played.",
    ),
    Mistake(
        compares_lengths,
        "You compare lengths only, so an edit like your `sneaky` gets through. Compare values.",
    ),
    Mistake(
        lambda layer, history: all(agreements(layer, [s for s in history if isinstance(s, Call)])),
        "The edits never reach the layer. `step.setting` holds a name, so assign with "
        "`setattr(layer, step.setting, step.value)`.",
    ),
    Mistake(
        makes_the_fresh_layer_once,
        "Your fresh layer is made once, at the start, so it misses the edits. Make a new one "
        "for each call.",
    ),
    Mistake(
        lambda layer, history: all(agreements(fresh(layer), history)),
        "You play the history on a fresh copy, which loses the layer's past. Use `layer` itself.",
    ),
    Mistake(
        lambda layer, history: True,
        "Your detector never objects, even to a layer that is already stale. Can it reach "
        "`return False`? Does it compare `layer` with a layer that has no past?",
    ),
]


agrees = Exercise(
    name="agrees",
    title="The detector",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Loop over the steps. `isinstance(step, Edit)` tells the two kinds apart, and "
        "`setattr(layer, name, value)` assigns to an attribute by its name.",
        "At a call, compare `outcome(layer, step.length)` with the same for `fresh(layer)`. "
        "One disagreement settles the matter.",
    ],
    why="A fresh layer has no past, so it has nothing to go stale. That makes it a judge for any "
    "cache, with no expected values to write down.",
)
