"""One notebook's marks, and the CSV file of them all."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from helpers.marking.submission import Submission
from helpers.marking.supervisor import Result
from helpers.marking.votes import questions_of
from helpers.outline import Outline, Step

COLUMNS = [
    *["file", "lesson", "core", "core_total", "optional", "optional_total", "notes"],
    *["edition", "stopped_at", "passed", "not_yet", "predictions", "right_first_time"],
    *["set_a", "set_b"],
]
NOT_STARTED, FINISHED = "Not started", "Finished"


@dataclass
class Mark:
    """`work` is None for a file that could not be marked. Its remarks then say why."""

    file: str
    work: Submission | None = None
    results: dict[str, Result] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def having(self, status: str, steps: Sequence[Step]) -> list[str]:
        return [step.name for step in steps if self.results[step.name].status == status]

    def tried(self, steps: Sequence[Step]) -> list[Step]:
        return [step for step in steps if self.results[step.name].status != "not attempted"]

    def stopped_at(self, outline: Outline) -> str:
        """The heading of the last core exercise that was tried."""
        core = core_of(outline)
        if len(self.having("passed", core)) == len(core):
            return FINISHED
        return [NOT_STARTED, *(step.heading for step in self.tried(core))][-1]

    @property
    def notes(self) -> str:
        flags = [self.work.solved] if self.work and self.work.solved else []
        if self.work and self.work.edition == 1:
            flags.append("first edition: marked on that edition's exercises")
        for kind, words in [
            ("reference", "checks the reference, which earns nothing"),
            ("syntax error", "syntax error"),
        ]:
            if names := [name for name, result in self.results.items() if result.kind == kind]:
                flags.append(f"{words}: {', '.join(names)}")
        return "; ".join(dict.fromkeys(flags + self.remarks))

    def row(self) -> dict[str, object]:
        if not self.work:
            return {"file": self.file, "notes": self.notes}
        outline, votes = self.work.outline, self.work.votes
        core, questions = core_of(outline), questions_of(self.work.lesson)
        optional = [step for step in outline.exercises if step.optional]
        sets = sets_of(outline).items()
        return {
            "file": self.file,
            "lesson": outline.file.removesuffix(".ipynb"),
            "core": len(self.having("passed", core)),
            "core_total": len(core),
            "optional": len(self.having("passed", optional)),
            "optional_total": len(optional),
            "notes": self.notes,
            "edition": self.work.edition,
            "stopped_at": self.stopped_at(outline),
            "passed": " ".join(self.having("passed", outline.exercises)),
            "not_yet": " ".join(self.having("not yet", outline.exercises)),
            "predictions": len(votes),
            "right_first_time": sum(questions[name].answer == votes[name] for name in votes),
            **{f"set_{name.lower()}": len(self.having("passed", steps)) for name, steps in sets},
        }


def core_of(outline: Outline) -> list[Step]:
    return [step for step in outline.exercises if not step.optional]


def sets_of(outline: Outline) -> dict[str, list[Step]]:
    """The review lab's sets A and B, whose exercises are a1, a2 and so on. A lesson has none."""
    sets = {
        letter.upper(): [s for s in outline.exercises if re.fullmatch(rf"{letter}\d+", s.name)]
        for letter in "ab"
    }
    return sets if all(sets.values()) else {}


def as_csv(marks: Sequence[Mark]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    writer.writerows({key: _inert(value) for key, value in m.row().items()} for m in marks)
    return text.getvalue()


def _inert(value: object) -> str:
    """Text that a spreadsheet will not take for a formula, even if it splits at semicolons."""
    text = re.sub(r"[\x00-\x1f]", " ", str(value))
    return re.sub(r'(^|;)(?=[\s"]*[=+\-@])', r"\1'", text)
