"""An exercise: a reference answer, the cases that try one, known mistakes and hints."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, NamedTuple

from helpers.kit.cases import Case, Outcome, observe
from helpers.kit.code import definition
from helpers.kit.compare import kind
from helpers.kit.markup import Shown, card, paragraph, rich, table
from helpers.kit.reading import is_unfinished, returns_a_value
from helpers.kit.verdict import INTERRUPTED, Status, Verdict, evidence, shortfall, stopped_at


class Mistake(NamedTuple):
    """A plausible wrong answer, and what to tell a learner whose answer behaves like it."""

    answer: Any
    message: str


@dataclass(kw_only=True, eq=False, repr=False)
class Exercise:
    """One task. An answer passes if it does as the reference does in every case."""

    name: str  # its attribute in the lesson's exercises module
    title: str
    solutions: ModuleType
    defines: str = ""  # the answer's name in `solutions` and in the notebook, if not `name`
    cases: Callable[[], Iterable[Case]]  # smallest first
    mistakes: Sequence[Mistake]
    hints: Sequence[str]
    why: str
    tolerance: float = 1e-6  # for floats, both relative and absolute
    status: Status = field(default="not attempted", init=False)
    _answer: Any = field(default=None, init=False)
    _hints_given: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        self.defines = self.defines or self.name

    def __repr__(self) -> str:
        return f"{self.title} ({self.status}): call .check({self.defines}), .hint() or .solution()"

    @property
    def reference(self) -> Any:
        """The right answer itself: a function, class or value."""
        return getattr(self.solutions, self.defines)

    def check(self, answer: Any) -> Verdict:
        """Try an answer, and say how it went."""
        try:
            status, sentence, found = self._judge(answer)
        except KeyboardInterrupt as stop:
            status, sentence, found = "not yet", INTERRUPTED, stopped_at(stop)
        self.status, self._answer = status, answer
        return Verdict(status, sentence, found, "" if status == "passed" else self._closed_hints())

    def hint(self) -> Shown:
        """The hints so far, and one more on each call."""
        self._hints_given = min(self._hints_given + 1, len(self.hints))
        given = self.hints[: self._hints_given]
        lines = [f"Hint {i} of {len(self.hints)}. {hint}" for i, hint in enumerate(given, 1)]
        more = len(given) < len(self.hints)
        lines.append("Run this again for the next hint." if more else self._last_resort())
        return Shown("\n".join(lines), card("blue", "".join(paragraph(rich(x)) for x in lines)))

    def solution(self) -> Shown:
        """The source of the reference answer, and why it is right."""
        code = definition(self.solutions, self.defines)
        markdown = f"```python\n{code}\n```\n\n{self.why}"
        return Shown(f"{code}\n\n{self.why}", markdown, "text/markdown")

    def use(self) -> Any:
        """The learner's answer if its last check passed, or else the reference. It says which."""
        from IPython.display import display

        if self.status == "passed":
            answer, note = self._answer, f"Using your `{self.defines}`."
        else:
            answer = self.reference
            note = f"Using the reference `{self.defines}`. Pass its check, then rerun to use yours."
        display(Shown(note, paragraph(f"<i>{rich(note)}</i>")))
        return answer

    def _judge(self, answer: Any) -> tuple[Status, str, Sequence[Shown]]:
        blank = f"Put your code in place of each blank in `{self.defines}`, and run the cell again."
        if answer is ...:
            return "not attempted", blank, ()
        if problem := self._wrong_kind(answer):
            return "not yet", problem, ()
        cases = list(self.cases())
        outcomes: list[Outcome] = []
        for case in cases:
            expected, actual = observe(case, self.reference), observe(case, answer)
            outcomes.append(actual)
            sentence = shortfall(expected, actual, self.tolerance)
            if not sentence:
                continue
            if is_unfinished(answer) or isinstance(actual.error, NotImplementedError):
                return "not attempted", blank, ()
            found = evidence(case.describe(self.reference), expected, actual, self.tolerance)
            return "not yet", self._diagnosis(answer, cases, outcomes) or sentence, found
        return "passed", self.why, ()

    def _wrong_kind(self, answer: Any) -> str:
        wanted = _callable_kind(self.reference)
        given = _callable_kind(answer)
        if wanted and (not given or (wanted == "a class" and given != wanted)):
            return (
                f"The check needs {wanted}, but got {given or kind(answer)}. Pass the name alone, "
                f"without calling it: `ex.{self.name}.check({self.defines})`."
            )
        if not wanted and (given or answer is None):
            return f"The check needs {kind(self.reference)}, but got {given or kind(answer)}."
        return ""

    def _diagnosis(self, answer: Any, cases: list[Case], outcomes: list[Outcome]) -> str:
        """The message of a known mistake that the answer resembles in every case."""
        failed = len(outcomes) - 1
        suspects = list(self.mistakes)
        for i in [failed, *range(failed), *range(failed + 1, len(cases))]:
            actual = outcomes[i] if i <= failed else observe(cases[i], answer)
            suspects = [
                mistake
                for mistake in suspects
                if observe(cases[i], mistake.answer).resembles(actual, self.tolerance)
            ]
            if not suspects:
                break
        if suspects:
            return suspects[0].message
        silent = inspect.isfunction(answer) and not returns_a_value(answer)
        if silent and returns_a_value(self.reference) and not stopped_at(outcomes[failed].error):
            return "Your function gives `None`. Is a `return` missing?"
        return ""

    def _last_resort(self) -> str:
        return f"Still stuck? Run `ex.{self.name}.solution()` in a new cell."

    def _closed_hints(self) -> str:
        """Each hint folded inside the one before it."""
        inner = paragraph(rich(self._last_resort()))
        for i, hint in reversed(list(enumerate(self.hints, 1))):
            label = f'<summary style="cursor:pointer">Hint {i} of {len(self.hints)}</summary>'
            inner = f"<details>{label}{paragraph(rich(hint))}{inner}</details>"
        return inner


def exercises_in(module: ModuleType) -> list[Exercise]:
    """A lesson's exercises, in the order of the notebook."""
    return [value for value in vars(module).values() if isinstance(value, Exercise)]


def progress(module: ModuleType) -> Shown:
    """Where each exercise of a lesson stands since the kernel started."""
    found = exercises_in(module)
    done = sum(exercise.status == "passed" for exercise in found)
    rows = [(f"{i}. {exercise.title}", exercise.status) for i, exercise in enumerate(found, 1)]
    return table(["Exercise", f"{done} of {len(found)} passed"], rows)


def _callable_kind(thing: Any) -> str:
    return "a class" if inspect.isclass(thing) else "a function" if callable(thing) else ""
