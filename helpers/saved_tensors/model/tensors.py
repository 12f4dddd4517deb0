"""A tensor is a handle on a buffer. Handles can share a buffer, and the last one frees it."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from helpers.aliases import forward
from helpers.arrays import Array
from helpers.saved_tensors.operators import Operators

if TYPE_CHECKING:
    from helpers.saved_tensors.model.engine import Engine

Shape = tuple[int, ...]
DTYPES = ("bool", "int32", "float32")  # each can stand in for those before it


class DisposedError(RuntimeError):
    """A tensor was used after its handle was disposed or its buffer was freed."""


class Buffer:
    """The numbers, and a count of the live handles that point at them."""

    def __init__(self, values: Array) -> None:
        self.values = values
        self.nbytes = values.nbytes
        self.ref_count = 0
        self.freed = ""  # where, once it has happened

    def release(self, where: str) -> None:
        self.ref_count -= 1
        if self.ref_count == 0:
            self.values, self.freed = np.empty(0), where


class Tensor(Operators):
    """A handle: a shape, a dtype and a pointer to a buffer. Shape and dtype outlive disposal."""

    def __init__(self, tf: Engine, buffer: Buffer, shape: Shape, dtype: str) -> None:
        self.tf = tf
        self.buffer = buffer
        self.shape, self.dtype = shape, dtype
        self.origin = "tensor"  # the op that made it
        self.kept = False
        self.disposed = ""  # where, once it has happened
        buffer.ref_count += 1
        tf.live[self] = None
        tf.track(self)

    def dispose(self, where: str = "by a call of dispose()") -> None:
        """Give up this handle. A second call does nothing."""
        if not self.disposed:
            self.disposed = where
            del self.tf.live[self]
            self.buffer.release(where)

    def numpy(self) -> Array:
        """A copy of the values."""
        return self.live_handle().values().copy()

    def values(self) -> Array:
        """The values, without asking whether this handle is still alive."""
        return self.live_buffer().values.reshape(self.shape).astype(self.dtype, copy=False)

    def live_buffer(self) -> Buffer:
        if self.buffer.freed:
            raise self._dead(f"its buffer was freed {self.buffer.freed}")
        return self.buffer

    def live_handle(self) -> Tensor:
        self.live_buffer()
        if self.disposed:
            raise self._dead(f"its buffer lives on, but this handle was disposed {self.disposed}")
        return self

    def _dead(self, reason: str) -> DisposedError:
        reader = " > ".join(scope.name for scope in self.tf.scopes) or "a read"
        return DisposedError(
            f"The output of {self.origin}, shape {self.shape}, is dead: {reason}.\n"
            f"Needed by: {reader}."
        )

    def __repr__(self) -> str:
        if self.disposed:
            return f"Tensor(shape {self.shape}, disposed {self.disposed})"
        values = np.array2string(self.values(), precision=4, separator=", ", prefix="Tensor(")
        return f"Tensor({values})"


TensorLike: TypeAlias = Tensor | ArrayLike  # an op makes a tensor of plain numbers

__getattr__ = forward(__name__)  # names that earlier releases had here
