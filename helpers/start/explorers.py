"""The explorers of notebook 00."""

import numpy as np

from helpers.conv import conv
from helpers.kit import Explorer, Figure, Slider, draw


def sliding() -> Explorer:
    """One kernel moving along one row."""
    x, kernel = np.arange(1, 8), np.array([1, 10, 100])
    y = conv(x[None, None], kernel[None, None])[0, 0]

    def picture(window: int) -> Figure:
        start = window - 1
        under = range(start, start + len(kernel))
        rows = [x, [None] * start + kernel.tolist(), [None, *y[:window].tolist()]]

        def tone(i: int, j: int) -> str:
            lit = [j in under, False, j == window][i]
            return "focus" if lit else ["blue", "purple", "good"][i]

        products = " + ".join(f"{x[j]} × {weight}" for j, weight in zip(under, kernel))
        return Figure(
            draw.grid(rows, rows=["input", "kernel", "output"], tone=tone, cell=36, min_width=48),
            f"Window {window} gives {products} = {y[start]}.",
        )

    return Explorer(picture, window=Slider("Window", range(1, len(y) + 1), 2))


def image() -> Explorer:
    """A 2×2 kernel on a 4×4 image, with every setting."""
    pixels = np.arange(48).reshape(3, 4, 4) ** 2 % 31 % 9 + 1
    weights = np.arange(24).reshape(2, 3, 2, 2) ** 3 % 11 % 4

    def picture(
        window: int, stride: int, padding: int, dilation: int, inputs: int, outputs: int
    ) -> Figure:
        x, w = pixels[None, :inputs], weights[:outputs, :inputs]
        y = conv(x, w, stride=stride, padding=padding, dilation=dilation)
        count = y[0, 0].size
        lap = f" (the slider has wrapped around {(window - 1) // count}×)" if window > count else ""
        here = divmod((window - 1) % count, y.shape[-1])
        under = [
            (here[0] * stride + i * dilation, here[1] * stride + j * dilation)
            for i, j in np.ndindex(2, 2)
        ]
        padded = np.pad(x[0], [(0, 0), (padding, padding), (padding, padding)])

        def input_tone(i: int, j: int) -> str:
            return "focus" if (i, j) in under else "blue" if padded[0, i, j] else "empty"

        def output_tone(i: int, j: int) -> str:
            return "focus" if (i, j) == here else "good"

        columns = [
            draw.column(
                draw.grid(padded[c], f"input channel {c}", tone=input_tone, cell=24),
                *(
                    draw.grid(w[m, c], f"its kernel in filter {m}", tone="purple", cell=24)
                    for m in range(outputs)
                ),
            )
            for c in range(inputs)
        ]
        results = [
            draw.grid(y[0, m], f"output channel {m}", tone=output_tone, cell=24)
            for m in range(outputs)
        ]
        sums = [
            " + ".join(f"{padded[c][at]}×{weight}" for at, weight in zip(under, w[0, c].flat))
            for c in range(inputs)
        ]
        terms = " + ".join(f"({part})" for part in sums) if inputs > 1 else sums[0]
        return Figure(
            draw.row(*columns, draw.column(*results), gap=22),
            f"At stride {stride}, input `{x.shape}` and weights `{w.shape}` give output "
            f"`{y.shape}`. Window "
            f"{(window - 1) % count + 1} of {count}{lap}, filter 0: {terms} = {y[0, 0][here]}.",
        )

    return Explorer(
        picture,
        window=Slider("Move the window", range(1, 26), 1),
        stride=Slider("Stride", range(1, 4), 1),
        padding=Slider("Padding", range(2), 0),
        dilation=Slider("Dilation", range(1, 4), 1),
        inputs=Slider("Input channels", range(1, 4), 1),
        outputs=Slider("Output channels", range(1, 3), 1),
    )
