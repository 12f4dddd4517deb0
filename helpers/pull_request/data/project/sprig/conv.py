"""Operations on images, whose axes are (batch, channels, height, width)."""

import numpy as np

from sprig.scratch import borrow
from sprig.tensor import Tensor, record
from sprig.windows import add_windows, windows


def conv2d(x: Tensor, weight: Tensor) -> Tensor:
    """Slide filters of shape (filters, channels, size, size) over the images, with no padding.

    Each window is laid out as one row of a matrix, so that one matrix product does all the sums.
    """
    filters, _, size, _ = weight.shape
    kernels = weight.data.reshape(filters, -1)
    patches = np.moveaxis(windows(x.data, size), 1, 3)  # each window's channels side by side
    batch, down, across = patches.shape[:3]

    with borrow(patches.shape) as buffer:
        buffer[...] = patches
        matrix = buffer.reshape(batch, down * across, -1)
        result = kernels @ matrix.mT

    def backward(grad: np.ndarray) -> list[np.ndarray]:
        grad = grad.reshape(batch, filters, down * across)
        kernels_grad = (grad @ matrix).sum(axis=0)
        patches_grad = (grad.mT @ kernels).reshape(patches.shape)
        x_grad = add_windows(np.moveaxis(patches_grad, 3, 1), x.shape)
        return [x_grad, kernels_grad.reshape(weight.shape)]

    return record(result.reshape(batch, filters, down, across), [x, weight], backward)


def avg_pool2d(x: Tensor, size: int) -> Tensor:
    """The mean of each square of size by size pixels. Pixels left over at the edge are dropped."""
    squares = windows(x.data, size, step=size)

    def backward(grad: np.ndarray) -> list[np.ndarray]:
        shares = np.broadcast_to(grad[..., None, None] / size**2, squares.shape)
        return [add_windows(shares, x.shape, step=size)]

    return record(squares.mean(axis=(4, 5)), [x], backward)
