"""How each algorithm computes one tiny convolution."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.algorithm_search.algorithms import Winograd
from helpers.kit import Figure, draw

X, W = np.array([3, 1, 4, 6]), np.array([1, 2, 5])


def _steps(title: str, *parts: draw.Drawing | str) -> draw.Drawing:
    drawn = [draw.note(part) if isinstance(part, str) else part for part in parts]
    return draw.column(draw.note(title, bold=True), draw.row(*drawn, gap=12, centred=True), gap=6)


def _labelled(label: str, values: Any, tone: Any) -> draw.Drawing:
    return draw.column(draw.note(label), draw.grid(values, tone=tone), gap=2)


def direct_and_gemm() -> Figure:
    shifted = np.array([X[i : i + 2] for i in range(len(W))])
    terms = W[:, None] * shifted
    views = [[x if i <= j < i + 2 else "" for j, x in enumerate(X)] for i in range(len(W))]
    direct = _steps(
        "direct",
        _labelled("kernel", W[:, None], "purple"),
        "×",
        _labelled("what each weight meets", views, lambda i, j: "blue" if views[i][j] else "empty"),
        "=",
        _labelled("products", terms, "plain"),
        "add down →",
        _labelled("output", terms.sum(0), "good"),
    )
    gemm = _steps(
        "GEMM",
        _labelled("input", X, "blue"),
        "copy →",
        _labelled("columns", shifted, "focus"),
        "then",
        _labelled("kernel", W, "purple"),
        "@ columns =",
        _labelled("output", W @ shifted, "good"),
    )
    return Figure(
        draw.column(direct, gemm, draw.legend({"focus": "scratch"}), gap=18),
        f"Direct reads the input where it lies. GEMM first copies its {X.size} values into a "
        f"matrix of {shifted.size}. Both give {(W @ shifted).tolist()}.",
    )


def fft_and_winograd() -> Figure:
    def written(spectrum: Any) -> list[str]:
        return [f"{round(z.real)}{round(z.imag):+}i".removesuffix("+0i") for z in spectrum]

    def products(rows: list[Any], tones: Sequence[str]) -> draw.Drawing:
        return draw.grid(rows, rows=["", "×", "="], tone=lambda i, j: tones[i])

    operands = draw.grid([X, W], rows=["input", "kernel"], tone=lambda i, j: ("blue", "purple")[i])
    xf, wf = np.fft.rfft(X), np.fft.rfft(W, len(X)).conj()
    back = np.fft.irfft(xf * wf).round().astype(int)
    fft = _steps(
        "FFT",
        operands,
        "transform →",
        products([written(z) for z in (xf, wf, xf * wf)], ["focus"] * 3),
        "transform back →",
        draw.grid(back, tone=lambda i, j: "good" if j < 2 else "empty"),
    )
    data, kernel = Winograd.MIX_DATA @ X, Winograd.MIX_KERNEL @ W
    y = Winograd.UNMIX @ (data * kernel)
    sums = [
        " ".join(f"{'+' if v >= 0 else '-'} {abs(v):g}" for v in row * data * kernel if v)
        for row in np.array(Winograd.UNMIX)
    ]
    winograd = _steps(
        "Winograd",
        operands,
        "add, subtract\nand halve →",
        products([data, kernel, data * kernel], ["blue", "purple", "plain"]),
        "→",
        draw.grid(y[:, None], rows=[f"{each.removeprefix('+ ')} =" for each in sums], tone="good"),
    )
    key = draw.legend(
        {"focus": "scratch", "empty": "windows that wrap around the end: thrown away"}
    )
    return Figure(
        draw.column(fft, winograd, key, gap=18),
        f"Both change the operands, multiply in pairs, and change back to {back[:2].tolist()}. "
        f"Winograd multiplies {len(data)} pairs for direct's {2 * len(W)}; in 2D, 16 for 36.",
    )
