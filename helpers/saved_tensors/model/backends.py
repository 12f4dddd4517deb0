"""Two backends that agree on every live tensor, and disagree about dead ones."""

import numpy as np

from helpers.arrays import Array
from helpers.saved_tensors.model.tensors import DTYPES, Buffer, Tensor


class Cpu:
    """Plain JavaScript: each kernel takes what it needs from the handle."""

    def read(self, x: Tensor) -> Array:
        return x.live_handle().values()

    def full_like(self, x: Tensor, value: int) -> Array:
        return np.full(x.shape, value, x.dtype)

    def convert(self, x: Tensor, dtype: str) -> Buffer:
        """The buffer for a reshape or a cast: the same one, unless the cast loses something."""
        if DTYPES.index(dtype) >= DTYPES.index(x.dtype):
            return x.live_buffer()
        return Buffer(self.read(x).astype(dtype))


class Node:
    """tfjs-node: each kernel hands whole buffers to TensorFlow's C++, and gets a new one back."""

    def read(self, x: Tensor) -> Array:
        return x.values()

    def full_like(self, x: Tensor, value: int) -> Array:
        return np.full_like(self.read(x), value)

    def convert(self, x: Tensor, dtype: str) -> Buffer:
        return Buffer(self.read(x).astype(dtype))


BACKENDS: dict[str, Cpu | Node] = {"cpu": Cpu(), "node": Node()}
