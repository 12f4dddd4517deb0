"""The reference arithmetic of each operator. Nothing here knows about compression.

An activation may arrive with one extra axis in front, so that many inferences run at once.
"""

import numpy as np

from helpers.arguments import one_of
from helpers.arrays import Array, require_room
from helpers.conv import conv, conv_transpose
from helpers.conv.forward import windows
from helpers.conv.geometry import geometry, same_padding
from helpers.decompression.arithmetic import fixed_point
from helpers.decompression.arithmetic.quantized import (
    ACTIVATIONS,
    dequantize,
    multiply_by_quantized_multiplier,
    quantization,
    quantize as nearest_stored,
    requantize,
    round_away,
    scale_and_zero,
)
from helpers.decompression.tflite_file.graph import Node, Tensor


def fully_connected(node: Node, x: Array, w: Array, bias: Array | None) -> Array:
    """The filter is (out, in)."""
    one_of("weights_format", node.options.get("weights_format", 0), [0])
    x, w = _operands(node, 0, x, w, rank=2)
    if q := _tensor(node, 1).quantization:
        w -= q.zero_point
    return _finish(node, 0, x.reshape(-1, w.shape[1]) @ w.T, bias)


def conv_2d(node: Node, x: Array, w: Array, bias: Array | None) -> Array:
    """The filter is (out, height, width, in)."""
    x, w = _operands(node, 0, x, w)
    return _finish(node, 0, _convolve(node, x, w.transpose(0, 3, 1, 2)), bias)


def depthwise_conv_2d(node: Node, x: Array, w: Array, bias: Array | None) -> Array:
    """The filter is (1, height, width, out): its channels come last."""
    x, w = _operands(node, 0, x, w)
    return _finish(node, 0, _convolve(node, x, w.transpose(3, 0, 1, 2)), bias)


def transpose_conv(node: Node, x: Array, w: Array, bias: Array | None) -> Array:
    """The filter is (out, height, width, in). The output's own shape decides the padding."""
    x, w = _operands(node, 2, x, w)
    stride, (_, height, width, _) = node.options["stride"], node.outputs[0].shape
    full = conv_transpose(_channels_first(x), w.transpose(3, 0, 1, 2), stride=stride)
    top, left = (
        same_padding(*axis)[0] if node.options["padding"] == "SAME" else 0
        for axis in zip((height, width), w.shape[1:3], stride)
    )
    kept = full[:, :, top : top + height, left : left + width].transpose(0, 2, 3, 1)
    require_room("The output", (len(kept), height, width, len(w)), kept.dtype)
    sums = np.zeros((len(kept), height, width, len(w)), kept.dtype)
    sums[:, : kept.shape[1], : kept.shape[2]] = kept  # a long stride leaves the last rows empty
    return _finish(node, 2, sums, bias)


def concatenation(node: Node, parts: list[Array]) -> Array:
    """A plain copy, so every input must already have the output's type and quantization."""
    output = node.outputs[0]
    one_of("activation", node.options.get("activation", "NONE"), ["NONE"])
    inputs = [_tensor(node, i) for i in range(len(parts))]
    if not 1 <= len(inputs) <= 10:
        raise ValueError(f"TFLite Micro joins 1 to 10 inputs, but got {len(inputs)}.")
    for tensor in inputs:
        one_of("Each input's type", tensor.type, [output.type])
        if output.type == "int8" and scale_and_zero(tensor) != scale_and_zero(output):
            raise ValueError("Each int8 input must have the output's scale and zero point.")
    stacks = [part.reshape(-1, *t.shape) for part, t in zip(parts, inputs) if t.size]
    runs, axis = max(map(len, stacks)), node.options["axis"]
    stacks = [np.broadcast_to(stack, (runs, *stack.shape[1:])) for stack in stacks]
    return np.concatenate(stacks, axis + (axis >= 0))


def reshape(node: Node, x: Array) -> Array:
    one_of("The input's type", x.dtype.name, [node.outputs[0].type])
    return x


def add(node: Node, a: Array, b: Array) -> Array:
    """With broadcasting. In int8, both sides go to a common scale, with 20 bits to spare."""
    output, tensors = node.outputs[0], [_tensor(node, 0), _tensor(node, 1)]
    for tensor in tensors:
        one_of("Each input's type", tensor.type, [output.type])
    rank = len(output.shape)
    sides = [
        x.reshape(-1, *(1,) * (rank - len(t.shape)), *t.shape) for x, t in zip((a, b), tensors)
    ]
    require_room("The sum", np.broadcast_shapes(*(x.shape for x in sides)), np.int64)
    if one_of("The output's type", output.type, ["float32", "int8"]) == "float32":
        return (sides[0] + sides[1]).clip(*ACTIVATIONS[_activation(node)])
    scales, zeros = zip(*map(scale_and_zero, tensors))
    common = 2 * float(max(scales))
    left, right = (
        multiply_by_quantized_multiplier(
            (x.astype(np.int64) - zero) << 20, np.array([float(scale) / common])
        )
        for x, scale, zero in zip(sides, scales, zeros)
    )
    multiplier = np.array([common / (2**20 * float(scale_and_zero(output)[0]))])
    return requantize(left + right, multiplier, output, _activation(node))


def max_pool_2d(node: Node, x: Array) -> Array:
    lowest = -np.inf if x.dtype.kind == "f" else -128
    return _pooled(node, _pool_windows(node, x, lowest).max(axis=(2, 3)))


def average_pool_2d(node: Node, x: Array) -> Array:
    """Padding is left out of each average. In int8, halves go away from zero."""
    sums = _pool_windows(node, x, 0).sum(axis=(2, 3), dtype=np.float64)
    means = sums / _pool_windows(node, np.ones_like(x[:1, ..., :1]), 0)[:1].sum(axis=(2, 3))
    return _pooled(node, means if x.dtype.kind == "f" else round_away(means))


def _pool_windows(node: Node, x: Array, padding: float) -> Array:
    one_of("The input's type", x.dtype.name, ["float32", "int8"])
    one_of("The output's type", node.outputs[0].type, [x.dtype.name])
    x, options = _channels_first(x), node.options
    g = geometry(x.shape[2:], options["filter"], options["stride"], options["padding"].lower())
    require_room("The windows", (*x.shape[:2], *g.kernel, *g.output), np.float64)
    require_room("The padded input", (*x.shape[:2], *g.padded), x.dtype)
    padded = np.full((*x.shape[:2], *g.padded), padding, x.dtype)
    padded[g.interior] = x
    return windows(padded, g)


def _pooled(node: Node, y: Array) -> Array:
    limits = np.array(ACTIVATIONS[_activation(node)])
    if node.outputs[0].type == "int8":
        limits = nearest_stored(limits, node.outputs[0])
    return y.transpose(0, 2, 3, 1).clip(*limits)


def quantize(node: Node, x: Array) -> Array:
    """From float32, or from one integer scale to another."""
    output = node.outputs[0]
    if x.dtype.kind == "f":
        if np.isnan(x).any():
            raise ValueError("The input holds NaN, which no integer can stand for.")
        return nearest_stored(x, output)
    scale, zero_point = scale_and_zero(_tensor(node, 0))
    multiplier = np.array([scale], np.float64) / scale_and_zero(output)[0]
    return requantize(x.astype(np.int64) - zero_point, multiplier, output)


def to_float(node: Node, x: Array) -> Array:
    """DEQUANTIZE."""
    return x if x.dtype.kind == "f" else dequantize(x, _tensor(node, 0))


def softmax(node: Node, x: Array) -> Array:
    output, beta = node.outputs[0], node.options["beta"]
    if one_of("The input's type", x.dtype.name, ["float32", "int8"]) == "int8":
        limits = np.iinfo(one_of("The output's type", output.type, ["int8", "int16"]))
        scale = float(scale_and_zero(_tensor(node, 0))[0]) * beta
        return (fixed_point.softmax(x, scale, limits.bits) + limits.min).clip(max=limits.max)
    logits = x.astype(np.float64) * beta
    shares = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return shares / shares.sum(axis=-1, keepdims=True)


def _operands(node: Node, index: int, x: Array, w: Array, rank: int = 4) -> tuple[Array, Array]:
    """Input and filter as floats, which NumPy multiplies fastest, in a width that loses nothing."""
    shape = _tensor(node, 1).shape
    types = (_tensor(node, index).type, w.dtype.name, node.outputs[0].type)
    if set(types) not in ({"float32"}, {"int8"}):
        raise ValueError(
            "Input, filter and output must be all float32 or all int8, but they are "
            f"{', '.join(types)}. Convert the model with full int8 quantization, or with none."
        )
    if len(shape) != rank or 0 in shape:
        raise ValueError(f"The filter must have {rank} axes, none empty, but has shape {shape}.")
    if x.dtype == np.float32:
        return x.astype(np.float64), w.reshape(shape).astype(np.float64)
    terms = w.size // shape[-1 if node.op == "DEPTHWISE_CONV_2D" else 0]
    exact = np.float32 if terms * 255 * 255 <= 2**24 else np.float64
    zero_point = scale_and_zero(_tensor(node, index))[1]
    return x.astype(exact) - zero_point, w.reshape(shape).astype(exact)


def _convolve(node: Node, x: Array, w: Array) -> Array:
    stride, dilation, padding = (node.options[key] for key in ("stride", "dilation", "padding"))
    x, groups = _channels_first(x), max(x.shape[-1] // w.shape[1], 1)
    # With the batch as a third spatial axis, many small matrix products become one large one.
    y = conv(
        np.ascontiguousarray(x.transpose(1, 2, 3, 0))[None],
        w[..., None],
        stride=(*stride, 1),
        padding=padding.lower(),
        dilation=(*dilation, 1),
        groups=groups,
    )
    return y[0].transpose(3, 1, 2, 0)


def _finish(node: Node, index: int, sums: Array, bias: Array | None) -> Array:
    """Add the bias, then apply the activation in the output's type."""
    output, activation = node.outputs[0], _activation(node)
    if bias is not None:
        one_of(
            "The bias's type", bias.dtype.name, ["int32" if output.type == "int8" else "float32"]
        )
    offsets = 0 if bias is None else bias.reshape(sums.shape[-1])
    if output.type == "float32":
        return (sums + offsets).clip(*ACTIVATIONS[activation])
    scale = scale_and_zero(_tensor(node, index))[0]
    filter_scales = quantization(_tensor(node, 1)).scales
    product: Array = filter_scales.astype(np.float64) * scale
    if node.op == "FULLY_CONNECTED" and len(filter_scales) == 1:
        product = product.astype(np.float32)  # this one case rounds here, and the last bit can show
    multiplier = product.astype(np.float64) / scale_and_zero(output)[0]
    return requantize(sums.astype(np.int32) + offsets, multiplier, output, activation)


def _channels_first(x: Array) -> Array:
    if x.ndim not in (4, 5):
        raise ValueError("The input must have the axes (batch, height, width, channels).")
    return x.reshape(-1, *x.shape[-3:]).transpose(0, 3, 1, 2)


def _activation(node: Node) -> str:
    return one_of("activation", node.options.get("activation", "NONE"), ACTIVATIONS)


def _tensor(node: Node, index: int) -> Tensor:
    tensor = node.input(index)
    if tensor is None:
        raise ValueError(f"Input {index} is missing.")
    return tensor
