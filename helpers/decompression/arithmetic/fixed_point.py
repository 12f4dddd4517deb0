"""The int8 softmax, which has no floats and so must be followed rounding for rounding.

A number is a whole count of some small unit. Where no other is named, that is 2 ** -31.
"""

import math

import numpy as np

from helpers.arrays import Array

ONE = 2**31 - 1  # or as near as an int32 gets
GAP_BITS = 26  # a logit's gap to the largest counts units of 2 ** -26
SUM_BITS = 12  # of room, for adding up to 4,096 exponentials


def softmax(x: Array, scale: float, bits: int) -> Array:
    """Each value's share of the last axis, in units of 2 ** -bits."""
    fraction, shift = math.frexp(min(scale * 2**GAP_BITS, ONE))
    if not (fraction > 0 and shift > 0):
        raise ValueError(f"beta times the input's scale must be above 2 ** -26, but is {scale}.")
    gaps = x.astype(np.int64) - x.max(axis=-1, keepdims=True)
    matters = gaps >= -((31 << GAP_BITS) >> shift)
    scaled = _times(np.where(matters, gaps, 0) << shift, _fixed(fraction))
    powers = np.where(matters, _exp(scaled), 0)
    total = _halved(powers, SUM_BITS).sum(axis=-1, keepdims=True)
    spare = 32 - np.frexp(total)[1].astype(np.int64)  # its leading zeros
    shares = _times(_one_over_one_plus((total << spare) - 2**31), powers)
    return _halved(shares, SUM_BITS - spare + 31 - bits)


def _exp(x: Array) -> Array:
    """For x <= 0: a series for the last quarter, and a factor for each bit of the rest."""
    quarter = 1 << (GAP_BITS - 2)
    last = x % quarter - quarter
    d = (last << (31 - GAP_BITS)) + _fixed(1 / 8)
    square = _times(d, d)
    higher = _times(_halved(_times(square, square), 2) + _times(square, d), _fixed(1 / 3))
    middle = _fixed(math.exp(-1 / 8))
    y = middle + _times(d + _halved(higher + square, 1), middle)
    for k in range(-2, 5):
        y = np.where((last - x) >> (GAP_BITS + k) & 1, _times(y, _fixed(math.exp(-(2**k)))), y)
    return np.where(x == 0, ONE, y)


def _one_over_one_plus(x: Array) -> Array:
    """For 0 <= x < 1: three steps of Newton's method, in units of 2 ** -29."""
    half = (x + ONE + 1) // 2
    y = _fixed(48 / 17 / 4) + _times(half, -_fixed(32 / 17 / 4))
    for _ in range(3):
        y = y + 4 * _times(y, 2**29 - _times(half, y))
    return np.minimum(2 * y, ONE)


def _fixed(real: float) -> int:
    return math.floor(real * 2**31 + 0.5)


def _times(a: Array, b: Array | int) -> Array:
    return (a * np.asarray(b, np.int64) + 2**30) >> 31


def _halved(x: Array, times: Array | int) -> Array:
    """x / 2 ** times, with halves going away from zero."""
    return np.sign(x) * ((np.abs(x) + (np.int64(1) << times >> 1)) >> times)
