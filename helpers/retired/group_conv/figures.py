"""Figures of the second edition."""

from helpers.kit import Figure, draw
from helpers.kit.draw.shapes import SMALL, rect, text


def real_diff() -> Figure:
    """The pull request's one file, to scale, on each side of the commit."""
    # The first and last line of each run, and then the last line of the file.
    files = {"before": (213, 468, 486, 863, 886), "after": (212, 370, 389, 619, 642)}
    strips = []
    for name, (forward, forward_end, gradient, gradient_end, lines) in files.items():
        parts = [
            ("classes", 1, forward - 1, "purple"),
            ("forward run", forward, forward_end, "focus"),
            ("", forward_end + 1, gradient - 1, "empty"),
            ("gradient run", gradient, gradient_end, "blue"),
            ("", gradient_end + 1, lines, "empty"),
        ]
        body = ""
        for label, first, last, tone in parts:
            x, width = 0.85 * (first - 1), 0.85 * (last - first + 1)
            body += rect(x + 1, 0, width - 2, 44, tone) + text(x + width / 2, 14, label)
            body += text(x + width / 2, 31, f"lines {first} to {last}" if label else "", size=SMALL)
        strips.append(draw.titled(f"{name}: {lines} lines", draw.Drawing(0.85 * lines, 44, body)))
    key = {"focus": "read", "blue": "skim", "purple": "only the constructors", "empty": "skip"}
    return Figure(
        draw.column(*strips, draw.legend(key)),
        "The diff adds 156 lines to `caffe2/operators/hip/conv_op_miopen.cc`, and removes 400. "
        "Each run had a branch for groups and another for one group, and now has one path.",
    )
