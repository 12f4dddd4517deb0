"""Questions of the second edition."""

from helpers.kit import Question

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
