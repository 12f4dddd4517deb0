"""Review a patch: the map viewer."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import whole

a7 = review(
    name="a7",
    title="The map viewer",
    entry="Viewer.zoom",
    takes=[whole(0, 5), whole(0, 5), whole(1, 6), whole(1, 6)],
    example=[(1, 0, 4, 6), (1, 2, 2, 3)],
    hint="Draw the 36 tiles as a square. For each zoom in the comment, mark the tiles that the "
    "old code shows, and then those that `firsts` points to.",
    line="self.start += top * self.width + left",
    lesson=2,
    why="The patch keeps a place to start and a shape, and guesses from the shape how far apart "
    "the rows lie. They lie 6 apart however narrow the view is.",
)
