"""Review a patch: the chess ladder."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import number, words

a4 = review(
    name="a4",
    title="The chess ladder",
    entry="Ladder.report",
    takes=[words, number()],
    example=[("ann", 15), ("bo", 12), ("cy", 10), ("cy", 18)],
    hint="List the ways in which one report can change who the best two are. Follow each of them"
    " through the new `if`.",
    line="if len(self.leaders) < 2 or rating >= self.ratings[self.leaders[-1]]:",
    lesson=1,
    why="The stored leaders come from every rating, but the `if` notices only a rating that is "
    "high enough. When the leader falls below second place, the list goes stale.",
)
