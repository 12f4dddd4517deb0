"""A student's grade, from an uploaded file."""

import io
from collections.abc import Iterable
from statistics import fmean


def grade(upload: str, forgiven: int) -> float:
    """The mean of the marks, one to a line, without the `forgiven` lowest."""
    marks: Iterable[int]
    with io.StringIO(upload) as file:  # behaves as open(path) does
        lines = (line for line in file if line.strip())
        marks = (int(line) for line in lines)
        if forgiven:
            marks = sorted(marks)[forgiven:]
    return round(fmean(marks), 1)
