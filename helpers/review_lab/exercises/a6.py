"""Review a patch: a steady reading."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import list_of, number

a6 = review(
    name="a6",
    title="A steady reading",
    entry="Sensor.median",
    takes=[list_of(number())],
    example=[[7, 1, 4], [2, 8, 6, 4]],
    hint="Write down all of `self.work` after a long burst, and again after a short one. Which "
    "of its entries does each call read?",
    line="ordered = self.work[:count]",
    lesson=5,
    why="Every call writes over `work`, and leaves old readings beyond `count`. But only the part "
    "just written is read, and nothing that is needed later points into it: the result is a "
    "new number.",
)
