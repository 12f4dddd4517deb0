"""Plausible wrong answers for lesson 1, each with its diagnosis."""

from collections.abc import Callable
from functools import partial
from typing import Any

from helpers.caching import (
    CachingConv1D,
    Call,
    Conv1D,
    Conv1DAfter,
    Conv1DBefore,
    Edit,
    convolution,
    fresh,
    outcome,
    solutions,
)
from helpers.caching.histories import History, calls
from helpers.caching.layer import SETTINGS
from helpers.caching.ops import Op
from helpers.conv.arguments import Array
from helpers.kit import Mistake


def without(setting: str) -> list[str]:
    return [name for name in SETTINGS if name != setting]


def freezes_all_but(setting: str) -> Callable[[Conv1D], Op]:
    return lambda layer: partial(convolution, **{s: getattr(layer, s) for s in without(setting)})


def freezes_kernel_too(layer: Conv1D) -> Op:
    op, weights = solutions.freeze(layer), layer.kernel
    return lambda x, kernel: op(x, weights)


def leaves_live(setting: str) -> Callable[[Conv1D], Op]:
    def freeze(layer: Conv1D) -> Op:
        op = freezes_all_but(setting)(layer)
        return lambda x, kernel: partial(op, **{setting: getattr(layer, setting)})(x, kernel)

    return freeze


def shares_settings(shared: dict[str, Any]) -> Callable[[Conv1D], Op]:
    def freeze(layer: Conv1D) -> Op:
        shared.update(layer.get_config())
        return lambda x, kernel: convolution(x, kernel, **shared)

    return freeze


FREEZE = [
    *(
        Mistake(
            leaves_live(name), f"Your op still reads `{name}` from the layer each time it runs."
        )
        for name in SETTINGS
    ),
    Mistake(
        shares_settings({}),
        "All your ops share one copy of the settings, so a second `freeze` changes the first op. "
        "Keep the copies in local variables.",
    ),
    Mistake(
        lambda layer: lambda x, kernel: convolution(x, kernel, **layer.get_config()),
        "Your op looks at the layer each time it runs, so it sees later edits. That is a live "
        "read, not a snapshot: read the three settings in `freeze`, before the op is made.",
    ),
    Mistake(
        freezes_kernel_too,
        "Your op uses the layer's kernel. It should use the `kernel` that it is handed, or "
        "training would never change the output.",
    ),
    *(
        Mistake(freezes_all_but(name), f"Your op leaves out `{name}`, so it gets the default.")
        for name in SETTINGS
    ),
]

SNEAKY = [
    Mistake(
        [Edit("padding", "same"), Edit("dilation_rate", 2), Call(8)],
        "The snapshot is taken at the first call, so it already holds your edits. "
        "Your history needs a call, then an edit, then another call.",
    ),
    Mistake(
        [Call(8), Edit("strides", 2), Call(8)],
        "That is a stale answer, but its length gives it away. Which padding keeps the output "
        "as long as the input, whatever the dilation?",
    ),
    Mistake(
        [Edit("padding", "causal"), Call(8), Edit("padding", "same"), Call(8)],
        "That is stale, but the length gives it away. This layer was made with valid padding, so "
        "its `_is_causal` stays `False` and no causal zeros are added. Begin with same padding.",
    ),
    Mistake(
        [Call(8), Edit("strides", 1), Call(8)],
        "The last call is right: your edits after the first call make no difference to it.",
    ),
    Mistake(
        [Call(8), Edit("strides", 2), Edit("dilation_rate", 2), Call(8)],
        "One of the two layers raises an error, and an error is not sneaky. Keep the input "
        "longer than the kernel's span, and do not set stride and dilation both above 1.",
    ),
]


def agreements(layer: Conv1D, history: History) -> list[bool]:
    return [outcome(layer, n) == outcome(fresh(layer), n) for n in calls(layer, history)]


def compares_lengths(layer: Conv1D, history: History) -> bool:
    return all(
        len(outcome(layer, n)) == len(outcome(fresh(layer), n)) for n in calls(layer, history)
    )


def makes_the_fresh_layer_once(layer: Conv1D, history: History) -> bool:
    twin = fresh(layer)
    return all(outcome(layer, n) == outcome(twin, n) for n in calls(layer, history))


AGREES = [
    Mistake(
        lambda layer, history: agreements(layer, history)[-1],
        "Only the last call decides your answer. A layer can be wrong in the middle of a history "
        "and right again at the end.",
    ),
    Mistake(
        lambda layer, history: agreements(layer, history)[0],
        "You stop at the first call. Return `True` only after the loop, when all have agreed.",
    ),
    Mistake(
        compares_lengths,
        "You compare lengths only, so the sneaky edit of Exercise 2 gets through. Compare values.",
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
        "Your detector never objects. A layer that has lived through the same history is stale "
        "in the same way: compare with a new `fresh(layer)` at each call.",
    ),
]


def keyed_on(key_of: Callable[[Conv1D, Array], object]) -> type:
    class Keyed(CachingConv1D):
        key: object = None

        def call(self, x: Array) -> Array:
            if key_of(self, x) != self.key:
                self.key, self.op = key_of(self, x), self.make_op()
            return self.op(x, self.kernel)

    return Keyed


def key_without(setting: str) -> type:
    return keyed_on(lambda layer, x: [getattr(layer, name) for name in without(setting)])


class KeyNeverUpdated(CachingConv1D):
    key: object = None

    def call(self, x: Array) -> Array:
        if self.get_config() != self.key:
            self.key, self.op = self.key or self.get_config(), self.make_op()
        return self.op(x, self.kernel)


class NewOpEachCall(CachingConv1D):
    def call(self, x: Array) -> Array:
        return self.make_op()(x, self.kernel)


FULL_KEY = [
    Mistake(
        keyed_on(lambda layer, x: set(layer.get_config().values())),
        "Your key forgets which setting has which value, so stride 2 looks like dilation 2. "
        "A tuple keeps the order.",
    ),
    *(
        Mistake(key_without(name), f"An edit of `{name}` finds the old op: it is not in your key.")
        for name in SETTINGS
    ),
    Mistake(
        KeyNeverUpdated,
        "You go on comparing with the first key, as TensorFlow 2.2 did. When you store a new op, "
        "store its key with it.",
    ),
    Mistake(
        NewOpEachCall,
        "The answers are right, but the cache never hits. Store the key after a miss, and "
        "compare keys by value, with `!=`.",
    ),
    Mistake(
        keyed_on(lambda layer, x: (layer.get_config(), len(x))),
        "Your key holds the input's length, which this op does not depend on. The answers are "
        "right, but each new length makes an op for nothing.",
    ),
    Mistake(
        keyed_on(lambda layer, x: (layer.get_config(), layer.kernel.tolist())),
        "Your key holds the weights. The op is handed them at each call, so it does not depend "
        "on them, and in training this cache would miss at every step.",
    ),
    Mistake(
        keyed_on(lambda layer, x: (layer.strides, layer.op_padding(), layer.dilation_rate)),
        "Your key cannot tell causal padding from valid, but their ops differ. Use `self.padding`.",
    ),
]


def forgets_when(condition: Callable[[str], bool]) -> type:
    class Watchful(solutions.WatchfulConv1D):
        def __setattr__(self, name: str, value: Any) -> None:
            CachingConv1D.__setattr__(self, name, value)
            if condition(name):
                self.op = None

    return Watchful


def watches_all_but(setting: str) -> type:
    return forgets_when(lambda name: name in without(setting))


INVALIDATE = [
    Mistake(
        forgets_when(lambda name: True),
        "`self.op = None` is an assignment too, so `__setattr__` calls itself for ever. Your test "
        "of `name` is missing or always true (as `name == 'a' or 'b'` is). Try `name in (...)`.",
    ),
    Mistake(
        forgets_when(lambda name: name != "op"),
        "New weights throw your op away too, so training would make one at every step. The op "
        "depends on the three settings only.",
    ),
    Mistake(
        forgets_when(lambda name: name not in ("op", "kernel")),
        "Other attributes, which the op does not depend on, throw it away too. List the three "
        "names that matter, not the ones that do not.",
    ),
    Mistake(
        forgets_when(lambda name: False),
        "No edit ever drops the op. `name` is a string such as `'strides'`; set `self.op = None`.",
    ),
    *(
        Mistake(watches_all_but(name), f"An assignment to `{name}` leaves the old op in place.")
        for name in SETTINGS
    ),
]


def live_op(layer: Conv1D, x: Array) -> Array:
    return convolution(x, layer.kernel, layer.strides, layer.op_padding(), layer.dilation_rate)


class LeftoverFlag(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return live_op(self, self.pad_causal(x) if self._is_causal else x)


class LeftoverOp(Conv1DBefore):
    def call(self, x: Array) -> Array:
        x = self.pad_causal(x) if self.padding == "causal" else x
        return self._convolution_op(x, self.kernel)


class NoCausalZeros(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return live_op(self, x)


class AlwaysPads(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return live_op(self, self.pad_causal(x))


class CausalPassedOn(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return convolution(x, self.kernel, **self.get_config())


NO_CACHE = [
    Mistake(AlwaysPads, "`pad_causal` always adds zeros. Call it only when the padding is causal."),
    Mistake(
        LeftoverFlag,
        "The op is live now, but `_is_causal` is a stored value too, worked out in the "
        "constructor. Keras 2.7 shipped with this very leftover.",
    ),
    Mistake(LeftoverOp, "You still call the stored `_convolution_op`. Call `convolution` itself."),
    Mistake(NoCausalZeros, "Causal padding never gets its zeros. Use `x = self.pad_causal(x)`."),
    Mistake(
        CausalPassedOn,
        "`convolution` does not know causal padding. Add those zeros yourself, and hand it "
        "`self.op_padding()`.",
    ),
]


class NoOldName(Conv1DAfter):
    convolution_op, call = solutions.BridgeConv1D.convolution_op, solutions.BridgeConv1D.call


class CallGoesRound(solutions.BridgeConv1D):
    call = Conv1DAfter.call


class OwnKernel(solutions.BridgeConv1D):
    def convolution_op(self, x: Array, kernel: Array) -> Array:
        return live_op(self, x)


class PadsTwice(solutions.BridgeConv1D):
    def convolution_op(self, x: Array, kernel: Array) -> Array:
        return super().convolution_op(self.pad_causal(x) if self.padding == "causal" else x, kernel)


BRIDGE = [
    Mistake(
        NoOldName,
        "The new name works, but old subclasses still look for `_convolution_op`. This release "
        "would be rolled back too. Keep the old name for now.",
    ),
    Mistake(
        CallGoesRound,
        "`call` does not go through `convolution_op`, so a subclass that overrides it is ignored.",
    ),
    Mistake(
        OwnKernel,
        "`convolution_op` uses `self.kernel`. Subclasses call it to pass a kernel of their own.",
    ),
    Mistake(PadsTwice, "The causal zeros are added twice. `call` adds them; the op should not."),
]

REVIEW = [
    Mistake(
        [3, 8],
        "Each prompt is the longest so far, so the table is worked out anew every time. A stale "
        "value needs a cache hit.",
    ),
    Mistake(
        [8, 8],
        "That is a hit, but on a table made for the same length. The patch also reuses a table "
        "that was made for a different one.",
    ),
    Mistake(
        [4, 2],
        "The table is reused for a shorter prompt, but the rows you ask for happen to be right. "
        "When do the values in the table depend on the length?",
    ),
]
