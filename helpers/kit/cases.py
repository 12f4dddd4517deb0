"""The trials that an answer is put through, and what is seen when it is."""

import bdb
import copy
import inspect
import itertools
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.arguments import is_whole
from helpers.kit.compare import difference
from helpers.kit.printing import Capped, listening
from helpers.kit.reading import raised_inside
from helpers.kit.values import text_of

MAX_ITEMS = 100_000  # an endless generator is cut off here


class NotYet(Exception):
    """Raised by a scenario to refuse an answer with a sentence of its own."""


class Interrupted(KeyboardInterrupt):
    """The learner stopped a case. Its one argument is the outcome so far."""


@dataclass(frozen=True)
class Seen:
    """A scenario's result with a note. The value is compared; the note is only shown."""

    value: Any
    note: str = ""


class Call:
    """A call of the answer on fresh copies of these arguments, which it must leave unchanged."""

    raises: type[Exception] | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.args, self.kwargs = args, kwargs

    def raising(self, error: type[Exception]) -> "Call":
        """This call, as one that the answer must refuse."""
        self.raises = error
        return self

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
    raises: type[Exception] | None = None  # the error that a right answer ends in, if any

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
    inside: bool | None = None  # whether the error came while the answer ran, or from its result

    def resembles(self, other: "Outcome", tolerance: float) -> bool:
        if {self.inside, other.inside} == {True, False}:  # the same words, for another reason
            return False
        if self.error or other.error:
            return _gist(self.error) == _gist(other.error)
        try:
            return not difference(self.value, other.value, tolerance)
        except Exception:  # a learner's own object may not bear comparing
            return False


def observe(case: Case, answer: Any) -> Outcome:
    """Run one case. Whatever the answer raises ends up in the outcome, except an interrupt."""
    printed = Capped()
    try:
        with listening(printed), warnings.catch_warnings(action="ignore"):
            result = _drained(case.run(_protected(answer)))
    except (KeyboardInterrupt, bdb.BdbQuit) as stop:
        raise Interrupted(Outcome(error=stop, printed=printed.text())) from None
    except (Exception, SystemExit) as error:
        inside = None if isinstance(error, NotYet) else raised_inside(answer, error)
        return Outcome(error=error, printed=printed.text(), inside=inside)
    seen = result if isinstance(result, Seen) else Seen(result)
    return Outcome(seen.value, seen.note, printed=printed.text())


def whole_numbers(name: str, answer: Any, low: int, high: int, most: int = 100) -> list[int]:
    """An answer that should be a short list of whole numbers, however it is spelled."""
    items = answer.tolist() if isinstance(answer, np.ndarray) else answer
    if not isinstance(items, list | tuple | range) or not items or items[most:]:
        raise NotYet(f"`{name}` should be a list of 1 to {most} whole numbers.")
    if not all(is_whole(item) and low <= item <= high for item in items):
        raise NotYet(f"Each item of `{name}` should be a whole number from {low} to {high:,}.")
    return [int(item) for item in items]


def _protected(answer: Any) -> Any:
    """The answer, in a form that a case cannot change."""
    if isinstance(answer, np.ndarray):  # a copy would have other strides
        view = answer.view()
        view.flags.writeable = False
        return view
    return answer if callable(answer) else copy.deepcopy(answer)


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
