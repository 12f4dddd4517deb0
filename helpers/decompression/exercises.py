"""The exercises of lesson 4, in the order of the notebook."""

from helpers.decompression import mistakes, solutions, trials
from helpers.kit import Exercise

by_hand = Exercise(
    name="by_hand",
    title="Pack by hand",
    solutions=solutions,
    cases=trials.by_hand_cases,
    mistakes=mistakes.BY_HAND,
    hints=[
        "Write each index as three binary digits: 6 is `110`, and 1 is `001`.",
        "Join the twelve digits, add four zeros on the right, and cut after the eighth.",
    ],
    why="The indices are 110, 001, 100 and 011. The third is split between the two bytes.",
)

pack = Exercise(
    name="pack",
    title="Pack",
    solutions=solutions,
    cases=trials.pack_cases,
    mistakes=mistakes.PACK,
    hints=[
        "The last piece may be short, and its missing bits belong on the right.",
        '`piece.ljust(8, "0")` fills a piece on the right, and `int(piece, 2)` makes it a number.',
    ],
    why="The indices form one stream of bits, and only then is it cut into bytes.",
)

unpack = Exercise(
    name="unpack",
    title="Unpack",
    solutions=solutions,
    cases=trials.unpack_cases,
    mistakes=mistakes.UNPACK,
    hints=[
        "It is `pack` with the two sizes swapped. First join the bytes into one string, eight "
        "digits for each.",
        "Index `i` is the slice from `i * bit_width` to `(i + 1) * bit_width`.",
    ],
    why="The bytes alone do not say how many indices they hold, or how wide. Those two numbers "
    "have to be stored elsewhere.",
)

look_up = Exercise(
    name="look_up",
    title="Look it up",
    solutions=solutions,
    cases=trials.look_up_cases,
    mistakes=mistakes.LOOK_UP,
    hints=[
        "`position` is a tuple with one number for each axis. One of those numbers is the channel.",
        "The channel picks the row of `tables`, and `indices[position]` picks the entry in it.",
    ],
    why="The indices stay in the filter's own order, so only a weight's position says which table "
    "is its own. Without the loop: `tables[np.indices(indices.shape)[channel_axis], indices]`.",
)

kernel = Exercise(
    name="kernel",
    title="Teach one kernel",
    solutions=solutions,
    defines="FullyConnected",
    cases=trials.kernel_cases,
    mistakes=mistakes.KERNEL,
    hints=[
        "The filter is input 1 and the bias is input 2. In `prepare`, ask for scratch for each, "
        "and keep both handles on `self`.",
        "In `eval`, the filter is `context.get_tensor_data(node, 1, self.filter_scratch)`. "
        "You need no `if`: a tensor that is not compressed comes back as it is.",
    ],
    why="Ask in `prepare`, and decode in every `eval`. The arithmetic never learns that anything "
    "was compressed.",
)

place = Exercise(
    name="place",
    title="Place a buffer",
    solutions=solutions,
    cases=trials.place_cases,
    mistakes=mistakes.PLACE,
    hints=[
        "Two buffers share a step if each one's `first` is no later than the other's `last`.",
        "They share a byte if each one begins below the other's end. `new` would end at "
        "`offset + new.size`. That end is not one of its bytes, so use `<` this time.",
    ],
    why="Two buffers may share bytes or steps, but never both.",
)

budgets = Exercise(
    name="budgets",
    title="Three budgets",
    solutions=solutions,
    defines="widths",
    cases=trials.widths_cases,
    mistakes=mistakes.WIDTHS,
    hints=[
        "Start with RAM, which depends on which layers you compress and not on their widths. It "
        "rules one layer out.",
        "Take `conv2` as low as the accuracy allows. Then find the last few hundred bytes in "
        "`depthwise1` and `dense2`.",
    ],
    why="RAM decides which layers can be compressed, flash decides how far they must be, and "
    "accuracy decides how to share out the loss.",
)

growth = Exercise(
    name="growth",
    title="The missing bytes",
    solutions=solutions,
    cases=trials.growth_cases,
    mistakes=mistakes.GROWTH,
    hints=[
        "A struct of 20 bytes takes 32 bytes of room, and so does one of 32.",
        "The room for one struct is `16 * math.ceil(size / 16)`. Compare the new with the old.",
    ],
    why="A struct that crosses a multiple of 16 pays for all 16 bytes. One that does not, pays "
    "nothing.",
)

review = Exercise(
    name="review",
    title="Expose the patch",
    solutions=solutions,
    defines="values",
    cases=trials.review_cases,
    mistakes=mistakes.REVIEW,
    hints=[
        "Read the lines that the patch did not touch. Which of them look inside `self.data`?",
        "You need a column that gets coded, and whose largest value does not get the largest code.",
    ],
    why="`row_of_largest` was never taught the new format, so it compares codes as if they were "
    "values. The fault is in a line that the patch did not touch.",
)
