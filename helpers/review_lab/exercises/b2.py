"""Review a patch: rainfall."""

import numpy as np

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import array

b2 = review(
    name="b2",
    title="Rainfall",
    entry="totals",
    takes=[array],
    example=[np.array([1, 0, 4, 2, 7]), np.array([0.5, 1.5, 2.0])],
    hint="For the first array in the comment, write down which bytes each row of `spells` "
    "covers. What does the old code use to find those days?",
    line="spells = as_strided(rain, (count, DAYS), (step, step), writeable=False)",
    lesson=2,
    why="The patch guesses that the values lie side by side. In a table's column, or in every "
    "second day, they do not: the true step is `rain.strides[0]`. On a reversed array the patch "
    "can even read past the end of the memory, where this check supplies zeros.",
)
