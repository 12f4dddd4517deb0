"""Other right answers, and nearly right ones, to lesson 2's exercises."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from helpers.conv import conv, conv_backward
from helpers.group_conv import (
    ConvOpAfter,
    ConvOpBefore,
    ConvOpNative,
    TensorDescriptor,
    block_diagonal,
    malloc,
    solutions,
    unroll,
)
from helpers.kit.definitions import definition


def with_slices(x, w, groups):
    c, m = x.shape[1] // groups, len(w) // groups
    parts = [conv(x[:, g * c : (g + 1) * c], w[g * m : (g + 1) * m]) for g in range(groups)]
    return np.hstack(parts)


def filter_by_filter(x, w, groups):
    starts = [m // (len(w) // groups) * w.shape[1] for m in range(len(w))]
    planes = [conv(x[:, c : c + w.shape[1]], f[None])[:, 0] for c, f in zip(starts, w)]
    return np.stack(planes, axis=1)


def with_einsum(x, w, groups):
    windows = unroll(x, w.shape[2:])
    windows = windows.reshape(len(x), groups, -1, *windows.shape[2:])
    y = np.einsum("gmcrs,ngcrshw->ngmhw", w.reshape(groups, -1, *w.shape[1:]), windows)
    return y.reshape(len(x), len(w), *y.shape[3:])


def windows_as_rows(x, w, groups):
    windows = unroll(x, w.shape[2:])
    y = windows.reshape(len(x), groups, w[0].size, -1).mT @ w.reshape(groups, -1, w[0].size).mT
    return y.mT.reshape(len(x), -1, *windows.shape[4:])


def cost_per_group(c, m, kernel, groups, size):
    weights = groups * (c / groups) * (m / groups) * kernel**2
    return [weights, weights * size**2]


def cost_by_shape(c, m, kernel, groups, size):
    return np.prod([m, c // groups, kernel, kernel]) * np.array([1, size * size])


class AsksNumPy(ConvOpBefore):
    def describe_group(self, shape):
        view = np.empty(shape, np.int8)[:, : shape[1] // self.group]
        return TensorDescriptor(view.shape, view.strides)


class BorrowsStrides(ConvOpBefore):
    def describe_group(self, shape):
        whole = self.miopen.set_4d_tensor_descriptor(shape)
        part = list(super().describe_group(shape).shape)
        return self.miopen.set_tensor_descriptor(part, whole.strides)


class ReturnsEarly(ConvOpNative):
    last = (None, None)

    def set_up(self, x, w):
        (old_x, old_w), self.last = self.last, (x.shape, w.shape)
        if (old_x, old_w) == self.last:
            return
        if old_w != w.shape:
            self.describe_weights(w)
            self.describe_convolution(x, w)
        if old_x != x.shape:
            self.describe_input(x)
        self.describe_output()
        self.search()


class ResetsBoth(ConvOpAfter):
    def search(self):
        self.best_algo_found, self.workspace = False, None
        super().search()


class OnlyGrows(ConvOpAfter):
    def search(self):
        size = self.miopen.get_workspace_size(self.descriptors)
        if self.workspace is None or self.workspace.nbytes < size:
            self.workspace = malloc(size)
        self.algorithm = self.miopen.find_algorithm(self.descriptors, self.workspace)


class ForgetsTheWeights(ConvOpAfter):
    def set_up(self, x, w):
        if x.shape != self.input_dims:
            self.weight_dims = None
        super().set_up(x, w)


class OneKey(ConvOpAfter):
    key = None

    def set_up(self, x, w):
        if self.key != (x.shape, w.shape):
            self.key = (x.shape, w.shape)
            ConvOpNative.set_up(self, x, w)


def gradients_by_group(dy, x, w, groups):
    parts = map(conv_backward, np.hsplit(dy, groups), np.hsplit(x, groups), np.split(w, groups))
    return [np.concatenate(each, axis) for each, axis in zip(zip(*parts), (1, 0, 0))]


def gradients_by_tap(dy, x, w, groups):
    dx, dw = np.zeros(x.shape), np.zeros(w.shape)
    for m, c, i, j in np.ndindex(w.shape):
        channel = m // (len(w) // groups) * w.shape[1] + c
        under = np.s_[:, channel, i : i + dy.shape[2], j : j + dy.shape[3]]
        dx[under] += w[m, c, i, j] * dy[:, m]
        dw[m, c, i, j] = np.sum(x[under] * dy[:, m])
    return dx, dw, np.einsum("nmhw->m", dy)


def slip(name, *changes):
    """The reference, as a learner would type it, with each (old, new) in turn replaced."""
    code, namespace = definition(solutions, name), {"__name__": "learner", "np": np}
    for old, new in zip(changes[::2], changes[1::2]):
        assert old in code, old
        code = code.replace(old, new)
    exec(code, namespace)
    return namespace[name]


def split_and_stacked(x, w, groups):
    windows = unroll(x, w.shape[2:])
    n, c, r, s, oh, ow = (int(size) for size in windows.shape)  # a loop, but not over the work
    rows = np.stack(np.split(w.reshape(len(w), -1), groups))
    columns = np.stack(np.split(windows.reshape(n, c * r * s, -1), groups, axis=1), axis=1)
    return np.matmul(rows, columns, dtype=np.float32).reshape(n, -1, oh, ow).tolist()


def view_by_dot(offset, strides, picks):
    firsts = [p if isinstance(p, int) else p[0] for p in picks]
    kept = [(p, s) for p, s in zip(picks, strides) if isinstance(p, range)]
    steps = np.array([s * p.step for p, s in kept])
    return [offset + np.dot(firsts, strides), [len(p) for p, _ in kept], steps]


def view_by_addresses(offset, strides, picks):
    if not picks:
        return offset, (), ()
    offset, shape, steps = view_by_addresses(offset, strides[1:], picks[1:])
    if type(picks[0]) is int:
        return offset + picks[0] * strides[0], shape, steps
    at = [i * strides[0] for i in picks[0]]
    return offset + at[0], (len(at), *shape), (at[1] - at[0] if at[1:] else 0, *steps)


def read_by_slices(memory, pointer, shape, strides):
    return np.stack(
        [memory[pointer + i * strides[0] :: strides[1]][: shape[1]] for i in range(shape[0])]
    )


def read_by_indices(memory, pointer, shape, strides):
    return memory[pointer + np.tensordot(strides, np.indices(shape), 1)]


def read_as_a_view(memory, pointer, shape, strides):
    in_bytes = [step * memory.itemsize for step in strides]
    return as_strided(memory[pointer:], shape, in_bytes)


RIGHT = {
    "read": [read_by_slices, read_by_indices, read_as_a_view],
    "sliced": [with_slices, filter_by_filter, with_einsum],
    "batched": [with_einsum, windows_as_rows, split_and_stacked],
    "view": [view_by_dot, view_by_addresses],
    "cost": [cost_per_group, cost_by_shape],
    "strides": [AsksNumPy, BorrowsStrides],
    "last_shape": [
        ReturnsEarly,
        ConvOpAfter,
        OneKey,
        solutions.PadsAgain,
        slip("Checked", "self.search()", "super().search()"),
    ],
    "search": [ResetsBoth, OnlyGrows],
    "pads": [
        ForgetsTheWeights,
        OneKey,
        slip(
            "PadsAgain",
            "x.shape != self.input_dims",
            "self.input_dims and x.shape[2:] != self.input_dims[2:]",
        ),
    ],
    "review": [
        np.asfortranarray([[0.1, -0.9], [0.2, 0.5], [0, 0]]),
        np.arange(12).reshape(3, 4).T,
        np.array([[False, False], [True, True]]).T,
    ],
    "gradients": [
        gradients_by_group,
        gradients_by_tap,
        slip("gradients", "dx, dw,", "dx, dw.tolist(),"),
    ],
    "to_pytorch": [
        lambda w: np.moveaxis(w.reshape(*w.shape[:2], -1), -1, 0)[:, None],
        lambda w: [[w[:, :, c, k]] for c, k in np.ndindex(w.shape[2:])],
        lambda w: solutions.to_pytorch(w).tolist(),  # right in the first edition, so it stays right
    ],
}


def loops_over_groups(x, w, groups):
    windows = unroll(x, w.shape[2:])
    columns = windows.reshape(len(x), groups, w[0].size, -1)
    rows = w.reshape(groups, -1, w[0].size)
    y = np.stack([rows[g] @ columns[:, g] for g in range(groups)], axis=1)
    return y.reshape(len(x), len(w), *windows.shape[4:])


def loops_over_images(x, w, groups):
    return [windows_as_rows(image[None], w, groups)[0] for image in x]


def shortcut(x, w, groups):
    return conv(x, w, groups=x.shape[1] // w.shape[1])


def slices_the_images(x, w, groups):
    c, m = x.shape[1] // groups, len(w) // groups
    return np.hstack([conv(x[g * c : (g + 1) * c], w[g * m : (g + 1) * m]) for g in range(groups)])


def stacked_by_turns(x, w, groups):
    y = np.stack(list(map(conv, np.hsplit(x, groups), np.split(w, groups))), axis=2)
    return y.reshape(len(x), len(w), *y.shape[3:])


def squeezed_view(offset, strides, picks):
    offset, shape, steps = view_by_dot(offset, strides, picks)
    return offset, [n for n in shape if n > 1], [s for n, s in zip(shape, steps) if n > 1]


class Doubles(OnlyGrows):
    def search(self):
        self.workspace = malloc(2 * getattr(self.workspace, "nbytes", 0))
        super().search()


class SearchesOnce(ConvOpAfter):
    def set_up(self, x, w):
        if (x.shape, w.shape) != (self.input_dims, self.weight_dims):
            self.describe_input(x)
            self.describe_convolution(x, w)
            self.describe_weights(w)
            self.describe_output()
            if self.input_dims is None:
                self.search()
            self.input_dims, self.weight_dims = x.shape, w.shape


ZIPPED = "zip(picks, strides)"
STORE = "        self.input_dims, self.weight_dims = x.shape, w.shape\n"
SEARCH = "            self.search()"
WRONG = {
    "read": [
        (lambda m, p, shape, _: m[p : p + shape[0] * shape[1]].reshape(shape), "only for a packed"),
        (slip("read", "pointer + i", "i"), "start at the pointer"),
        (slip("read", "j * strides[1]", "j"), "need not be 1"),
        (slip("read", "append", "extend"), "one flat list"),
        (lambda m, p, shape, s: as_strided(m[p:], shape, (8 * s[0], 8 * s[1])), "values differ"),
        (
            slip("read", "memory[row_start + j * strides[1]]", "row_start + j * strides[1]"),
            "look up",
        ),
        (slip("read", "i * strides[0]", "i * shape[1]"), "comes from the shape"),
        (slip("read", "i * strides[0]", "i * shape[1] * strides[1]"), "comes from the shape"),
        (slip("read", "np.array(table)", "iter(table)"), "Return one array"),
    ],
    "sliced": [
        (slip("sliced", "filters) for", "filters).astype(int) for"), "fractions are cut off"),
        (slip("sliced", "filters) for", "filters).astype(w.dtype) for"), "type from `w`"),
        (slip("sliced", "filters) for", "filters).round(2) for"), "values differ"),
        (lambda x, w, groups: conv(x, block_diagonal(w, groups)), "never meet another group"),
        (lambda x, w, groups: iter(with_slices(x, w, groups)), "Return one array"),
        (shortcut, "did the grouping"),
        (slip("sliced", "x, groups, axis=1", "x, groups"), "cut along axis 0"),
        (slices_the_images, "cut along axis 0"),
        (lambda x, w, groups: conv(x, w), "with 6 channels, and filters of shape (12, 2, 1, 1)"),
        (lambda x, w, groups: conv(x[:, :groups], w), "One group has 2 channels"),
        (slip("sliced", "concatenate", "stack"), "an axis of their own"),
        (slip("sliced", "concatenate", "stack", "], axis=1", "]"), "they stand apart"),
        (slip("sliced", "np.concatenate", "", "], axis=1", "]"), "they stand apart"),
        (slip("sliced", "filters) for", "filters).astype(x.dtype) for"), "type from `x`"),
        (stacked_by_turns, "the groups take turns"),
    ],
    "batched": [
        (loops_over_groups, "your code loops"),
        (loops_over_images, "your code loops"),
        (shortcut, "come from `conv`"),
        (with_slices, "come from `conv`"),
        (lambda x, w, g: with_einsum(x, block_diagonal(w, g), 1), "never meet another group"),
        (slip("batched", "groups, c // groups * r * s, oh", "groups, c * r * s, oh"), "C/G * R"),
        (slip("batched", "(n, len(w), oh", "(n, len(w) // groups, oh"), "all M channels"),
        (slip("batched", "reshape(n, len(w), oh", "reshape(n, c, oh"), "need not be C"),
        (slip("batched", "w.reshape(", "w.ravel('K').reshape("), "values differ"),
    ],
    "cost": [
        (slip("cost", "size * size", "(size - kernel + 1) ** 2"), "already the output's size"),
        (lambda *sizes: cost_per_group(*sizes)[::-1], "the order is"),
        (slip("cost", "size * size", "size * size * 2"), "count as one"),
        (slip("cost", "return weights,", "return weights + filters,"), "Leave the bias out"),
        (slip("cost", "kernel * kernel", "kernel * kernel + filters"), "out of both counts"),
    ],
    "view": [
        (slip("view", "pick.step * stride", "stride"), "ignore the step"),
        (slip("view", "pick.step * stride", "abs(pick.step) * stride"), "Keep the sign"),
        (slip("view", "pick.step * stride", "pick.step * abs(stride)"), "(-4, -1)"),
        (slip("view", "pick * stride", "pick * abs(stride)"), "(-4, -1)"),
        (slip("view", "pick.start *", "min(pick) *"), "starts at its highest"),
        (slip("view", "len(pick)", "(pick.stop - pick.start - 1) // pick.step + 1"), "backwards"),
        (slip("view", ZIPPED, "[(p, strides[picks.index(p)]) for p in picks]"), "equal picks"),
        (slip("view", ZIPPED, "[(picks[strides.index(s)], s) for s in strides]"), "equal strides"),
        (slip("view", ZIPPED, "dict(zip(picks, strides)).items()"), "range(0, 2), range(0, 2)"),
        (slip("view", "offset +=", "offset ="), "Each axis replaces the offset"),
        (slip("view", "offset += pick.start", "offset = pick.start"), "A range replaces"),
        (slip("view", "offset += pick *", "offset = pick *"), "A number replaces"),
        (
            slip("view", "offset +=", "start = offset +", "return offset", "return start"),
            "Each axis replaces the offset",
        ),
        (squeezed_view, "Only a number drops it"),
        (slip("view", "offset += pick * stride", "pass"), "moves the offset too"),
        (slip("view", "len(pick)", "np.ceil((pick.stop - pick.start) / pick.step)"), "whole"),
        (slip("view", "tuple(new_shape)", "iter(new_shape)"), "should be a tuple"),
        (slip("view", "return offset,", "return"), "three things"),
    ],
    "strides": [
        (slip("Repaired", "(c * h * w,", "(self.group * h * w,"), "all C channels"),
        (slip("Repaired", "c // self.group", "2"), "group=5"),
        (slip("Repaired", "c // self.group", "c // 2"), "not always 2"),
        (slip("Repaired", "c // self.group", "self.group"), "how many groups"),
        (slip("Repaired", "(c * h * w, h * w,", "(c, h,"), "the next axis alone"),
        (slip("Repaired", "w), strides)", "w), strides[::-1])"), "reverse order"),
        (slip("Repaired", "(c * h * w, h * w, w, 1)", "np.empty(shape).strides"), "in bytes"),
        (slip("Repaired", "//", "/"), "`//` gives"),
    ],
    "last_shape": [
        (slip("Checked", "w.shape", "w.shape[:2]"), "new kernel size"),
        (slip("Checked", "w.shape", "w.size"), "out of date: weights"),
        (slip("Checked", "x.shape", "x.shape[:3]"), "out of date: input"),
        (slip("Checked", SEARCH, SEARCH[4:]), "runs at every call"),
        (slip("Checked", " or ", " and "), "One is enough"),
        (
            slip("Checked", "= x.shape, w.shape", "= None, w.shape"),
            "shape of `x` is treated as new",
        ),
        (
            slip("Checked", "self.search()", "if input_changed and weight_changed: self.search()"),
            "only if both",
        ),
        (slip("Checked", "self.search()", "if input_changed: self.search()"), "`w` alone"),
        (slip("Checked", "self.search()", "if weight_changed: self.search()"), "`x` alone"),
        (
            slip("Checked", "        input_changed =", STORE + "        input_changed ="),
            "builds no",
        ),
        (slip("Checked", "self.describe_weights(w)", "pass"), "the weights before the output"),
        (slip("Checked", "!=", "is not"), "at every call"),
        (
            slip("Checked", "self.describe_output()", "self.search(); self.describe_output()"),
            "all four",
        ),
        (slip("Checked", "self.describe_output()", "pass"), "all four"),
    ],
    "search": [
        (
            slip("SearchesAgain", "self.algorithm =", "if self.workspace.size: self.algorithm ="),
            "still needed",
        ),
        (slip("SearchesAgain", "self.algorithm =", "#"), "No program is ever built"),
        (
            slip("SearchesAgain", "self.miopen.get_workspace_size(self.descriptors)", "10**6"),
            "wastes",
        ),
        (Doubles, "wastes"),
        (slip("SearchesAgain", "self.algorithm = ", ""), "Store what `find_algorithm` returns"),
        (slip("SearchesAgain", "self.workspace", "workspace"), "Keep the buffer"),
    ],
    "pads": [
        (slip("PadsAgain", "super()", "    super()"), "run at every call"),
        (slip("PadsAgain", "super()", "self.input_dims = x.shape; super()"), "Leave the storing"),
        (
            slip("PadsAgain", "x.shape != self.input_dims", "self.pad == 'same'"),
            "rebuilt: convolution",
        ),
        (slip("PadsAgain", "super().set_up(x, w)", "pass"), "never gets all four"),
        (SearchesOnce, "no search after a change"),
    ],
    "review": [
        (np.arange(12).reshape(4, 3)[::-1], "frame by frame"),
        ([[1, 8], [2, 9]], "A list has no strides"),
        (np.array([[1, 9], [2, 8]])[:, ::-1], "the patch's samples: [9, 1, 8, 2]"),
        (np.array([[1, 2], [8, 9]]).T.view(np.matrix), "stays 2-D"),
        (np.arange(4), "needs two axes"),
        (np.broadcast_to([1, 9], (4, 2)), "frame by frame"),
        (np.array([[np.nan, 1], [2, 3]]), "neither `nan` nor infinite"),
        (np.zeros((0, 2)), "has 0 samples"),
    ],
    "gradients": [
        (slip("gradients", "return dx, dw", "return dw, dx"), "the order is"),
        (slip("gradients", "return dx,", "return dx.astype(int),"), "differ"),
        (slip("gradients", "dy.sum(", "dy.mean("), "an average"),
        (slip("gradients", "dy.sum(", "dy[:1].sum("), "`db` comes from the first image"),
        (slip("gradients", "(0, 2, 3)", "(0, 2, 3), keepdims=True"), "keeps the axes"),
        (slip("gradients", "d_product @ columns.mT", "columns @ d_product.mT"), "is transposed"),
        (slip("gradients", ".sum(axis=0)", ""), "add the shares up"),
        (slip("gradients", "dx = fold", "dx = "), "gradient of the windows"),
    ],
    "to_pytorch": [
        (slip("to_pytorch", "w.transpose", "w.astype(int).transpose"), "values differ"),
        (slip("to_pytorch", "transpose(2, 3, 0, 1)", "T"), "axes are reversed"),
        (slip("to_pytorch", "multiplier, 1, r", "multiplier, r"), "Add an axis 1"),
        (lambda w: iter(solutions.to_pytorch(w)), "Return one array"),
    ],
}

# Changed lines of a reference that leave it right, each with the reason.
SAME_MEANING = {
    "read": {"return table": "a list of rows will do"},
    "view": {
        "return (offset, tuple(new_shape), new_strides)": "a list will do",
        "return (offset, new_shape, tuple(new_strides))": "a list will do",
    },
    "cost": {"weights = filters * (channels / groups) * kernel * kernel": "the division is exact"},
    "review": {
        f"clip = np.array({(np.array([[1, 2], [8, 9]]) + nudge).tolist()}).T": "one is still louder"
        for nudge in np.vstack([np.eye(4, dtype=int), -np.eye(4, dtype=int)]).reshape(8, 2, 2)
    },
}

# An exercise, a known mistake and a right answer, as typed into the browser.
TYPED = (
    "cost",
    "def cost(c, m, k, groups, size):\n    return m * c * k * k, m * c * k * k * size**2",
    "def cost(c, m, k, groups, size):\n    n = m * c * k * k // groups\n    return n, n * size**2",
)
