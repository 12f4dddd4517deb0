"""The cases that lesson 2's answers are tried on, smallest first."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.conv import conv
from helpers.conv.geometry import Shape
from helpers.group_conv import MIOpen, TensorDescriptor, outcome
from helpers.group_conv.inspection import rebuilt, sample
from helpers.group_conv.review import patched_peaks, peaks
from helpers.kit import Call, NotYet, Scenario, Seen

Shapes = tuple[Shape, Shape]  # of x and w


def four_numbers() -> tuple[Array, Array]:
    """Two images of two one-pixel channels, and a weight for each channel."""
    return np.reshape([1.0, 2, 3, 4], (2, 2, 1, 1)), np.reshape([10.0, 100], (2, 1, 1, 1))


def grouped_problems() -> Iterator[tuple[Array, Array, int]]:
    x, w = four_numbers()
    yield x[:1], w, 2
    yield x.reshape(1, 4, 1, 1), np.reshape([1.0, 10, 100, 1000], (2, 2, 1, 1)), 2
    yield x[:1], np.reshape([1.0, 10, 100, 1000], (4, 1, 1, 1)), 2
    yield x, w, 2
    yield sample((2, 4, 3, 4)), sample((6, 2, 2, 2)), 2
    yield sample((2, 6, 4, 6)), sample((12, 2, 2, 3)), 3
    yield sample((3, 2, 5, 3)), sample((3, 2, 3, 1)), 1


def conv_cases() -> Iterator[Call]:
    return (Call(*problem) for problem in grouped_problems())


def without_conv(forbidden_from: int, refusal: str) -> Scenario:
    """Refuses a right answer that leaves the work to `conv` with this many groups or more."""

    def run(answer: Any) -> str:
        x, w, seen = sample((2, 6, 4, 6)), sample((12, 2, 2, 3)), [0]

        def watch(frame: Any, event: str, _: Any) -> None:
            if event == "call" and frame.f_code is conv.__code__:
                seen.append(frame.f_locals["groups"])

        profiler = sys.getprofile()
        sys.setprofile(watch)
        try:
            y = answer(x, w, 3)
        finally:
            sys.setprofile(profiler)
        if max(seen) >= forbidden_from and np.array_equal(y, conv(x, w, groups=3)):
            raise NotYet(f"The values are right, but {refusal}")
        return "no shortcut"

    return Scenario("", run)


def sliced_cases() -> list[Call | Scenario]:
    return [*conv_cases(), without_conv(2, "`conv` did the grouping. Call it without `groups`.")]


def batched_cases() -> list[Call | Scenario]:
    return [*conv_cases(), without_conv(1, "they come from `conv`. Multiply `windows` yourself.")]


def gradient_cases() -> Iterator[Call]:
    for x, w, groups in grouped_problems():
        yield Call(sample(conv(x, w, groups=groups).shape), x, w, groups)


def cost_cases() -> list[Call]:
    return [Call(2, 3, 1, 1, 1), Call(4, 6, 1, 2, 1), Call(4, 6, 3, 2, 5), Call(12, 24, 5, 12, 7)]


def port_cases() -> Iterator[Call]:
    for shape in [(1, 1, 2, 1), (1, 1, 2, 2), (1, 2, 3, 1), (2, 3, 4, 5)]:
        yield Call(np.arange(1, np.prod(shape) + 1).reshape(shape))


def stride_cases() -> Iterator[Scenario]:
    def described(cls: Any, shape: Shape, group: int) -> list[Shape]:
        desc = cls(group).describe_group(shape)
        if not isinstance(desc, TensorDescriptor):
            raise NotYet(
                "`describe_group` should return the descriptor that "
                "`self.miopen.set_tensor_descriptor(shape, strides)` gives."
            )
        return [desc.shape, desc.strides]

    for shape, group in [((2, 4, 2, 3), 2), ((4, 6, 7, 5), 3)]:
        label = f"group={group}: the shape and the strides of describe_group({shape})"
        yield Scenario(label, partial(described, shape=shape, group=group))
    yield Scenario(
        "group=2, x = [[1, 2], [3, 4]], w = [10, 100]", lambda cls: cls(2)(*four_numbers()).ravel()
    )


def listed(calls: Sequence[Shapes]) -> str:
    return "\n".join(f"call {i}: x {x}, w {w}" for i, (x, w) in enumerate(calls, 1))


def last_rebuilds(cls: Any, calls: Sequence[Shapes], seeds: tuple[int, int] = (0, 0)) -> str:
    """What the last call rebuilt. A seed of 1 gives that call's x or w new values."""
    op = cls(2)
    for x, w in calls[:-1]:
        op.set_up(sample(x), sample(w))
    old = op.descriptors
    op.set_up(*map(sample, calls[-1], seeds))
    return f"the last call rebuilt: {', '.join(rebuilt(old, op.descriptors)) or 'nothing'}"


def searches(cls: Any, calls: Sequence[Shapes]) -> str:
    op, log = cls(2), []
    op.search = lambda: log.append("search")
    for x, w in calls:
        op.set_up(sample(x), sample(w))
    return f"calls of search: {len(log)}"


def results(op: Any, calls: Sequence[Shapes]) -> Seen:
    """Each call's outcome in brief, with the library's full message as a note."""
    found = [outcome(op, sample(x), sample(w)) for x, w in calls]
    story = "\n".join(f"call {i}: {words}" for i, words in enumerate(found, 1))
    return Seen([words.split(":")[0] for words in found], story)


def check_cases() -> Iterator[Scenario]:
    x, w = (2, 4, 3, 5), (2, 2, 1, 1)
    a, fewer, turned = (x, w), ((1, 4, 3, 5), w), ((2, 4, 5, 3), w)
    more_filters, both = (x, (4, 2, 1, 1)), ((1, 4, 3, 5), (4, 2, 1, 1))
    yield Scenario(listed([a]), lambda cls: results(cls(2), [a]))
    yield Scenario(listed([a, a]), partial(last_rebuilds, calls=[a, a]))
    for name, seeds in {"x": (1, 0), "w": (0, 1)}.items():
        label = f"{listed([a, a])}, with new values in {name}"
        yield Scenario(label, partial(last_rebuilds, calls=[a, a], seeds=seeds))
    changes = [[a, other] for other in (turned, fewer, more_filters, both)]
    repeats = [[a, other, other] for other in (fewer, more_filters, both)]
    for calls in [*changes, *repeats, [a, fewer, a], [a, more_filters, a]]:
        yield Scenario(listed(calls), partial(last_rebuilds, calls=calls))
    wide, tall = (x, (2, 2, 1, 3)), (x, (2, 2, 3, 1))
    yield Scenario(listed([wide, tall]), partial(last_rebuilds, calls=[wide, tall]))
    yield Scenario(listed([a, a]), partial(searches, calls=[a, a]))
    yield Scenario(listed([a, fewer, a]), lambda cls: results(cls(2), [a, fewer, a]))


def search_cases() -> Iterator[Scenario]:
    w = (4, 2, 3, 3)
    small, large, fewer = ((2, 4, 4, 4), w), ((2, 4, 8, 8), w), ((1, 4, 4, 4), w)
    pointwise = ((2, 4, 4, 4), (4, 2, 1, 1))

    def run(cls: Any, calls: Sequence[Shapes], fastest: str) -> Seen:
        op = cls(2, pad=1, miopen=MIOpen(fastest))
        seen = results(op, calls)
        if set(seen.value) == {"right"} and op.algorithm != fastest:
            raise NotYet(
                "The results are right, but the search's winner is not the one in use. "
                "Store what `find_algorithm` returns in `self.algorithm`."
            )
        return seen

    def new_winner(cls: Any) -> str:
        op = cls(2, pad=1, miopen=MIOpen("gemm"))
        results(op, [small])
        op.miopen.fastest = "direct"
        results(op, [large])
        return f"{op.algorithm} is in use"

    def thrift(cls: Any) -> str:
        op = cls(2, pad=1)
        results(op, [small])
        needed = op.miopen.get_workspace_size(op.descriptors)
        if getattr(op.workspace, "nbytes", 0) > 4 * needed:
            raise NotYet(
                "A very large workspace only puts the fault off, and wastes memory in every "
                "layer. Ask `get_workspace_size` how much these shapes need."
            )
        return "a workspace of about the size needed"

    for fastest, calls in [
        ("gemm", [small]),
        ("gemm", [small, large]),
        ("gemm", [large, small]),
        ("direct", [small, fewer]),
        ("gemm", [pointwise, small, fewer, large, small]),
    ]:
        label = f"group=2, pad=1, and {fastest} is fastest\n{listed(calls)}"
        yield Scenario(label, partial(run, calls=calls, fastest=fastest))
    label = f"group=2, pad=0, where a 1×1 kernel needs no workspace\n{listed([pointwise])}"
    yield Scenario(label, lambda cls: results(cls(2), [pointwise]))
    yield Scenario(f"gemm is fastest at first, then direct\n{listed([small, large])}", new_winner)
    yield Scenario(listed([small]), thrift)


def pad_cases() -> Iterator[Scenario]:
    def run(cls: Any, calls: Sequence[Shapes]) -> Seen:
        return results(cls(2, stride=3, pad="same"), calls)

    # Sizes 7 and 9 give equally many outputs, so these calls need no new search.
    for sizes in [[(7, 7)], [(7, 7), (7, 9)], [(9, 9), (7, 9)], [(7, 9), (9, 7), (7, 9)]]:
        calls: Sequence[Shapes] = [((1, 2, *size), (2, 1, 5, 5)) for size in sizes]
        label = f"group=2, stride=3, pad='same'\n{listed(calls)}"
        yield Scenario(label, partial(run, calls=calls))
    a, b = ((1, 2, 7, 7), (2, 1, 5, 5)), ((1, 2, 9, 9), (2, 1, 5, 5))
    for calls in ([a, a], [a, b, b]):
        yield Scenario(listed(calls), partial(last_rebuilds, calls=calls))

    def follows_weights(cls: Any) -> str:
        op = cls(2, pad="same")
        for kernel in (3, 5):
            op.set_up(sample((1, 2, 7, 7)), sample((2, 1, kernel, kernel)))
        return f"padding {op.conv_desc.pads}, weights {op.w_desc.shape}"

    label = "pad='same': what the descriptors say after a 3×3 kernel and then a 5×5"
    yield Scenario(label, follows_weights)


def review_cases() -> Iterator[Scenario]:
    def run(clip: Any) -> Seen:
        if not isinstance(clip, np.ndarray) or clip.dtype.kind not in "iuf":
            raise NotYet("`clip` should be a NumPy array of numbers. A list has no strides.")
        if clip.ndim != 2 or not 0 < clip.size <= 10**6 or not np.isfinite(clip).all():
            raise NotYet("`clip` should be small, finite and of shape (frames, channels).")
        old, new = peaks(clip), patched_peaks(clip)
        if old != new:
            finding = "a wrong peak"
        elif 1 in clip.shape:
            finding = "a single row or column"
        elif clip.strides[0] > clip.strides[1]:
            finding = "a clip stored frame by frame"
        else:
            finding = "the right peaks, by luck"
        memory = clip.ravel(order="K")[:12].tolist()
        return Seen(finding, f"memory: {memory}\nold code: {old[:12]}\npatch:    {new[:12]}")

    yield Scenario("", run)
