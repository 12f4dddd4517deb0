"""The lossy step, which TFLite Micro leaves to you: fewer distinct values in each channel."""

import numpy as np

from helpers.arrays import Array
from helpers.decompression.runtime.codec import by_channel, checked_width

ROUNDS = 30


def cluster(tensor: Array, *, bit_width: int, channel_axis: int | None = None) -> Array:
    """A copy in which each channel has at most 2 ** bit_width distinct values."""
    levels, clustered = 2 ** checked_width(bit_width), np.array(tensor, order="C")
    if not np.isfinite(clustered).all():
        raise ValueError(
            "tensor must hold only finite numbers to be clustered, but has NaN or inf."
        )
    rows = by_channel(clustered, channel_axis)
    # Laid far apart on one number line, the channels are clustered at once and never mix.
    spacing = 2 * (float(rows.max()) - float(rows.min())) + 1
    shifts = spacing * np.arange(len(rows))[:, None]
    values, where, counts = np.unique(rows + shifts, return_inverse=True, return_counts=True)
    channel = ((values - float(rows.min()) + spacing / 4) // spacing).astype(np.intp)
    rank = np.arange(len(values)) - np.searchsorted(channel, channel)
    groups = channel * levels + rank * levels // np.bincount(channel)[channel]
    means = k_means(values, counts, groups)[where].reshape(rows.shape) - shifts
    rows[:] = means if rows.dtype.kind == "f" else means.round()
    return clustered


def k_means(values: Array, counts: Array, groups: Array) -> Array:
    """For each sorted value its group's mean, after values have moved to their nearest mean."""
    for _ in range(ROUNDS):
        groups = np.cumsum(np.diff(groups, prepend=groups[0]) > 0)  # drops any empty group
        means = np.bincount(groups, values * counts) / np.bincount(groups, counts)
        nearest = np.searchsorted((means[:-1] + means[1:]) / 2, values)
        if np.array_equal(nearest, groups):
            break
        groups = nearest
    return means[nearest]
