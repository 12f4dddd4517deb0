"""Find a history that ends in the right length and the wrong values."""

from collections.abc import Iterator
from typing import Any

from helpers.caching import Call, Edit, conv1d, fresh, outcome, solutions
from helpers.caching.model.histories import DIGITS, calls
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario, Seen


def cases() -> Iterator[Scenario]:
    def run(history: Any) -> Seen:
        if not isinstance(history, list | tuple) or not all(
            isinstance(s, Edit | Call) for s in history
        ):
            raise NotYet("`sneaky` should be a list of `Edit(...)` and `Call(...)` steps.")
        history = list(history)
        trailing = []
        while history and isinstance(history[-1], Edit):
            trailing.append(history.pop())
        unfinished = NotYet("End the history with a `Call`: an edit alone gives no output.")
        if not history:
            raise unfinished
        layer = conv1d("before", DIGITS)
        got = [outcome(layer, n) for n in calls(layer, history)][-1]
        want = outcome(fresh(layer), history[-1].length)
        if trailing and got == want:
            raise unfinished
        frozen = conv1d("before", DIGITS)
        next(calls(frozen, history))  # the settings at the first call
        kinds = [type(step) for step in history]
        if isinstance(got, str) and isinstance(want, str):
            seen = "an error from both layers"
        elif isinstance(got, str) or isinstance(want, str):
            seen = "an error from one layer"
        elif got != want and len(got) == len(want):
            seen = "the right length, wrong values"
        elif got != want and frozen.strides != layer.strides:
            seen = "the wrong length, from another stride"
        elif got != want and frozen.padding == "causal":
            seen = "the wrong length, with causal padding"
        elif got != want:
            seen = "the wrong length, with valid padding"
        elif Edit not in kinds[kinds.index(Call) :]:
            seen = "no edit after a call"
        else:
            seen = "the right values"
        return Seen(seen, f"your layer's last call: {got}\na fresh layer:          {want}")

    yield Scenario("", run)


mistakes = Mistakes()


mistakes.append(
    Mistake(
        [Edit("padding", "same"), Edit("dilation_rate", 2), Call(8)],
        "Your history makes no edit between two calls. The op is stored at the first call, "
        "so it holds any edit made before then. Try a call, then an edit, then another call.",
    )
)
mistakes.append(
    Mistake(
        [Call(8), Edit("strides", 2), Call(8)],
        "That is a stale answer, but its length gives it away. A new stride nearly always changes "
        "the length, whatever the padding. Leave the stride alone, and edit another setting.",
    )
)
mistakes.append(
    Mistake(
        [Call(8), Edit("dilation_rate", 2), Call(8)],
        "That is a stale answer, but its length gives it away: the padding is valid at the first "
        "call or at the last. Which padding keeps the output as long as the input?",
    )
)
mistakes.append(
    Mistake(
        [Edit("padding", "causal"), Call(8), Edit("padding", "same"), Call(8)],
        "That is stale, but the length gives it away. This layer was made with valid padding, so "
        "its `_is_causal` stays `False` and no causal zeros are added. Begin with same padding.",
    )
)
mistakes.append(
    Mistake(
        [Call(8), Edit("strides", 1), Call(8)],
        "The last call is right: on that input, the settings at the first call and those at the "
        "last give the same answer.",
    )
)
mistakes.append(
    Mistake(
        [Call(8), Edit("strides", 2), Edit("dilation_rate", 2), Call(8)],
        "At the last call one of the two layers raises an error, and an error is not sneaky. Keep "
        "the input longer than the kernel's span, and do not set stride and dilation both above "
        "1.",
    )
)
mistakes.append(
    Mistake(
        [Call(8), Edit("dilation_rate", 2), Call(2)],
        "At the last call your layer raises an error, and so does a fresh one. There are no "
        "outputs to compare. Keep the input longer than the kernel's span, and do not set stride "
        "and dilation both above 1.",
    )
)


sneaky = Exercise(
    name="sneaky",
    title="The right length, the wrong values",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "The op goes stale when a setting changes after the first call. So try a call, then an "
        "edit, then another call.",
        "Now you want an edit that changes the values but not how many there are. With valid "
        "padding, nearly every edit changes the length. Is there a padding that holds the length "
        "still?",
        "With same padding, the length depends on the stride and on no other setting. So begin "
        "your history with `Edit('padding', 'same')`, before the first call.",
        "That leaves the edit between the two calls. It must not be the stride. Which setting "
        "changes the inputs that each output reads?",
    ],
    why="The length does not give this edit away, so a test of shapes passes, the next layer "
    "accepts the output, and every result after it is quietly wrong.",
)
