"""The reference answer for notebook 00."""

import numpy as np

from helpers.arrays import Array


def weighted_sum(window: Array, kernel: Array) -> float:
    return np.sum(window * kernel)
