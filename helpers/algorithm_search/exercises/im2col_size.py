"""The bytes in GEMM's matrix of windows."""

from collections.abc import Iterator
from functools import partial
from math import prod
from typing import Any

from helpers.algorithm_search import conv_layer, solutions
from helpers.algorithm_search.exercises.shared import written
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.solutions import im2col_size as right
from helpers.kit import Exercise, Mistake, Scenario


def cases() -> Iterator[Scenario]:
    def run(im2col_size: Any, layer: ConvParameters) -> Any:
        return im2col_size(layer)

    plans: list[dict[str, Any]] = [
        {"channels": 1, "size": (4, 4), "filters": 1, "kernel": 3},
        {"channels": 3, "size": (4, 7), "filters": 5, "kernel": (2, 3)},
        {"batch": 6, "channels": 2, "size": (9, 8), "filters": 7, "kernel": 3, "stride": 2},
        {"channels": 2, "size": (6, 5), "filters": 3, "kernel": 2, "padding": 1, "dilation": 2},
        {"channels": 3, "size": (7, 9), "filters": 4, "kernel": (1, 4), "stride": (1, 2)},
        {"channels": 2, "size": (7, 5), "filters": 3, "kernel": (3, 2), "padding": (0, 2)},
        {"channels": 4, "size": (7, 8), "filters": 3, "kernel": 1, "stride": 3},
        {"channels": 5, "size": (5, 6), "filters": 2, "kernel": 3, "dtype": "float16"},
        {"channels": 2, "size": (5, 6, 9), "filters": 3, "kernel": (2, 3, 4)},
        {"channels": 33, "size": (120, 110, 100), "filters": 2, "kernel": 3, "dtype": "float64"},
    ]
    for settings in plans:
        layer = conv_layer(**settings)
        label = f"{written(settings)}\nso that output={layer.output} and itemsize={layer.itemsize}"
        yield Scenario(label, partial(run, layer=layer))


THIRD_AXIS = (
    "That is right in 2D, but this layer has a third axis, as a video does. `prod` takes any "
    "number of axes."
)
MISTAKES = [
    Mistake(
        lambda p: right(p) // p.itemsize,
        "That counts values. Each of them takes `layer.itemsize` bytes.",
    ),
    Mistake(
        lambda p: right(p) * p.batch,
        "That is room for the whole batch. GEMM unrolls one image at a time into the same buffer.",
    ),
    Mistake(
        lambda p: right(p) // p.channels,
        "A window reaches through all the input channels, so a column holds values from each.",
    ),
    Mistake(
        lambda p: right(p) // prod(p.kernel),
        "That is one value for each window and channel. A window holds as many values from each "
        "channel as the kernel has weights.",
    ),
    Mistake(
        lambda p: right(p) // prod(p.output),
        "That is one column. The matrix has a column for each output position.",
    ),
    Mistake(
        lambda p: (p.channels * prod(p.kernel) + prod(p.output)) * p.itemsize,
        "That is the rows plus the columns. A matrix holds rows times columns values.",
    ),
    Mistake(
        lambda p: p.channels * prod(p.size) * p.itemsize,
        "That is the size of the image. Its windows overlap, so the matrix holds most values "
        "several times.",
    ),
    Mistake(
        lambda p: right(p) if prod(p.kernel) > 1 else 0,
        "You give 0 for a 1×1 kernel. This one's stride skips pixels, so GEMM still has to copy.",
    ),
    Mistake(
        lambda p: right(p) * 8, "That is 8 times too much: `layer.itemsize` is already in bytes."
    ),
    Mistake(
        lambda p: right(p) * p.filters,
        "Every filter reads the same columns, so more filters need no more scratch.",
    ),
    Mistake(
        lambda p: right(p) // p.channels * p.filters,
        "The columns are copied from the input, so count its channels, and not the filters.",
    ),
    Mistake(
        lambda p: right(p) // prod(p.output) * prod(p.size),
        "There is one column for each window. So count output positions, and not input positions.",
    ),
    Mistake(
        lambda p: p.channels * prod(p.kernel[:2]) * prod(p.output[:2]) * p.itemsize, THIRD_AXIS
    ),
    Mistake(lambda p: right(p) // prod(p.output[2:]), THIRD_AXIS),
    Mistake(lambda p: right(p) // prod(p.kernel[2:]), THIRD_AXIS),
    Mistake(
        lambda p: right(p) // prod(p.kernel) * p.kernel[0] ** len(p.kernel),
        "That is right only for a square kernel. Multiply all the entries of `layer.kernel`.",
    ),
    Mistake(
        lambda p: right(p) // p.itemsize * 4,
        "That allows 4 bytes for every value, but not every layer is float32. Use "
        "`layer.itemsize`.",
    ),
    Mistake(
        lambda p: right(p) // prod(p.output) * prod(n - k + 1 for n, k in zip(p.size, p.kernel)),
        "That counts the windows at stride 1 with no padding. `layer.output` allows for both.",
    ),
    Mistake(
        lambda p: (right(p) + 2**31) % 2**32 - 2**31,
        "The product has overflowed a 32-bit integer, which is NumPy's default in a browser. "
        "`prod` works on Python's integers, which cannot overflow.",
    ),
]


im2col_size = Exercise(
    name="im2col_size",
    title="The size of the matrix",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "The matrix has one row for each value in a window, and one column for each window.",
        "A window holds `layer.channels * prod(layer.kernel)` values, and there is one window "
        "for each output position.",
    ],
    why="Rows times columns times bytes. The batch and the number of filters do not come into it.",
)
