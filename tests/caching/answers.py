"""Right answers written differently from the reference, for tests/course."""

import numpy as np

from helpers.caching import (
    CachingConv1D,
    Call,
    Conv1DAfter,
    Conv1DBefore,
    Edit,
    convolution,
    fresh,
    outcome,
)


def closure(layer):
    s, p, d = layer.strides, layer.padding, layer.dilation_rate
    return lambda values, weights: convolution(values, weights, s, p, d)


def config_copy(layer):
    config = layer.get_config()
    return lambda x, kernel: list(convolution(x, kernel, **config))


def counting(layer, history):
    wrong = 0
    for step in history:
        if hasattr(step, "length"):
            wrong += outcome(fresh(layer), step.length) != outcome(layer, step.length)
        else:
            setattr(layer, step.setting, step.value)
    return wrong == 0


def recursive(layer, history):
    match history:
        case [Edit(name, value), *rest]:
            setattr(layer, name, value)
            return recursive(layer, rest)
        case [Call(n), *rest]:
            return outcome(layer, n) == outcome(fresh(layer), n) and recursive(layer, rest)
    return np.True_


class ConfigKey(CachingConv1D):
    key = None

    def call(self, x):
        if self.key != self.get_config():
            self.op = self.make_op()
            self.key = self.get_config()
        return self.op(x, self.kernel)


class SharedDictionary(CachingConv1D):
    ops = {}

    def call(self, x):
        key = tuple(self.get_config().values())
        if key not in self.ops:
            self.ops[key] = self.make_op()
        return self.ops[key](x, self.kernel)


class Forgets(CachingConv1D):
    op = None

    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name == "strides" or name == "padding" or name == "dilation_rate":
            super().__setattr__("op", None)

    def call(self, x):
        self.op = self.op or self.make_op()
        return self.op(x, self.kernel)


class ForgetsOnChange(Forgets):
    def __setattr__(self, name, value):
        if name in ("strides", "padding", "dilation_rate") and vars(self).get(name) != value:
            vars(self).pop("op", None)
        CachingConv1D.__setattr__(self, name, value)


class PadsByHand(Conv1DBefore):
    def call(self, x):
        config = self.get_config()
        if config["padding"] == "causal":
            x = np.pad(x, ((len(self.kernel) - 1) * self.dilation_rate, 0))
            config["padding"] = "valid"
        return convolution(x, self.kernel, **config)


class NoBuild(Conv1DBefore):
    def build(self, length):
        pass

    def call(self, x):
        x = self.pad_causal(x) if self.padding == "causal" else x
        return convolution(x, self.kernel, **{**self.get_config(), "padding": self.op_padding()})


class Public(Conv1DAfter):
    def convolution_op(self, x, kernel):
        return convolution(x, kernel, **{**self.get_config(), "padding": self.op_padding()})

    def call(self, x):
        return self.convolution_op(
            self.pad_causal(x) if self.padding == "causal" else x, self.kernel
        )


class Alias(Public):
    _convolution_op = Public.convolution_op


class KeepsTheSnapshot(Public):
    build = Conv1DBefore.build


def returns_inside_the_loop(layer, history):
    for step in history:
        if isinstance(step, Edit):
            setattr(layer, step.setting, step.value)
        elif outcome(layer, step.length) != outcome(fresh(layer), step.length):
            return False
        return True


def empties_the_history(layer, history):
    return counting(layer, [history.pop(0) for _ in range(len(history))])


def runs_a_twin(layer):
    twin = fresh(layer)

    def op(x, kernel):
        twin.kernel = kernel
        return twin(x)

    return op


class StoresTheFlag(NoBuild):
    def call(self, x):
        self._is_causal = self.padding == "causal"
        return super().call(x)


class KeepsTheFlagTrue(Conv1DBefore):
    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name == "padding":
            self._is_causal = value == "causal"

    def call(self, x):
        x = self.pad_causal(x) if self._is_causal else x
        return convolution(x, self.kernel, self.strides, self.op_padding(), self.dilation_rate)


class OldNameForgetsCausal(Public):
    def _convolution_op(self, x, kernel):
        return convolution(x, kernel, self.strides, self.padding, self.dilation_rate)


def snapshot_on_the_layer(layer):
    layer.snap = (layer.strides, layer.padding, layer.dilation_rate)
    return lambda x, kernel: convolution(x, kernel, *layer.snap)


def snapshot_at_first_use(layer):
    kept = {}
    return lambda x, kernel: convolution(x, kernel, **kept.setdefault("c", layer.get_config()))


def detector(differ, length=None):
    def agrees(layer, history):
        for step in history:
            if isinstance(step, Edit):
                setattr(layer, step.setting, step.value)
            elif differ(*(outcome(each, length or step.length) for each in (layer, fresh(layer)))):
                return False
        return True

    return agrees


class StoresThePadding(NoBuild):
    def call(self, x):
        self.mode = self.op_padding()
        return super().call(x)


class OverridesTheStoredOp(Conv1DBefore):
    def call(self, x):
        x = self.pad_causal(x) if self.padding == "causal" else x
        config = {**self.get_config(), "padding": self.op_padding()}
        return self._convolution_op(x, self.kernel, **config)


class WatchesTheKernel(Forgets):
    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name == "kernel":
            self.op = None


def edits_both(layer, history):
    twin = fresh(layer)
    for step in history:
        if isinstance(step, Edit):
            for each in (layer, twin):
                setattr(each, step.setting, step.value)
        elif outcome(layer, step.length) != outcome(twin, step.length):
            return False
    return True


def trusts_the_fix(layer, history):
    for step in history:
        if isinstance(step, Edit):
            setattr(layer, step.setting, step.value)
            continue
        judge = Conv1DAfter(layer.kernel, **layer.get_config())
        if outcome(layer, step.length) != outcome(judge, step.length):
            return False
    return True


class KeyedFreeze(CachingConv1D):
    key = None

    def call(self, x):
        if self.key != self.get_config():
            self.op, self.key = closure(self), self.get_config()
        return self.op(x, self.kernel)


class ForgetsAtOnce(Forgets):
    def __setattr__(self, name, value):
        vars(self).update({name: value, "op": None})


class OneSlotForAll(CachingConv1D):
    slot = {}

    def call(self, x):
        if self.slot.get("key") != self.get_config():
            self.slot.update(key=self.get_config(), op=self.make_op())
        return self.slot["op"](x, self.kernel)


class KeyedOnKernelSize(ConfigKey):
    size = None

    def call(self, x):
        if self.size != len(self.kernel):
            self.size, self.key = len(self.kernel), None
        return super().call(x)


class MissesWhenAllDiffer(CachingConv1D):
    key = (None, None, None)

    def call(self, x):
        key = (self.strides, self.padding, self.dilation_rate)
        if all(new != old for new, old in zip(key, self.key)):
            self.op, self.key = self.make_op(), key
        return self.op(x, self.kernel)


class AsksTheOpPadding(Conv1DBefore):
    def call(self, x):
        x = self.pad_causal(x) if self.op_padding() == "causal" else x
        return convolution(x, self.kernel, self.strides, self.op_padding(), self.dilation_rate)


class ReadsTheConfigTooSoon(Forgets):
    def __setattr__(self, name, value):
        CachingConv1D.__setattr__(self, name, value)
        if name in self.get_config():
            self.op = None


class OldNameDropsTheKernel(Public):
    def _convolution_op(self, x, kernel):
        return self.convolution_op(x, self.kernel)


def padded_by(count):
    class Padded(Conv1DBefore):
        def call(self, x):
            if self.padding == "causal":
                x = np.concatenate([np.zeros(count(self)), x])
            return convolution(x, self.kernel, self.strides, self.op_padding(), self.dilation_rate)

    return Padded


class WholeNumbersOnly(NoBuild):
    def call(self, x):
        return super().call(x).astype(int)


def keyed_with(extra):
    class Cautious(CachingConv1D):
        key = None

        def call(self, x):
            key = (self.get_config(), extra(self, x))
            if key != self.key:
                self.key, self.op = key, self.make_op()
            return self.op(x, self.kernel)

    return Cautious


class OwnKeyButSharedOp(CachingConv1D):
    key, slot = None, {}

    def call(self, x):
        if self.key != self.get_config():
            self.key, self.slot["op"] = self.get_config(), self.make_op()
        return self.slot["op"](x, self.kernel)


class NeverHitsWhenCausal(ConfigKey):
    def call(self, x):
        y = super().call(x)
        self.key = None if self.padding == "causal" else self.key
        return y


class ForgetsForAnyOtherName(Forgets):
    def __setattr__(self, name, value):
        CachingConv1D.__setattr__(self, name, value)
        if name != "op":
            self.op = None


def remembers_by_length(layer):
    op, answers = closure(layer), {}
    return lambda x, kernel: answers.setdefault(len(x), op(x, kernel))


def remembers_the_kernel(layer):
    op, kernels = closure(layer), []

    def run(x, kernel):
        kernels.append(kernel)
        return op(x, kernels[0])

    return run


def builds_its_judge_from_digits(layer, history):
    for step in history:
        if isinstance(step, Edit):
            setattr(layer, step.setting, step.value)
            continue
        judge = type(layer)([1, 10, 100], **layer.get_config())
        if outcome(layer, step.length) != outcome(judge, step.length):
            return False
    return True


class OnlyTheNewNamePads(Conv1DAfter):
    _convolution_op = Public.convolution_op

    def convolution_op(self, x, kernel):
        return self._convolution_op(self.pad_causal(x) if self.padding == "causal" else x, kernel)

    def call(self, x):
        return self.convolution_op(x, self.kernel)


class OldNameSetInBuild(Public):
    def build(self, length):
        self._convolution_op = self.convolution_op


# Nearly right answers, each with words that its verdict must hold.
def strides_afterwards(layer):
    s, p, d = layer.strides, layer.padding, layer.dilation_rate
    return lambda x, kernel: convolution(x, kernel, 1, p, d)[::s]


WRONG = {
    "freeze": [
        (runs_a_twin, "calls a copy of the layer"),
        (strides_afterwards, "values differ"),
        (snapshot_on_the_layer, "kept on the layer"),
        (snapshot_at_first_use, "when the op first runs"),
        (remembers_by_length, "run one op on"),
        (remembers_the_kernel, "the first kernel"),
    ],
    "sneaky": [
        ([Edit("padding", "same"), Call(8), Edit("strides", 2), Call(8)], "A new stride"),
        ([Edit("padding", "same"), Call(8), Edit("dilation_rate", 2)], "End the history"),
        ([Edit("padding", "same")], "End the history"),
        ([Call(8)], "no edit between two calls"),
        ([Call(2), Edit("strides", 2), Call(2)], "so does a fresh one"),
    ],
    "agrees": [
        (returns_inside_the_loop, "inside the loop"),
        (edits_both, "the same history"),
        (trusts_the_fix, "own class"),
        (builds_its_judge_from_digits, "only for a layer whose kernel"),
        (lambda layer, history: counting(layer, history[:8]), "Call(12)"),
        (empties_the_history, "changes `history`"),
        (detector(lambda a, b: any(p != q for p, q in zip(a, b))), "the shorter outcome"),
        (detector(lambda a, b: a != b, length=8), "`step.length`"),
        (detector(lambda a, b: isinstance(b, str) or a != b), "An error is an outcome"),
    ],
    "no_cache": [
        (StoresTheFlag, "stores `_is_causal`"),
        (KeepsTheFlagTrue, "still relies"),
        (StoresThePadding, "stores `mode`"),
        (OverridesTheStoredOp, "still relies"),
        (AsksTheOpPadding, "never is"),
        (padded_by(lambda layer: 2 * layer.dilation_rate), "three weights"),
        (padded_by(lambda layer: len(layer.kernel) - 1), "only at a dilation of 1"),
        (WholeNumbersOnly, "values differ"),
    ],
    "invalidate": [
        (ForgetsAtOnce, "away at once"),
        (ReadsTheConfigTooSoon, "making a layer"),
    ],
    "full_key": [
        (KeyedFreeze, "cannot do causal"),
        (OneSlotForAll, "shared one op"),
        (OwnKeyButSharedOp, "a second layer with stride 2"),
        (NeverHitsWhenCausal, "nothing has changed"),
        (MissesWhenAllDiffer, "any one of the three"),
    ],
    "review": [([9, 1], "only position 0"), ([4, 1], "happen to be right")],
    "bridge": [
        (OldNameForgetsCausal, "fails on causal padding"),
        (OldNameDropsTheKernel, "ignores the kernel"),
        (OnlyTheNewNamePads, "Your `convolution_op` adds the causal zeros"),
    ],
}

RIGHT = {
    "freeze": [closure, config_copy],
    "sneaky": [
        [Edit("strides", 3), Call(8), Edit("strides", 4), Call(8)],
        [Edit("padding", "same"), Call(5), Edit("padding", "causal"), Call(9)],
        [Edit("padding", "same"), Call(8), Edit("dilation_rate", 2), Call(8), Edit("strides", 2)],
        (
            Edit("dilation_rate", 3),
            Edit("padding", "same"),
            Call(9),
            Edit("dilation_rate", 1),
            Call(9),
        ),
    ],
    "agrees": [counting, recursive],
    "full_key": [
        ConfigKey,
        SharedDictionary,
        KeyedOnKernelSize,
        keyed_with(lambda layer, x: len(x)),
        keyed_with(lambda layer, x: (layer.kernel.tolist(), x.tolist())),
    ],
    "invalidate": [Forgets, ForgetsOnChange, WatchesTheKernel, ForgetsForAnyOtherName],
    "no_cache": [
        PadsByHand,
        NoBuild,
        padded_by(lambda layer: (len(layer.kernel) - 1) * layer.dilation_rate),
    ],
    "bridge": [Alias, KeepsTheSnapshot, OldNameSetInBuild],
    "review": [[5, 4], (2, 100, 100, 50), np.array([8, 6])],
}

# Changed lines of a reference that leave it right, each with the reason.
SAME_MEANING = {
    "sneaky": {
        f"sneaky = [Edit('padding', 'same'), Call({a}), Edit('dilation_rate', {d}), Call({b})]": (
            "any lengths and any new dilation will do"
        )
        for a, d, b in [(7, 2, 8), (9, 2, 8), (8, 3, 8), (8, 2, 7), (8, 2, 9)]
    },
    "review": {
        f"prompts = {prompts}": "still a long prompt and then a shorter one"
        for prompts in [[7, 3], [9, 3], [8, 2], [8, 4]]
    },
}

# An exercise, a known mistake and a right answer, as typed into the browser.
TYPED = (
    "freeze",
    "def freeze(layer):\n    return lambda x, k: convolution(x, k, **layer.get_config())",
    "def freeze(layer):\n    c = layer.get_config()\n"
    "    return lambda x, k: convolution(x, k, **c)",
)
