"""Expose a reader that keeps the column and drops the unit."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from helpers.algorithm_search import solutions
from helpers.algorithm_search.review import CachedReader, Reader, find_layout
from helpers.kit import Exercise, Mistake, NotYet, Scenario, Seen

TIMES = ("time_s", "time_ms")


def is_list_of(items: Any, test: Callable[[Any], bool]) -> bool:
    items = items.tolist() if isinstance(items, np.ndarray) else items
    return isinstance(items, list | tuple) and all(map(test, items))


def cases() -> Iterator[Scenario]:
    def run(chunks: Any) -> Seen:
        if not is_list_of(chunks, lambda lines: is_list_of(lines, lambda x: isinstance(x, str))):
            raise NotYet("`chunks` should be a list of chunks, and each chunk a list of strings.")
        old, new = Reader(), CachedReader()
        try:
            want = [old.read(list(lines)) for lines in chunks]
            got = [new.read(list(lines)) for lines in chunks]
        except (ValueError, IndexError):
            if any(name != name.strip() for name in old.header.split(",") if name.strip() in TIMES):
                raise NotYet(
                    "The old code cannot read this log either. It splits the header at commas "
                    "alone, so put no space or line break beside the time column's name."
                ) from None
            raise NotYet(
                "The old code cannot read this log either. Only the first chunk begins with a "
                "header, which names `time_s` or `time_ms`. Other lines have a number there."
            ) from None
        if not all(np.allclose(a, b, 0, 0, equal_nan=True) for a, b in zip(want, got)):
            seen = "the two readers disagree"
        elif not any(want[1:]):
            seen = "no line after the first chunk"
        elif find_layout(old.header).to_ms == 1:
            seen = "the same answer, in ms"
        else:
            seen = "the same answer, from values that no unit changes"
        return Seen(seen, f"old code: {want}\npatched:  {got}")

    yield Scenario("", run)


MISTAKES = [
    Mistake(
        [["time_s", "2", "3"]],
        "No line comes after the first chunk, which gets its layout straight from the search. "
        "Only later ones use the cache.",
    ),
    Mistake(
        [["time_ms", "2"], ["3"]],
        "The later chunk does use the cache, and the part that was not stored happens to equal "
        "its default. When does it not?",
    ),
    Mistake(
        [["time_s", "2"], ["0"]],
        "Your later times are the same in any unit, as 0 is. Give one an ordinary value.",
    ),
]


review = Exercise(
    name="review",
    title="Expose the patch",
    solutions=solutions,
    defines="chunks",
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "List what `find_layout` decides. Then list what the patch stores.",
        "Follow a log whose header says `time_s` into its second chunk.",
    ],
    why="The search decides a column and a unit, and the patch keeps the column. The header has "
    "gone by, so the unit cannot be asked for again, and a default silently takes its place.",
)
