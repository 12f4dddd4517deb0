"""The cases that lesson 1's answers are tried on."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from helpers.caching import Call, Conv1D, Edit, conv1d, fresh, outcome
from helpers.caching.histories import History, calls, ramp
from helpers.caching.review import CachedPositions, Positions
from helpers.conv.arguments import Array
from helpers.kit import NotYet, Scenario, Seen

DIGITS = [1, 10, 100]
UNEVEN = np.array([3, -1, 4, 1, -5, 9, 2, -6, 5])
UNSEEN_STRIDES = itertools.count(100)  # a miss even for a cache that all layers share
STRIDE, DILATE = Edit("strides", 2), Edit("dilation_rate", 2)
VALID, SAME, CAUSAL = (Edit("padding", name) for name in ("valid", "same", "causal"))
HISTORIES: list[History] = [
    [Call(5)],
    [Call(5), STRIDE, Call(5)],
    [Call(5), SAME, Call(5)],
    [Call(6), DILATE, Call(6)],
    [Call(5), CAUSAL, Call(5)],
    [Call(5), STRIDE, Call(5), Edit("strides", 1), Call(5)],
    [CAUSAL, Call(6), DILATE, Call(7)],
    [STRIDE, Call(7), Edit("strides", 1), DILATE, Call(7)],
    [STRIDE, CAUSAL, Call(7), SAME, Call(8)],
    [SAME, Call(9), DILATE, Call(8), Edit("dilation_rate", 3), Call(9), VALID, Call(9)],
]


def freeze_cases() -> Iterator[Scenario]:
    def run(freeze: Any, settings: dict[str, Any], edit: Edit | None, kernel: list[int]) -> Array:
        layer = conv1d("after", DIGITS, **settings)
        op = freeze(layer)
        if not callable(op):
            raise NotYet(
                "`freeze` should return a function, to be called later as `op(x, kernel)`."
            )
        if edit:
            setattr(layer, edit.setting, edit.value)
        return op(ramp(6), np.array(kernel))

    plans: list[tuple[dict[str, Any], Edit | None, list[int]]] = [
        ({}, None, DIGITS),
        *(({e.setting: e.value}, None, DIGITS) for e in (STRIDE, SAME, DILATE)),
        *(({}, edit, DIGITS) for edit in (STRIDE, SAME, DILATE)),
        ({"strides": 3, "padding": "same"}, None, [2, -7]),
    ]
    for settings, edit, kernel in plans:
        label = f"op = freeze(layer)  # {conv1d('after', DIGITS, **settings).get_config()}\n"
        label += f"layer.{edit.setting} = {edit.value!r}\n" if edit else ""
        label += f"op([1, 2, 3, 4, 5, 6], {kernel})"
        yield Scenario(label, partial(run, settings=settings, edit=edit, kernel=kernel))

    def two_ops(freeze: Any) -> Array:
        first = freeze(conv1d("after", DIGITS, strides=2))
        freeze(conv1d("after", DIGITS))
        return first(ramp(6), np.array(DIGITS))

    label = "freeze a layer with stride 2, then another with stride 1, then run the first op"
    yield Scenario(label, two_ops)


def sneaky_cases() -> Iterator[Scenario]:
    def run(history: Any) -> Seen:
        if not isinstance(history, list | tuple) or not all(
            isinstance(s, Edit | Call) for s in history
        ):
            raise NotYet("`sneaky` should be a list of `Edit(...)` and `Call(...)` steps.")
        if not history or not isinstance(history[-1], Call):
            raise NotYet("End the history with a `Call`: an edit alone gives no output.")
        layer = conv1d("before", DIGITS)
        got = [outcome(layer, n) for n in calls(layer, list(history))][-1]
        want = outcome(fresh(layer), history[-1].length)
        kinds = [type(step) for step in history]
        if got != want and (isinstance(got, str) or isinstance(want, str)):
            seen = "an error from one layer"
        elif got != want and len(got) == len(want):
            seen = "the right length, wrong values"
        elif got != want:
            seen = "the wrong length" + ", with causal padding" * (CAUSAL in history)
        elif Edit not in kinds[kinds.index(Call) :]:
            seen = "no edit after a call"
        else:
            seen = "the right values"
        return Seen(seen, f"your layer's last call: {got}\na fresh layer:          {want}")

    yield Scenario("", run)


def agrees_cases() -> Iterator[Scenario]:
    def run(agrees: Any, version: str, rate: int, history: History) -> Seen:
        layer = conv1d(version, DIGITS, dilation_rate=rate)
        story = [
            f"Call({n}) gives {outcome(layer, n)}; a fresh layer, {outcome(fresh(layer), n)}"
            for n in calls(layer, history)
        ]
        verdict = agrees(conv1d(version, DIGITS, dilation_rate=rate), list(history))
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
    ]
    for version, rate, history in plans:
        dilated = f", dilation_rate={rate}" * (rate > 1)
        label = f"layer = conv1d({version!r}, {DIGITS}{dilated})\nhistory = {history}"
        yield Scenario(label, partial(run, version=version, rate=rate, history=history))

    def with_a_past(agrees: Any) -> Any:
        layer = conv1d("before", DIGITS)
        layer(ramp(5))
        return agrees(layer, [STRIDE, Call(5)])

    label = (
        f"layer = conv1d('before', {DIGITS}), already called once\nhistory = {[STRIDE, Call(5)]}"
    )
    yield Scenario(label, with_a_past)


def layer_cases() -> Iterator[Scenario]:
    """Whatever a layer class stores, it must answer as a fresh layer would."""

    def last_output(cls: Any, history: History, **settings: Any) -> Array:
        layer = cls(DIGITS, **settings)
        return [layer(ramp(n)) for n in calls(layer, history)][-1]

    def new_values(cls: Any) -> Array:
        layer = cls(DIGITS)
        layer(ramp(len(UNEVEN)))
        layer.kernel = [2, -7, 3]
        return layer(UNEVEN)

    for history in HISTORIES:
        yield Scenario(f"the last call of {history}", partial(last_output, history=history))
    leaves_causal: History = [Call(5), VALID, Call(5)]
    yield Scenario(
        f"a layer made with padding='causal', then the last call of {leaves_causal}",
        partial(last_output, history=leaves_causal, padding="causal"),
    )
    yield Scenario(
        f"Call(9), then layer.kernel = [2, -7, 3], then layer({UNEVEN.tolist()})", new_values
    )


def cache_cases() -> Iterator[Scenario]:
    """As `layer_cases`, and an op must be reused for as long as it is right."""

    def stores_an_op(cls: Any) -> str:
        layer = cls(DIGITS, strides=next(UNSEEN_STRIDES))
        layer(ramp(8))
        if not layer.ops_made:
            raise NotYet("Your layer never calls `self.make_op()`. Here the cache is to stay.")
        return "an op is made"

    def reuses(cls: Any, first: History, between: Callable[[Conv1D], object]) -> str:
        layer = cls(DIGITS)
        for n in calls(layer, first):
            layer(ramp(n))
        made = layer.ops_made
        between(layer)
        layer(ramp(8))
        return "the op is reused" if layer.ops_made == made else "a new op is made"

    yield from layer_cases()
    yield Scenario("", stores_an_op)
    plans: list[tuple[History, str, Callable[[Conv1D], object]]] = [
        ([Call(8)], "", lambda layer: None),
        ([Call(9)], "", lambda layer: None),
        ([Call(8), STRIDE, Call(8)], "", lambda layer: None),
        ([Call(8)], "layer.name = 'first', then ", lambda x: setattr(x, "name", "first")),
        ([Call(8)], "layer.kernel = [2, -7, 3], then ", lambda x: setattr(x, "kernel", [2, -7, 3])),
    ]
    for first, words, between in plans:
        yield Scenario(
            f"{first}, then {words}Call(8)", partial(reuses, first=first, between=between)
        )


def no_cache_cases() -> Iterator[Scenario]:
    def stored_by_call(cls: Any) -> str:
        layer = cls(DIGITS)
        layer(ramp(5))
        layer.strides = 2
        held = {name: repr(value) for name, value in vars(layer).items()}
        layer(ramp(5))
        if stored := [name for name, value in vars(layer).items() if held.get(name) != repr(value)]:
            raise NotYet(f"The answers are right, but `call` stores `{stored[0]}`. Store nothing.")
        return "nothing is stored"

    yield from layer_cases()
    yield Scenario("", stored_by_call)


def bridge_cases() -> Iterator[Scenario]:
    def calling(cls: Any, name: str, settings: dict[str, Any]) -> Array:
        class Doubled(cls):
            def call(self, x: Array) -> Array:
                return getattr(self, name)(x, 2 * self.kernel)

        return Doubled(DIGITS, **settings)(ramp(6))

    def overriding(cls: Any) -> Array:
        class Doubled(cls):
            def convolution_op(self, x: Array, kernel: Array) -> Array:
                return super().convolution_op(x, 2 * kernel)

        return Doubled(DIGITS)(ramp(6))

    yield from layer_cases()
    variants: list[dict[str, Any]] = [{}, {"strides": 2}, {"padding": "same", "dilation_rate": 2}]
    for name in ("convolution_op", "_convolution_op"):
        for settings in variants:
            label = f"a subclass whose call returns self.{name}(x, 2 * self.kernel)"
            label += f"\nwith {settings}" * bool(settings)
            yield Scenario(label, partial(calling, name=name, settings=settings))
    yield Scenario("a subclass that overrides convolution_op to double the kernel", overriding)


def review_cases() -> Iterator[Scenario]:
    def run(prompts: Any) -> Seen:
        prompts = prompts.tolist() if isinstance(prompts, np.ndarray) else prompts
        if not isinstance(prompts, list | tuple | range) or not 0 < len(prompts) <= 100:
            raise NotYet("`prompts` should be a short list of lengths, such as `[3, 5]`.")
        if not all(isinstance(n, int | np.integer) and 1 <= n <= 10_000 for n in prompts):
            raise NotYet("Each length should be a whole number from 1 to 10,000.")
        patched, seen, story = CachedPositions(), set(), []
        for n in prompts:
            held = len(patched.table)
            got, want = patched(n), Positions()(n)
            seen.add(3 if not np.allclose(got, want) else 2 if n < held else 1 if n == held else 0)
            story.append(f"length {n}: {got[:8].round(2).tolist()}{' ...' * (n > 8)}")
        findings = ["no cache hit", "a hit on the same length", "a harmless hit", "a wrong answer"]
        return Seen(findings[max(seen)], "\n".join(story))

    yield Scenario("", run)
