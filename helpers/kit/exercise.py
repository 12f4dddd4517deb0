"""An exercise: a reference answer, the cases that try one, known mistakes and hints."""

import importlib
import pkgutil
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any, ClassVar, NamedTuple, TypeVar

from IPython.display import display

from helpers.aliases import forward, lesson_package, retired_place
from helpers.kit.cases import Case
from helpers.kit.code import listing
from helpers.kit.definitions import definition
from helpers.kit.judge import judge
from helpers.kit.ledger import ledger, notebook_shell
from helpers.kit.markup import Shown, card, linked, paragraph, rich
from helpers.kit.printing import quiet
from helpers.kit.reading import mentions_print
from helpers.kit.verdict import Status, Verdict
from helpers.notebooks.manifest import outlines

__getattr__ = forward(__name__)

Answer = TypeVar("Answer")


class Mistake(NamedTuple):
    """A plausible wrong answer, and what to tell a learner whose answer behaves like it."""

    answer: Any
    message: str


class RetiredMistake(Mistake):
    """One that only an earlier edition's cell leads to. Checks know it, and slides leave it out."""


class Mistakes(list[Mistake]):
    """An exercise's known mistakes, each written just below its message."""

    def known(self, message: str) -> Callable[[Answer], Answer]:
        """A decorator for a wrong function or class."""

        def add(answer: Answer) -> Answer:
            self.append(Mistake(answer, message))
            return answer

        return add


@dataclass(kw_only=True, eq=False, repr=False)
class Exercise:
    """One task. An answer passes if it does as the reference does in every case."""

    last_answer_counts: ClassVar[bool] = False  # in marking; otherwise, any pass does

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
    _prints: bool = field(default=False, init=False)
    _lent: bool = field(default=False, init=False)  # whether `use` has handed out the reference
    _hints_given: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        self.defines = self.defines or self.name

    def __repr__(self) -> str:
        return f"{self.title} ({self.status}): call .check({self.defines}), .hint() or .solution()"

    @property
    def reference(self) -> Any:
        """The right answer itself: a function, class or value."""
        return getattr(self.solutions, self.defines)

    @property
    def _lesson(self) -> str:
        return lesson_package(self.solutions.__name__)

    def check(self, answer: Any) -> Verdict:
        """Try an answer, and say how it went."""
        verdict = judge(self, answer, self._lesson)
        # A small number or a word may be the very same object as the reference, and yet be earned.
        if answer is self.reference and not isinstance(answer, int | float | str | bytes):
            words = (
                f"This `{self.defines}` is the reference answer itself. To check your own, run "
                "the cell that defines it."
            )
            status = "not attempted" if self._lent else verdict.status
            if verdict:
                verdict = Verdict(status, words, heading="Not counted", cause="reference")
        elif not verdict.heading:
            self._note(verdict.status, answer)
            self._prints = bool(verdict.evidence) or mentions_print(answer)
            verdict = verdict if verdict else replace(verdict, help=self._closed_hints())
        if notebook_shell():
            display(verdict)
        return verdict

    def _note(self, status: Status, answer: Any) -> None:
        self.status, self._answer = status, answer
        # A blank in a new copy of the notebook does not undo what was done in the old one.
        if status not in ("not attempted", self._noted()):
            ledger().add(self._lesson, "exercise", self.name, status)

    def _noted(self) -> str:
        return ledger().latest(self._lesson, "exercise", self.name)

    def account(self, answer: Any) -> str:
        """What an instructor should read of an answer, if the verdict does not say it all."""
        return ""

    def solved_outputs(self) -> list[dict[str, Any]]:
        """What this exercise's cell must carry in a --solved copy, besides its code."""
        return []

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
        return Shown(f"{code}\n\n{self.why}", listing(code) + paragraph(linked(self.why)))

    def use(self) -> Any:
        """The learner's answer if its last check passed, or else the reference. It says which."""
        if self.status == "passed":
            answer, note = self._answer, f"Using your `{self.defines}`."
            if self._prints and callable(answer):  # later cells may call it thousands of times
                answer, note = quiet(answer), f"{note} Its prints show only in its check."
        else:
            answer, self._lent = self.reference, True
            note = f"Using the reference `{self.defines}`. Pass its check, then rerun to use yours."
            if self._noted() == "passed":
                note = (
                    f"Using the reference `{self.defines}`. You passed this exercise before: to "
                    "use your answer, run the exercise's cell again, and then this one."
                )
        display(Shown(note, paragraph(f"<i>{rich(note)}</i>")))
        return answer

    def _last_resort(self) -> str:
        return f"Still stuck? Run `ex.{self.name}.solution()` in a new cell."

    def _closed_hints(self) -> str:
        """Each hint folded inside the one before it."""
        inner = paragraph(rich(self._last_resort()))
        for i, hint in reversed(list(enumerate(self.hints, 1))):
            label = f'<summary style="cursor:pointer">Hint {i} of {len(self.hints)}</summary>'
            inner = f"<details>{label}{paragraph(rich(hint))}{inner}</details>"
        return inner


def gather(package: str) -> dict[str, Exercise]:
    """The exercise in each file of a package, which has the file's own name. Retired ones too."""
    folders = [*sys.modules[package].__path__, str(retired_place(package))]
    files = [found.name for found in pkgutil.iter_modules(folders)]
    held = {
        name: getattr(importlib.import_module(f"{package}.{name}"), name, None) for name in files
    }
    return {name: value for name, value in held.items() if isinstance(value, Exercise)}


def exercises_in(module: ModuleType) -> list[Exercise]:
    """A lesson's exercises, in the order of the notebook."""
    found = [value for value in vars(module).values() if isinstance(value, Exercise)]
    outline = outlines().get(module.__name__.rpartition(".")[0])
    return [getattr(module, step.name) for step in outline.exercises] if outline else found
