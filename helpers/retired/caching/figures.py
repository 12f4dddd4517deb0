"""Figures of the second edition."""

from helpers.kit import Figure, draw


def real_diff() -> Figure:
    """The pull request's one file, hunk by hunk."""
    roles = ["plain"] * 3 + ["empty"] + ["focus"] * 2 + ["empty"] * 5
    key = {
        "focus": "read: __init__, build and call",
        "plain": "skip: an import, comments",
        "empty": "skip: trailing spaces",
    }
    hunks = draw.grid(
        range(1, len(roles) + 1),
        "The hunks of keras/layers/convolutional.py",
        tone=lambda i, j: roles[j],
        cell=36,
        min_width=48,
    )
    lines = {"hunks 1 to 3, 5 and 6": 36, "the other six": 16}
    tones = dict(zip(lines, ["blue", "empty"]))
    sizes = draw.bars(lines, "Lines added or removed", unit="", tone=tones)
    return Figure(
        draw.column(hunks, draw.legend(key), sizes),
        f"The diff adds or removes {sum(lines.values())} lines in {len(roles)} hunks, and only "
        "hunks 5 and 6 change what the layer does.",
    )
