"""The reference answer for notebook 00."""

import numpy as np

from helpers.conv.arguments import Array


def weighted_sum(window: Array, kernel: Array) -> float:
    return np.sum(window * kernel)
