"""Issue 38: two halves of a batch."""

from helpers.pull_request import solutions
from helpers.pull_request.issues import Issue

issue_38 = Issue(
    name="issue_38",
    number=38,
    title="Two halves of a batch",
    solutions=solutions,
    defines="description_38",
    hints=[
        "Shrink it. `Conv2d(1, 1, 1)` has one weight. With the loss `layer(image).sum()`, its "
        "gradient is the sum of the pixels. Try two images of one pixel each. Whose pixel turns "
        "up in the gradient?",
        "In `sprig/conv.py`, list what `backward` reads, and ask of each who else can write to it "
        "before `backward` runs. Then read `sprig/scratch.py`.",
        "What backward needs, forward must keep alive. `matrix` is a view of a buffer that is "
        "lent only until the `with` block ends. Keep something of your own, or make it again in "
        "`backward`. `needs_grad` tells you whether a backward pass may come.",
    ],
    why=(
        "A name that still points at a buffer does not keep what was in it. What backward needs, "
        "forward must keep, or backward must make again. That is the idea of [lesson "
        "5](05_saved_tensors.ipynb)."
    ),
)
