"""Keep an op under a key that holds all that it was made from."""

from collections.abc import Callable
from functools import partial

from helpers.arrays import Array
from helpers.caching import CachingConv1D, Conv1D, solutions
from helpers.caching.exercises.shared import cache_cases, without
from helpers.caching.model.layer import SETTINGS
from helpers.caching.model.ops import Op
from helpers.kit import Exercise, Mistake, Mistakes

mistakes = Mistakes()


@mistakes.known(
    "Your layer is right until its padding is causal, and then it raises an error: `convolution` "
    "cannot do causal padding. The op from `self.make_op()` can."
)
class UsesFreeze(solutions.KeyedConv1D):
    def make_op(self) -> Op:
        return solutions.freeze(self)


@mistakes.known(
    "With causal padding, your layer adds the zeros twice. The op from `make_op` adds them "
    "itself, so hand it `x` as it is."
)
class PadsTwice(solutions.KeyedConv1D):
    def call(self, x: Array) -> Array:
        return super().call(self.pad_causal(x) if self.padding == "causal" else x)


@mistakes.known(
    "The answers are right, but running a second layer makes the first one lose its op, as if the "
    "two shared one op or key. Keep both on `self`."
)
class KeptOnTheClass(CachingConv1D):
    key: object = None
    op: Op

    def call(self, x: Array) -> Array:
        cls = type(self)
        if self.get_config() != cls.key:
            cls.key, cls.op = self.get_config(), self.make_op()
        return cls.op(x, self.kernel)


@mistakes.known(
    "Your layer makes a new op whenever the settings differ from those of its first call, and "
    "never when they are the same again. TensorFlow 2.2 made this slip too. When you store a new "
    "op, store its key with it."
)
class KeyNeverUpdated(CachingConv1D):
    key: object = None

    def call(self, x: Array) -> Array:
        if self.get_config() != self.key:
            self.key, self.op = self.key or self.get_config(), self.make_op()
        return self.op(x, self.kernel)


@mistakes.known(
    "The answers are right, but the cache never hits: each call makes a new op. For a hit, the "
    "key must be stored after a miss, and the next call's key must be equal to it (`==`, not "
    "`is`)."
)
class NewOpEachCall(CachingConv1D):
    def call(self, x: Array) -> Array:
        return self.make_op()(x, self.kernel)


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


mistakes.append(
    Mistake(
        keyed_on(lambda layer, x: set(layer.get_config().values())),
        "Your layer keeps its op when stride 2 gives way to dilation 2, so its key cannot tell "
        "which setting has which value. A tuple keeps them apart.",
    )
)
mistakes.extend(
    Mistake(
        key_without(name),
        f"After an edit of `{name}` alone, your layer goes on with the old op. The key has to "
        "change whenever that setting does.",
    )
    for name in SETTINGS
)
mistakes.append(
    Mistake(
        keyed_on(lambda layer, x: "always the same"),
        "The first op outlives an edit. Make a new one when any one of the three settings differs "
        "from those that it was made with.",
    )
)
mistakes.append(
    Mistake(
        solutions.WatchfulConv1D,
        "The answers are right, but an assignment makes a new op even when it leaves the value as "
        "it was. A key compares values: those of now with those that the op was made from.",
    )
)
mistakes.append(
    Mistake(
        keyed_on(lambda layer, x: (layer.strides, layer.op_padding(), layer.dilation_rate)),
        "Your layer keeps its op when the padding goes between valid and causal, but those two "
        "need different ops. `self.padding` tells them apart, and `self.op_padding()` does not.",
    )
)


full_key = Exercise(
    name="full_key",
    title="A full key",
    solutions=solutions,
    defines="KeyedConv1D",
    cases=partial(cache_cases, keyed=True),
    mistakes=mistakes,
    hints=[
        "The stored op is right for as long as the settings that it was made from stay the same. "
        "So begin by listing them: which settings does `make_op` freeze?",
        "At the start of `call`, gather those settings into one value, the key for this call. The "
        "tuple `(self.strides, self.padding, self.dilation_rate)` will do.",
        "Compare that key with `self.key`, the key of the stored op. If they differ, that is a "
        "miss. `self.key` begins as `None`, so the first call is a miss too.",
        "On a miss, store two things: a new op from `self.make_op()` in `self.op`, and the new "
        "key in `self.key`. On a hit, store nothing.",
        "Hit or miss, `self.op` is now right. Finish with `return self.op(x, self.kernel)`, "
        "outside the `if`.",
    ],
    why="The key holds all that the op was made from, and the two are stored together. A key that "
    "holds more, such as the weights, is safe too. It only misses more often: in training, "
    "at every step.",
)
