"""Describe one group truthfully."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.conv.geometry import Shape
from helpers.group_conv import ConvOpBefore, TensorDescriptor, solutions
from helpers.group_conv.exercises.shared import four_numbers, listed, results
from helpers.group_conv.model.memory import packed
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario


def cases() -> Iterator[Scenario]:
    def described(cls: Any, shape: Shape, group: int) -> list[Shape]:
        desc = cls(group).describe_group(shape)
        if not isinstance(desc, TensorDescriptor):
            raise NotYet(
                "`describe_group` should return the descriptor that "
                "`self.miopen.set_tensor_descriptor(shape, strides)` gives."
            )
        return [desc.shape, desc.strides]

    for shape, group in [
        ((2, 4, 2, 3), 2),
        ((4, 6, 7, 5), 3),
        ((2, 15, 4, 7), 5),
        ((3, 4, 5, 2), 1),
        ((3, 9, 3, 3), 3),
    ]:
        label = f"group={group}: the shape and the strides of describe_group({shape})"
        yield Scenario(label, partial(described, shape=shape, group=group))
    yield Scenario(
        "group=2, x = [[1, 2], [3, 4]], w = [10, 100]", lambda cls: cls(2)(*four_numbers()).ravel()
    )
    calls = [((3, 6, 4, 5), (9, 2, 2, 3))] * 2  # x and y differ in shape
    yield Scenario(f"group=3\n{listed(calls)}", lambda cls: results(cls(3), calls))


def with_strides(
    steps: Callable[..., Shape] = lambda c, h, w, g: packed((1, c, h, w)),
    channels: Callable[[int, int], Any] = lambda c, g: c // g,
) -> type:
    class Wrong(ConvOpBefore):
        def describe_group(self, shape: Shape) -> TensorDescriptor:
            n, c, h, w = shape
            part = (n, channels(c, self.group), h, w)
            return TensorDescriptor(part, steps(c, h, w, self.group))

    return Wrong


mistakes = Mistakes()


mistakes.append(
    Mistake(
        with_strides(channels=lambda c, g: c / g),
        "The number of channels is a float. In Python `/` always gives one, and `//` gives a "
        "whole number.",
    )
)


def in_bytes(size: int) -> type:
    return with_strides(lambda c, h, w, g: tuple(size * step for step in packed((1, c, h, w))))


@mistakes.known("The shape and the strides are both right, but swapped. The shape comes first.")
class Swapped(solutions.Repaired):
    def describe_group(self, shape: Shape) -> TensorDescriptor:
        right = super().describe_group(shape)
        return TensorDescriptor(right.strides, right.shape)


mistakes += [
    Mistake(
        in_bytes(size),
        f"Every stride is {size} times too long, as if counted in bytes, which is how NumPy gives "
        "them. A descriptor counts values.",
    )
    for size in (4, 8)
]
mistakes += [
    Mistake(
        with_strides(lambda c, h, w, g: (c, h, w, 1)),
        "Each stride is the size of the next axis alone. To reach the next channel you step over "
        "H rows of W values each, so multiply all the later sizes.",
    ),
    Mistake(
        with_strides(lambda c, h, w, g: packed((1, c, h, w))[::-1]),
        "Those are the right strides in reverse order. The first goes with the first axis, which "
        "holds the images.",
    ),
    Mistake(
        with_strides(lambda c, h, w, g: (g * c * h * w, h * w, w, 1)),
        "The stride between images is G times too long. `c` already counts the channels of all "
        "the groups.",
    ),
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
        with_strides(channels=lambda c, g: c),
        "The strides are right, but the shape takes in every channel. One call sees one group.",
    ),
    Mistake(
        with_strides(lambda c, h, w, g: (g * h * w, h * w, w, 1)),
        "The stride between images covers one channel for each group. An image has all C channels.",
    ),
    Mistake(
        with_strides(lambda c, h, w, g: (c * h * w, h * w, h, 1)),
        "To go down one row, step over a whole row, and a row has W values.",
    ),
    Mistake(
        with_strides(channels=lambda c, g: g),
        "The strides are right, but the shape has as many channels as there are groups. "
        "`self.group` is how many groups there are, and each has `c // self.group` channels.",
    ),
    Mistake(
        with_strides(channels=lambda c, g: c // 2),
        "The shape always takes half of the channels. There are `self.group` groups, not always 2.",
    ),
]


strides = Exercise(
    name="strides",
    title="Repair the descriptor",
    solutions=solutions,
    defines="Repaired",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Work from the last axis. How many addresses lie between one column and the next? One row "
        "and the next? One channel? One image?",
        "Looking at fewer channels moves nothing in memory. The shape has `c // self.group` in "
        "it, but the strides are those of the whole tensor, with all `c` channels.",
    ],
    why="A slice has a shape of its own, but the strides of the tensor that it was cut from. "
    "NumPy does this for you each time you write `x[:, 2:4]`.",
)
