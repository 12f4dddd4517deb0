"""Keep an op under a key that holds all that it was made from."""

from collections.abc import Callable
from functools import partial

from helpers.arrays import Array
from helpers.caching import CachingConv1D, Conv1D, solutions
from helpers.caching.exercises.shared import cache_cases, without
from helpers.caching.model.layer import SETTINGS
from helpers.caching.model.ops import Op
from helpers.kit import Exercise, Mistake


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


class KeptOnTheClass(CachingConv1D):
    key: object = None
    op: Op

    def call(self, x: Array) -> Array:
        cls = type(self)
        if self.get_config() != cls.key:
            cls.key, cls.op = self.get_config(), self.make_op()
        return cls.op(x, self.kernel)


class PadsTwice(solutions.KeyedConv1D):
    def call(self, x: Array) -> Array:
        return super().call(self.pad_causal(x) if self.padding == "causal" else x)


class UsesFreeze(solutions.KeyedConv1D):
    def make_op(self) -> Op:
        return solutions.freeze(self)


MISTAKES = [
    Mistake(UsesFreeze, "Your op cannot do causal padding. The one from `self.make_op()` can."),
    Mistake(PadsTwice, "The causal zeros are added twice. The op from `make_op` adds them itself."),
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
        keyed_on(lambda layer, x: "always the same"),
        "The first op outlives an edit. Make a new one when any one of the three settings "
        "differs from those that it was made with.",
    ),
    Mistake(
        KeptOnTheClass,
        "The answers are right, but all your layers share one op or key, so each throws out "
        "another's. Keep both on `self`.",
    ),
    Mistake(
        KeyNeverUpdated,
        "You go on comparing with the first key, a slip that TensorFlow 2.2 made too. When you "
        "store a new op, store its key with it.",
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
        solutions.WatchfulConv1D,
        "An assignment makes a new op even when it leaves the value as it was. Compare the "
        "settings with those that the op was made from.",
    ),
    Mistake(
        keyed_on(lambda layer, x: (layer.strides, layer.op_padding(), layer.dilation_rate)),
        "Your key cannot tell causal padding from valid, but their ops differ. Use `self.padding`.",
    ),
]


full_key = Exercise(
    name="full_key",
    title="A full key",
    solutions=solutions,
    defines="KeyedConv1D",
    cases=partial(cache_cases, keyed=True),
    mistakes=MISTAKES,
    hints=[
        "The key is everything that `make_op` reads. A tuple of those settings will do, and so "
        "will `self.get_config()`.",
        "If the key differs from `self.key`, store a new op and the new key. Either way, finish "
        "by running `self.op` on `x` and `self.kernel`.",
    ],
    why="The key holds all that the op was made from and no more, and the two are stored together.",
)
