"""The exercises of lesson 1, in the order of the notebook."""

from helpers.caching import mistakes, solutions, trials
from helpers.kit import Exercise

freeze = Exercise(
    name="freeze",
    title="Take a snapshot",
    solutions=solutions,
    cases=trials.freeze_cases,
    mistakes=mistakes.FREEZE,
    hints=[
        "Copy the three settings into local variables first. Then define an inner function "
        "`op(x, kernel)` that uses only those copies, and return it.",
        "`functools.partial(f, a=1)` does the same in one step: it gives you `f` with `a` "
        "already filled in.",
    ],
    why="The settings are read once, in `freeze`. The kernel is an argument, so it stays live.",
)

sneaky = Exercise(
    name="sneaky",
    title="The right length, the wrong values",
    solutions=solutions,
    cases=trials.sneaky_cases,
    mistakes=mistakes.SNEAKY,
    hints=[
        "With valid padding, every edit changes the length. Begin with an edit of the padding, "
        "before the first call.",
        "With same padding, the length depends on the stride and on no other setting.",
    ],
    why="The length does not give this edit away, so a test of shapes passes, the next layer "
    "accepts the output, and every result after it is quietly wrong.",
)

agrees = Exercise(
    name="agrees",
    title="The detector",
    solutions=solutions,
    cases=trials.agrees_cases,
    mistakes=mistakes.AGREES,
    hints=[
        "Loop over the steps. `isinstance(step, Edit)` tells the two kinds apart, and "
        "`setattr(layer, name, value)` assigns to an attribute by its name.",
        "At a call, compare `outcome(layer, step.length)` with the same for `fresh(layer)`. "
        "One disagreement settles the matter.",
    ],
    why="A fresh layer has no past, so it has nothing to go stale. That makes it a judge for any "
    "cache, with no expected values to write down.",
)

full_key = Exercise(
    name="full_key",
    title="A full key",
    solutions=solutions,
    defines="KeyedConv1D",
    cases=trials.cache_cases,
    mistakes=mistakes.FULL_KEY,
    hints=[
        "The key is everything that `make_op` reads. A tuple of those settings will do, and so "
        "will `self.get_config()`.",
        "If the key differs from `self.key`, store a new op and the new key. Either way, finish "
        "by running `self.op` on `x` and `self.kernel`.",
    ],
    why="The key holds all that the op was made from and no more, and the two are stored together.",
)

invalidate = Exercise(
    name="invalidate",
    title="Invalidate on assignment",
    solutions=solutions,
    defines="WatchfulConv1D",
    cases=trials.cache_cases,
    mistakes=mistakes.INVALIDATE,
    hints=[
        "`call` makes a new op whenever `self.op` is `None`, so that is how to drop one.",
        "`__setattr__` runs for every attribute, `op` and `kernel` included. Act only when "
        "`name` is one of the three settings.",
    ],
    why="The work moves from every call to every edit. The price is a list of names that must "
    "grow whenever someone adds a setting.",
)

no_cache = Exercise(
    name="no_cache",
    title="No cache",
    solutions=solutions,
    defines="LiveConv1D",
    cases=trials.no_cache_cases,
    mistakes=mistakes.NO_CACHE,
    hints=[
        "The old `call` reads two stored values. Replace each with what it was worked out from.",
        "Add the causal zeros if `self.padding` is causal now. Then call `convolution` with the "
        "arguments that `build` used to freeze.",
    ],
    why="Nothing is stored, so nothing can go stale: not the op, and not the causal flag either.",
)

bridge = Exercise(
    name="bridge",
    title="A release that breaks nobody",
    solutions=solutions,
    defines="BridgeConv1D",
    cases=trials.bridge_cases,
    mistakes=mistakes.BRIDGE,
    hints=[
        "`convolution_op` is the last line of the new `call` in the diff above, with the kernel "
        "as an argument.",
        "The old name need not be a stored value. Add a method `_convolution_op(self, x, kernel)` "
        "that passes its arguments on.",
    ],
    why="Both names work, and the public one reads the settings live. Each subclass can now move "
    "when its owner is ready.",
)

review = Exercise(
    name="review",
    title="Expose the patch",
    solutions=solutions,
    defines="prompts",
    cases=trials.review_cases,
    mistakes=mistakes.REVIEW,
    hints=[
        "List what the stored table was worked out from. Then list what the `if` looks at.",
        "Call the original `Positions()` on lengths 3 and 8, and compare the first three values.",
    ],
    why="The table's values depend on the length it was made for, but the patch asks only "
    "whether it is long enough. One long prompt changes the answer to every shorter one after it.",
)
