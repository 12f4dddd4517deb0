"""Expose a reader that was never told of the new format."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from helpers.decompression import solutions
from helpers.decompression.review import Column, CompactColumn
from helpers.kit import Exercise, Mistake, NotYet, Scenario, Seen
from helpers.kit.compare import as_numbers, difference
from helpers.kit.values import text_of


def cases() -> Iterator[Scenario]:
    def run(values: Any) -> Seen:
        found = as_numbers(values)
        if found is None or found.ndim != 1 or not 1 <= len(found) <= 10_000:
            raise NotYet("Give a list of 1 to 10,000 numbers, such as `[3, 1, 2]`.")
        if np.isnan(found).any():  # whether two NaNs share a code depends on their identity
            raise NotYet("NaN is not a number, and the fault does not need it. Leave it out.")
        old, new = Column(found.tolist()), CompactColumn(found.tolist())
        methods = ("total", "row_of_largest", "mean")
        with np.errstate(all="ignore"):
            if any(difference(getattr(old, name)(), getattr(new, name)()) for name in methods):
                return Seen("the two versions disagree")
        note = f"The new version stores {text_of(new.data)}."
        if not new.coded:
            return Seen("they agree, on a column that is not coded", note)
        many = len(new.distinct) > 1
        return Seen(f"they agree, on a coded column{'' if many else ' of one value'}", note)

    yield Scenario("Every method, on a Column and a CompactColumn of your values.", run)


MISTAKES = [
    Mistake(
        [3, 1, 2],
        "This column is stored as it is, so the new code never runs. Look at when `coded` is true.",
    ),
    Mistake(
        [5, 5, 5, 5], "The column is coded, but with one value every row is as large as any other."
    ),
    Mistake(
        [5, 5, 9, 9],
        "The column is coded, and the patch is right by luck: the largest value also has the "
        "largest code. What decides a value's code?",
    ),
]


review = Exercise(
    name="review",
    title="Expose the patch",
    solutions=solutions,
    defines="values",
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Read the lines that the patch did not touch. Which of them look inside `self.data`?",
        "You need a column that gets coded, and whose largest value does not get the largest code.",
    ],
    why="`row_of_largest` was never taught the new format, so it compares codes as if they were "
    "values. The fault is in a line that the patch did not touch.",
)
