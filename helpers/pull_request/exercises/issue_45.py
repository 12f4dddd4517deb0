"""Issue 45: worse after loading."""

from helpers.pull_request import solutions
from helpers.pull_request.issues import Issue

issue_45 = Issue(
    name="issue_45",
    number=45,
    title="Worse after loading",
    solutions=solutions,
    defines="description_45",
    hints=[
        "Shrink it. Take one quantized layer, and compare every field of its `weight` before "
        "saving and after loading. Try a square layer and an oblong one, with one column of "
        "weights far larger than the rest.",
        "`encode`, in `sprig/codec.py`, makes a choice. Follow that choice through `save` and "
        "`load`, in `sprig/checkpoint.py`.",
        "Keep the whole decision. The choice between rows and columns was made by looking at the "
        "float weights, which are gone by the time of loading, so it cannot be made again. It has "
        "to be in the file. An older file will not have it.",
    ],
    why=(
        "The search chose codes, scales and an axis, and only two of them were kept. The third "
        "could not be asked for again. That is the idea of [lesson 3](03_algorithm_search.ipynb)."
    ),
)
