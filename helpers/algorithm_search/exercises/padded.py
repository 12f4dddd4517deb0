"""Pad images to fewer shapes, so that the cache hits."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np

from helpers.algorithm_search import solutions
from helpers.algorithm_search.examples import BUDGET_MS, CROPS
from helpers.algorithm_search.forecasts import time_spent
from helpers.kit import Exercise, Mistake, NotYet, Scenario, Seen

LARGEST = 1000
CUTS = "Padding can only add to an image, and you make a side shorter. Round up, height first."


def checked(padded: Any, height: int, width: int) -> tuple[int, int]:
    size = padded(height, width)
    size = size.tolist() if isinstance(size, np.ndarray) else size
    if not isinstance(size, list | tuple) or len(size) != 2:
        raise NotYet("Return two numbers: the padded height and the padded width.")
    if not all(isinstance(side, int | np.integer) for side in size):
        raise NotYet("Each side should be an `int`. `ceil` gives one, but `np.ceil` gives a float.")
    if size[0] <= ceil(height / 2) and size[1] <= ceil(width / 2):
        raise NotYet(
            f"You give ({size[0]}, {size[1]}), which is far smaller than the image. Return the "
            "whole new size, not the amount to add. If you divided by a step, multiply by it again "
            "after rounding up."
        )
    if size[0] < height or size[1] < width:
        raise NotYet(CUTS)
    if max(size) > LARGEST:
        raise NotYet(f"That is far too much padding. Keep each side within {LARGEST:,}.")
    return int(size[0]), int(size[1])


def whole_run(padded: Any) -> Seen:
    sizes = [checked(padded, *crop) for crop in CROPS]
    searching, running = time_spent(sizes)
    if running > BUDGET_MS:
        seen = "over the budget, even without the searches"
    elif searching + running <= BUDGET_MS:
        seen = "within the budget"
    elif searching < BUDGET_MS / 10:  # there is little to gain from still fewer sizes
        seen = "over the budget, although the searches are few"
    else:
        seen = "over the budget, once the searches are added"
    return Seen(
        seen,
        f"different sizes: {len(set(sizes))}\nsearches:  {searching:,.0f} ms\n"
        f"real runs: {running:,.0f} ms\nbudget:    {BUDGET_MS:,} ms",
    )


def cases() -> Iterator[Scenario]:
    def one(padded: Any) -> bool:
        return bool(checked(padded, 19, 41))

    yield Scenario("padded(19, 41)", one)
    yield Scenario(f"{len(CROPS):,} batches, with sides from 17 to 48", whole_run)


MISTAKES = [
    Mistake(
        lambda height, width: (ceil(height / 4) * 4, ceil(width / 4) * 4),
        "The real runs fit in the budget, but the searches take you over it. Each different size "
        "is a new key. Can more crops share one?",
    ),
    Mistake(
        lambda height, width: (48, 48),
        "The real runs alone are over the budget, because padding has to be convolved too. Pad "
        "less, even if it takes a few more searches.",
    ),
    Mistake(
        lambda height, width: (ceil(max(height, width) / 8) * 8,) * 2,
        "Your searches are few, but the real runs take nearly all of the budget, because padding "
        "has to be convolved too. Pad less, even if it takes a few more searches.",
    ),
    Mistake(lambda height, width: (height // 8 * 8, width // 8 * 8), CUTS),
]

padded = Exercise(
    name="padded",
    title="Fewer shapes",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Try the two extremes first: `return height, width` and `return 48, 48`. The verdict "
        "says where the time goes.",
        "`ceil(height / step) * step` rounds up to a multiple of `step`. Try a few steps.",
    ],
    why="Each key costs one search, and padding costs a little on every call. A few sizes beat "
    "both one size and hundreds.",
)
