"""Drop the op when a setting is assigned."""

from collections.abc import Callable, Iterator
from typing import Any

from helpers.caching import CachingConv1D, solutions
from helpers.caching.exercises.shared import cache_cases, without
from helpers.caching.model.histories import DIGITS
from helpers.caching.model.layer import SETTINGS
from helpers.kit import Exercise, Mistake, Scenario


def cases() -> Iterator[Scenario]:
    yield Scenario(
        "making a layer: __setattr__ already runs here, before all the attributes exist",
        lambda cls: cls(DIGITS).get_config(),
    )
    yield from cache_cases()


def forgets_when(condition: Callable[[str], bool]) -> type:
    class Watchful(solutions.WatchfulConv1D):
        def __setattr__(self, name: str, value: Any) -> None:
            CachingConv1D.__setattr__(self, name, value)
            if condition(name):
                self.op = None

    return Watchful


def watches_all_but(setting: str) -> type:
    return forgets_when(lambda name: name in without(setting))


class AlwaysForgets(solutions.WatchfulConv1D):
    def __setattr__(self, name: str, value: Any) -> None:
        CachingConv1D.__setattr__(self, name, value)
        CachingConv1D.__setattr__(self, "op", None)


MISTAKES = [
    Mistake(
        AlwaysForgets,
        "Storing a new op throws it away at once. Your test of `name` is missing, lets `'op'` "
        "through, or is always true (as `name == 'a' or 'b'` is). Try `name in (...)`.",
    ),
    Mistake(
        forgets_when(lambda name: True),
        "`self.op = None` is an assignment too, so `__setattr__` calls itself for ever. Your test "
        "of `name` is missing or always true (as `name == 'a' or 'b'` is). Try `name in (...)`.",
    ),
    Mistake(
        forgets_when(lambda name: name != "op"),
        "Any assignment throws your op away, even one of new weights, so training would make one "
        "at every step. The op depends on the three settings only.",
    ),
    Mistake(
        forgets_when(lambda name: name in (*SETTINGS, "kernel")),
        "New weights throw your op away too. It is handed them at each call, so leave `kernel` "
        "out of your list.",
    ),
    Mistake(
        forgets_when(lambda name: name not in ("op", "kernel")),
        "Other attributes, which the op does not depend on, throw it away too. List the three "
        "names that matter, not the ones that do not.",
    ),
    Mistake(
        forgets_when(lambda name: False),
        "No edit ever drops the op. `name` is a string such as `'strides'`; set `self.op = None`.",
    ),
    *(
        Mistake(watches_all_but(name), f"An assignment to `{name}` leaves the old op in place.")
        for name in SETTINGS
    ),
]


invalidate = Exercise(
    name="invalidate",
    title="Invalidate on assignment",
    solutions=solutions,
    defines="WatchfulConv1D",
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "`call` makes a new op whenever `self.op` is `None`, so that is how to drop one.",
        "`__setattr__` runs for every attribute, `op` and `kernel` included. Act only when "
        "`name` is one of the three settings.",
    ],
    why="The work moves from every call to every edit. The price is a list of names that must "
    "grow whenever someone adds a setting.",
)
