"""Values written out for feedback: short enough to read, with the differences marked."""

from typing import Any

import numpy as np

from helpers.kit.compare import as_numbers, mismatches
from helpers.kit.markup import TABLE, escape, paragraph, preformatted, rgba

MAX_CHARACTERS, MAX_ROWS, MAX_COLUMNS = 700, 10, 12


def text_of(value: Any) -> str:
    """A value much as Python writes it, without NumPy's wrappers, and cut short if long."""
    text = _written(value, depth=4)
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + " ..."


def result_text(value: Any) -> str:
    """As `text_of`, but a scenario's description of what it saw needs no quotes."""
    return value[:MAX_CHARACTERS] if isinstance(value, str) and " " in value else text_of(value)


def side_by_side(expected: Any, actual: Any, tolerance: float) -> str:
    """HTML for the expected result beside the learner's."""
    want, got = as_numbers(expected), as_numbers(actual)
    left, right = preformatted(result_text(expected)), preformatted(result_text(actual))
    remark = ""
    if want is not None and got is not None and want.shape == got.shape and want.size > 1:
        wrong = mismatches(want, got, tolerance)
        if wrong.any():
            part = _around(wrong)
            left, right = _grid(want[part], wrong[part]), _grid(got[part], wrong[part])
            if wrong[part].size < wrong.size:
                remark = paragraph(f"Showing <code>[{', '.join(map(_index, part))}]</code>.")
    panel = '<div style="display:inline-block;vertical-align:top;margin:4px 28px 4px 0">'
    return f"{panel}<b>Expected</b>{left}</div>{panel}<b>Yours</b>{right}</div>{remark}"


def _written(value: Any, depth: int) -> str:
    if isinstance(value, np.ndarray):
        tall = value.ndim > 2 and value.size > 6 * value.shape[-1]  # it would fill the screen
        shown = value.ravel() if tall else value
        text = np.array2string(
            shown, 72, 6, separator=", ", threshold=80, edgeitems=4 if tall else 2
        )
        text = "\n".join(filter(str.strip, text.splitlines()))
        remark = "in shape" if tall else "shape"
        return text if value.ndim < 3 else f"{text}  # {remark} {value.shape}"
    if isinstance(value, int) and value.bit_length() > 256:
        return f"<a whole number of {value.bit_length():,} bits>"
    if isinstance(value, np.generic):
        return str(value)
    if depth and type(value) in (list, tuple):
        items = ", ".join(_written(item, depth - 1) for item in value[:MAX_CHARACTERS])
        if type(value) is list:
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if depth and type(value) is dict:
        return "{" + ", ".join(f"{k!r}: {_written(v, depth - 1)}" for k, v in value.items()) + "}"
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)
    try:
        return repr(value)
    except Exception:  # a learner's own __repr__
        return f"<{type(value).__name__}>"


def _around(wrong: np.ndarray) -> tuple[int | slice, ...]:
    """The index of a small block, of one or two axes, that holds the first difference."""
    first = [int(i) for i in np.argwhere(wrong)[0]]
    limits = (MAX_ROWS, MAX_COLUMNS)[-wrong.ndim :]
    blocks = [
        slice(i // most * most, min(i // most * most + most, size))
        for i, most, size in zip(first[-2:], limits, wrong.shape[-2:])
    ]
    return (*first[:-2], *blocks)


def _index(part: int | slice) -> str:
    return f"{part.start}:{part.stop}" if isinstance(part, slice) else str(part)


def _grid(values: np.ndarray, wrong: np.ndarray) -> str:
    plain = f"border:1px solid {rgba('grey', 0.5)};padding:2px 6px;text-align:right"
    marked = f"{plain};background-color:{rgba('red', 0.25)};text-decoration:underline"

    def cell(value: Any, differs: bool) -> str:
        text = f"{value:.6g}" if values.dtype.kind == "f" else str(value)
        return f'<td style="{marked if differs else plain}">{escape(text)}</td>'

    rows = zip(np.atleast_2d(values), np.atleast_2d(wrong))
    body = "".join(f"<tr>{''.join(map(cell, *row))}</tr>" for row in rows)
    return f'<table style="margin:4px 0;{TABLE}">{body}</table>'
