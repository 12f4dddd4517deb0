"""Where a kernel's windows fall: stride, dilation, padding and the output size."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from helpers.arguments import whole

Shape = tuple[int, ...]
PerAxis = int | Sequence[int]
Padding = str | int | Sequence[int | Sequence[int]]
Pads = tuple[tuple[int, int], ...]


def span(kernel: int, dilation: int) -> int:
    """How many input positions lie under a kernel, gaps included."""
    return (kernel - 1) * dilation + 1


def same_padding(size: int, kernel: int, stride: int = 1, dilation: int = 1) -> tuple[int, int]:
    """TensorFlow's rule: zeros enough for ceil(size / stride) outputs, any odd one at the end."""
    outputs = -(-size // stride)
    total = max((outputs - 1) * stride + span(kernel, dilation) - size, 0)
    return total // 2, total - total // 2


class Geometry(NamedTuple):
    """A convolution's settings, with one entry for each spatial axis."""

    size: Shape
    kernel: Shape
    stride: Shape
    dilation: Shape
    pads: Pads

    @property
    def spans(self) -> Shape:
        return tuple(map(span, self.kernel, self.dilation))

    @property
    def padded(self) -> Shape:
        return tuple(before + n + after for n, (before, after) in zip(self.size, self.pads))

    @property
    def output(self) -> Shape:
        return tuple((n - k) // s + 1 for n, k, s in zip(self.padded, self.spans, self.stride))

    @property
    def interior(self) -> tuple[Any, ...]:
        """The index of the input within its padded copy."""
        return (..., *(slice(before, before + n) for n, (before, _) in zip(self.size, self.pads)))


def geometry(
    size: Shape, kernel: Shape, stride: PerAxis = 1, padding: Padding = 0, dilation: PerAxis = 1
) -> Geometry:
    """The checked geometry of a kernel sliding over an input of this spatial size."""
    strides = per_axis("stride", stride, len(size))
    dilations = per_axis("dilation", dilation, len(size))
    if is_same(padding):
        pads = tuple(map(same_padding, size, kernel, strides, dilations))
    else:
        pads = explicit_pads(padding, len(size))
    found = Geometry(size, kernel, strides, dilations, pads)
    if min(found.output) < 1:
        raise ValueError(
            f"The kernel is larger than the input: kernel {kernel} with dilation {dilations} "
            f"spans {found.spans}, but the padded input is {found.padded}. "
            "Use a smaller kernel or dilation, or more padding."
        )
    return found


def transposed_geometry(
    size: Shape,
    kernel: Shape,
    stride: PerAxis = 1,
    padding: Padding = 0,
    output_padding: PerAxis = 0,
    dilation: PerAxis = 1,
) -> Geometry:
    """The geometry of the convolution that leads to `size`. Its `.size` is what it started from."""
    strides = per_axis("stride", stride, len(size))
    dilations = per_axis("dilation", dilation, len(size))
    extra = per_axis("output_padding", output_padding, len(size), minimum=0)
    if any(e >= max(s, d) for e, s, d in zip(extra, strides, dilations)):
        raise ValueError(
            "output_padding must be smaller than the stride or the dilation on each axis, but got "
            f"{extra} with stride {strides} and dilation {dilations}."
        )
    if is_same(padding):
        if any(extra):
            raise ValueError(
                f"output_padding must be 0 with padding='same', which already sets the size to "
                f"size * stride, but got {extra}. For another size, give the padding as numbers."
            )
        start = tuple(n * s for n, s in zip(size, strides))
        return geometry(start, kernel, strides, "same", dilations)
    pads = explicit_pads(padding, len(size))
    spans = map(span, kernel, dilations)
    full = tuple((n - 1) * s + k + e for n, s, k, e in zip(size, strides, spans, extra))
    start = tuple(n - sum(pair) for n, pair in zip(full, pads))
    if min(start) < 1:
        raise ValueError(
            f"padding {pads} trims away the whole result, which is {full} before trimming. "
            "Use less padding."
        )
    return Geometry(start, kernel, strides, dilations, pads)


def is_same(padding: Padding) -> bool:
    return isinstance(padding, str) and padding == "same"


def per_axis(name: str, value: PerAxis, axes: int, minimum: int = 1) -> Shape:
    """One whole number for each axis, from a single number or a sequence."""
    return tuple(whole(name, item, minimum) for item in _spread(name, value, axes))


def explicit_pads(padding: Padding, axes: int) -> Pads:
    """A (before, after) pair for each axis, from any form of padding but "same"."""
    if isinstance(padding, str):
        if padding != "valid":
            raise ValueError(
                "padding must be 'valid', 'same', a number, or a number or (before, after) pair "
                f"for each axis, but got {padding!r}."
            )
        padding = 0
    pads = []
    for item in _spread("padding", padding, axes):
        before, after = _spread("padding", item, 2, "side (before, after)")
        pads.append((whole("padding", before, 0), whole("padding", after, 0)))
    return tuple(pads)


def _spread(name: str, value: Any, count: int, unit: str = "spatial axis") -> Sequence[Any]:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        return [value] * count
    if len(value) != count:
        raise ValueError(
            f"{name} must be one number, or have one entry per {unit}, which is {count} here, "
            f"but got {value!r}."
        )
    return value
