"""Compare a used layer with a fresh one at every call."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.arrays import Array
from helpers.caching import Call, Conv1D, Conv1DAfter, Edit, conv1d, fresh, outcome, solutions
from helpers.caching.exercises.shared import CAUSAL, DILATE, SAME, STRIDE
from helpers.caching.model.histories import DIGITS, History, calls, ramp
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario, Seen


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
        ("before", 1, [*map(Call, range(3, 11)), DILATE, Call(12)]),  # stale only at the very end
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

    def other_kernel(agrees: Any, version: str) -> Any:
        return agrees(conv1d(version, [0.5, -7]), [Call(5), DILATE, Call(5)])

    for version in ("after", "before"):
        label = f"layer = conv1d({version!r}, [0.5, -7])\nhistory = {[Call(5), DILATE, Call(5)]}"
        yield Scenario(label, partial(other_kernel, version=version))


mistakes = Mistakes()


def agreements(layer: Conv1D, history: History) -> list[bool]:
    return [outcome(layer, n) == outcome(fresh(layer), n) for n in calls(layer, history)]


@mistakes.known(
    "Only the first step decides your answer. That is what a `return True` inside the loop would "
    "do. One agreement settles nothing, so `True` has to wait until every step has been played."
)
def first_step_only(layer: Conv1D, history: History) -> bool:
    return all(agreements(layer, history[:1]))


@mistakes.known(
    "Your detector lets a call's error escape, and that stops it. `outcome(layer, step.length)` "
    "turns an error into something that you can compare."
)
def calls_directly(layer: Conv1D, history: History) -> bool:
    return all(list(layer(ramp(n))) == list(fresh(layer)(ramp(n))) for n in calls(layer, history))


@mistakes.known(
    "Your verdicts are those for an input of 8 values, whatever the history says. Each call has a "
    "length of its own, `step.length`."
)
def ignores_the_length(layer: Conv1D, history: History) -> bool:
    return all(agreements(layer, [Call(8) if isinstance(s, Call) else s for s in history]))


@mistakes.known(
    "Your detector misses a layer that goes stale through calls alone, with no edit between them. "
    "A layer that has been called is no longer fresh, so each call needs a new `fresh(layer)`."
)
def renews_the_twin_at_edits(layer: Conv1D, history: History) -> bool:
    twin = fresh(layer)
    for step in history:
        if isinstance(step, Edit):
            setattr(layer, step.setting, step.value)
            twin = fresh(layer)
        elif outcome(layer, step.length) != outcome(twin, step.length):
            return False
    return True


@mistakes.known(
    "Your verdicts are those for the history with its edits left out. `step.setting` holds the "
    "name of an attribute, so make an edit with `setattr(layer, step.setting, step.value)`."
)
def skips_the_edits(layer: Conv1D, history: History) -> bool:
    return all(agreements(layer, [step for step in history if isinstance(step, Call)]))


@mistakes.known(
    "Your detector objects only if the layer was stale before the history began. That is what "
    "comes of judging by a second layer that goes through the same history: it goes stale in the "
    "same way. Each call needs a new `fresh(layer)`."
)
def edits_one_twin(layer: Conv1D, history: History) -> bool:
    twin = fresh(layer)
    both = zip(calls(layer, history), calls(twin, history))
    return all(outcome(layer, n) == outcome(twin, n) for n, _ in both)


@mistakes.known(
    "Your detector objects to a layer that is never stale, but does other arithmetic than a plain "
    "convolution. `fresh(layer)` is of the layer's own class, so it can judge any layer."
)
def asks_the_fixed_version(layer: Conv1D, history: History) -> bool:
    return all(
        outcome(layer, n) == outcome(Conv1DAfter(layer.kernel, **layer.get_config()), n)
        for n in calls(layer, history)
    )


@mistakes.known(
    "Your detector judges each call by the settings that the layer had at the start, so its judge "
    "misses the edits. Make a new `fresh(layer)` for each call."
)
def makes_the_fresh_layer_once(layer: Conv1D, history: History) -> bool:
    twin = fresh(layer)
    return all(outcome(layer, n) == outcome(twin, n) for n in calls(layer, history))


@mistakes.known(
    "Your detector misses a layer that was stale before the history began, as if it played the "
    "history on a new copy. Play it on `layer` itself."
)
def plays_on_a_copy(layer: Conv1D, history: History) -> bool:
    return all(agreements(fresh(layer), history))


@mistakes.known(
    "Your detector is right only for a layer whose kernel is [1, 10, 100]. `fresh(layer)` has the "
    "layer's own weights, whatever they are."
)
def assumes_the_kernel(layer: Conv1D, history: History) -> bool:
    return all(
        outcome(layer, n) == outcome(type(layer)(DIGITS, **layer.get_config()), n)
        for n in calls(layer, history)
    )


@mistakes.known(
    "Your detector never objects, even to a layer that is already stale. Can it reach `return "
    "False`? Does it compare `layer` with a layer that has no past?"
)
def never_objects(layer: Conv1D, history: History) -> bool:
    return True


def comparing(same: Callable[[Any, Any], bool]) -> Callable[[Conv1D, History], bool]:
    return lambda layer, history: all(
        same(outcome(layer, n), outcome(fresh(layer), n)) for n in calls(layer, history)
    )


def by_call(index: int, otherwise: Any) -> Callable[[Conv1D, History], bool]:
    """A detector that one call decides. `otherwise` is its answer to a history with none."""
    return lambda layer, history: (agreements(layer, history) or [otherwise])[index]


mistakes.extend(
    Mistake(
        by_call(-1, otherwise),
        "Only the last call decides your answer. A layer can be wrong in the middle of a history "
        "and right again at the end.",
    )
    for otherwise in (True, None)
)
mistakes.extend(
    Mistake(
        by_call(0, otherwise),
        "Only the first call decides your answer. `True` has to wait until every call has agreed.",
    )
    for otherwise in (True, None)
)
mistakes.append(
    Mistake(
        comparing(lambda got, want: len(got) == len(want)),
        "Your detector notices a wrong length, but not wrong values of the right length. Compare "
        "the whole outcomes with `==`.",
    )
)
mistakes.append(
    Mistake(
        comparing(lambda got, want: all(a == b for a, b in zip(got, want))),
        "Your detector is content when the shorter outcome is the start of the longer one, as a "
        "comparison with `zip` would be. Compare the whole outcomes with `==`.",
    )
)
mistakes.append(
    Mistake(
        comparing(lambda got, want: got == want and not isinstance(got, str)),
        "Your detector objects when both layers raise the same error. An error is an outcome too, "
        "so those two agree.",
    )
)
mistakes.append(
    Mistake(
        comparing(lambda got, want: got == want or isinstance(got, str)),
        "Your detector is content whenever the used layer raises an error. If a fresh layer does "
        "not raise it, the two disagree.",
    )
)


agrees = Exercise(
    name="agrees",
    title="The detector",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Go through the history with `for step in history:`. Each step is one of two kinds, and "
        "`isinstance(step, Edit)` tells you which.",
        "At an edit there is nothing to compare yet, so only make the edit. The attribute's name "
        "is a string in `step.setting`, and Python assigns by name with `setattr(layer, "
        "step.setting, step.value)`.",
        "At a call you need two outcomes. One is the used layer's: `outcome(layer, step.length)`. "
        "The other is the same for `fresh(layer)`. Make that fresh layer anew at each call, so "
        "that it has the latest settings and no past.",
        "If the two outcomes differ, the matter is settled, and you can `return False` at once. "
        "If they are equal, carry on: a later call may still differ.",
        "Only when the loop has ended do you know that every call agreed. So `return True` goes "
        "after the loop, and not inside it.",
    ],
    why="A fresh layer has no past, so it has nothing to go stale. That makes it a judge for any "
    "cache, with no expected values to write down.",
)
