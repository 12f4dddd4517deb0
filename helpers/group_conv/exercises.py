"""The exercises of lesson 2, in the order of the notebook."""

from helpers.group_conv import mistakes, solutions, trials
from helpers.kit import Exercise

sliced = Exercise(
    name="sliced",
    title="Groups by slicing",
    solutions=solutions,
    cases=trials.sliced_cases,
    mistakes=mistakes.SLICED,
    hints=[
        "The channels of `x` are its axis 1. The filters of `w` are its axis 0. Cut each into "
        "`groups` equal parts, and convolve part with part.",
        "`np.split(a, groups, axis=...)` cuts, `zip` pairs the parts, and "
        "`np.concatenate(outputs, axis=1)` joins the results.",
    ],
    why="A grouped convolution is G small dense ones that never meet.",
)

batched = Exercise(
    name="batched",
    title="One batched product",
    solutions=solutions,
    cases=trials.batched_cases,
    mistakes=mistakes.BATCHED,
    hints=[
        "You need no transpose. In both arrays the values are already in the right order, so "
        "three calls of `reshape` and one `@` will do.",
        "Make `w` into (G, M/G, C/G * R * S) and `windows` into (N, G, C/G * R * S, OH * OW). "
        "Their product is (N, G, M/G, OH * OW), which is the output in another shape.",
    ],
    why="A group's channels are neighbours in memory, so a reshape splits C into (G, C/G) without "
    "moving anything. The loop over groups has become an axis.",
)

cost = Exercise(
    name="cost",
    title="Count the cost",
    solutions=solutions,
    cases=trials.cost_cases,
    mistakes=mistakes.COST,
    hints=[
        "The weights have shape (M, C/G, R, S). Multiply those four.",
        "Each weight is used once at each position of the output, and there are `size * size`.",
    ],
    why="Both counts fall by a factor of G. The input and the output stay as large as they were.",
)

strides = Exercise(
    name="strides",
    title="Repair the descriptor",
    solutions=solutions,
    defines="Repaired",
    cases=trials.stride_cases,
    mistakes=mistakes.STRIDES,
    hints=[
        "Work from the last axis. How many elements lie between one column and the next? One row "
        "and the next? One channel? One image?",
        "Looking at fewer channels moves nothing in memory. The shape has `c // self.group` in "
        "it, but the strides are those of the whole tensor, with all `c` channels.",
    ],
    why="A slice has a shape of its own, but the strides of the tensor that it was cut from. "
    "NumPy does this for you each time you write `x[:, 2:4]`.",
)

last_shape = Exercise(
    name="last_shape",
    title="The last-shape check",
    solutions=solutions,
    defines="Checked",
    cases=trials.check_cases,
    mistakes=mistakes.CHECK,
    hints=[
        "Begin with two flags, such as `input_changed = x.shape != self.input_dims`. Then store "
        "the new shapes.",
        "Write one `if` for each row of the table, in that order. The output comes last because "
        "it is worked out from the other three.",
    ],
    why="Two comparisons of tuples now stand in for all the library's set-up calls.",
)

search = Exercise(
    name="search",
    title="Search again",
    solutions=solutions,
    defines="SearchesAgain",
    cases=trials.search_cases,
    mistakes=mistakes.SEARCH,
    hints=[
        "The old `search` has two guards that mean 'only the first time'. Find the second.",
        "Ask for the size, `malloc` that many bytes as `self.workspace`, and then set "
        "`self.algorithm` from `find_algorithm`. You need no `if` at all.",
    ],
    why="The algorithm and the workspace both come from the shapes, so both are renewed with them.",
)

pads = Exercise(
    name="pads",
    title="Pad again",
    solutions=solutions,
    defines="PadsAgain",
    cases=trials.pad_cases,
    mistakes=mistakes.PADS,
    hints=[
        "`self.describe_convolution(x, w)` works out the padding for this `x`. When should it run?",
        "Compare `x.shape` with `self.input_dims` before you call `super().set_up(x, w)`, which "
        "stores the new shape and describes the output.",
    ],
    why="The convolution descriptor is made from both shapes, so it has to follow both.",
)

review = Exercise(
    name="review",
    title="Expose the patch",
    solutions=solutions,
    defines="clip",
    cases=trials.review_cases,
    mistakes=mistakes.REVIEW,
    hints=[
        "`samples[c::channels]` is a descriptor in disguise. What strides does it assume?",
        "Some audio libraries hand you (channels, frames). Make such an array, with a quiet "
        "channel and a loud one, and turn it round with `.T`.",
    ],
    why="That clip lies in memory channel by channel, as any transposed one does. The patch took "
    "the memory and the shape, and guessed the strides, as the old loop did.",
)

gradients = Exercise(
    name="gradients",
    title="The gradients (optional)",
    solutions=solutions,
    cases=trials.gradient_cases,
    mistakes=mistakes.GRADIENTS,
    hints=[
        "Make `rows` and `columns` as in Exercise 2, and reshape `dy` to the shape of their "
        "product, (N, G, M/G, OH * OW).",
        "The gradient of the rows comes out once per image, so sum it over axis 0. The gradient "
        "of the columns is reshaped to `windows.shape`, and then goes to `fold`.",
    ],
    why="Forward, a value is used in many places. Backward, it collects from all of them: a "
    "pixel from its windows, and a weight from every position of every image.",
)

to_pytorch = Exercise(
    name="to_pytorch",
    title="From TensorFlow to PyTorch (optional)",
    solutions=solutions,
    cases=trials.port_cases,
    mistakes=mistakes.PORT,
    hints=[
        "Transpose until the values are in the right order, and only then reshape.",
        "The order you want is (C, multiplier, R, S).",
    ],
    why="Filter c * multiplier + k is the k-th filter of channel c. The dense layer's order, "
    "(3, 2, 0, 1), agrees only at a multiplier of 1, which is where most tests stop.",
)
