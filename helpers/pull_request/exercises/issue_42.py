"""Issue 42: going back to the best weights."""

from helpers.pull_request import solutions
from helpers.pull_request.issues import Issue

issue_42 = Issue(
    name="issue_42",
    number=42,
    title="Going back to the best weights",
    solutions=solutions,
    defines="description_42",
    hints=[
        "For the test, start from the small case above. Predict once, load other weights, and "
        "assert that the next prediction is the one that you worked out by hand.",
        "The cache in `sprig/layers.py` trusts `version`. Compare the last line of `load_state`, "
        "in `sprig/module.py`, with `Parameter.assign`, in `sprig/tensor.py`.",
        "A stored value is right only while everything it came from is unchanged, so every change "
        "must be announced. Have `load_state` change a parameter in the same way as the "
        "optimizer does.",
    ],
    why=(
        "A stored value is right only while everything it came from is unchanged, so the cache "
        "has to learn of every change. That is the idea of [lesson 1](01_caching_pitfalls.ipynb)."
    ),
)
