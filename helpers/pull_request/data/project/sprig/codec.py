"""A matrix stored in four bits a weight.

Each weight is a code from 0 to 15, which picks one of the LEVELS, times a scale. A whole row shares
one scale, or else a whole column does.
"""

from dataclasses import dataclass

import numpy as np

# Most weights are small, so the levels lie closer together near zero.
_STEPS = np.linspace(-1, 1, 16, dtype=np.float32)
LEVELS = (_STEPS + _STEPS**3) / 2

BY_ROW, BY_COLUMN = 0, 1


@dataclass(frozen=True)
class QuantizedMatrix:
    shape: tuple[int, ...]
    codes: np.ndarray  # a row of bytes for each row of the matrix, with two codes in a byte
    scales: np.ndarray
    axis: int  # BY_ROW or BY_COLUMN: what each scale belongs to

    def decode(self) -> np.ndarray:
        """The weights, as float32."""
        levels = LEVELS[_unpack(self.codes, self.shape[1])]
        if self.axis == BY_ROW:
            return levels * self.scales[:, None]
        return levels * self.scales


def encode(weights: np.ndarray) -> QuantizedMatrix:
    """Try scales by row and by column, and keep whichever comes closer to the weights."""
    candidates = [_encode_along(weights, axis) for axis in (BY_ROW, BY_COLUMN)]
    return min(candidates, key=lambda matrix: np.square(matrix.decode() - weights).sum())


def _encode_along(weights: np.ndarray, axis: int) -> QuantizedMatrix:
    largest = np.abs(weights).max(axis=1 - axis, keepdims=True)
    fractions = weights / np.maximum(largest, 1e-30)
    midpoints = (LEVELS[:-1] + LEVELS[1:]) / 2
    nearest = np.searchsorted(midpoints, fractions).astype(np.uint8)
    return QuantizedMatrix(weights.shape, _pack(nearest), largest.ravel(), axis)


def _pack(codes: np.ndarray) -> np.ndarray:
    spare = codes.shape[1] % 2  # a row of odd length ends with half a byte unused
    codes = np.pad(codes, [(0, 0), (0, spare)])
    return (codes[:, 0::2] << 4) | codes[:, 1::2]


def _unpack(packed: np.ndarray, columns: int) -> np.ndarray:
    pairs = np.stack([packed >> 4, packed & 0b1111], axis=-1)
    return pairs.reshape(len(packed), -1)[:, :columns]
