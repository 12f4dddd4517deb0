"""The predictions of lesson 5, and its lines to find."""

from helpers.aliases import forward
from helpers.kit import Question
from helpers.saved_tensors.real import change

__getattr__ = forward(__name__)

clone = Question(
    "You make `x` from three numbers, then `c = tf.clone(x)`, and then call `x.dispose()`. "
    "What does `tf.memory()` say?",
    {
        "0 tensors, 0 buffers, 0 bytes": "Disposing ends one handle. It frees the buffer only if "
        "no other handle points there.",
        "1 tensor, 1 buffer, 12 bytes": "`c` still points at the buffer, so the buffer stays.",
        "1 tensor, 2 buffers, 24 bytes": "A clone copies the handle, not the numbers. There was "
        "never a second buffer.",
    },
    answer="1 tensor, 1 buffer, 12 bytes",
)

tidy = Question(
    "With only `c` alive, you run a tidy that makes `a = tf.square(c)`, then "
    "`b = tf.keep(tf.neg(a))`, and returns `y = tf.mul(a, b)`. Which handles are alive afterwards?",
    {
        "y and c": "`keep` exempts `b` from every scope, whether it is returned or not.",
        "y and b": "A tidy disposes only what was made inside it, and `c` is older.",
        "y, a, b and c": "`y` was worked out from `a`, but a result does not hold its inputs.",
        "y, b and c": "One is returned, one is kept, and one was never the tidy's to dispose.",
    },
    answer="y, b and c",
)

five_programs = Question(
    "Before the fix, on node, you take the gradient of five programs. They give `tile` these "
    "inputs: `x`, `clone(x)`, `neg(x)`, `exp(x)` and `square(x)`. You know that `neg(x)` crashes. "
    "Which others do?",
    {
        "Only square(x)": "`square` saves its input, which is not the buffer that `tile` was "
        "given. `exp` saves its output, which is. And the caller holds x's buffer throughout.",
        "exp(x) and square(x)": "Both make a new buffer. But look at what each of them saves.",
        "clone(x), exp(x) and square(x)": "All three handles die. But node asks for the buffer, "
        "and any live handle on it keeps that alive.",
        "None of the others": "`exp` and `square` both save something. Is it the buffer that "
        "`tile` was given?",
    },
    answer="Only square(x)",
)

memory = Question(
    "What will the memory do over 40 steps of `tidy_step`?",
    {
        "Stay level": "That is what its author expected. Run it, and see what a tidy spares.",
        "Grow by everything that the gradient saved": "Saved handles are released at the end of "
        "each backward pass, so they do not pile up.",
        "Grow by one tensor a step": "Run it, and work out which tensor that is.",
    },
    answer="Grow by one tensor a step",
)

in_place = Question(
    "Between the two passes you add 1, in place, to the input of `exp`. In a second run you add "
    "it to the output. When does PyTorch raise an error?",
    {
        "Both times": "It objects only if the buffer that you changed was saved.",
        "Only for the output": "That is the one that `exp` saved.",
        "Only for the input": "That would be so for `square`. What does `exp` save?",
    },
    answer="Only for the output",
)

crashing_line = change.find_line(
    "In the old `tile`, which statement is running when node crashes?",
    hunks="AB",
    side="before",
    right={
        422: "This line is inside the gradient function, so it runs in the backward pass. Its `$x` "
        "is the handle from the forward pass, which is dead by then, and node's `zerosLike` needs "
        "the buffer.",
    },
    wrong={
        420: "Defining a function does not run it, and touches no tensor. Which statement inside "
        "it uses one?",
        421: "This only defines another function. Which statement inside it uses a tensor?",
        471: "This is where a `save` is missing. But it runs in the forward pass, while `$x` is "
        "still alive, so the crash comes somewhere else.",
    },
)

holding_line = change.find_line(
    "In the new `tile`, which statement keeps the input's buffer alive for the backward pass?",
    hunks="B",
    side="after",
    right={
        474: "This is your `save`: it clones the handle, and keeps the clone. The dictionary on "
        "line 476 only tells the tape which tensor was the input, and the old code had that too.",
    },
    wrong={
        472: "This makes `save` available to the forward function. Nothing is saved until it is "
        "called.",
        473: "The kernel reads the input's buffer now, and makes a new one. A result does not hold "
        "its input.",
        475: "Returning spares the result from the op's scope. It does nothing for the input.",
        476: "This dictionary tells the tape which tensor was the input, so that its gradient goes "
        "to the right place. That is only a mention. The old code had it too, and crashed.",
    },
)

live_line = change.find_line(
    "In the new gradient function, `zerosLike` is still called on `$x`. Which statement makes that "
    "`$x` a live handle?",
    hunks="A",
    side="after",
    right={
        421: "The engine passes the clones in, as `saved`. This line takes ours out, and gives it "
        "the old name. Inside the gradient function, `$x` now means the clone, so the lines below "
        "needed no edit.",
    },
    wrong={
        420: "The clone does arrive here, inside `saved`. But with this line alone, `$x` would "
        "still mean the dead handle outside the function.",
        422: "This line is the same as before, and does nothing to `$x`.",
        423: "This line is the same as before. It uses whatever `$x` means by then. What changed "
        "that meaning?",
    },
)

holding_both = change.find_line(
    "In the new `greaterEqual`, which statement keeps both inputs' buffers alive?",
    hunks="C",
    side="after",
    right={248: "One call of `save` clones and keeps every tensor in the dictionary."},
    wrong={
        243: "This fetches the clones, in the backward pass. By then, something must already have "
        "kept them alive.",
        250: "That lists the inputs for the tape. The old code had it too. It protects nothing.",
    },
)

hidden_copy = change.find_line(
    "In the old `argMax`, which statement makes the buffer that the caller does not hold?",
    hunks="D",
    side="before",
    right={
        466: "Transposing makes a new buffer, and `$x` now means that copy. It was made in the "
        "op's own scope, so it is freed as soon as the op returns.",
    },
    wrong={
        464: "This works out only a list of axis numbers. No tensor has been made yet.",
        470: "This is where the crash comes, because the buffer has gone. Where was it made?",
        472: "This makes the result, which is returned. The gradient function asks for `$x`.",
    },
)
