"""Expose a stale table of positions."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from helpers.caching import solutions
from helpers.caching.review import CachedPositions, Positions
from helpers.kit import Exercise, Mistake, Mistakes, Scenario, Seen
from helpers.kit.cases import whole_numbers

FINDINGS = [  # from the furthest from the bug to the nearest
    "no cache hit",
    "a hit on the same length",
    "a harmless hit",
    "a hit on position 0 alone",
    "a wrong answer",
]


def cases() -> Iterator[Scenario]:
    def run(prompts: Any) -> Seen:
        patched, seen, story = CachedPositions(), set(), []
        for n in whole_numbers("prompts", prompts, 1, 10_000):
            held = len(patched.table)
            got, want = patched(n), Positions()(n)
            if not np.allclose(got, want):
                seen.add("a wrong answer")
            elif n < held:
                seen.add("a hit on position 0 alone" if held > patched.limit else "a harmless hit")
            else:
                seen.add("a hit on the same length" if n == held else "no cache hit")
            story.append(f"length {n}: {got[:8].round(2).tolist()}{' ...' if n > 8 else ''}")
        return Seen(max(seen, key=FINDINGS.index), "\n".join(story))

    yield Scenario("", run)


mistakes = Mistakes()


mistakes.append(
    Mistake(
        [3, 8],
        "Each prompt is the longest so far, so the table is worked out anew every time. A stale "
        "value needs a cache hit.",
    )
)
mistakes.append(
    Mistake(
        [8, 8],
        "That is a hit, but on a table made for the same length. The patch also reuses a table "
        "that was made for a different one.",
    )
)
mistakes.append(
    Mistake(
        [4, 2],
        "The table is reused for a shorter prompt, but the rows you ask for happen to be right. "
        "When do the values in the table depend on the length?",
    )
)
mistakes.append(
    Mistake(
        [8, 1],
        "Nearly: the table is stale, but a prompt of one token reads only position 0, which is 0 "
        "however much the table is squeezed.",
    )
)


review = Exercise(
    name="review",
    title="Expose the patch",
    solutions=solutions,
    defines="prompts",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "A wrong answer can only come from a table that is reused. Read the `if` in the patch: "
        "after a prompt of one length, which lengths reuse its table?",
        "Reuse does no harm if the start of a long table is the same as a short table. Is it? "
        "Look at what each value is multiplied by, and at when that is less than 1.",
        "Try it in a new cell. Run `Positions()(3)` and `Positions()(8)`, and compare the first "
        "three values of each.",
        "So the first prompt must be long enough to be squeezed, which means longer than `limit`. "
        "The second must be shorter than the first, and longer than one token.",
    ],
    why="The table's values depend on the length it was made for, but the patch asks only "
    "whether it is long enough. One long prompt changes the answers to shorter ones after it.",
)
