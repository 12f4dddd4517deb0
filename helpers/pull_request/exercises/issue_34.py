"""Issue 34: the same photographs, another answer."""

from helpers.pull_request import solutions
from helpers.pull_request.issues import Issue

issue_34 = Issue(
    name="issue_34",
    number=34,
    title="The same photographs, another answer",
    solutions=solutions,
    defines="description_34",
    hints=[
        "Shrink it. Try each layer alone: which ones disagree on the two arrays? Then try one "
        "image of 2 by 2 pixels with 2 channels, made with `np.arange`. Keep it float32, and see "
        "whether the fault needs that.",
        "An array's values lie in one long row of memory. `transpose` does not move them. It "
        "changes only `.strides`: the bytes to step along that row for the next item on each "
        "axis. `.copy()` does move them. Print the strides of both arrays. Then find the one "
        "function that both faulty layers call: it is in `sprig/windows.py`.",
        "`windows` works its strides out from the shape, as if the pixels lay in the usual order. "
        'But `ravel(order="K")` leaves them in whatever order they have in memory. The memory and '
        "the strides that `as_strided` gets must describe the same array.",
    ],
    why=(
        "A shape does not say where the values lie in memory, so code that steps through memory "
        "must use the true strides, or first make its assumption true. That is the idea of "
        "[lesson 2](02_group_conv.ipynb)."
    ),
)
