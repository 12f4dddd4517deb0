"""Where a learner stands, in one lesson or in the whole course."""

from collections.abc import Sequence
from types import ModuleType

from helpers.kit.exercise import exercises_in
from helpers.kit.ledger import EVERY_LESSON, FILE, ledger
from helpers.kit.markup import Shown, paragraph, rich, table
from helpers.kit.session import BEGUN, outline_in_use
from helpers.notebooks.manifest import editions, latest_edition
from helpers.notebooks.outline import Outline, Step


class Standing:
    """One lesson's outline, with what the ledger says of it."""

    def __init__(self, lesson: str, outline: Outline) -> None:
        self.outline = outline
        self.verdicts = {k: v[-1] for k, v in ledger().history(lesson, "exercise").items()}
        self.guesses = {k: v[0] for k, v in ledger().history(lesson, "first guess").items()}
        self.core = [step for step in outline.exercises if not step.optional]
        self.optional = [step for step in outline.exercises if step.optional]
        self.left = [step for step in self.core if self.status(step) != "passed"]

    def status(self, step: Step) -> str:
        return self.verdicts.get(step.name, "not attempted")

    def passed(self, steps: Sequence[Step]) -> str:
        return f"{sum(self.status(step) == 'passed' for step in steps)} of {len(steps)}"

    def predictions(self) -> str:
        """An optional question counts only once it has been answered."""
        asked = [q for q in self.outline.questions if not q.optional or q.name in self.guesses]
        made = [self.guesses[q.name] for q in asked if q.name in self.guesses]
        right = f" ({made.count('right')} right first time)" if made else ""
        return f"{len(made)} of {len(asked)}{right}"


def progress(module: ModuleType | None = None) -> Shown:
    """Where you stand in one lesson, or with no argument, in the whole course."""
    if module is None:
        return _course()
    lesson = _lesson(module)
    outline = outline_in_use(lesson)
    if not outline:  # someone's own exercises, with no notebook of ours
        found = exercises_in(module)
        done = sum(exercise.status == "passed" for exercise in found)
        rows = [(f"{i}. {each.title}", each.status) for i, each in enumerate(found, 1)]
        return table(["Exercise", f"{done} of {len(found)} passed"], rows)
    here = Standing(lesson, outline)
    parts = [
        table([name, f"{here.passed(steps)} passed"], [(s.heading, here.status(s)) for s in steps])
        for name, steps in [("Core", here.core), ("Optional", here.optional)]
        if steps
    ]
    counts = [f"core {here.passed(here.core)}"]
    if here.optional:
        counts.append(f"optional {here.passed(here.optional)}")
    if here.outline.questions:
        counts.append(f"predictions {here.predictions()}")
    summary = f"Notebook {here.outline.file[:2]}: {', '.join(counts)}"
    later = [s for s in _standings() if s.outline.file > here.outline.file]
    onward = f"Next: {here.left[0].heading}." if here.left else f"The core is done. {_next(later)}"
    return _joined(parts, [summary, onward])


def start_afresh(module: ModuleType | None = None) -> Shown:
    """Set aside the verdicts and choices of one lesson, or of all. Your notebooks are untouched."""
    ledger().add(_lesson(module) if module else EVERY_LESSON, "afresh")
    what = "this lesson" if module else "the whole course"
    return _joined([], [f"Progress in {what} starts afresh. Run a question again to clear it."])


def _course() -> Shown:
    found = _standings()
    rows = [
        (
            s.outline.title,
            s.passed(s.core),
            s.passed(s.optional) if s.optional else "",
            s.predictions() if s.outline.questions else "",
        )
        for s in found
    ]
    return _joined([table(["Notebook", "Core", "Optional", "Predictions"], rows)], [_next(found)])


def _standings() -> list[Standing]:
    """The course, in the edition of the notebook that asks."""
    course = editions()[max(BEGUN.values(), default=latest_edition())]
    return [Standing(lesson, outline) for lesson, outline in course.items()]


def _next(standings: list[Standing]) -> str:
    for standing in standings:
        if standing.left:
            place = f", at {standing.left[0].heading}" if standing.verdicts else ""
            return f"Next: `{standing.outline.file}`{place}."
    return "Nothing is left after this, apart from the lessons' optional sections."


def _lesson(module: ModuleType) -> str:
    if not isinstance(module, ModuleType):
        raise TypeError("Pass the lesson's exercises, `ex`, or nothing for the whole course.")
    return module.__name__.rpartition(".")[0]


def _joined(tables: list[Shown], lines: list[str]) -> Shown:
    if ledger().trouble:
        lines.append(f"Progress will not outlive this kernel: {ledger().trouble}.")
    if ledger().unread:
        lines.append(f"Unreadable lines in `{FILE}`: {ledger().unread}. They are left as they are.")
    parts = [*tables, *(Shown(line, paragraph(rich(line))) for line in lines)]
    return Shown("\n".join(p.text for p in parts), "".join(p.markup for p in parts))
