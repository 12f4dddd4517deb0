"""Say the least that each gradient needs."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from helpers.kit import Exercise, Mistake, NotYet, Scenario
from helpers.saved_tensors import solutions

WORDS = ("input", "output", "shape", "nothing")
# Why a choice is wrong. A choice that is not listed is right.
OBJECTIONS = {
    ("add", "input"): "`add` passes `dy` on unchanged, whatever numbers went in.",
    ("add", "shape"): "`add` needs shapes only when it broadcasts. Here `dy` has the right one.",
    ("add", "output"): "`add` passes `dy` on unchanged, whatever numbers came out.",
    ("sin", "output"): "`sin`'s output is not enough: sin 0 and sin π are both 0, with slopes of "
    "1 and -1.",
    ("sin", "shape"): "`sin` has a different slope at each point, and a shape holds no points.",
    ("sin", "nothing"): "`sin` has a different slope at each point, so it must know the point.",
    ("exp", "input"): "`exp` could use its input, but only by running `exp` again. That number "
    "has been worked out once already.",
    ("exp", "shape"): "`exp` has a different slope at each point, and a shape holds no points.",
    ("exp", "nothing"): "`exp` has a different slope at each point, so it needs some numbers.",
    ("relu", "shape"): "`relu` must know which values were positive, and a shape does not say.",
    ("relu", "nothing"): "`relu` lets `dy` through in some places only. It must know which.",
    ("sum", "input"): "`sum` has a slope of 1 for every value, so the values do not matter.",
    ("sum", "output"): "`sum`'s output is one number, which does not say how many went in.",
    ("sum", "nothing"): "`sum` gets a single number as `dy`. How many copies must it hand back?",
    ("tile", "input"): "`tile` reads no value of x. Its gradient only adds up slices of `dy`.",
    ("tile", "output"): "`tile` reads no value of y. Its gradient only adds up slices of `dy`.",
}


def cases() -> Iterator[Scenario]:
    def judge(name: str, needs: Any) -> bool:
        if not isinstance(needs, dict) or name not in needs:
            raise NotYet(f"`needs` must be a dictionary with an entry for {name!r}.")
        word = needs[name].strip().lower() if isinstance(needs[name], str) else ""
        if word not in WORDS:
            listed = ", ".join(map(repr, WORDS))
            raise NotYet(f"The entry for {name!r} must be one of {listed}, with its quotes.")
        if (name, word) in OBJECTIONS:
            raise NotYet(OBJECTIONS[name, word])
        return True

    for name in ["add", "sin", "exp", "relu", "sum", "tile"]:
        yield Scenario(f"needs[{name!r}]", partial(judge, name))


mistakes = [
    Mistake({**solutions.needs, name: choice}, message)
    for (name, choice), message in OBJECTIONS.items()
]


needs = Exercise(
    name="needs",
    title="The least that will do",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Write each gradient as `dy` times a slope. Is the slope the same everywhere?",
        "If it is, ask whether `dy` already has the right shape. If it is not, ask whether you "
        "can read the slope off y.",
    ],
    why="Only a slope that varies needs numbers. `relu` can use its input or its output, which are "
    "positive in the same places. `tile` can even do without a shape, if it remembers how many "
    "copies it made.",
)
