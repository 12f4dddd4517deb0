"""Review a patch: grades."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import LONGEST, lines_of_marks, whole

a3 = review(
    name="a3",
    title="Grades",
    entry="grade",
    takes=[lines_of_marks, whole(0, LONGEST)],
    example=[("60\n20\n80", 1), ("70\n90\n10\n50", 2)],
    hint="Round brackets make a generator, which does its work only when something reads it. "
    "Find the moment at which each one is read.",
    line="lines = (line for line in file if line.strip())",
    lesson=5,
    why="A generator runs when it is read, and by then `with` has closed the file. It works "
    "only when its neighbour, `sorted`, happens to read everything in time.",
)
