"""report.html: one page with no script, which opens with every name hidden."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from helpers.kit import FindLine
from helpers.kit.markup import rich
from helpers.marking import charts
from helpers.marking.marks import Mark, core_of, older_edition, sets_of
from helpers.marking.submission import Submission
from helpers.marking.supervisor import Result
from helpers.marking.votes import questions_of
from helpers.notebooks.outline import Outline

COMMONEST = 4  # known mistakes shown for each exercise
# What the view without names says of a failure whose own words may quote the learner.
UNDIAGNOSED = {
    "wrong": "wrong in another way",
    "error": "raised an error",
    "lacking": "needed a name, package or file that was not there",
    "syntax error": "had a syntax error",
    "too slow": "ran too long",
    "crashed": "ended Python",
}
PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Five Pull Requests: where the class stands</title>
<style>{style}</style></head><body>
<h1>Where the class stands</h1>
<p>{summary} Each answer was run again, against the course's own checks.
The answers are public, so these are <b>completion marks</b>.</p>
<input type="checkbox" id="names" autocomplete="off"> <label for="names">Show names</label>
(leave this off to project the page)
<nav>{links}</nav>
<main>{sections}</main></body></html>
"""


def report(marks: Sequence[Mark], left_out: Sequence[str] = ()) -> str:
    groups: dict[tuple[str, int], tuple[Submission, list[Mark]]] = {}
    for mark in marks:
        if work := mark.work:
            groups.setdefault((work.outline.file, -work.edition), (work, []))[1].append(mark)
    links, sections = [], []
    for i, (work, group) in enumerate(groups[key] for key in sorted(groups)):
        older = older_edition(work)
        title = rich(work.outline.title + (f" ({older})" if older else ""))
        links.append(f'<a href="#lesson-{i}">{title}</a>')
        sections.append(f'<h2 id="lesson-{i}">{title}</h2>{_lesson(work, group)}')
    unmarked = [mark for mark in marks if not mark.work]
    summary = f"{counted(len(marks) - len(unmarked), 'notebook')} marked."
    if unmarked:
        summary += f" {counted(len(unmarked), 'file')} could not be."
    rows = [(mark.file, mark.notes) for mark in unmarked]
    rows += [(name, "left out: not a notebook") for name in left_out]
    if rows:
        listed = _table(["File", "Why"], ([escape(cell) for cell in row] for row in rows))
        sections.append(f'<div class="names unmarked"><h2>Not marked</h2>{listed}</div>')
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    return PAGE.format(
        style=style, summary=summary, links="".join(links), sections="\n".join(sections)
    )


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def _lesson(work: Submission, marks: list[Mark]) -> str:
    outline, words = work.outline, f"{counted(len(marks), 'notebook')}."
    if solved := sum(bool(mark.work and mark.work.solved) for mark in marks):
        words += f" Flagged as solved copies, and counted with the rest: {solved}."
    if sets := sets_of(outline):
        panels = {
            f"Set {name}": charts.scores(marks, steps).html() + charts.passes(marks, steps).html()
            for name, steps in sets.items()
        }
    else:
        panels = {"Core exercises": charts.passes(marks, core_of(outline)).html()}
        if optional := [step for step in outline.exercises if step.optional]:
            panels["Optional exercises"] = charts.passes(marks, optional).html()
    panels["Where they stopped"] = charts.stops(marks, outline).html()
    columns = "".join(f"<div><h3>{title}</h3>{body}</div>" for title, body in panels.items())
    return (
        f'<p>{rich(words)}</p>{_mistakes(outline, marks)}<div class="columns">{columns}</div>'
        f"{_predictions(work, marks)}{_people(outline, marks)}{_accounts(outline, marks)}"
    )


def _mistakes(outline: Outline, marks: list[Mark]) -> str:
    """Each exercise that some tried and did not pass, the hardest first, with what went wrong."""
    failures = {
        step: [m.results[step.name] for m in marks if m.having("not yet", [step])]
        for step in outline.exercises
    }
    hardest = sorted(filter(failures.get, failures), key=lambda step: -len(failures[step]))
    rows = [
        (
            f"{len(failures[step])}&nbsp;of&nbsp;{sum(bool(m.tried([step])) for m in marks)}",
            f"<b>{rich(step.heading)}</b>{_what_went_wrong(failures[step])}",
        )
        for step in hardest
    ]
    header = ["Not&nbsp;passed, of those who tried", "Exercise, and what the check says"]
    body = _table(header, rows) if rows else "<p>Everyone passed what they tried.</p>"
    return f"<h3>What to teach again</h3>{body}"


def _what_went_wrong(results: list[Result]) -> str:
    known = Counter(result.words for result in results if result.kind == "known mistake")
    others = Counter(UNDIAGNOSED[result.kind] for result in results if result.kind in UNDIAGNOSED)
    if rarer := sum(count for _, count in known.most_common()[COMMONEST:]):
        others["made a rarer known mistake"] = rarer
    lines = [f"{count} told: {rich(words)}" for words, count in known.most_common(COMMONEST)]
    lines += [f"{count} {what}" for what, count in others.most_common()]
    return f"<ul>{''.join(f'<li>{line}</li>' for line in lines)}</ul>"


def _predictions(work: Submission, marks: list[Mark]) -> str:
    questions, panels = questions_of(work.lesson, work.edition), []
    if not questions:
        return ""
    for name, question in questions.items():
        if chosen := [m.work.votes[name] for m in marks if m.work and name in m.work.votes]:
            lettered = [] if isinstance(question, FindLine) else question.options
            options = "".join(f"<li>{rich(option)}</li>" for option in lettered)
            panels.append(
                f'<div class="question"><p><b>{rich(question.prompt)}</b></p>'
                f'<ol type="A">{options}</ol>{charts.vote(question, chosen).html()}</div>'
            )
    body = f'<div class="columns">{"".join(panels)}</div>'
    if work.edition == 1 and not panels:
        body = "<p>The first edition did not save choices.</p>"
    elif silent := len(questions) - len(panels):
        body += f"<p>No choice was saved for {silent} of the {len(questions)} predictions.</p>"
    return f"<h3>How the room first voted</h3>{body}"


def _people(outline: Outline, marks: list[Mark]) -> str:
    """Everything that names or quotes a learner has the class `names`, as this has."""
    sets, core = sets_of(outline), core_of(outline)
    parts = {f"Set {name}": steps for name, steps in sets.items()} or {
        "Core": core,
        "Optional": [step for step in outline.exercises if step.optional],
    }
    rows = []
    for mark in sorted(marks, key=lambda mark: len(mark.having("passed", core))):
        scores = [
            f"{len(mark.having('passed', steps))} of {len(steps)}" for steps in parts.values()
        ]
        failures = "".join(
            f"<details><summary>Not yet: {name}</summary>{rich(mark.results[name].words)}</details>"
            for name in mark.having("not yet", outline.exercises)
        )
        stop = rich(mark.stopped_at(outline))
        rows.append([escape(mark.file), *scores, stop, escape(mark.notes) + failures])
    listed = _table(["File", *parts, "Stopped at", "Notes"], rows)
    return f'<div class="names"><h3>Who stopped where</h3>{listed}</div>'


def _accounts(outline: Outline, marks: list[Mark]) -> str:
    """Each description, review comment and diff, as text for the instructor to judge."""
    body = ""
    for step in outline.exercises:
        results = [(mark.file, mark.results[step.name]) for mark in marks]
        entries = [
            f"<details><summary>{escape(file)}: {result.status}</summary>"
            f"<pre>{escape(result.account)}</pre></details>"
            for file, result in results
            if result.account
        ]
        if entries:
            body += f"<h4>{rich(step.heading)}</h4>{''.join(entries)}"
    return f'<div class="names"><h3>What they wrote</h3>{body}</div>' if body else ""


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are already HTML."""
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="wide" tabindex="0">{table}</div>'
