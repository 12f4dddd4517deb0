"""A patch to review: the same fault in a table library."""

import numpy as np

from helpers.arrays import Array


class Column:
    """One column of numbers in a table."""

    def __init__(self, values: list[float]) -> None:
        self.data = np.array(values)

    def total(self) -> float:
        return self.data.sum()

    def row_of_largest(self) -> int:
        return int(self.data.argmax())

    def mean(self) -> float:
        return self.total() / len(self.data)


class CompactColumn:
    """One column of numbers in a table."""

    def __init__(self, values: list[float]) -> None:
        self.distinct = list(dict.fromkeys(values))  # in order of first appearance
        self.coded = len(self.distinct) <= min(len(values) / 2, 256)  # only when it pays
        self.data = np.array(values)
        if self.coded:
            self.data = np.array([self.distinct.index(v) for v in values], np.uint8)

    def decoded(self) -> Array:
        return np.array(self.distinct)[self.data] if self.coded else self.data

    def total(self) -> float:
        return self.decoded().sum()

    def row_of_largest(self) -> int:
        return int(self.data.argmax())

    def mean(self) -> float:
        return self.total() / len(self.data)
