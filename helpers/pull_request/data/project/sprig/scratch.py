"""Working memory that operations share, so that they need not allocate it on every call."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

MAX_IDLE = 8

_idle: dict[tuple[int, ...], np.ndarray] = {}  # by shape, with the longest unused first


@contextmanager
def borrow(shape: tuple[int, ...]) -> Iterator[np.ndarray]:
    """Lend a float32 array for the length of a `with` block. It may hold anything at first."""
    buffer = _idle.pop(shape) if shape in _idle else np.empty(shape, np.float32)
    try:
        yield buffer
    finally:
        _idle[shape] = buffer
        if len(_idle) > MAX_IDLE:
            oldest = next(iter(_idle))
            del _idle[oldest]
