"""Figures of the second edition."""

from helpers.kit import Figure, draw


def real_diff() -> Figure:
    """The pull request's three files, by lines changed."""
    files = {
        "array_ops.ts: tile": (9, 4, "focus"),
        "compare.ts: greaterEqual": (9, 3, "blue"),
        "reduction_ops.ts: argMin, argMax": (14, 6, "blue"),
    }
    sizes = {name: added + removed for name, (added, removed, _) in files.items()}
    tones = {name: tone for name, (_, _, tone) in files.items()}
    bars = draw.bars(sizes, "Lines added or removed, in src/ops/", unit="", tone=tones)
    key = draw.legend({"focus": "read closely", "blue": "the same edit, with one twist each"})
    skip = draw.note(
        "Skip: the first hunk of array_ops.ts and of compare.ts (imports), and argMin."
    )
    return Figure(
        draw.column(bars, key, skip),
        f"The diff adds or removes {sum(sizes.values())} lines in {len(files)} files. All are ops: "
        "it touches no engine, backend or test. Read `tile`, and you have read most of it.",
    )
