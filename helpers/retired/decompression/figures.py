"""Figures of the second edition."""

from helpers.kit import Figure, draw
from helpers.kit.draw.shapes import rect, text


def real_diff() -> Figure:
    """The pull request's added lines by role, and how many are in the files that we visit."""
    roles = {  # files, lines added, and lines added to the files of the five stops
        "portable kernels": (10, 380, 76),
        "Xtensa kernels": (15, 1285, 28),
        "operator tests": (8, 1865, 289),
        "memory accounting": (4, 119, 52),
    }
    left, scale, parts = 150, 0.2, []
    for i, (role, (files, added, visited)) in enumerate(roles.items()):
        y, words = 28 * i, f"{added:,} lines in {files} files"
        parts.append(text(left - 8, y + 11, role, "end"))
        parts.append(rect(left + visited * scale, y, (added - visited) * scale, 22, "plain"))
        parts.append(rect(left, y, visited * scale, 22, "focus"))
        parts.append(text(left + added * scale + 8, y + 11, words, "start"))
    key = {"focus": "in files that we visit", "plain": "skip: repeats, tests, a second decoder"}
    files, added, visited = map(sum, zip(*roles.values()))
    return Figure(
        draw.column(draw.Drawing(700, 108, "".join(parts)), draw.legend(key)),
        f"The pull request adds {added:,} lines to {files} files. Half are tests, and most of the "
        f"rest are for one family of processors. The files that we visit hold {visited}.",
    )
