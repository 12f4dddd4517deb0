"""A patch to review: the same fault in a language model."""

import numpy as np

from helpers.arrays import Array


class Positions:
    """A position for each token of a prompt. A long prompt is squeezed to fit below `limit`."""

    def __init__(self, limit: int = 4) -> None:
        self.limit = limit

    def __call__(self, length: int) -> Array:
        return np.arange(length) * min(1, self.limit / length)


class CachedPositions:
    """A position for each token of a prompt. A long prompt is squeezed to fit below `limit`."""

    def __init__(self, limit: int = 4) -> None:
        self.limit = limit
        self.table: Array = np.empty(0)

    def __call__(self, length: int) -> Array:
        if length > len(self.table):  # work the table out again only if it is too short
            self.table = np.arange(length) * min(1, self.limit / length)
        return self.table[:length]
