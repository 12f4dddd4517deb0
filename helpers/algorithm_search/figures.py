"""The still figures and tables of lesson 3."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers.algorithm_search import (
    ALGORITHMS,
    NETWORK,
    AutoTuneMap,
    CostModel,
    MIOpen,
    Rocm,
    conv_layer,
    example,
)
from helpers.algorithm_search.algorithms import Winograd
from helpers.algorithm_search.examples import BUDGET_MS, CROPS
from helpers.algorithm_search.forecasts import time_for, time_spent
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.library import Call
from helpers.algorithm_search.model.ops import ConvOps
from helpers.algorithm_search.model.scratch import DEFAULT_LIMIT
from helpers.algorithm_search.parameters import check_layers
from helpers.arguments import whole
from helpers.conv.geometry import Shape
from helpers.kit import Figure, Shown, draw, table
from helpers.kit.markup import paragraph, rich
from helpers.recorded import recording

MB, GIB = 10**6, 2**30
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
        _labelled("the input, in place", views, lambda i, j: "blue" if views[i][j] else "empty"),
        "=",
        _labelled("terms", terms, "plain"),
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


def network(refused: Iterable[str]) -> Figure:
    """The scratch of each layer in the 3D network, with the named layers marked."""
    refused = sorted(map(str, refused))
    names = {
        name: f"{name}: {p.size[0]}³, channels {p.channels} → {p.filters}"
        for name, p in NETWORK.items()
    }
    sizes = {name: ALGORITHMS["gemm"].scratch_size(p) / GIB for name, p in NETWORK.items()}
    chart = draw.bars(
        {names[name]: size for name, size in sizes.items()},
        "Scratch for GEMM",
        unit="GiB",
        tone={names[name]: "bad" if name in refused else "blue" for name in NETWORK},
        limit=(Rocm().limit / GIB, "the limit"),
        label="{:.2f}".format,
    )
    over = ", ".join(f"{name!r}, at {sizes[name]:.2f} GiB" for name in refused)
    return Figure(chart, f"Over the limit: {over or 'nothing'}.")


def two_calls(tf: ConvOps, layer: ConvParameters) -> Figure:
    """The buffers that are held at each step of two calls on one layer."""
    start = len(tf.log)
    tf.plan(layer)
    algorithm, given = tf.plan(layer)
    needed = ALGORITHMS[algorithm].scratch_size(layer)
    steps: list[str] = []
    blocks: list[draw.Block] = []
    held: list[tuple[int, int]] = []  # each buffer's first step and size
    for event in tf.log[start:]:
        if event.step == "allocate" and event.size:
            held.append((len(steps), event.size))
        elif event.step in ("miss", "hit"):
            during = "call 1, a miss" if event.step == "miss" else "call 2, a hit"
        elif event.step in ("time", "run"):
            what = "real run of" if event.step == "run" else "retry" if held[1:] else "Find times"
            steps.append(f"{what} {event.algorithm}\n{during}")
        if event.step in ("store", "run"):  # the allocator goes, and its buffers with it
            low, now = 0.0, len(steps) - 1
            for first, size in held:
                place, tone = (low, low + size / MB), "good" if event.step == "run" else "blue"
                blocks.append(draw.Block(f"{size / MB:.1f} MB", first, now, place, tone))
                low = place[1]
            if event.step == "run" and event.size < needed:
                blocks.append(draw.Block("not given", now, now, (low, needed / MB), "bad"))
            held = []
    return Figure(
        draw.timeline(blocks, steps, y_label="scratch (MB)", height=150, min_step=92),
        f"The search chooses {algorithm}, which needs {needed:,} bytes. Real runs get {given:,}.",
    )


def running_time(runs: dict[str, Sequence[tuple[int, int]]]) -> Figure:
    """Simulated time, as the lesson's layer meets each list of image sizes."""
    series, counts = {}, []
    for name, sizes in runs.items():
        total, seen = [0.0], set()
        for size in map(tuple, sizes):
            searching, running = time_for(size)
            total.append(total[-1] + running + (0 if size in seen else searching))
            seen.add(size)
        series[name] = (range(len(total)), total)
        counts.append(f"{len(seen)} ({name})")
    chart = draw.lines(series, x_label="calls", y_label="simulated time so far (ms)")
    return Figure(chart, f"Searches run: {', '.join(counts)}.")


def padding(padded: Callable[[int, int], Sequence[int]]) -> Figure:
    """Where the time goes when every crop is padded by this rule, and when all are made 48x48."""
    largest: list[Shape] = [(48, 48)] * len(CROPS)
    runs = {"all 48×48": largest, "padded": [tuple(padded(*crop)) for crop in CROPS]}
    charts, counts = [], []
    for name, sizes in runs.items():
        searching, running = time_spent(sizes)
        times = {"searches": searching, "real runs": running, "in all": searching + running}
        tones = dict.fromkeys(times, "blue")
        tones["in all"] = "bad" if times["in all"] > BUDGET_MS else "good"
        options: Any = {"limit": (BUDGET_MS, "budget"), "maximum": 2000, "length": 200}
        charts.append(draw.bars(times, name.capitalize(), unit="ms", tone=tones, **options))
        counts.append(f"{len(set(sizes))} ({name})")
    return Figure(
        draw.row(*charts),
        f"Searches run: {', '.join(counts)}, where no padding makes {len(set(CROPS))}.",
    )


# Each file of the pull request: lines added, lines removed, and what to do with it.
DIFF = {
    "dnn.h": (17, 1, "focus"),
    "conv_ops.cc": (25, 5, "focus"),
    "rocm_dnn.cc": (1, 6, "focus"),
    "conv_grad_input_ops.cc": (28, 7, "blue"),
    "conv_grad_filter_ops.cc": (24, 7, "blue"),
    "conv_ops_3d.cc": (19, 3, "blue"),
    "conv_grad_ops_3d.cc": (38, 3, "blue"),
    "five other files": (12, 12, "empty"),
}


def real_diff() -> Figure:
    """The pull request's files, by size and role."""
    lines = {name: added + removed for name, (added, removed, _) in DIFF.items()}
    tones = {name: tone for name, (_, _, tone) in DIFF.items()}
    key = {
        "focus": "read: the field, where it is set, where it is used",
        "blue": "skim: five copies of one branch",
        "empty": "skip: build conditions",
    }
    read = sum(lines[name] for name in DIFF if tones[name] == "focus")
    return Figure(
        draw.column(
            draw.bars(lines, "Lines added or removed", unit="", tone=tones), draw.legend(key)
        ),
        f"Of the {sum(lines.values())} changed lines, the {read} in three files hold the idea.",
    )


def against_real_gpus() -> Shown:
    """What MIOpen's Find reported on real GPUs, beside the model's sizes and times."""
    rows = []
    for report in recording("algorithm_search", "gpu_reports")["reports"]:
        layer = conv_layer(**report["layer"])
        for i, (name, ms, size) in enumerate(report["results"]):
            ours = ALGORITHMS[name].scratch_size(layer)
            rows.append([
                "" if i else report["name"],
                name,
                "not seen" if size is None else f"{size:,}",
                "the same" if ours == size else f"{ours:,}",
                f"{ms:.2f}",
                f"{CostModel()(ALGORITHMS[name], layer):.1f}",
            ])  # fmt: skip
    return table(["Layer", "Algorithm", "Real scratch", "Ours", "Real ms", "Simulated ms"], rows)


def survey(layers: Mapping[str, ConvParameters], limit: float = DEFAULT_LIMIT) -> Shown:
    """Each algorithm's scratch for each of {name: conv_layer(...)}, and which fit the limit."""
    check_layers(layers)
    limit = whole("limit", int(limit) if isinstance(limit, float) and limit % 1 == 0 else limit, 0)
    rows = []
    for name, layer in layers.items():
        sizes = {each.name: each.scratch_size(layer) for each in MIOpen().candidates(Call(layer))}
        cells = {a: f"{n:,}" if n <= limit else f"{n:,} (over)" for a, n in sizes.items()}
        fit = [a for a, n in sizes.items() if n <= limit]
        rows.append([name, *(cells.get(a, "n/a") for a in ALGORITHMS), ", ".join(fit) or "NOTHING"])
    shown = table(["Layer", *ALGORITHMS, "Fits the limit"], rows)
    note = (
        f"Bytes of scratch going forward, against a limit of {limit:,}. n/a: does not apply. These "
        "are our model's formulas, from MIOpen in 2019, and not your GPU's."
    )
    return Shown(f"{shown.text}\n{note}", shown.markup + paragraph(rich(note)))


def against_the_source() -> Shown:
    """Formulas and constants as read from MIOpen 1.8.1 and TensorFlow, beside the model's."""
    gemm, fft = ALGORITHMS["gemm"].scratch_size, ALGORITHMS["fft"].scratch_size
    planes = max(16 * 16 + 32 * 16 + 128, 16 * 32 + 64)
    rows = [
        (
            "GEMM, our layer",
            "4 bytes × 16 channels × 5² × 28²",
            4 * 16 * 5**2 * 28**2,
            gemm(example()),
        ),
        (
            "GEMM, the 3D layer",
            "4 bytes × 32 channels × 3³ × 112³",
            4 * 32 * 3**3 * 112**3,
            gemm(NETWORK["last"]),
        ),
        *(
            (
                f"FFT, {n}×{n} images",
                f"16 bytes × {t} frequencies × {planes} planes",
                16 * t * planes,
                fft(example(size=(n, n))),
            )
            for n, t in [(7, 84), (14, 180), (28, 544)]
        ),
        ("Default limit", "2³²", 2**32, Rocm().limit),
        ("Searches before a hit", "1", 1, AutoTuneMap().threshold),
    ]
    return table(
        ["What", "By the source", "That is", "Our model"],
        [(what, formula, f"{theirs:,}", f"{ours:,}") for what, formula, theirs, ours in rows],
    )


def timings(tf: ConvOps, layer: ConvParameters) -> Figure:
    """The times in a search's log, beside the cost model's."""
    *found, _rerun = (event for event in tf.log if event.step == "time")
    measured = {event.algorithm: event.ms for event in found}
    simulated = {name: CostModel()(ALGORITHMS[name], layer) for name in measured}
    charts, winners = [], []
    for title, times in [("Our invented device", simulated), ("NumPy on this machine", measured)]:
        winners.append(min(times, key=times.__getitem__))
        tones = {name: "good" if name == winners[-1] else "blue" for name in times}
        charts.append(draw.bars(times, title, unit="ms", tone=tones, length=200))
    return Figure(
        draw.row(*charts), "The invented device chooses {}. This machine chose {}.".format(*winners)
    )
