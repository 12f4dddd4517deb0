"""Review a patch: a strip of lights."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import list_of, whole

a5 = review(
    name="a5",
    title="A strip of lights",
    entry="show",
    takes=[list_of(whole(0, 255))],
    example=[[0, 0, 0, 9, 9, 9, 9, 0, 0, 0], [1, 2, 3]],
    hint="Write down `stored` for the first pattern in the comment. What decides `count` in the "
    "old loop, and what decides it in the new one?",
    line="for level, count in stored:",
    lesson=4,
    why="The pattern is stored in less room, but each run is now decoded whole, and the outbox "
    "is no larger than before. The patterns that compress best are the ones that no longer "
    "fit.",
)
