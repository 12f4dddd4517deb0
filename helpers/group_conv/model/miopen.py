"""The part of MIOpen 1.5, AMD's convolution library, that Caffe2's forward operator calls."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from helpers.arguments import one_of, whole
from helpers.arrays import Array
from helpers.conv import conv
from helpers.conv.forward import columns, filter_rows
from helpers.conv.geometry import Geometry, Shape, geometry
from helpers.group_conv.model.memory import FLOAT, MemoryFault, Pointer, TensorDescriptor, packed


class MIOpenError(RuntimeError):
    """A call that the library refuses."""


@dataclass
class ConvDescriptor:
    """A convolution's settings. Each axis has one pad, used on both sides."""

    pads: Shape
    stride: Shape
    dilation: Shape
    group_count: int = 1


class Descriptors(NamedTuple):
    """All that the library knows about a convolution."""

    x: TensorDescriptor
    w: TensorDescriptor
    conv: ConvDescriptor
    y: TensorDescriptor


class MIOpen:
    """A handle to the library. The real search times its algorithms; here `fastest` wins."""

    def __init__(self, fastest: str = "gemm") -> None:
        self.fastest = one_of("fastest", fastest, ("gemm", "direct"))
        self.calls: Counter[str] = Counter()
        self.programs: set[tuple[object, ...]] = set()  # built so far; MIOpen says "kernels"

    def set_tensor_descriptor(self, shape: Shape, strides: Shape) -> TensorDescriptor:
        self.calls["set_tensor_descriptor"] += 1
        return TensorDescriptor(shape, strides)

    def set_4d_tensor_descriptor(self, shape: Shape) -> TensorDescriptor:
        """Takes no strides: it assumes that the tensor is packed."""
        self.calls["set_4d_tensor_descriptor"] += 1
        return TensorDescriptor(shape, packed(shape))

    def init_convolution_descriptor(
        self, pads: Shape, stride: Shape, dilation: Shape
    ) -> ConvDescriptor:
        """Starts afresh, with one group, so the group count has to be set afterwards."""
        self.calls["init_convolution_descriptor"] += 1
        return ConvDescriptor(pads, stride, dilation)

    def set_convolution_group_count(self, desc: ConvDescriptor, group_count: int) -> None:
        """New in MIOpen 1.5."""
        self.calls["set_convolution_group_count"] += 1
        desc.group_count = whole("group_count", group_count)

    def get_forward_output_dim(
        self, x: TensorDescriptor, w: TensorDescriptor, conv: ConvDescriptor
    ) -> Shape:
        self.calls["get_forward_output_dim"] += 1
        return _output_shape(x, w, conv)

    def get_workspace_size(self, descs: Descriptors) -> int:
        """The bytes of scratch memory that the hungriest algorithm would need."""
        self.calls["get_workspace_size"] += 1
        _require_agreement(descs)
        return _unrolled_bytes(descs)

    def find_algorithm(self, descs: Descriptors, workspace: Array) -> str:
        """Builds and tries each algorithm's program for these shapes, and names the fastest."""
        self.calls["find_algorithm"] += 1
        _require_agreement(descs)
        _require_workspace(descs, workspace)
        self.programs |= {_program_key(algorithm, descs) for algorithm in ("gemm", "direct")}
        return self.fastest

    def has_program(self, algorithm: str, descs: Descriptors) -> bool:
        return _program_key(algorithm, descs) in self.programs

    def convolution_forward(
        self,
        descs: Descriptors,
        x: Pointer,
        w: Pointer,
        y: Pointer,
        algorithm: str,
        workspace: Array,
    ) -> None:
        """Reads x and w, and writes y, wherever the pointers and descriptors say that they lie."""
        self.calls["convolution_forward"] += 1
        _require_agreement(descs)
        if not self.has_program(algorithm, descs):
            raise MIOpenError(f"No {algorithm} program for x {descs.x.shape}, w {descs.w.shape}.")
        if algorithm == "gemm":
            _require_workspace(descs, workspace)
        compute = _gemm if algorithm == "gemm" else _direct
        y.write(descs.y, compute(descs, x.read(descs.x), w.read(descs.w)))


def _direct(descs: Descriptors, x: Array, w: Array) -> Array:
    c = descs.conv
    return conv(x, w, stride=c.stride, padding=c.pads, dilation=c.dilation, groups=c.group_count)


def _gemm(descs: Descriptors, x: Array, w: Array) -> Array:
    groups = descs.conv.group_count
    unrolled = columns(x, _geometry(descs.x, descs.w, descs.conv), groups, FLOAT)
    return (filter_rows(w, groups) @ unrolled).reshape(descs.y.shape)


def _program_key(algorithm: str, descs: Descriptors) -> tuple[object, ...]:
    """What a program is filed under. GEMM takes one image at a time, so it ignores the batch."""
    if algorithm == "gemm":
        filters, *window = descs.w.shape
        sizes = filters // descs.conv.group_count, math.prod(window), math.prod(descs.y.shape[2:])
        return algorithm, sizes
    return algorithm, descs.x.shape, descs.w.shape, descs.y.shape


def _unrolled_bytes(descs: Descriptors) -> int:
    """One image's windows, laid side by side. A 1 x 1 kernel at stride 1 reads x as it is."""
    taps = math.prod(descs.w.shape[2:])
    if taps == 1 and descs.conv.stride == (1, 1) and descs.conv.pads == (0, 0):
        return 0
    return FLOAT.itemsize * descs.x.shape[1] * taps * math.prod(descs.y.shape[2:])


def _require_workspace(descs: Descriptors, workspace: Array | None) -> None:
    needed, present = _unrolled_bytes(descs), 0 if workspace is None else workspace.nbytes
    if needed > present:
        raise MemoryFault(f"GEMM would write {needed:,} bytes into a workspace of {present:,}.")


def _require_agreement(descs: Descriptors) -> None:
    if None in descs:
        raise MIOpenError("A descriptor is missing. The library needs all four.")
    expected = _output_shape(descs.x, descs.w, descs.conv)
    if descs.y.shape != expected:
        raise MIOpenError(
            f"The output descriptor says {descs.y.shape}, but the other three give {expected}."
        )


def _output_shape(x: TensorDescriptor, w: TensorDescriptor, conv: ConvDescriptor) -> Shape:
    if x.shape[1] != w.shape[1] * conv.group_count:
        raise MIOpenError(
            f"The input descriptor has {x.shape[1]} channels, but weights of shape {w.shape} "
            f"with a group count of {conv.group_count} need {w.shape[1] * conv.group_count}."
        )
    return (x.shape[0], w.shape[0], *_geometry(x, w, conv).output)


def _geometry(x: TensorDescriptor, w: TensorDescriptor, conv: ConvDescriptor) -> Geometry:
    return geometry(x.shape[2:], w.shape[2:], conv.stride, conv.pads, conv.dilation)
