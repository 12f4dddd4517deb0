"""The result of a check, and the wording of each way to fall short."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from IPython.display import display

from helpers.kit.cases import NotYet, Outcome
from helpers.kit.compare import difference
from helpers.kit.ledger import notebook_shell
from helpers.kit.markup import Shown, card, linked, paragraph, preformatted, rich
from helpers.kit.reading import learners_line
from helpers.kit.values import MAX_CHARACTERS, result_text, side_by_side

Status = Literal["not attempted", "not yet", "passed"]
# Why an answer did not pass, for programs. The sentence is for people, and may be reworded.
Cause = Literal[
    "",
    "blank",
    "reference",  # the reference itself was checked
    "missing name",
    "missing resource",  # a package, a file or typed input
    "known mistake",
    "error",
    "wrong",
    "interrupted",
]
COLOUR = {"not attempted": "grey", "not yet": "orange", "passed": "green"}
LEFT_DEBUGGER = "You left the debugger, which stopped the check. Type `c` there to let it go on."
INTERRUPTED = "The check was interrupted. If it seemed stuck, look for a loop that never ends."


@dataclass(frozen=True, repr=False)
class Verdict:
    """Not attempted, not yet or passed, with the reason. It displays itself."""

    status: Status
    sentence: str
    evidence: Sequence[Shown] = ()
    help: str = field(default="", compare=False)  # HTML: the hints, closed
    heading: str = ""  # for the rare verdict that its status would misdescribe
    cause: Cause = field(default="", compare=False)
    _shown_in: set[int] = field(default_factory=set, compare=False, init=False)

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def message(self) -> str:
        lines = [f"{self._heading()}. {self.sentence}", *(e.text for e in self.evidence)]
        return "\n".join(lines)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _heading(self) -> str:
        return self.heading or self.status.capitalize()

    def _repr_html_(self) -> str:
        sentence = linked(self.sentence) if self.passed else rich(self.sentence)
        head = paragraph(f"<b>{self._heading()}.</b> {sentence}")
        body = "".join(e.markup for e in self.evidence)
        return card("grey" if self.heading else COLOUR[self.status], head + body + self.help)

    def _ipython_display_(self) -> None:
        """`check` shows its verdict, and so does a cell that ends in it. Once is enough."""
        cell = getattr(notebook_shell(), "execution_count", None)
        if cell not in self._shown_in:
            display({"text/plain": self.message, "text/html": self._repr_html_()}, raw=True)
        if cell is not None:
            self._shown_in.add(cell)


def shortfall(expected: Outcome, actual: Outcome, tolerance: float) -> str:
    """One sentence on how an outcome misses the expected one, or "" if it does not."""
    if expected.error and not isinstance(expected.error, NotYet):
        if isinstance(actual.error, type(expected.error)):
            return ""
        if not actual.error:
            return f"Your code should raise `{type(expected.error).__name__}` here."
    match actual.error:
        case None:
            try:
                return difference(expected.value, actual.value, tolerance)
            except Exception as error:  # the result may be an object of the learner's own
                return f"Your result cannot be compared with the expected one: {error!r}"
        case NotYet():
            return str(actual.error)
        case error:
            who = "Your code raised" if learners_line(error) else "Using your answer raised"
            return f"{who} {_named(error)}"


def cause_of(error: BaseException | None) -> Cause:
    """The cause to give for a case that ended in this error, or with None, in a wrong result."""
    if error is None or isinstance(error, NotYet):
        return "wrong"
    if type(error) is NameError:
        return "missing name"
    lacking = isinstance(error, ImportError | FileNotFoundError | EOFError)
    return "missing resource" if lacking else "error"


def raised(error: BaseException | None) -> list[Shown]:
    """The error itself, for a verdict whose sentence is about something else."""
    return [] if cause_of(error) == "wrong" else [_listing("The error", _named(error))]


def _named(error: BaseException | None) -> str:
    return f"{type(error).__name__}: {str(error)[:MAX_CHARACTERS]}"


def evidence(label: str, expected: Outcome, actual: Outcome, tolerance: float) -> list[Shown]:
    """The failing input, then the learner's line or their result beside the expected one."""
    found = [_listing("Tried on", label)] if label else []
    if actual.error:
        found += stopped_at(actual.error)
    elif not expected.error:
        want, got = (
            result_text(x.value).replace("\n", "\n" + " " * 10) for x in (expected, actual)
        )
        text = f"Expected: {want}\nYours:    {got}"
        found.append(Shown(text, side_by_side(expected.value, actual.value, tolerance)))
    if actual.note:
        found.append(_listing("What happened", actual.note))
    return found + prints([actual])


def prints(outcomes: Sequence[Outcome]) -> list[Shown]:
    """What the answer printed, in the first of these cases in which it did."""
    printed = next((outcome.printed for outcome in outcomes if outcome.printed.strip()), "")
    return [_listing("Your code printed", printed.rstrip())] if printed else []


def still_blank(lines: Sequence[str]) -> list[Shown]:
    return [_listing("Still blank", "\n".join(lines))] if lines else []


def stopped_at(error: BaseException | None) -> list[Shown]:
    """The learner's own line on the way to an error, if there is one."""
    line = learners_line(error) if error else ""
    return [_listing("It stopped at", line)] if line else []


def _listing(title: str, text: str) -> Shown:
    return Shown(f"{title}:\n{text}", paragraph(f"<b>{title}</b>{preformatted(text)}"))
