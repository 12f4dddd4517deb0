"""Rainfall over each three days in a row."""

import numpy as np

DAYS = 3


def totals(rain: np.ndarray) -> list[float]:
    count = len(rain) - DAYS + 1
    if count < 1:
        return []
    spells = np.array([rain[day : day + DAYS] for day in range(count)])
    return spells.sum(axis=1).tolist()
