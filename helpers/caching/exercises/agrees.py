"""Compare a used layer with a fresh one at every call."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.arrays import Array
from helpers.caching import Call, Conv1D, Conv1DAfter, Edit, conv1d, fresh, outcome, solutions
from helpers.caching.exercises.shared import CAUSAL, DILATE, SAME, STRIDE
from helpers.caching.model.histories import DIGITS, History, calls, ramp
from helpers.kit import Exercise, Mistake, NotYet, Scenario, Seen


class Doubled(Conv1DAfter):
    """Never stale, and unlike every version of the layer: only its own class can judge it."""

    def call(self, x: Array) -> Array:
        return super().call(2 * x)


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
        ("before", 1, [Call(5), Edit("strides", 3), Call(5)]),  # one output begins the other
        ("before", 1, [Call(3), STRIDE, Call(3)]),  # stale, but too short to show it
        ("before", 2, [Call(8), Edit("dilation_rate", 1), Call(4)]),  # only the used layer raises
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
        note = "  # an older version, which stores more" if version == "2.2" else ""
        label = f"layer = conv1d({version!r}, {DIGITS}{dilated}){note}\nhistory = {history}"
        yield Scenario(label, partial(run, version=version, rate=rate, history=history))

    def with_a_past(agrees: Any, history: History) -> Any:
        layer = conv1d("before", DIGITS)
        layer(ramp(5))
        layer.strides = 2
        return agrees(layer, list(history))

    label = f"layer = conv1d('before', {DIGITS}), already called and then given stride 2"
    later: list[History] = [[Call(5)], [SAME, Call(5)]]
    for history in later:
        yield Scenario(f"{label}\nhistory = {history}", partial(with_a_past, history=history))
    yield Scenario(
        f"layer = a subclass that doubles its outputs and stores nothing\nhistory = {[Call(5)]}",
        lambda agrees: agrees(Doubled(DIGITS), [Call(5)]),
    )


def agreements(layer: Conv1D, history: History) -> list[bool]:
    return [outcome(layer, n) == outcome(fresh(layer), n) for n in calls(layer, history)]


def comparing(same: Callable[[Any, Any], bool]) -> Callable[[Conv1D, History], bool]:
    return lambda layer, history: all(
        same(outcome(layer, n), outcome(fresh(layer), n)) for n in calls(layer, history)
    )


def ignores_the_length(layer: Conv1D, history: History) -> bool:
    return all(agreements(layer, [Call(8) if isinstance(s, Call) else s for s in history]))


def calls_directly(layer: Conv1D, history: History) -> bool:
    return all(list(layer(ramp(n))) == list(fresh(layer)(ramp(n))) for n in calls(layer, history))


def renews_the_twin_at_edits(layer: Conv1D, history: History) -> bool:
    twin = fresh(layer)
    for step in history:
        if isinstance(step, Edit):
            setattr(layer, step.setting, step.value)
            twin = fresh(layer)
        elif outcome(layer, step.length) != outcome(twin, step.length):
            return False
    return True


def makes_the_fresh_layer_once(layer: Conv1D, history: History) -> bool:
    twin = fresh(layer)
    return all(outcome(layer, n) == outcome(twin, n) for n in calls(layer, history))


def edits_one_twin(layer: Conv1D, history: History) -> bool:
    twin = fresh(layer)
    both = zip(calls(layer, history), calls(twin, history))
    return all(outcome(layer, n) == outcome(twin, n) for n, _ in both)


def asks_the_fixed_version(layer: Conv1D, history: History) -> bool:
    return all(
        outcome(layer, n) == outcome(Conv1DAfter(layer.kernel, **layer.get_config()), n)
        for n in calls(layer, history)
    )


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
        comparing(lambda got, want: len(got) == len(want)),
        "You compare lengths only, so an edit like your `sneaky` gets through. Compare values.",
    ),
    Mistake(
        comparing(lambda got, want: all(a == b for a, b in zip(got, want))),
        "You compare only as far as the shorter outcome goes, as `zip` does. Compare the whole "
        "outcomes with `==`.",
    ),
    Mistake(
        comparing(lambda got, want: got == want and not isinstance(got, str)),
        "An error is an outcome too. If a fresh layer raises the same one, the two agree.",
    ),
    Mistake(
        comparing(lambda got, want: got == want or isinstance(got, str)),
        "You pass over a call that raises. If a fresh layer does not raise, the two disagree.",
    ),
    Mistake(
        calls_directly,
        "A call may raise, and that must not stop the detector. `outcome(layer, step.length)` "
        "turns an error into something that you can compare.",
    ),
    Mistake(ignores_the_length, "Each call has a length of its own. Use `step.length`."),
    Mistake(
        renews_the_twin_at_edits,
        "A layer that has been called is no longer fresh. Make a new one for each call, and not "
        "only after an edit.",
    ),
    Mistake(
        lambda layer, history: all(agreements(layer, [s for s in history if isinstance(s, Call)])),
        "The edits never reach the layer. `step.setting` holds a name, so assign with "
        "`setattr(layer, step.setting, step.value)`.",
    ),
    Mistake(
        edits_one_twin,
        "Your second layer goes through the same history, so it goes stale in the same way. Make "
        "a new `fresh(layer)` for each call.",
    ),
    Mistake(
        asks_the_fixed_version,
        "You compare with what a correct convolution gives, which suits only one kind of layer. "
        "`fresh(layer)` is of the layer's own class, so it can judge any.",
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
        "Loop over the steps. At an edit, run `setattr(layer, step.setting, step.value)`. There "
        "is nothing to compare until a call.",
        "At a call, compare `outcome(layer, step.length)` with the same for `fresh(layer)`. "
        "One disagreement settles the matter.",
    ],
    why="A fresh layer has no past, so it has nothing to go stale. That makes it a judge for any "
    "cache, with no expected values to write down.",
)
