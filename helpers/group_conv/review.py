"""A patch to review: the same fault in an audio library."""

import numpy as np

from helpers.arrays import Array


def peaks(clip: Array) -> list[float]:
    """The loudest sample in each channel of a clip of shape (frames, channels)."""
    channels = clip.shape[1]
    samples = clip.ravel()
    return [float(np.abs(samples[c::channels]).max()) for c in range(channels)]


def patched_peaks(clip: Array) -> list[float]:
    """The loudest sample in each channel of a clip of shape (frames, channels)."""
    channels = clip.shape[1]
    samples = clip.ravel(order="K")  # the shorter stride first, which can save a copy
    return [float(np.abs(samples[c::channels]).max()) for c in range(channels)]
