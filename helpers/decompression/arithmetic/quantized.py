"""TFLite's integer arithmetic, bit for bit."""

import numpy as np

from helpers.arrays import Array
from helpers.decompression.tflite_file.graph import Quantization, Tensor

ACTIVATIONS = {
    "NONE": (-np.inf, np.inf),
    "RELU": (0, np.inf),
    "RELU_N1_TO_1": (-1, 1),
    "RELU6": (0, 6),
}


def round_away(x: Array) -> Array:
    """C's round: halves go away from zero, where NumPy's go to the even number."""
    x = np.asarray(x, np.float64)
    return np.trunc(x + np.copysign(0.5, x))


def quantization(tensor: Tensor) -> Quantization:
    q = tensor.quantization
    if q is None or not (np.isfinite(q.scales) & (q.scales >= 0)).all():
        raise ValueError(f"{tensor} needs quantization scales that are finite and not negative.")
    return q


def scale_and_zero(tensor: Tensor) -> tuple[np.float32, int]:
    """The quantization of an activation."""
    scales, zero_point, _ = quantization(tensor)
    if len(scales) != 1 or not scales[0] or abs(zero_point) > 2**31:
        raise ValueError(f"{tensor} needs one scale, above 0, and a zero point that fits int32.")
    return scales[0], zero_point


def quantize(real: Array, tensor: Tensor) -> Array:
    """The nearest values that the tensor can hold, still as floats."""
    (scale, zero_point), limits = scale_and_zero(tensor), np.iinfo(tensor.type)
    stored = round_away(np.asarray(real, np.float32) / scale) + zero_point
    return stored.clip(limits.min, limits.max)


def dequantize(stored: Array, tensor: Tensor) -> Array:
    scale, zero_point = scale_and_zero(tensor)
    return (stored.astype(np.float64) - zero_point) * scale


def multiply_by_quantized_multiplier(sums: Array, multiplier: Array) -> Array:
    """sums * multiplier without floats: a 31-bit fraction and a shift, each of which rounds."""
    fraction, shift = np.frexp(multiplier)
    m = round_away(fraction * 2.0**31).astype(np.int64)
    m, shift = np.where(m == 2**31, 2**30, m), shift.astype(np.int64) + (m == 2**31)
    m, shift = np.where(shift < -31, 0, m), np.where(shift < -31, 0, shift)
    left, right = np.maximum(shift, 0), np.maximum(-shift, 0)
    y = sums.astype(np.int64)
    y *= m << left
    y += 2**30
    y >>= 31  # halves go up here...
    y -= (y < 0) & (right > 0)
    y += (1 << right) >> 1
    y >>= right  # ...and away from zero here
    return y


def requantize(sums: Array, multiplier: Array, output: Tensor, activation: str = "NONE") -> Array:
    """Whole-number sums in the output's own scale, held within the activation's range."""
    low, high = quantize(np.array(ACTIVATIONS[activation]), output).astype(np.int64)
    y = multiply_by_quantized_multiplier(sums, multiplier)
    y += scale_and_zero(output)[1]
    return y.clip(low, high, out=y)
