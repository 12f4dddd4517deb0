"""Pull request 49: one bit for each value of ReLU's mask."""

from helpers.pull_request import solutions
from helpers.pull_request.reviews import Review

pull_49 = Review(
    name="pull_49",
    number=49,
    title="One bit for each value of ReLU's mask",
    solutions=solutions,
    defines="review_49",
    hints=[
        "Think of what the patch's own test leaves out: sizes, layouts in memory, several calls "
        "before `backward`. Try each with a test.",
        "Look up what `count` does in `np.unpackbits`, and which order `ravel` uses when it is "
        "given none.",
        "If each of your doubts has an answer, then that is a review too. Say what you checked.",
    ],
    why=(
        "This patch is sound. An approval that says what was checked is as useful as a fault found."
    ),
)
