"""The fixed figure of notebook 00."""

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
