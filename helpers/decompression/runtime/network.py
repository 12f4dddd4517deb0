"""A model as a user sees it: run it, plan it, cluster it, compress it."""

import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.arguments import one_of
from helpers.arrays import Array, numbers
from helpers.decompression.runtime import clustering, codec
from helpers.decompression.runtime.interpreter import MicroInterpreter, Plan
from helpers.decompression.runtime.real_kernels import DECODE
from helpers.decompression.tflite_file.graph import Graph, LookupTable, Node, Tensor

Widths = Mapping[str, int | None]  # a bit width for each named layer; None leaves it as it is

SHARED_METADATA = 112  # bytes of flash that a file gains with its first compressed tensor
LAYER_NAMES = {
    "CONV_2D": "conv",
    "DEPTHWISE_CONV_2D": "depthwise",
    "TRANSPOSE_CONV": "transposed",
    "FULLY_CONNECTED": "dense",
}


@dataclass(frozen=True, repr=False)
class Model:
    """`flash` is the file's size. After `compress` it is a close estimate."""

    graph: Graph
    flash: int

    def __repr__(self) -> str:
        return f"Model: {len(self.graph.nodes)} operators, {self.flash:,} bytes of flash"

    def run(self, *inputs: ArrayLike, **options: Any) -> Any:
        """The output (a tuple, if there are several) for one input, or for a stack of them.

        The options are those of MicroInterpreter.
        """
        if len(inputs) != len(self.graph.inputs):
            raise ValueError(
                f"The model takes {len(self.graph.inputs)} input(s), not {len(inputs)}."
            )
        interpreter = MicroInterpreter(self.graph, **options)
        interpreter.nodes_to_run()  # a missing kernel matters more than a wrong input
        stacks = [_stack(x, tensor) for x, tensor in zip(inputs, self.graph.inputs)]
        if len({len(stack) for stack in stacks}) > 1:
            raise ValueError(
                f"The inputs hold {[len(s) for s in stacks]} examples: make them agree."
            )
        outputs = [
            y[0] if len(y) == 1 else y[:, 0] if y.shape[1:2] == (1,) else y
            for y in interpreter.invoke(*stacks)
        ]
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def plan(self, **options: Any) -> Plan:
        """The arena's layout. The options are those of MicroInterpreter."""
        return MicroInterpreter(self.graph, **options).plan

    @property
    def layer_names(self) -> dict[Node, str]:
        """conv1, conv2, dense1 and so on, for each operator with a filter that can be packed."""
        names, seen = {}, Counter[str]()
        decoded = {t for node in self.graph.nodes if node.op == DECODE for t in node.outputs}
        for node in self.graph.nodes:
            kind, w = LAYER_NAMES.get(node.op), node.input(1)
            if not (kind and w):
                continue
            packable = w.data is not None and w.type in codec.TYPES
            if packable or w in decoded:  # so that a layer has one name before and after the tool
                seen[kind] += 1
            if packable:
                names[node] = f"{kind}{seen[kind]}"
        return names

    @property
    def filters(self) -> dict[str, Tensor]:
        """Each layer's filter, by the layer's name."""
        return {name: w for node, name in self.layer_names.items() if (w := node.input(1))}

    def weights(self, layer: str) -> Array:
        """A copy of the values in a layer's filter."""
        return values_of(self.filters[one_of("layer", layer, self.filters)]).copy()

    def cluster(self, widths: Widths) -> "Model":
        """Lossy, and no smaller: each channel keeps at most 2 ** width distinct values."""
        return self.with_tensors({w: clustered(w, width) for w, width in self._chosen(widths)})

    def compress(self, widths: Widths) -> "Model":
        """Lossless: each filter becomes packed indices and tables."""
        return self.with_tensors({w: compressed(w, width) for w, width in self._chosen(widths)})

    def with_tensors(self, new: Mapping[Any, Tensor]) -> "Model":
        """A copy with some constants exchanged for others."""
        nodes = [
            replace(n, inputs=tuple(new.get(t, t) for t in n.inputs)) for n in self.graph.nodes
        ]
        tensors = [new.get(tensor, tensor) for tensor in self.graph.tensors]
        growth = sum(stored_size(after) - stored_size(before) for before, after in new.items())
        growth += metadata_size(tensors) - metadata_size(self.graph.tensors)
        graph = replace(self.graph, nodes=tuple(nodes), tensors=tuple(tensors))
        return Model(graph, self.flash + growth)

    def _chosen(self, widths: Widths) -> list[tuple[Tensor, int]]:
        filters = self.filters
        if not isinstance(widths, Mapping):
            raise ValueError(
                f"widths must be a dict from layer names ({', '.join(filters)}) to bit widths, "
                f"but got {reprlib.repr(widths)}."
            )
        named = [(filters[one_of("Each layer", name, filters)], widths[name]) for name in widths]
        return [(tensor, width) for tensor, width in named if width is not None]


def values_of(tensor: Tensor) -> Array:
    """A constant's values, whether it is compressed or not."""
    if tensor.lut is None or tensor.data is None:
        return tensor.read()
    table, width = tensor.lut
    axis = tensor.channel_axis
    return codec.decode(tensor.data, table, shape=tensor.shape, bit_width=width, channel_axis=axis)


def stored_size(tensor: Tensor) -> int:
    """A constant's bytes of flash."""
    if tensor.lut is None:
        return tensor.nbytes
    return codec.packed_size(tensor.size, tensor.lut.bit_width) + tensor.lut.values.nbytes


def metadata_size(tensors: Iterable[Tensor]) -> int:
    """About what it takes to list the compressed tensors, as measured on files that we wrote."""
    count = sum(tensor.lut is not None for tensor in tensors)
    return SHARED_METADATA + 40 * count if count else 0


def clustered(tensor: Tensor, width: int) -> Tensor:
    values = clustering.cluster(
        values_of(tensor), bit_width=width, channel_axis=tensor.channel_axis
    )
    return replace(tensor, data=values.tobytes(), lut=None)


def compressed(tensor: Tensor, width: int) -> Tensor:
    packed, table = codec.encode(
        values_of(tensor), bit_width=width, channel_axis=tensor.channel_axis
    )
    return replace(tensor, data=packed, lut=LookupTable(table, int(width)))


def _stack(x: ArrayLike, tensor: Tensor) -> Array:
    """`x` as (examples, *tensor.shape). Axes of length 1 may be left out, or all axes flattened."""
    x = numbers("x", x)
    wanted = [n for n in tensor.shape if n != 1]
    one = x.shape == (tensor.size,) or [n for n in x.shape if n != 1] == wanted
    many = x.ndim and len(x) and [n for n in x.shape[1:] if n != 1] == wanted
    if not (one or many):
        raise ValueError(
            f"x must have shape {tensor.shape}, or be a stack of such inputs, but got {x.shape}."
        )
    if "int" in tensor.type:
        limits = np.iinfo(tensor.type)
        fits = (x >= limits.min) & (x <= limits.max) & (x == np.round(x))
        if not fits.all():
            how = _how_to_quantize(x, tensor)
            raise ValueError(
                f"x must hold {tensor.type} values, whole numbers from {limits.min} to "
                f"{limits.max}, but holds {x[~fits].flat[0]}.{how}"
            )
    return x.reshape(1 if one else len(x), *tensor.shape)


def _how_to_quantize(x: Array, tensor: Tensor) -> str:
    """Advice that gives a valid input if it is followed."""
    q, limits = tensor.quantization, np.iinfo(tensor.type)
    if not (q and q.scales[0] > 0 and np.isfinite(x).all()):
        return ""
    scale = float(q.scales[0])
    low, high = (scale * (end - q.zero_point) for end in (limits.min, limits.max))
    advice = (
        f" Those stand for real numbers from {low:.3g} to {high:.3g}, and yours run from "
        f"{float(x.min()):.3g} to {float(x.max()):.3g}. Quantize first: prepare x exactly as in "
        f"training, and then pass np.clip(np.round(x / {scale:.6g}) + {q.zero_point}, "
        f"{limits.min}, {limits.max})."
    )
    looks_like_pixels = x.min() >= 0 and x.max() <= 255 and (x == np.round(x)).all()
    if tensor.type == "int8" and looks_like_pixels:
        advice += (
            f" If these are pixels, and training mapped 0 to {low:.3g} and 255 to {high:.3g}, both "
            "steps together are np.int16(x) - 128."
        )
    return advice
