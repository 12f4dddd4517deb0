"""The picture of what a check does, drawn from the practice patch."""

from collections.abc import Sequence

from helpers.kit.draw import Box, Figure, boxes
from helpers.review_lab import after, before
from helpers.review_lab.running import run_both


def old_and_new(years: Sequence[int] = (2023, 2024, 2000, 2100)) -> Figure:
    """Each year through `days_in`, before and after the practice patch."""
    steps = run_both(before.practice, after.practice, "days_in", [(year,) for year in years])
    columns = [[Box("Old code", "empty"), Box("Your calls", "empty"), Box("New code", "empty")]]
    arrows: list[tuple[str, ...]] = []
    for i, step in enumerate(steps):
        tone = "bad" if step.differs else "good"
        columns.append(
            [
                Box(f"\n{step.old}\n", tone, f"old {i}"),
                Box(f"days_in({years[i]})", "blue", f"call {i}"),
                Box(f"\n{step.new}\n", tone, f"new {i}"),
            ]
        )
        arrows += [(f"call {i}", f"old {i}"), (f"call {i}", f"new {i}")]
    headings = ["", *("different" if step.differs else "same" for step in steps)]
    count = sum(step.differs for step in steps)
    outcome = "One is enough to expose a patch." if count else "That does not make a patch sound."
    caption = f"The old and the new code differ on {count} of {len(steps)} calls. {outcome}"
    return Figure(boxes(columns, arrows, headings=headings, gap=24), caption)
