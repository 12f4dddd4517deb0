"""The object under test: how to make one, and the steps that it can be put through."""

import ast
import contextlib
import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from helpers.caching.detector.copying import copied
from helpers.caching.detector.effort import Effort
from helpers.caching.detector.sameness import result, same

REPEATS = 20  # fresh objects that must agree before a difference is blamed on a history
FEWEST_REPEATS = 3  # and so many must, even when the time is up
NAMED_METHOD = """To try a named method, such as `encode`, give a subclass whose call runs it:
    class Tried(YourClass):
        def __call__(self, x):
            return self.encode(x)"""


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """An edit of `attribute`, an action, or else a call. `code` spells `value` in Python."""

    attribute: str | None
    value: Any
    code: str
    is_action: bool = False

    @property
    def is_call(self) -> bool:
        return not self.attribute and not self.is_action

    def apply_to(self, target: Any) -> None:
        """Make this edit, or run this action."""
        if self.attribute:
            setattr(target, self.attribute, copied(self.value))
        else:
            self.value(target)

    def line(self, name: str) -> str:
        """The step as a line of Python, for an object of this name."""
        if self.attribute:
            return f"{name}.{self.attribute} = {self.code}"
        return f"{self.code}({name})" if self.is_action else f"{name}({self.code})"

    def __repr__(self) -> str:
        return self.line("used")


# How to get a fresh object. Under a name is an argument of `make`. Under a number is a step that
# is applied to the object afterwards.
Edits = dict[str | int, Step]


def followed_by(edits: Edits, step: Step) -> Edits:
    """An action may read or change any setting, so from the first one on, the order is kept."""
    if step.attribute and not afterwards(edits):
        return {**edits, step.attribute: step}
    return {**edits, len(edits): step}


def arguments(edits: Edits) -> dict[str, Step]:
    return {name: step for name, step in edits.items() if isinstance(name, str)}


def afterwards(edits: Edits) -> list[Step]:
    return [step for place, step in edits.items() if isinstance(place, int)]


class Subject:
    """`find_stale`'s arguments, checked."""

    def __init__(
        self,
        make: Callable[..., Any],
        inputs: Iterable[Any],
        settings: Mapping[str, Any] | None,
        actions: Mapping[str, Callable[[Any], object]] | None = None,
        effort: Effort | None = None,
    ) -> None:
        if not isinstance(settings or {}, Mapping):
            raise TypeError("settings must be a dict, such as {'stride': [1, 2]}.")
        self.maker, self.effort = make, effort or Effort(math.inf)
        self.calls = _steps(None, inputs, "inputs")
        self.actions = _actions({} if actions is None else actions)
        edits = {k: _steps(k, values, f"settings[{k!r}]") for k, values in (settings or {}).items()}
        self.start: Edits = {name: steps[0] for name, steps in edits.items()}
        self.edits = [step for steps in edits.values() if len(steps) > 1 for step in steps]
        self.fixed = [name for name, steps in edits.items() if len(steps) == 1]
        self.known: dict[tuple[Step, ...], Any] = {}
        self.refusals: dict[Step, str] = {}
        self._check_make(list(edits))

    def _check_make(self, names: list[str]) -> None:
        try:
            one = self.make(self.start)
        except TypeError as error:
            raise TypeError(
                f"make({', '.join(f'{name}=...' for name in names)}) failed: {error}\n"
                "make must be a class or function that builds your object, not the object itself, "
                "and it must take each of the settings by name."
            ) from error
        if not callable(one):
            words = f"make must build something to call, but gave a {type(one).__name__}."
            raise TypeError(f"{words}\n{NAMED_METHOD}")
        if inspect.ismethod(one) and not all(hasattr(one, name) for name in names):
            words = "make gave a method, but settings need the object itself."
            raise ValueError(f"{words}\n{NAMED_METHOD}")
        if one is self.make(self.start):
            raise ValueError("make must build a new object each time, but gave the same one twice.")
        if absent := [name for name in names if not hasattr(one, name)]:
            raise ValueError(f"The object has no attribute {absent[0]!r} for settings to edit.")

    def make(self, edits: Edits) -> Any:
        values = {name: copied(step.value) for name, step in arguments(edits).items()}
        new = self.maker(**values)
        for step in afterwards(edits):
            step.apply_to(new)
        return new

    def note_refusal(self, steps: list[Step], error: Exception) -> None:
        """Put an error down to the latest edit or action, for the report."""
        if changes := [step for step in steps if not step.is_call]:
            self.refusals.setdefault(changes[-1], f"{type(error).__name__}: {error}")

    def fresh_result(self, edits: Edits, call: Step) -> Any:
        """What a new object gives. Worked out once: its key is all that it comes from."""
        key = (*edits.values(), call)
        if key not in self.known:
            self.known[key] = result(self.make(edits), call.value)
        return self.known[key]

    def is_steady(self, edits: Edits, call: Step, repeats: int = REPEATS) -> bool:
        """Whether new objects agree with each other, whenever they are called."""
        first, spare = self.fresh_result(edits, call), self.make(edits)
        result(spare, call.value)  # whatever it sets up on a first call is then out of the way
        for wait in range(repeats):
            if wait >= FEWEST_REPEATS and not self.effort.has_time("Checking a difference"):
                break
            new = self.make(edits)
            for _ in range(wait):  # a seed in `make` would hide a call's own random numbers
                result(spare, call.value)
            if not same(result(new, call.value), first):
                return False
        return True


def _steps(attribute: str | None, values: Any, name: str) -> list[Step]:
    if not isinstance(values, list | tuple | range) or not values:
        raise TypeError(f"{name} must be a list of one or more values to try.")
    return [Step(attribute, v, _spelled(v, f"{name}[{i}]")) for i, v in enumerate(values)]


def _actions(actions: Any) -> list[Step]:
    example = "such as {'eval': lambda module: module.eval()}"
    if not isinstance(actions, Mapping):
        raise TypeError(f"actions must be a dict, {example}.")
    for name, action in actions.items():
        if not callable(action):
            raise TypeError(f"actions[{name!r}] must be a function of the object, {example}.")
    return [Step(None, f, f"actions[{name!r}]", is_action=True) for name, f in actions.items()]


def _spelled(value: Any, otherwise: str) -> str:
    with contextlib.suppress(ValueError, SyntaxError):
        if len(repr(value)) < 40 and same(ast.literal_eval(repr(value)), value):
            return repr(value)
    return otherwise
