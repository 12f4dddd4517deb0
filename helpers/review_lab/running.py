"""Make the same calls on the old code and on the new."""

import inspect
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NamedTuple

from helpers.kit.compare import difference


class Step(NamedTuple):
    """One call's arguments, and what each version returned or raised."""

    arguments: tuple[Any, ...]
    old: Any
    new: Any

    @property
    def differs(self) -> bool:
        return bool(difference(self.old, self.new, tolerance=1e-9))


def entry_point(module: ModuleType, entry: str) -> Callable[..., Any]:
    """The function "name", or the method "Class.name" of a new object."""
    owner, _, name = entry.rpartition(".")
    return getattr(getattr(module, owner)() if owner else module, name)


def parameters(module: ModuleType, entry: str) -> list[str]:
    return list(inspect.signature(entry_point(module, entry)).parameters)


def run_both(
    before: ModuleType, after: ModuleType, entry: str, calls: Sequence[tuple[Any, ...]]
) -> list[Step]:
    """Each call in turn, on one old object and one new one."""
    old, new = entry_point(before, entry), entry_point(after, entry)
    return [Step(call, _outcome(old, call), _outcome(new, call)) for call in calls]


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        return error
