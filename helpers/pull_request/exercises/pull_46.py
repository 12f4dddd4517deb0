"""Pull request 46: update the weights in place."""

from helpers.pull_request import solutions
from helpers.pull_request.reviews import Review

pull_46 = Review(
    name="pull_46",
    number=46,
    title="Update the weights in place",
    solutions=solutions,
    defines="review_46",
    hints=[
        "The arithmetic is the same. What else differs between `a = a - b` and `a -= b`, for a "
        "NumPy array?",
        "The old code made a new array at each step, and left the old one as it was. Does "
        "anything else in the library hold on to a parameter's `data`? The README's promises are "
        "a good list to go through.",
        "Read `Module.state`, in `sprig/module.py`. Take a snapshot, make one step, and look at "
        "the snapshot. Compare it with plain numbers, or with a `.copy()` made before the step.",
    ],
    why=(
        "The patch writes into arrays that other code still holds, and that code is not in the "
        "diff at all."
    ),
)
