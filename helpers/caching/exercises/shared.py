"""What several exercises of lesson 1 have in common."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.caching import Call, Conv1D, Edit, convolution
from helpers.caching.model.histories import DIGITS, History, calls, ramp
from helpers.caching.model.layer import SETTINGS
from helpers.kit import NotYet, Scenario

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
    [STRIDE, Call(9), Edit("strides", 3), Call(9)],
    [DILATE, Call(9), Edit("dilation_rate", 3), Call(9)],
    [SAME, Call(5), CAUSAL, Call(5), Edit("dilation_rate", 3), Call(2)],
]
OTHER_KERNELS: list[list[float]] = [[2, -7], [4], [0.5, -2.25, 3, 1.5]]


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

    def other_kernel(cls: Any, kernel: list[float], settings: dict[str, Any]) -> Array:
        return cls(kernel, **settings)(UNEVEN / 4)

    def longer_kernel(cls: Any) -> Array:
        layer = cls(DIGITS, padding="causal")
        layer(ramp(6))
        layer.kernel = [2, -7, 3, 5]
        return layer(ramp(6))

    def two_layers(cls: Any) -> Array:
        first, second = cls(DIGITS), cls([2, -7], strides=2)
        first(ramp(6))
        second(ramp(6))
        return first(ramp(6))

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
    variants: list[dict[str, Any]] = [
        {"padding": "causal"},
        {"padding": "causal", "dilation_rate": 3},
        {"padding": "same", "strides": 2},
    ]
    for kernel, settings in itertools.product(OTHER_KERNELS, variants):
        label = f"a layer made with the kernel {kernel} and {settings}"
        label += f"\ncalled on {(UNEVEN / 4).tolist()}"
        yield Scenario(label, partial(other_kernel, kernel=kernel, settings=settings))
    yield Scenario(
        "causal padding, Call(6), then layer.kernel = [2, -7, 3, 5], then Call(6)", longer_kernel
    )
    yield Scenario("Call(6), then a second layer with stride 2 runs, then Call(6)", two_layers)


def cache_cases(keyed: bool = False) -> Iterator[Scenario]:
    """As `layer_cases`, and an op must be reused when nothing about the layer or input is new.

    A cache may be more cautious than it need be, and miss on new weights or a new length.
    """

    def stores_an_op(cls: Any) -> str:
        layer = cls(DIGITS, strides=next(UNSEEN_STRIDES))
        layer(ramp(8))
        if not layer.ops_made:
            raise NotYet(
                "The answers are right, but a new layer gives one without calling "
                "`self.make_op()`. Get each op from there, so that the check can count them."
            )
        return "an op is made"

    def reuses(cls: Any, first: History, between: Callable[[Conv1D], object]) -> str:
        layer = cls(DIGITS)
        for n in calls(layer, first):
            layer(ramp(n))
        made = layer.ops_made
        between(layer)
        layer(ramp(8))
        if layer.ops_made != made:
            raise NotYet("A new op is made, although nothing has changed since the call before.")
        return "the op is reused"

    yield from layer_cases()
    yield Scenario("", stores_an_op)
    plans: list[tuple[History, str, Callable[[Conv1D], object]]] = [
        ([Call(8)], "", lambda layer: None),
        ([Call(8), Call(8)], "", lambda layer: None),
        ([Call(8), STRIDE, Call(8)], "", lambda layer: None),
        ([CAUSAL, Call(8)], "", lambda layer: None),
        ([SAME, DILATE, Call(8)], "", lambda layer: None),
        ([Call(8)], "another layer runs, then ", lambda x: type(x)(DIGITS, strides=2)(ramp(8))),
    ]
    if keyed:
        plans.append(([Call(8)], "layer.strides = 1 again, ", lambda x: setattr(x, "strides", 1)))
    for first, words, between in plans:
        yield Scenario(
            f"{first}, then {words}Call(8)", partial(reuses, first=first, between=between)
        )


def without(setting: str) -> list[str]:
    return [name for name in SETTINGS if name != setting]


def live_op(layer: Conv1D, x: Array) -> Array:
    return convolution(x, layer.kernel, layer.strides, layer.op_padding(), layer.dilation_rate)
