"""The warm-up exercise of notebook 00."""

import numpy as np

from helpers.kit import Call, Exercise, Mistake
from helpers.start import solutions

weighted_sum = Exercise(
    name="weighted_sum",
    title="One window",
    solutions=solutions,
    cases=lambda: [
        Call(np.array([1, 2, 3]), np.array([1, 10, 100])),
        Call(np.array([4, -2]), np.array([3, 5])),
        Call(np.array([6]), np.array([-7])),
        Call(np.array([0.5, -1.25, 3, 7, -2]), np.array([2, 0.75, -3, 1.5, 9])),
    ],
    mistakes=[
        Mistake(
            lambda window, kernel: window * kernel,
            "Those are the right products. Now add them up, to get one number.",
        ),
        Mistake(
            lambda window, kernel: np.sum(window * kernel[::-1]),
            "The kernel is back to front. Textbooks and `np.convolve` flip it, but ML frameworks "
            "do not: the first weight goes with the first value.",
        ),
        Mistake(
            lambda window, kernel: np.sum(window) * np.sum(kernel),
            "You add first and multiply afterwards. Multiply each value by its own weight first.",
        ),
        Mistake(
            lambda window, kernel: np.mean(window * kernel),
            "That is the mean of the products. A convolution takes their sum.",
        ),
    ],
    hints=[
        "`*` multiplies two NumPy arrays element by element.",
        "`np.sum` adds up the elements of an array.",
    ],
    why="Multiply and add: that is all the arithmetic there is in a convolution.",
)
