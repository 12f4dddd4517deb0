"""Rainfall over each three days in a row."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

DAYS = 3


def totals(rain: np.ndarray) -> list[float]:
    count = len(rain) - DAYS + 1
    if count < 1:
        return []
    step = rain.itemsize
    spells = as_strided(rain, (count, DAYS), (step, step), writeable=False)
    return spells.sum(axis=1).tolist()
