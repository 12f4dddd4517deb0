"""Review a patch: tram fares."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import whole

a2 = review(
    name="a2",
    title="Tram fares",
    entry="Machine.sell",
    takes=[whole(0, 6), whole(0, 6), whole(0, 23)],
    example=[(0, 3, 9), (2, 6, 14), (0, 3, 17)],
    hint="List everything that a fare depends on. For each item, find where the new `sell` takes"
    " it into account.",
    line="trip = min(start, end), max(start, end)",
    lesson=1,
    why="The key leaves out the direction and the hour, but the stored fare depends on neither. "
    "A trip crosses the same zones both ways, and `fare *= 2` makes a new number without "
    "touching the stored one.",
)
