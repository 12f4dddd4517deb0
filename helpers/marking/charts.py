"""The report's pictures. Each is narrow enough for a phone, and holds no learner's text."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from helpers.kit import Figure, FindLine, Question
from helpers.kit.draw import Drawing, bars, column, legend, note
from helpers.kit.draw.shapes import rect, text
from helpers.marking.marks import FINISHED, NOT_STARTED, OPTIONAL_ONLY, Mark, core_of
from helpers.notebooks.outline import Outline, Step

WIDTH = 330
TONES = {"passed": "good", "not yet": "focus", "not attempted": "empty"}


def passes(marks: Sequence[Mark], steps: Sequence[Step]) -> Figure:
    """A bar for each exercise, split by verdict."""
    counts = [Counter(mark.results[step.name].status for mark in marks) for step in steps]
    rows = [
        column(note(textwrap.fill(step.heading, 50)), _split_bar(count), gap=1)
        for step, count in zip(steps, counts)
    ]
    key = legend({tone: status for status, tone in TONES.items()})
    passed = ", ".join(str(count["passed"]) for count in counts)
    return Figure(column(key, *rows, gap=9), f"Passed, out of {len(marks)}: {passed}.")


def stops(marks: Sequence[Mark], outline: Outline) -> Figure:
    places = [NOT_STARTED, *(step.heading for step in core_of(outline)), FINISHED]
    count = Counter(mark.stopped_at(outline) for mark in marks)
    if count[OPTIONAL_ONLY]:
        places.insert(1, OPTIONAL_ONLY)
    labels = {place: place.partition(". ")[0] for place in places}
    values = {labels[place]: count[place] for place in places}
    tones = {label: "good" if label == FINISHED else "blue" for label in values}
    drawing = bars(values, unit="", tone=tones, maximum=len(marks), length=210)
    finished = f"{count[FINISHED]} of {len(marks)} passed the whole core."
    return Figure(drawing, f"The last core exercise that each one tried. {finished}")


def vote(question: Question, chosen: Sequence[str]) -> Figure:
    """A bar for each option. Of a hunk's many rows, only those chosen or right."""
    options = list(question.options)
    if isinstance(question, FindLine):
        options = [each for each in options if each in chosen or question.is_right(each)]
    values = {question.label(option): chosen.count(option) for option in options}
    right = [question.label(option) for option in options if question.is_right(option)]
    tones = {label: "good" if label in right else "plain" for label in values}
    length = WIDTH - 43 - 7 * max(map(len, values))
    drawing = bars(values, unit="", tone=tones, maximum=len(chosen), length=length)
    count = sum(map(question.is_right, chosen))
    return Figure(
        drawing, f"{count} of {len(chosen)} chose {' or '.join(right)}, the right answer."
    )


def scores(marks: Sequence[Mark], steps: Sequence[Step]) -> Figure:
    """How many got each score in one set of the review lab, among those who tried it."""
    got = [len(mark.having("passed", steps)) for mark in marks if mark.tried(steps)]
    values = {f"{n} of {len(steps)}": got.count(n) for n in range(len(steps), -1, -1)}
    mean = f", and passed {sum(got) / len(got):.1f} on average" if got else ""
    drawing = bars(values, unit="", maximum=len(marks), length=250)
    return Figure(drawing, f"{len(got)} of {len(marks)} tried this set{mean}.")


def _split_bar(count: Counter[str]) -> Drawing:
    x, body = 0.0, ""
    for status, tone in TONES.items():
        if count[status]:
            # Each part has room for its number, however few it stands for.
            width = 16 + (WIDTH - 16 * len(count)) * count[status] / count.total()
            body += rect(x, 0, width, 20, tone) + text(x + width / 2, 10, str(count[status]))
            x += width
    return Drawing(WIDTH, 20, body)
