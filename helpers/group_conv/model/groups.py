"""The mathematics of groups in two dimensions, at stride 1 and without padding."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.arguments import whole
from helpers.arrays import Array, require_room
from helpers.conv.forward import windows
from helpers.conv.geometry import PerAxis, geometry, per_axis
from helpers.group_conv.checks import with_axes


def block_diagonal(w: ArrayLike, groups: int) -> Array:
    """The dense weights that do what these grouped ones do: zero wherever groups differ."""
    w, groups = with_axes("w", w, "M, C/G, R, S"), whole("groups", groups)
    if len(w) % groups:
        raise ValueError(f"w has {len(w)} output channels, which do not divide by groups={groups}.")
    m, c = len(w) // groups, w.shape[1]
    shape = (len(w), c * groups, *w.shape[2:])
    require_room("The dense weights", shape, w.dtype)
    dense = np.zeros(shape, w.dtype)
    for g in range(groups):
        dense[g * m : (g + 1) * m, g * c : (g + 1) * c] = w[g * m : (g + 1) * m]
    return dense


def unroll(x: ArrayLike, kernel: PerAxis) -> Array:
    """A copy of every window of x (N, C, H, W), with shape (N, C, R, S, OH, OW)."""
    x = with_axes("x", x, "N, C, H, W")
    g = geometry(x.shape[2:], per_axis("kernel", kernel, 2))
    require_room("The unrolled windows", (*x.shape[:2], *g.kernel, *g.output), x.dtype)
    return windows(x, g).copy()


def fold(unrolled: ArrayLike) -> Array:
    """Each value of (N, C, R, S, OH, OW) added to the pixel that `unroll` would take it from."""
    unrolled = with_axes("unrolled", unrolled, "N, C, R, S, OH, OW")
    n, c, r, s, oh, ow = unrolled.shape
    shape = (n, c, oh + r - 1, ow + s - 1)
    dtype = unrolled.dtype if unrolled.dtype.kind == "f" else np.dtype(np.int64)
    require_room("The folded windows", shape, dtype)
    x = np.zeros(shape, dtype)
    for i, j in np.ndindex(r, s):
        x[:, :, i : i + oh, j : j + ow] += unrolled[:, :, i, j].astype(dtype)
    return x
