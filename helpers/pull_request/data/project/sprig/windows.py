"""The square windows that convolution and pooling slide over a batch of images."""

import numpy as np
from numpy.lib.stride_tricks import as_strided


def windows(images: np.ndarray, size: int, step: int = 1) -> np.ndarray:
    """Every window of the images, as (batch, channels, down, across, size, size).

    Windows overlap, so copies of them could take many times the memory of the images. The result
    is a read-only view instead. Its strides give the bytes from one item to the next on each axis.
    """
    batch, channels, height, width = images.shape
    if size > min(height, width):
        raise ValueError(f"A window of {size} does not fit in an image of {height} by {width}.")
    down = (height - size) // step + 1
    across = (width - size) // step + 1

    pixel = images.itemsize
    row = width * pixel
    channel = height * row
    image = channels * channel
    return as_strided(
        images.ravel(order="K"),  # the order that is least likely to need a copy
        shape=(batch, channels, down, across, size, size),
        strides=(image, channel, step * row, step * pixel, row, pixel),
        writeable=False,
    )


def add_windows(pieces: np.ndarray, shape: tuple[int, ...], step: int = 1) -> np.ndarray:
    """The way back: images of this shape, with each piece added where its window lay."""
    _, _, down, across, size, _ = pieces.shape
    images = np.zeros(shape, pieces.dtype)
    for i, j in np.ndindex(size, size):
        rows = slice(i, i + step * down, step)
        columns = slice(j, j + step * across, step)
        images[:, :, rows, columns] += pieces[..., i, j]
    return images
