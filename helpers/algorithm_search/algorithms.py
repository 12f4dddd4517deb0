"""Four ways to compute one convolution, each with its range, its scratch and its work.

Scratch sizes are MIOpen 1.8.1's. NumPy makes temporaries besides, which a GPU kernel keeps in
registers or does without: the padded input, the FFT's own buffers, and Winograd's tiles.
"""

from abc import ABC, abstractmethod
from math import log2, prod
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from helpers.algorithm_search.model.errors import NotApplicable
from helpers.algorithm_search.model.gemm import gemm
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.scratch import Scratch, carve
from helpers.algorithm_search.parameters import describe
from helpers.arguments import one_of
from helpers.arrays import Array, require_room
from helpers.conv.forward import filter_rows, pad, windows
from helpers.conv.geometry import Padding, PerAxis, Shape

MAX_MULTIPLICATIONS = 20 * 10**9  # in one run; more could keep a laptop busy for minutes


class Algorithm(ABC):
    name: str

    def obstacle(self, layer: ConvParameters) -> str | None:
        """What this algorithm needs and the layer lacks, if anything."""
        return None

    def scratch_size(self, layer: ConvParameters) -> int:
        """The bytes of scratch that one run needs."""
        return 0

    def scratch_traffic(self, layer: ConvParameters) -> int:
        """The bytes that one run writes to its scratch."""
        return self.scratch_size(layer)

    def multiplications(self, layer: ConvParameters) -> int:
        """By the definition of convolution: one per weight, output position and image."""
        return prod(layer.shapes[1]) * prod(layer.output) * layer.batch

    def compute(self, layer: ConvParameters, x: Array, w: Array, scratch: Scratch) -> Array:
        """The output, if a laptop can be expected to finish it."""
        if (count := self.multiplications(layer)) > MAX_MULTIPLICATIONS:
            raise ValueError(
                f"{self.name} would do {count:,} multiplications for x {x.shape} and w {w.shape}, "
                f"over the limit of {MAX_MULTIPLICATIONS:,}. Use smaller sizes."
            )
        return self.run(layer, x, w, scratch).reshape(layer.shapes[2])

    @abstractmethod
    def run(self, layer: ConvParameters, x: Array, w: Array, scratch: Scratch) -> Array:
        """The convolution, as anything that reshapes to (batch, filters, *output)."""

    def __repr__(self) -> str:
        return self.name


class Direct(Algorithm):
    """Shift and add: each kernel position adds its weight times a shifted view of the input."""

    name = "direct"

    def run(self, layer: ConvParameters, x: Array, w: Array, scratch: Scratch) -> Array:
        shifted = windows(pad(x, layer.geometry, x.dtype), layer.geometry)
        _, _, channels, filters = in_groups(layer)
        y = np.zeros((layer.batch, layer.groups, filters, prod(layer.output)), x.dtype)
        for tap in np.ndindex(layer.kernel):
            values = shifted[:, :, *tap].reshape(*y.shape[:2], channels, y.shape[3])
            y += w[:, :, *tap].reshape(layer.groups, filters, channels) @ values
        return y


class Gemm(Algorithm):
    """The model's `gemm`, and MIOpen's two shortcuts for 1x1 kernels."""

    name = "gemm"

    def scratch_size(self, layer: ConvParameters) -> int:
        if self.takes_whole_batch(layer):
            values = layer.batch * (layer.channels + layer.filters)
        elif self.is_pointwise(layer, stride=1):
            values = 0
        else:
            values = layer.channels * prod(layer.kernel)  # for one image: the buffer is reused
        return values * prod(layer.output) * layer.itemsize

    def scratch_traffic(self, layer: ConvParameters) -> int:
        return self.scratch_size(layer) * (1 if self.takes_whole_batch(layer) else layer.batch)

    def run(self, layer: ConvParameters, x: Array, w: Array, scratch: Scratch) -> Array:
        rows = filter_rows(w, layer.groups)
        if self.takes_whole_batch(layer):
            return self.run_whole_batch(layer, windows(x, layer.geometry), rows, scratch)
        if self.is_pointwise(layer, stride=1):  # the input already is the matrix of columns
            return rows @ x.reshape(*in_groups(layer)[:3], prod(layer.output))
        return gemm(layer, x, w, scratch)

    def run_whole_batch(
        self, layer: ConvParameters, images: Array, rows: Array, scratch: Scratch
    ) -> Array:
        """Put the channels first, so that a single product serves every image."""
        images, width = images.swapaxes(0, 1), layer.batch * prod(layer.output)
        columns, y = carve(scratch, rows.dtype, images.shape, (*rows.shape[:2], width))
        columns[...] = images
        np.matmul(rows, columns.reshape(layer.groups, rows.shape[2], width), out=y)
        return y.reshape(layer.filters, layer.batch, *layer.output).swapaxes(0, 1).copy()

    def is_pointwise(self, layer: ConvParameters, stride: int) -> bool:
        unpadded = layer.geometry.padded == layer.size
        return set(layer.kernel) == {1} and set(layer.stride) == {stride} and unpadded

    def takes_whole_batch(self, layer: ConvParameters) -> bool:
        small = self.is_pointwise(layer, stride=1) and max(layer.size) <= 14
        return len(layer.size) == 2 and (small or self.is_pointwise(layer, stride=2))


class Fft(Algorithm):
    """Go to frequencies, where sliding a kernel is one multiplication each, and come back."""

    name = "fft"

    def obstacle(self, layer: ConvParameters) -> str | None:
        return None if set(layer.stride) == {1} else f"stride 1, but the stride is {layer.stride}"

    def scratch_size(self, layer: ConvParameters) -> int:
        # Two equal halves, for the spectra of x and w and for those of y. The 128 and the 64
        # are MIOpen's margins, which NumPy has no use for.
        x, w, y = (shape[0] * shape[1] for shape in layer.shapes)
        half = max(x + w + 128, y + 64) * prod(self.frequencies(layer))
        return 2 * half * np.result_type(layer.dtype, np.complex64).itemsize

    def multiplications(self, layer: ConvParameters) -> int:
        x, w, y = (shape[0] * shape[1] for shape in layer.shapes)
        points = prod(self.lengths(layer))
        transforms = (x + w + y) * round(points * log2(points))  # the usual estimate
        return transforms + 4 * layer.batch * w * prod(self.frequencies(layer))

    def run(self, layer: ConvParameters, x: Array, w: Array, scratch: Scratch) -> Array:
        n, groups, channels, filters = in_groups(layer)
        lengths, each = self.lengths(layer), self.frequencies(layer)
        axes = tuple(range(2, x.ndim))
        shapes = [(*shape[:2], *each) for shape in layer.shapes]
        xf, wf, yf = carve(scratch, np.result_type(x, np.complex64), *shapes)
        spread: Any = np.zeros((*w.shape[:2], *layer.geometry.spans), w.dtype)
        spread[..., *(slice(None, None, d) for d in layer.dilation)] = w
        xf[...] = np.fft.rfftn(pad(x, layer.geometry, x.dtype), lengths, axes)
        wf[...] = np.fft.rfftn(spread, lengths, axes).conj()  # conj: the kernel is not flipped
        np.einsum(
            "ngcf,gkcf->ngkf",
            xf.reshape(n, groups, channels, prod(each)),
            wf.reshape(groups, filters, channels, prod(each)),
            out=yf.reshape(n, groups, filters, prod(each)),
        )
        y: Any = np.fft.irfftn(yf, lengths, axes)
        return y[..., *map(slice, layer.output)].astype(x.dtype)  # the rest has wrapped around

    def lengths(self, layer: ConvParameters) -> Shape:
        """The padded size, rounded up to even numbers."""
        return tuple(n + n % 2 for n in layer.geometry.padded)

    def frequencies(self, layer: ConvParameters) -> Shape:
        """The spectrum of real values is symmetric, so about half of the last axis is kept."""
        *first, last = self.lengths(layer)
        return (*first, last // 2 + 1)


class Winograd(Algorithm):
    """F(2x2, 3x3): a 4x4 tile gives 2x2 outputs with 16 multiplications instead of 36."""

    name = "winograd"
    MIX_DATA = ((1, 0, -1, 0), (0, 1, 1, 0), (0, -1, 1, 0), (0, 1, 0, -1))
    MIX_KERNEL = ((1, 0, 0), (0.5, 0.5, 0.5), (0.5, -0.5, 0.5), (0, 0, 1))
    UNMIX = ((1, 1, 1, 0), (0, 1, -1, -1))

    def obstacle(self, layer: ConvParameters) -> str | None:
        for name, wanted in [("kernel", (3, 3)), ("stride", (1, 1)), ("dilation", (1, 1))]:
            if getattr(layer, name) != wanted:
                return f"a 2D layer with {name} {wanted}, but the {name} is {getattr(layer, name)}"
        return None

    def multiplications(self, layer: ConvParameters) -> int:
        return 16 * prod(tiles(layer)) * layer.batch * prod(layer.shapes[1][:2])

    def run(self, layer: ConvParameters, x: Array, w: Array, scratch: Scratch) -> Array:
        n, groups, channels, filters = in_groups(layer)
        (height, width), (down, across) = layer.output, tiles(layer)
        planes = n * max(layer.channels, layer.filters)
        require_room("Winograd's tiles", (planes, down, across, 4, 4), x.dtype)
        whole_tiles = [(0, 0), (0, 0), (0, height % 2), (0, width % 2)]
        padded = np.pad(pad(x, layer.geometry, x.dtype), whole_tiles)
        axes: Any = (2, 3)
        data = sliding_window_view(padded, (4, 4), axes)[:, :, ::2, ::2]
        data = mix(self.MIX_DATA, data.transpose(4, 5, 1, 0, 2, 3))
        kernels = mix(self.MIX_KERNEL, w.transpose(2, 3, 0, 1))
        data = data.reshape(4, 4, groups, channels, n * down * across)
        products = kernels.reshape(4, 4, groups, filters, channels) @ data  # 16, over the channels
        y = mix(self.UNMIX, products).reshape(2, 2, layer.filters, n, down, across)
        y = y.transpose(3, 2, 4, 0, 5, 1).reshape(n, layer.filters, 2 * down, 2 * across)
        return y[..., :height, :width]


def mix(recipe: ArrayLike, tile: Array) -> Array:
    """Sums and differences of a tile's rows, then of its columns (its first two axes)."""
    matrix = np.array(recipe, tile.dtype)
    return np.tensordot(matrix, np.tensordot(matrix, tile, (1, 1)), (1, 1))


def tiles(layer: ConvParameters) -> Shape:
    """How many 2x2 blocks cover the output, along each axis."""
    return tuple((n + 1) // 2 for n in layer.output)


def in_groups(layer: ConvParameters) -> tuple[int, int, int, int]:
    """The batch, the groups, and the channels and filters in one group."""
    return layer.batch, layer.groups, layer.channels // layer.groups, layer.filters // layer.groups


ALGORITHMS = {each.name: each for each in [Direct(), Gemm(), Fft(), Winograd()]}


def convolve(
    x: ArrayLike,
    w: ArrayLike,
    *,
    algorithm: str,
    stride: PerAxis = 1,
    padding: Padding = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
) -> Array:
    """What helpers.conv.conv gives, by the named algorithm. Integers are computed as float64."""
    chosen = ALGORITHMS[one_of("algorithm", algorithm, ALGORITHMS)]
    layer, x, w = describe(x, w, groups, stride=stride, padding=padding, dilation=dilation)
    if obstacle := chosen.obstacle(layer):
        raise NotApplicable(f"{algorithm} needs {obstacle}. direct and gemm take any layer.")
    size = chosen.scratch_size(layer)
    require_room(f"The scratch for {algorithm}", (size,), np.uint8)
    return chosen.compute(layer, x, w, np.empty(size, np.uint8))
