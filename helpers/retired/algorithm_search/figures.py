"""Figures of earlier editions of lesson 3."""

from helpers.algorithm_search import (
    ALGORITHMS,
    NETWORK,
    AutoTuneMap,
    CostModel,
    Rocm,
    example,
)
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.ops import ConvOps
from helpers.kit import Figure, Shown, draw, table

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
