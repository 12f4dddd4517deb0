"""Plausible wrong answers for lesson 2, each with its diagnosis."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.conv import conv, conv_backward
from helpers.conv.geometry import Shape
from helpers.group_conv import (
    ConvOpAfter,
    ConvOpBefore,
    ConvOpNative,
    TensorDescriptor,
    malloc,
    solutions,
    unroll,
)
from helpers.group_conv.memory import packed
from helpers.kit import Mistake


def parts(x: Array, w: Array, groups: int) -> list[Array]:
    return np.split(conv(x, w, groups=groups), groups, axis=1)


def dealt(count: int, groups: int) -> Array:
    """0, groups, 2 * groups, ..., then 1, 1 + groups, ...: the order of dealing cards."""
    return np.arange(count).reshape(-1, groups).T.ravel()


def slices_w_like_x(x: Array, w: Array, groups: int) -> Array:
    c = x.shape[1] // groups
    cuts = [slice(g * c, (g + 1) * c) for g in range(groups)]
    return np.concatenate([conv(x[:, cut], w[cut]) for cut in cuts], axis=1)


SLICED = [
    Mistake(
        lambda x, w, groups: np.concatenate(parts(x, w, groups)),
        "The groups' outputs are joined along axis 0, as if they were more images. They are "
        "more channels: join them along axis 1.",
    ),
    Mistake(
        lambda x, w, groups: sum(parts(x, w, groups)),
        "The groups' outputs are added up. Each group makes output channels of its own, so they "
        "go side by side.",
    ),
    Mistake(
        lambda x, w, groups: conv(np.tile(x[:, : w.shape[1]], (1, groups, 1, 1)), w, groups=groups),
        "Every group reads the first group's input channels. Group g starts at channel g * C/G.",
    ),
    Mistake(
        lambda x, w, groups: conv(x[:, dealt(x.shape[1], groups)], w, groups=groups),
        "The channels are dealt out in turn, like cards. A group is a run of neighbours: with 4 "
        "channels in 2 groups, group 0 has channels 0 and 1.",
    ),
    Mistake(
        lambda x, w, groups: conv(
            x[:, dealt(x.shape[1], groups)], w[dealt(len(w), groups)], groups=groups
        ),
        "A slice such as `g::groups` takes every G-th channel and filter. A group is a run of "
        "neighbours: with 4 channels in 2 groups, group 0 has channels 0 and 1.",
    ),
    Mistake(
        slices_w_like_x,
        "You cut `w` at the same places as `x`. A group has C/G channels but M/G filters, and "
        "the two need not be equal.",
    ),
]


def product(x: Array, w: Array, groups: int) -> Array:
    """The right product, of shape (N, G, M/G, OH * OW)."""
    return conv(x, w, groups=groups).reshape(len(x), groups, len(w) // groups, -1)


def shaped(y: Array, x: Array, w: Array) -> Array:
    return y.reshape(len(x), len(w), x.shape[2] - w.shape[2] + 1, -1)


def groups_first(x: Array, w: Array, groups: int) -> Array:
    columns = unroll(x, w.shape[2:]).reshape(groups, len(x), w[0].size, -1)
    return shaped(w.reshape(groups, 1, -1, w[0].size) @ columns, x, w)


def reshape_for_transpose(x: Array, w: Array, groups: int) -> Array:
    columns = unroll(x, w.shape[2:]).reshape(len(x), groups, -1, w[0].size).mT
    return shaped(w.reshape(groups, -1, w[0].size) @ columns, x, w)


def all_channels(x: Array, w: Array, groups: int) -> Array:
    windows = unroll(x, w.shape[2:])
    columns = windows.reshape(len(x), groups, groups * w[0].size, windows[0, 0, 0, 0].size)
    return shaped(w.reshape(groups, -1, w[0].size) @ columns, x, w)


BATCHED = [
    Mistake(
        all_channels,
        "A reshape asks for the wrong number of values. Once G is an axis of its own, a column "
        "holds one group's channels: C/G * R * S values.",
    ),
    Mistake(
        lambda x, w, groups: product(x, w, groups).reshape(
            unroll(x, w.shape[2:])[:, :, 0, 0].shape
        ),
        "The output has one channel for each filter. That is M, or `len(w)`, which need not be C.",
    ),
    Mistake(product, "The product is right. Now reshape it to (N, M, OH, OW)."),
    Mistake(
        groups_first,
        "Your reshape puts the groups before the images. `reshape` moves no values, and in "
        "memory the image comes first: (N, G, ...).",
    ),
    Mistake(
        reshape_for_transpose,
        "You cut the unrolled windows into (OH * OW, C/G * R * S). They lie the other way round "
        "in memory, and `reshape` does not transpose.",
    ),
    Mistake(
        lambda x, w, groups: conv(x, w[dealt(len(w), groups)], groups=groups),
        "The filters are dealt out to the groups in turn. A group's filters are neighbours, so "
        "the group axis comes first: (G, M/G, ...).",
    ),
]


def costing(weights: Callable[..., float], uses: Callable[[int], int]) -> Callable[..., Any]:
    def cost(c: int, m: int, kernel: int, groups: int, size: int) -> tuple[float, float]:
        return weights(c, m, kernel, groups), weights(c, m, kernel, groups) * uses(size)

    return cost


COST = [
    Mistake(
        costing(lambda c, m, k, g: m * c * k * k, lambda size: size**2),
        "That is the cost of a dense layer. A filter reads only its own group's channels.",
    ),
    Mistake(
        costing(lambda c, m, k, g: m * c * k * k / g**2, lambda size: size**2),
        "That is the cost of one group, with C/G channels and M/G filters. There are G of them.",
    ),
    Mistake(
        costing(lambda c, m, k, g: m * c * k / g, lambda size: size**2),
        "The kernel is a square: it has `kernel * kernel` weights.",
    ),
    Mistake(
        costing(lambda c, m, k, g: m * c * k * k / g, lambda size: size),
        "The weights are right. The output is a square, so each is used `size * size` times.",
    ),
    Mistake(
        lambda c, m, k, g, size: solutions.cost(c, m, k, g, size - k + 1),
        "The weights are right. `size` is already the output's size, so take nothing off it.",
    ),
]


def with_strides(strides: Callable[..., Shape], divides: bool = True) -> type:
    class Wrong(ConvOpBefore):
        def describe_group(self, shape: Shape) -> TensorDescriptor:
            n, c, h, w = shape
            part = (n, c // self.group if divides else c, h, w)
            return TensorDescriptor(part, strides(c, h, w, self.group))

    return Wrong


STRIDES = [
    Mistake(
        ConvOpBefore,
        "Those are the packed strides of one group, which is the fault itself. To reach the next "
        "image you must step over the other groups' channels as well.",
    ),
    Mistake(
        with_strides(lambda c, h, w, g: (c * h * w, g * h * w, w, 1)),
        "The images are the right distance apart, but the channels are not. Within a group they "
        "are neighbours, one plane of H * W apart.",
    ),
    Mistake(
        with_strides(lambda c, h, w, g: packed((1, c, h, w)), divides=False),
        "The strides are right, but the shape takes in every channel. One call sees one group.",
    ),
    Mistake(
        with_strides(lambda c, h, w, g: (g * h * w, h * w, w, 1)),
        "You step over one channel per group to reach the next image. An image has all C channels.",
    ),
    Mistake(
        with_strides(lambda c, h, w, g: (c * h * w, h * w, h, 1)),
        "To go down one row, step over a whole row, and a row has W elements.",
    ),
    Mistake(
        with_strides(lambda c, h, w, g: tuple(4 * step for step in packed((1, c, h, w)))),
        "Those strides are in bytes, as NumPy gives them. A descriptor counts elements.",
    ),
]


def checking(
    x_key: Callable[[Array], Any] = np.shape,
    w_key: Callable[[Array], Any] = np.shape,
    keeps: Callable[[list[Any], Any], list[Any]] = lambda seen, key: [key],
) -> type:
    """The check with another key, or another rule for which keys it remembers."""

    class Wrong(ConvOpNative):
        seen_x: list[Any] = []
        seen_w: list[Any] = []

        def set_up(self, x: Array, w: Array) -> None:
            self.input_dims = x.shape if x_key(x) in self.seen_x else None
            self.weight_dims = w.shape if w_key(w) in self.seen_w else None
            self.seen_x, self.seen_w = keeps(self.seen_x, x_key(x)), keeps(self.seen_w, w_key(w))
            ConvOpAfter.set_up(self, x, w)  # type: ignore[arg-type]

    return Wrong


class RebuildsEverything(ConvOpNative):
    def set_up(self, x: Array, w: Array) -> None:
        if (x.shape, w.shape) != (self.input_dims, self.weight_dims):
            self.input_dims, self.weight_dims = x.shape, w.shape
            super().set_up(x, w)


class NeverSearches(ConvOpAfter):
    def search(self) -> None:
        self.best_algo_found = False


class AlwaysSearches(ConvOpAfter):
    def set_up(self, x: Array, w: Array) -> None:
        repeated = (x.shape, w.shape) == (self.input_dims, self.weight_dims)
        super().set_up(x, w)
        if repeated:
            self.search()


class OutputNeedsBoth(ConvOpAfter):
    def set_up(self, x: Array, w: Array) -> None:
        old, both = self.y_desc, x.shape != self.input_dims and w.shape != self.weight_dims
        super().set_up(x, w)
        self.y_desc = self.y_desc if both else old


def forgetting(name: str) -> type:
    class Wrong(ConvOpAfter):
        def set_up(self, x: Array, w: Array) -> None:
            super().set_up(x, w)
            setattr(self, name, None)

    return Wrong


CHECK = [
    *(
        Mistake(forgetting(name), f"`self.{name}` is never updated, so every call looks new.")
        for name in ("input_dims", "weight_dims")
    ),
    Mistake(OutputNeedsBoth, "The output is rebuilt only if both shapes change. One is enough."),
    Mistake(AlwaysSearches, "`self.search()` runs at every call. It belongs inside the last `if`."),
    Mistake(
        checking(w_key=lambda w: w.shape[:2]),
        "A new kernel size goes unnoticed. Compare the whole of `w.shape`.",
    ),
    Mistake(
        ConvOpNative,
        "Everything is rebuilt at every call. Compare the shapes, then store them for next time.",
    ),
    Mistake(
        checking(keeps=lambda seen, key: [*seen, key]),
        "You remember every shape seen, but the operator holds only one set of descriptors. "
        "After A, B, A it still describes B.",
    ),
    Mistake(
        checking(keeps=lambda seen, key: seen or [key]),
        "You compare with the first shapes for ever. Store the new ones whenever you rebuild.",
    ),
    Mistake(
        checking(x_key=lambda x: x.shape[1:]),
        "A new batch size goes unnoticed, but the input descriptor holds that too.",
    ),
    Mistake(
        checking(x_key=np.size, w_key=np.size),
        "You compare the number of elements. 3×5 and 5×3 have equally many, and different "
        "descriptors.",
    ),
    Mistake(
        checking(w_key=lambda w: (w.shape, w.tobytes())),
        "New values in the weights cause a rebuild. A descriptor holds no values: compare shapes.",
    ),
    Mistake(
        RebuildsEverything,
        "You rebuild everything when either shape changes. That is safe, and may even be wiser, "
        "but here we want the pull request's rule: only what the table lists.",
    ),
    Mistake(NeverSearches, "The descriptors are right, but `self.search()` is never called."),
]


class ClearsFlag(ConvOpAfter):
    def search(self) -> None:
        self.best_algo_found = False
        super().search()


class OnlyAllocates(ConvOpAfter):
    def search(self) -> None:
        self.workspace = malloc(self.miopen.get_workspace_size(self.descriptors))
        super().search()


class AllocatesLast(ConvOpAfter):
    def search(self) -> None:
        self.algorithm = self.miopen.find_algorithm(self.descriptors, self.workspace)
        self.workspace = malloc(self.miopen.get_workspace_size(self.descriptors))


class OnlyWhenLarger(ConvOpAfter):
    def search(self) -> None:
        size = self.miopen.get_workspace_size(self.descriptors)
        if self.workspace is None or size > self.workspace.nbytes:
            self.workspace = malloc(size)
            self.algorithm = self.miopen.find_algorithm(self.descriptors, self.workspace)


class NeverFinds(ConvOpAfter):
    def search(self) -> None:
        self.workspace = malloc(self.miopen.get_workspace_size(self.descriptors))


class OnlyWithWorkspace(solutions.SearchesAgain):
    def search(self) -> None:
        if self.miopen.get_workspace_size(self.descriptors) > 0:
            super().search()


class KeepsFirstWinner(solutions.SearchesAgain):
    def search(self) -> None:
        first = self.algorithm
        super().search()
        self.algorithm = first or self.algorithm


SEARCH = [
    Mistake(KeepsFirstWinner, "You search again, but keep the first winner. Store the new one."),
    Mistake(NeverFinds, "No program is ever built. That is the work of `find_algorithm`."),
    Mistake(
        OnlyWithWorkspace,
        "When no workspace is needed, you skip `find_algorithm` too. A program is still needed.",
    ),
    Mistake(ClearsFlag, "The search runs again, but in the first shape's workspace."),
    Mistake(
        OnlyAllocates,
        "The search does not run again, so no program is built for the new shape, whatever the "
        "size of the workspace.",
    ),
    Mistake(
        AllocatesLast,
        "The search tries GEMM, so it needs a workspace of the full size. Allocate that first.",
    ),
    Mistake(
        OnlyWhenLarger,
        "You search only when the workspace grows. A smaller input fits in the workspace, but it "
        "needs a program of its own too.",
    ),
]


class PadsEveryCall(ConvOpAfter):
    def set_up(self, x: Array, w: Array) -> None:
        self.describe_convolution(x, w)
        super().set_up(x, w)


class PadsLast(ConvOpAfter):
    def set_up(self, x: Array, w: Array) -> None:
        changed = x.shape != self.input_dims
        super().set_up(x, w)
        if changed:
            self.describe_convolution(x, w)


class StoresTooEarly(solutions.PadsAgain):
    def set_up(self, x: Array, w: Array) -> None:
        self.input_dims = x.shape
        super().set_up(x, w)


class IgnoresWeights(solutions.PadsAgain):
    def set_up(self, x: Array, w: Array) -> None:
        if x.shape != self.input_dims:
            super().set_up(x, w)


def follows_only(axis: int) -> type:
    class Wrong(ConvOpAfter):
        def set_up(self, x: Array, w: Array) -> None:
            if self.input_dims is None or x.shape[axis] != self.input_dims[axis]:
                self.describe_convolution(x, w)
            super().set_up(x, w)

    return Wrong


PADS = [
    Mistake(follows_only(2), "A new width leaves the padding stale. Compare all of `x.shape`."),
    Mistake(follows_only(3), "A new height leaves the padding stale. Compare all of `x.shape`."),
    Mistake(
        StoresTooEarly,
        "The input is never described. If you store `self.input_dims` yourself, "
        "`super().set_up` thinks that nothing has changed. Leave the storing to it.",
    ),
    Mistake(
        IgnoresWeights,
        "New weight shapes go unnoticed. Call `super().set_up` every time, outside your `if`.",
    ),
    Mistake(
        ConvOpAfter,
        "The padding is still the first input's. If you compare shapes after `super().set_up`, "
        "it is too late: that has already stored the new shape.",
    ),
    Mistake(
        PadsEveryCall,
        "The results are right, but the convolution descriptor is rebuilt at every call. Leave "
        "it alone when the shapes are unchanged.",
    ),
    Mistake(
        PadsLast,
        "The new padding comes too late: the output descriptor was worked out from the old one. "
        "Describe the convolution first.",
    ),
]

REVIEW = [
    Mistake(
        np.array([[1, 8], [2, 9]]),
        "That clip lies in memory frame by frame, as the patch assumes. How could an array of "
        "this shape come to lie channel by channel?",
    ),
    Mistake(
        np.array([[1, 2, 3]]).T,
        "With one channel or one frame, both orders in memory are the same. That is how a batch "
        "of one hid the fault in the loop.",
    ),
    Mistake(
        np.ones((2, 3)).T,
        "The patch does read the wrong samples of that clip, but their peaks happen to be the "
        "same. Make one channel much louder than the other.",
    ),
]


def gradients_but(which: int, change: Callable[..., Array]) -> Callable[..., Any]:
    def gradients(dy: Array, x: Array, w: Array, groups: int) -> list[Array]:
        found = list(conv_backward(dy, x, w, groups=groups))
        found[which] = change(found[which], dy, x, w, groups)
        return found

    return gradients


GRADIENTS = [
    Mistake(
        lambda dy, x, w, groups: [solutions.gradients(dy, x, w, groups)[i] for i in (1, 0, 2)],
        "The values are right, but the order is (dx, dw, db).",
    ),
    Mistake(
        gradients_but(1, lambda dw, dy, *_: dw / len(dy)),
        "`dw` is averaged over the images. Every image uses the same weights, so add them up.",
    ),
    Mistake(
        gradients_but(1, lambda _, dy, x, w, g: solutions.gradients(dy[:1], x[:1], w, g)[1]),
        "`dw` comes from the first image alone. Add up the shares of all the images.",
    ),
    Mistake(
        gradients_but(2, lambda _, dy, *__: dy.sum(axis=(2, 3))),
        "`db` has a row for each image. One bias serves them all, so sum over axis 0 too.",
    ),
    Mistake(
        gradients_but(
            0, lambda _, dy, x, w, g: solutions.gradients(dy, x, np.flip(w, (2, 3)), g)[0]
        ),
        "`dx` uses flipped kernels. `fold` already sends each share back to where it came from.",
    ),
]

PORT = [
    Mistake(
        lambda w: w.reshape(-1, 1, *w.shape[:2]),
        "The shape is right, but `reshape` moves no values. Transpose first.",
    ),
    Mistake(
        lambda w: w.transpose(3, 2, 0, 1).reshape(-1, 1, *w.shape[:2]),
        "That is the order for a dense layer, and it is right only with a multiplier of 1. One "
        "channel's filters must be neighbours, so the channel comes before the multiplier.",
    ),
    Mistake(
        lambda w: w.transpose(2, 3, 0, 1),
        "The values are in the right order. Now merge the first two axes: each filter reads one "
        "channel.",
    ),
    Mistake(
        lambda w: w.transpose(2, 3, 1, 0).reshape(-1, 1, *w.shape[:2]),
        "The filters are in the right order, but each kernel's rows and columns are swapped.",
    ),
]
