"""The trials that an answer is put through, and what is seen when it is."""

import contextlib
import copy
import inspect
import io
import itertools
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from helpers.kit.compare import difference
from helpers.kit.values import text_of

MAX_ITEMS = 100_000  # an endless generator is cut off here


class NotYet(Exception):
    """Raised by a scenario to refuse an answer with a sentence of its own."""


@dataclass(frozen=True)
class Seen:
    """A scenario's result with a note. The value is compared; the note is only shown."""

    value: Any
    note: str = ""


class Call:
    """A call of the answer on fresh copies of these arguments, which it must leave unchanged."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.args, self.kwargs = args, kwargs

    def describe(self, reference: Any) -> str:
        named = inspect.signature(reference).bind(*self.args, **self.kwargs).arguments
        lines = []
        for name, value in named.items():
            lines.append(f"{name} = " + text_of(value).replace("\n", "\n" + " " * (len(name) + 3)))
        return "\n".join(lines)

    def run(self, answer: Any) -> Any:
        args, kwargs = copy.deepcopy((self.args, self.kwargs))
        result = _drained(answer(*args, **kwargs))
        pairs = zip([*self.args, *self.kwargs.values()], [*args, *kwargs.values()])
        if any(_comparable(old) and difference(old, new) for old, new in pairs):
            raise NotYet(
                "Your code changed one of its arguments, which the caller still needs. "
                "Work on a copy, or build a new result."
            )
        return result


@dataclass(frozen=True)
class Scenario:
    """Any other trial. `run` takes the answer, builds its own inputs and returns what it saw."""

    label: str
    run: Callable[[Any], Any]

    def describe(self, reference: Any) -> str:
        return self.label


Case = Call | Scenario


@dataclass(frozen=True)
class Outcome:
    """What came of one case: a value or an error, and anything printed on the way."""

    value: Any = None
    note: str = ""
    error: BaseException | None = None
    printed: str = ""

    def resembles(self, other: "Outcome", tolerance: float) -> bool:
        if self.error or other.error:
            return _gist(self.error) == _gist(other.error)
        return not difference(self.value, other.value, tolerance)


def observe(case: Case, answer: Any) -> Outcome:
    """Run one case. Whatever the answer raises ends up in the outcome, except an interrupt."""
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
            result = _drained(case.run(answer if callable(answer) else copy.deepcopy(answer)))
    except (Exception, SystemExit) as error:
        return Outcome(error=error, printed=printed.getvalue())
    seen = result if isinstance(result, Seen) else Seen(result)
    return Outcome(seen.value, seen.note, printed=printed.getvalue())


def _drained(result: Any) -> Any:
    return list(itertools.islice(result, MAX_ITEMS)) if isinstance(result, Iterator) else result


def _comparable(value: object) -> bool:
    """Whether a copy of `value` equals it. Objects that compare by identity do not."""
    return not difference(value, copy.deepcopy(value))


def _gist(error: BaseException | None) -> tuple[type, str]:
    """An error without what varies between spellings of one mistake: numbers and class names."""
    if isinstance(error, RecursionError):  # its wording depends on where the stack ran out
        return RecursionError, ""
    varying = r"\d+|'\w+'(?= object has no attribute)"
    return type(error), str(error) if isinstance(error, NotYet) else re.sub(varying, "", str(error))
