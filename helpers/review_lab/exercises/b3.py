"""Review a patch: the sales forecast."""

import numpy as np

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import array

b3 = review(
    name="b3",
    title="The sales forecast",
    entry="Forecast.predict",
    takes=[array],
    example=[np.array([4, 10]), np.array([7, 0, 14])],
    hint="Write down `self.weights` after a long list of sales. Which of them does a short list "
    "use, and which would the old code give it?",
    line="if days > len(self.weights):",
    lesson=1,
    why="The table is made again only when it is too short, and here that is enough. Counted "
    "from the end, its values do not depend on its length, and the sum is taken after the "
    "slice.",
)
