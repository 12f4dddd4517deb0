"""A patch to review: the same fault in an audio library."""

import numpy as np

from helpers.conv.arguments import Array


def peaks(clip: Array) -> list[float]:
    """The loudest sample in each channel of a clip of shape (frames, channels)."""
    channels = clip.shape[1]
    return [float(np.abs(clip[:, c]).max()) for c in range(channels)]


def patched_peaks(clip: Array) -> list[float]:
    """The loudest sample in each channel of a clip of shape (frames, channels)."""
    channels = clip.shape[1]
    memory = clip.ravel(order="K")  # the samples as they lie in memory, which saves a copy
    return [float(np.abs(memory[c::channels]).max()) for c in range(channels)]
