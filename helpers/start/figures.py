"""The fixed figures of notebook 00."""

import numpy as np

from helpers.kit import Figure, draw


def settings() -> Figure:
    """The kernel's first two steps under each setting."""

    def panel(title: str, stride: int = 1, padding: int = 0, dilation: int = 1) -> draw.Drawing:
        x = [0] * padding + list(range(1, 8)) + [0] * padding
        taps = [{i * stride + j * dilation: 10**j for j in range(3)} for i in range(2)]
        return draw.grid(
            [x, *([row.get(j) for j in range(len(x))] for row in taps)],
            title,
            rows=["input", "first step", "second step"],
            tone=lambda i, j: "purple" if i else "blue" if x[j] else "empty",
            cell=26,
        )

    return Figure(
        draw.column(
            draw.row(panel("Plain"), panel("Padding 1: zeros at each end", padding=1)),
            draw.row(
                panel("Stride 2: longer steps", stride=2),
                panel("Dilation 2: gaps in the kernel", dilation=2),
            ),
        ),
        "Padding lets a window hang over the edge, stride moves the next window further along, "
        "and dilation spreads one window out.",
    )


def two_channels() -> Figure:
    """One output of a filter with two kernels, worked out in full."""
    windows = np.array([[[1, 2], [0, 3]], [[4, 0], [1, 2]]])
    kernels = np.array([[[1, 0], [2, 1]], [[0, 3], [1, 1]]])
    sums = (windows * kernels).sum(axis=(1, 2)).tolist()

    def channel(c: int) -> draw.Drawing:
        products = " + ".join(f"{x}×{w}" for x, w in zip(windows[c].flat, kernels[c].flat))
        return draw.row(
            draw.grid(windows[c], f"window in channel {c}", tone="blue"),
            draw.grid(kernels[c], "its kernel", tone="purple"),
            draw.note(f"{products} = {sums[c]}"),
            centred=True,
        )

    total = draw.row(
        draw.note(f"both channels together: {sums[0]} + {sums[1]} ="),
        draw.grid([sum(sums)], tone="good"),
        gap=6,
        centred=True,
    )
    return Figure(
        draw.column(channel(0), channel(1), total),
        f"Channel 0 gives {sums[0]} and channel 1 gives {sums[1]}, so the filter's one output for "
        f"this window is {sum(sums)}.",
    )
