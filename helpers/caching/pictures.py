"""Drawings that several of lesson 1's figures share."""

from collections.abc import Mapping

from helpers.kit import draw

Result = list[float] | str


def against(right: Result, results: Mapping[str, Result]) -> draw.Drawing:
    """Rows of outputs, with every value marked that differs from the right one."""
    rows = [[row] if isinstance(row, str) else row for row in results.values()]

    def tone(i: int, j: int) -> str:
        return "good" if j < len(right) and rows[i][j] == right[j] else "bad"

    key = draw.legend({"good": "as a fresh layer", "bad": "not as a fresh layer"})
    return draw.column(draw.grid(rows, rows=list(results), tone=tone), key, gap=6)
