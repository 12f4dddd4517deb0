"""The exercises of lesson 3, in the order of the notebook."""

from helpers.algorithm_search import mistakes, solutions, trials
from helpers.kit import Exercise

im2col_size = Exercise(
    name="im2col_size",
    title="The size of the matrix",
    solutions=solutions,
    cases=trials.im2col_cases,
    mistakes=mistakes.IM2COL_SIZE,
    hints=[
        "The matrix has one row for each value in a window, and one column for each window.",
        "A window holds `layer.channels * prod(layer.kernel)` values, and there is one window "
        "for each output position.",
    ],
    why="Rows times columns times bytes. The batch and the number of filters do not come into it.",
)

too_big = Exercise(
    name="too_big",
    title="Which layer will not run?",
    solutions=solutions,
    cases=trials.too_big_cases,
    mistakes=mistakes.TOO_BIG,
    hints=[
        "`layers.items()` gives each name with its layer.",
        "Keep a name if `im2col_size(layer)` is greater than the limit.",
    ],
    why="The limit applies to each request alone, so one layer can stop a whole network.",
)

find = Exercise(
    name="find",
    title="Write Find",
    solutions=solutions,
    cases=trials.find_cases,
    mistakes=mistakes.FIND,
    hints=[
        "For each candidate, get its scratch size first. Time it only if that size fits.",
        "`sorted(results, key=lambda result: result.elapsed_ms)` puts the fastest first.",
    ],
    why="Filter, time, sort. Each result carries two things that a later run will need: the "
    "algorithm, and its scratch size.",
)

config = Exercise(
    name="config",
    title="A config with a size",
    solutions=solutions,
    defines="Config",
    cases=trials.config_cases,
    mistakes=mistakes.CONFIG,
    hints=[
        "Give `__init__` a third argument, `scratch_size=None`, and store it like the other two.",
        "In `__eq__`, compare each of the three fields with `==`, and join the results with `and`.",
    ],
    why="A new field has to reach every place that lists the fields, and equality is the one "
    "most easily missed.",
)

fixed = Exercise(
    name="fixed",
    title="Cache the whole decision",
    solutions=solutions,
    defines="Fixed",
    cases=trials.fixed_cases,
    mistakes=mistakes.FIXED,
    hints=[
        "`best` is the first result of Find, so it has `.algorithm` and `.scratch_size`.",
        "Whatever `remember` returns comes back to `scratch_size` as `config`, on every call "
        "for that layer.",
    ],
    why="The size is written down at the one moment when it is known, beside the algorithm that "
    "it belongs to. (The model's name for your `Config` is `AlgorithmConfig`.)",
)

strides = Exercise(
    name="strides",
    title="Overflow the buffer",
    solutions=solutions,
    cases=trials.strides_cases,
    mistakes=mistakes.STRIDES,
    hints=[
        "The first call decides the size of the buffer for all the others.",
        "A larger stride gives fewer windows, and so a smaller im2col matrix.",
    ],
    why="The stored size is right only for the layer that it was found for. A value that holds "
    "more of the decision depends on more of the key.",
)

review = Exercise(
    name="review",
    title="Expose the patch",
    solutions=solutions,
    defines="chunks",
    cases=trials.review_cases,
    mistakes=mistakes.REVIEW,
    hints=[
        "List what `find_layout` decides. Then list what the patch stores.",
        "Follow a log whose header says `time_s` into its second chunk.",
    ],
    why="The search decides a column and a unit, and the patch keeps the column. The header has "
    "gone by, so the unit cannot be asked for again, and a default silently takes its place.",
)

vote = Exercise(
    name="vote",
    title="The score rule (optional)",
    solutions=solutions,
    cases=trials.vote_cases,
    mistakes=mistakes.VOTE,
    hints=[
        "Deal with `entry is None` first. Otherwise work out the new score, comparing with `==`.",
        "If the new score is 0, return `None`. If not, return an `Entry` with the old config, "
        "the new score and one more search.",
    ],
    why="A config settles only by winning more often than it loses, so one lucky timing is no "
    "longer enough.",
)
