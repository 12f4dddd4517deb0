"""Drop the op when a setting is assigned."""

from collections.abc import Callable, Iterator
from typing import Any

from helpers.caching import CachingConv1D, solutions
from helpers.caching.exercises.shared import cache_cases, without
from helpers.caching.model.histories import DIGITS
from helpers.caching.model.layer import SETTINGS
from helpers.kit import Exercise, Mistake, Mistakes, Scenario


def cases() -> Iterator[Scenario]:
    yield Scenario(
        "making a layer: __setattr__ already runs here, before all the attributes exist",
        lambda cls: cls(DIGITS).get_config(),
    )
    yield from cache_cases()


mistakes = Mistakes()


@mistakes.known(
    "Your layer has no op left when it comes to run one: storing a new op throws it away at once. "
    "`self.op = ...` goes through `__setattr__` too, and must be left alone there. Test `name in "
    "(...)`, with the names of the settings."
)
class AlwaysForgets(solutions.WatchfulConv1D):
    def __setattr__(self, name: str, value: Any) -> None:
        CachingConv1D.__setattr__(self, name, value)
        CachingConv1D.__setattr__(self, "op", None)


def forgets_when(condition: Callable[[str], bool]) -> type:
    class Watchful(solutions.WatchfulConv1D):
        def __setattr__(self, name: str, value: Any) -> None:
            CachingConv1D.__setattr__(self, name, value)
            if condition(name):
                self.op = None

    return Watchful


def watches_all_but(setting: str) -> type:
    return forgets_when(lambda name: name in without(setting))


mistakes.append(
    Mistake(
        forgets_when(lambda name: True),
        "Making a layer ends in a `RecursionError`. An assignment inside `__setattr__`, such as "
        "`self.op = None`, runs `__setattr__` again, so that second run must assign nothing more. "
        "Test `name in (...)`, with the names of the settings. (A test such as `name == 'a' or "
        "'b'` would always be true.)",
    )
)
mistakes.append(
    Mistake(
        forgets_when(lambda name: False),
        "No edit ever drops the op. When `name` is a setting, such as the string `'strides'`, set "
        "`self.op = None`.",
    )
)
mistakes.extend(
    Mistake(watches_all_but(name), f"An assignment to `{name}` leaves the old op in place.")
    for name in SETTINGS
)


invalidate = Exercise(
    name="invalidate",
    title="Invalidate on assignment",
    solutions=solutions,
    defines="WatchfulConv1D",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Read `call` first. It makes a new op whenever `self.op` is `None`. So to throw the op "
        "away, all that you need is `self.op = None`.",
        "Now decide when. `__setattr__` runs for every assignment, and `name` is the attribute's "
        "name as a string. Which three names make the stored op wrong?",
        "You cannot drop the op for every name. `self.op = None` is an assignment too, so it "
        "would run `__setattr__` again, without end.",
        "So put `self.op = None` under the test `if name in ('strides', 'padding', "
        "'dilation_rate'):`.",
    ],
    why="The work moves from every call to every edit. A list of the settings' names must grow "
    "whenever someone adds a setting. Dropping the op for every other name too needs no list, and "
    "only makes more ops.",
)
