"""Convolution as a matrix product. The matrix of windows (im2col) lives in the scratch buffer."""

import numpy as np

from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.scratch import Scratch, carve
from helpers.arrays import Array
from helpers.conv.forward import filter_rows, pad, windows


def gemm(layer: ConvParameters, x: Array, w: Array, scratch: Scratch) -> Array:
    """x convolved with w, one image at a time. An ordinary layer has one group."""
    rows = filter_rows(w, layer.groups)  # (groups, filters in a group, values in a window)
    images = windows(pad(x, layer.geometry, x.dtype), layer.geometry)  # a view: no copy yet
    [columns] = carve(scratch, x.dtype, images.shape[1:])  # (channels, *kernel, *output)
    y = np.empty(layer.shapes[2], x.dtype)
    for n, image in enumerate(images):
        columns[...] = image  # im2col: each window is copied into a column
        y[n] = (rows @ columns.reshape(layer.groups, rows.shape[2], -1)).reshape(y[n].shape)
    return y
