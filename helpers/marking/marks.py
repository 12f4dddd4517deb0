"""One notebook's marks, and the CSV file of them all."""

import csv
import io
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

from helpers.marking.submission import Submission
from helpers.marking.supervisor import Result
from helpers.marking.votes import questions_of
from helpers.notebooks.manifest import latest_edition
from helpers.notebooks.outline import Outline, Step

COLUMNS = [
    *["file", "lesson", "core", "core_total", "optional", "optional_total", "notes"],
    *["edition", "stopped_at", "passed", "not_yet", "predictions", "right_first_time"],
    *["set_a", "set_b"],
]
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
NOT_STARTED, OPTIONAL_ONLY, FINISHED = "Not started", "Optional only", "Finished"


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
        if tried := self.tried(core):
            return tried[-1].heading
        return OPTIONAL_ONLY if self.tried(outline.exercises) else NOT_STARTED

    @property
    def notes(self) -> str:
        flags = [self.work.solved] if self.work and self.work.solved else []
        if self.work and (older := older_edition(self.work)):
            flags.append(f"{older}: marked on that edition's exercises")
        for kind, words in [
            ("reference", "checks the reference, which earns nothing"),
            ("lacking", "needs a name, package, file or typed input that was not there"),
            ("syntax error", "syntax error"),
        ]:
            if names := self._of_kind(kind):
                flags.append(f"{words}: {', '.join(names)}")
        wrote = any(result.account for result in self.results.values())
        if self.work and wrote and not any(self.work.files):
            flags.append("carries no changed files; were its outputs cleared?")
        # Newer Pythons have more syntax, and more in their libraries.
        if self.work and any(map(self._of_kind, ["syntax error", "lacking", "error"])):
            flags += _other_python(self.work)
        return "; ".join(dict.fromkeys(flags + self.remarks))

    def _of_kind(self, kind: str) -> list[str]:
        return [name for name, result in self.results.items() if result.kind == kind]

    def row(self) -> dict[str, object]:
        if not self.work:
            return {"file": self.file, "notes": self.notes}
        outline, votes = self.work.outline, self.work.votes
        core, questions = core_of(outline), questions_of(self.work.lesson, self.work.edition)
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
            "right_first_time": sum(questions[name].is_right(votes[name]) for name in votes),
            **{f"set_{name.lower()}": len(self.having("passed", steps)) for name, steps in sets},
        }


def _other_python(work: Submission) -> list[str]:
    """What is right on one version of Python may be an error on another."""
    here = "Python {}.{}".format(*sys.version_info)
    return [f"written on {work.python}, marked on {here}"] if work.python not in ("", here) else []


def older_edition(work: Submission) -> str:
    """Such as "first edition", unless the notebook is today's."""
    if work.edition == latest_edition():
        return ""
    return f"{ORDINALS[work.edition - 1]} edition"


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
