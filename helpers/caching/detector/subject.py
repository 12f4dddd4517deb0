"""The object under test: how to make one, and the steps that it can be put through."""

import ast
import contextlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from helpers.caching.detector.sameness import copied, result, same

REPEATS = 20  # fresh objects that must agree before a difference is blamed on a history


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """An edit of `attribute`, or if there is none, a call. `code` spells `value` in Python."""

    attribute: str | None
    value: Any
    code: str

    def __repr__(self) -> str:
        return f"used.{self.attribute} = {self.code}" if self.attribute else f"used({self.code})"


Edits = dict[str, Step]  # the latest edit of each attribute


class Subject:
    """`find_stale`'s arguments, checked."""

    def __init__(
        self, make: Callable[..., Any], inputs: Iterable[Any], settings: Mapping[str, Any] | None
    ) -> None:
        if not isinstance(settings or {}, Mapping):
            raise TypeError("settings must be a dict, such as {'stride': [1, 2]}.")
        self.maker = make
        self.calls = _steps(None, inputs, "inputs")
        edits = {k: _steps(k, values, f"settings[{k!r}]") for k, values in (settings or {}).items()}
        self.start = {name: steps[0] for name, steps in edits.items()}
        self.edits = [step for steps in edits.values() if len(steps) > 1 for step in steps]
        self.known: dict[tuple[Step, ...], Any] = {}
        try:
            one = self.make(self.start)
        except TypeError as error:
            raise TypeError(
                f"make({', '.join(f'{name}=...' for name in edits)}) failed: {error}\n"
                "make must be a class or function that builds your object, not the object itself, "
                "and it must take each of the settings by name."
            ) from error
        if not callable(one):
            raise TypeError(f"make must build something to call, but gave a {type(one).__name__}.")
        if one is self.make(self.start):
            raise ValueError("make must build a new object each time, but gave the same one twice.")
        if absent := [name for name in edits if not hasattr(one, name)]:
            raise ValueError(f"The object has no attribute {absent[0]!r} for settings to edit.")

    def make(self, edits: Edits) -> Any:
        return self.maker(**{name: copied(step.value) for name, step in edits.items()})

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


def _spelled(value: Any, otherwise: str) -> str:
    with contextlib.suppress(ValueError, SyntaxError):
        if len(repr(value)) < 40 and same(ast.literal_eval(repr(value)), value):
            return repr(value)
    return otherwise
