"""The predictions of lesson 5."""

from helpers.kit import Question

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
    "Before the fix, on node, you differentiate `tile` of five things: `x`, `clone(x)`, `neg(x)`, "
    "`exp(x)` and `square(x)`. You know that `neg(x)` crashes. Which others do?",
    {
        "Only square(x)": "`square` saves its input, which is not the buffer that `tile` was "
        "given. `exp` saves its output, which is. And the caller holds x's buffer throughout.",
        "exp(x) and square(x)": "Both make a new buffer. But look at what each of them saves.",
        "clone(x), exp(x) and square(x)": "All three handles die. But node asks for the buffer, "
        "and any handle at all can keep that alive.",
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

live_again = Question(
    "Read stop 2. Line 423 hands `$x` to `zerosLike`, exactly as it did before the fix. Why is "
    "that tensor now alive?",
    {
        "Saving marks the outer $x as kept": "As in your `save`, what is kept is a clone. The "
        "outer handle still dies with its scope. Look two lines above the call.",
        "That $x is a different variable": "Line 421 takes a new `$x` out of `saved`. It hides "
        "the outer one for the whole gradient, so the lines below it needed no edit.",
        "The node's list of inputs holds it": "That list was there before the fix, and a mention "
        "on the tape keeps nothing alive. Look two lines above the call.",
        "zerosLike now reads only the shape": "The diff touches no backend, so node still wants "
        "the buffer. Look two lines above the call.",
    },
    answer="That $x is a different variable",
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
