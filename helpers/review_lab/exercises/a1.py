"""Review a patch: the packing bench."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import number

a1 = review(
    name="a1",
    title="The packing bench",
    entry="Packer.pack",
    takes=[number(0), number(0)],
    example=[(3, 2), (5, 3), (3, 2)],
    hint="The same parcel can come twice. Follow each of its two calls through the new `pack`, "
    "and note where every part of the result comes from.",
    line="box, turned = self.boxes.get((width, height)), False",
    lesson=3,
    why="The search finds a box and whether to turn the parcel, but the cache keeps only the "
    "box. On a hit, `False` stands in for the part that was dropped.",
)
