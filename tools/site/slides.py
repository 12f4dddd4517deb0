"""Each lesson's slides, for reveal.js: what every deck has, and cells tagged `point` or `slide`."""

import ast
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from helpers.kit.exercise import RetiredMistake
from helpers.kit.markup import rich
from helpers.kit.real.change import ANOTHER_ROW
from helpers.kit.real.find_line import FindLine
from helpers.kit.real.hunks import Hunk
from tools.minutes import WORDS_A_MINUTE, exercise_minutes
from tools.site import cells, prose, real, write
from tools.site.lessons import Block, Lesson, title_of

MOST_LINES, MOST_ROWS = 24, 11  # of a listing and of a table, at a size that a room can read
SHORT_CODE = 10  # lines; longer code gives way to the words beside it
PLUMBING = re.compile(r"^(?:import .*|from \S+ import (?:\([^)]*\)|.*)|in_pytorch\(.*)$", re.M)
POINT = re.compile(r"### ([^\n]+)\n(.*?)^--- *\n(.+)", re.S | re.M)
PAUSE = re.compile(r"^\. \. \.$", re.M)  # in a point: what follows waits for the next key
# A sentence that makes sense only in the notebook.
OF_THE_NOTEBOOK = re.compile(r"\bcells?\b|Run All|in_pytorch|Pick a row|after a break", re.I)
SENTENCE_END = re.compile(r"(?:(?<=[.?!])|(?<=[.?!][)*]))\s+(?=[A-Z(`*])")
MORE_ROWS = (
    "Have the room read these rows, and note a line number. Take the vote once they have seen "
    "every row. The last part shows the answer, and its notes say what to reply."
)
OUTPUT = '<div class="output">'
LISTING = re.compile("<pre.*?>(.*?)</pre>", re.S)


class Slide(NamedTuple):
    kind: str
    title: str
    body: Markup
    notes: Markup
    badge: str = ""


def build(lessons: list[Lesson], site: Path) -> None:
    for lesson in lessons:
        if lesson.has_slides:
            page = cells.render("deck.html", lesson=lesson, slides=list(deck(lesson)))
            write(site / "slides" / f"{lesson.stem}.html", page)


def deck(lesson: Lesson) -> Iterator[Slide]:
    aims = [block for block in lesson.opening if block.kind == "ul"]
    lead = aims if lesson.pull_request else lesson.opening[:1]
    cover = cells.render("title.html", lesson=lesson, aims=words(lead))
    failure = next(block for block in lesson.blocks if block.kind == "cell")
    told_next = after_failure(lesson, failure) if lesson.pull_request else []
    story = [block for block in paragraphs(lesson.opening) if block not in told_next]
    yield Slide("title", "", cover, background(story))
    exercises = [block for block in lesson.core if block.kind == "exercise"]
    with_tasks = [each for block in exercises for each in lesson.since_heading(block)]
    for block in lesson.with_points:
        if block.kind == "point":
            if (slide := point(block)).body:
                yield slide
        elif block is failure and lesson.pull_request:
            yield opening(lesson, block)
        elif "slide" in block.tags and block.kind == "cell":
            if block not in with_tasks:
                around = background([*lesson.before(block)[-2:], *lesson.after(block)[:2]])
                yield from shown(lesson, block, block.section or lesson.name, around)
        elif block.optional and "slide" not in block.tags:
            continue
        elif block.kind == "question":
            yield from vote(lesson, block)
        elif block.kind == "exercise":
            yield from task(lesson, block)
        elif lesson.closing and block is lesson.closing[-1]:
            body = Markup('<p class="idea">{}</p>').format(prose.inline(lesson.idea))
            notes = cells.render("closing.html") + background(lesson.before(lesson.closing[0]))
            yield Slide("checklist", block.section, body + prose.html(lesson.checklist), notes)


def point(block: Block) -> Slide:
    """A title and a few lines. Below a rule are the speaker's notes."""
    parts = POINT.fullmatch(block.text.strip())
    if not parts:
        raise ValueError(f"A point needs `### Title`, its lines, `---` and notes: {block.text}")
    title, lines, notes = parts.groups()
    first, *later = map(prose.html, PAUSE.split(lines))
    body = first + Markup().join(Markup('<div class="fragment">{}</div>').format(x) for x in later)
    return Slide("point", title, body, prose.html(notes))


def title_and_notes(lesson: Lesson, block: Block, title: str, notes: Markup) -> tuple[str, Markup]:
    """A point with no lines gives its own to the cell below it."""
    above = lesson.with_points[lesson.with_points.index(block) - 1]
    if above.kind == "point" and not (own := point(above)).body:
        return own.title, own.notes
    return title, notes


def background(blocks: list[Block]) -> Markup:
    """The notebook's prose, for a speaker."""
    kept = []
    for block in blocks:
        sentences = SENTENCE_END.split(block.text) if block.kind == "p" else []
        spoken = [each for each in sentences if not OF_THE_NOTEBOOK.search(each)]
        kept.append(block.text if spoken == sentences else " ".join(spoken))
    text = "\n\n".join(filter(None, kept))
    return prose.html(f"*From the notebook:*\n\n{text}" if text else "")


def numbered(kind: str, title: str, parts: Sequence[str], notes: Markup) -> Iterator[Slide]:
    for i, part in enumerate(parts, 1):
        badge = f"{i} of {len(parts)}" if len(parts) > 1 else ""
        yield Slide(kind, title, Markup(part), notes, badge)


def opening(lesson: Lesson, block: Block) -> Slide:
    """The failure: what we do, the code without its imports, and then what came out."""
    body = cells.render(
        "opening.html",
        lead=words(lesson.before(block)),
        code=bare(block.text) if "<figure" not in cells.outputs(block) else "",
        outputs=cells.outputs(block),
    )
    ask = prose.html("Ask what should come out, and then show what did.")
    return Slide("opening", lesson.name, body, ask + background(after_failure(lesson, block)))


def after_failure(lesson: Lesson, block: Block) -> list[Block]:
    return paragraphs(lesson.after(block))[:2]


def paragraphs(blocks: list[Block]) -> list[Block]:
    """Those that stand alone, and do not lead into a list."""
    return [block for block in blocks if block.kind == "p" and not block.text.endswith(":")]


def bare(code: str) -> str:
    """Code without what only a notebook needs."""
    return re.sub(r"\n{3,}", "\n\n", PLUMBING.sub("", code)).strip()


def shown(lesson: Lesson, block: Block, title: str, notes: Markup) -> Iterator[Slide]:
    """A tagged cell's outputs, over several slides if need be."""
    hunk = lesson.hunk(block)
    title, notes = title_and_notes(lesson, block, hunk.title if hunk else title, notes)
    if hunk:
        yield from numbered("shown", title, hunk_parts(hunk), notes)
        return
    outputs = [each for each in cells.each_output(block) if 'class="aside using"' not in each]
    whole = Markup().join(outputs)
    lines = sum(len(rows_of(pre)) for pre in LISTING.findall(whole))
    if whole.count("<figure") > 1 or lines > MOST_LINES or "<table" in whole:
        parts = [part for each in outputs for part in split(each)]
    elif "<figure" in whole or not cells.code(block):
        parts = [whole]
    else:
        parts = with_code(bare(block.text), whole, lines)
    yield from numbered("shown", title, parts, notes)


def with_code(code: str, outputs: Markup, lines: int) -> list[str]:
    """Code, and then at the next key what it printed: below it if there is room."""
    listing = cells.render("stub.html", code=code)
    if not outputs:
        return split(listing)
    outputs = outputs.replace("PyTorch is not installed here, so this is a", "A")
    if code.count("\n") + 1 + lines > MOST_LINES - 3:
        return [*split(listing), outputs]
    return [listing + Markup('<div class="fragment">{}</div>').format(outputs)]


def hunk_parts(hunk: Hunk) -> list[str]:
    """Each part has the note, which is about them all."""
    tables = real.for_slides(list(hunk.sides.values()), hunk.note)
    return [f'<div class="hunk">{table}</div><p>{rich(hunk.note)}</p>' for table in tables]


def split(outputs: str) -> list[str]:
    """A long listing, diff or table in even parts, and several apart. Anything else stays whole."""
    if outputs.count("<pre") > 1 and "<details" not in outputs:
        inner = str(outputs).removeprefix(OUTPUT).removesuffix("</div>")
        files = re.split("(?<=</pre>)(?=.*<pre)", inner, flags=re.S)
        return [part for file in files for part in split(f"{OUTPUT}{file}</div>")]
    if outputs.count("<table") == 1 and (table := re.search("<tbody>(.*)</tbody>", outputs, re.S)):
        found, most, rows = table, MOST_ROWS, re.findall("<tr>.*?</tr>", table[1], re.S)
    elif outputs.count("<pre") == 1 and (pre := LISTING.search(outputs)):
        found, most, rows = pre, MOST_LINES, rows_of(pre[1])
    else:
        return [outputs]
    size = math.ceil(len(rows) / math.ceil(len(rows) / most))
    head, tail = str(outputs)[: found.start(1)], str(outputs)[found.end(1) :]
    return [head + "".join(rows[i : i + size]) + tail for i in range(0, len(rows), size)]


def rows_of(listing: str) -> list[str]:
    """A diff or code, line by line. A colour that runs over several is opened again in each."""

    def reopened(span: re.Match[str]) -> str:
        return span[0].replace("\n", f"</span>\n{span[1]}")

    coloured = r"(<span style[^>]*>)(?:<span>\$</span>|[^<])*</span>"
    diffed = re.findall("<div.*?</div>", listing, re.S)
    return diffed or re.sub(coloured, reopened, listing).splitlines(keepends=True)


def vote(lesson: Lesson, block: Block) -> Iterator[Slide]:
    """Its notes say what to ask, and give the reply to each option."""
    question = lesson.question(block)
    notes = cells.render("replies.html", question=question, usual=ANOTHER_ROW)
    if isinstance(question, FindLine):
        *earlier, last = numbered("prediction", "Find the line", line_parts(question), notes)
        yield from (slide._replace(notes=prose.html(MORE_ROWS)) for slide in earlier)
        yield last
    else:
        body = cells.render("prediction.html", question=question)
        yield Slide("prediction", "Predict", body, notes)


def line_parts(question: FindLine) -> list[str]:
    """The answer comes once the room has seen every row, and beside the row that it names."""
    around = f"{question.prompt}\n{question.options[question.answer]}"
    tables = real.for_slides(question.sides, around, question.right)
    right = [option for option in question.options if question.is_right(option)]
    if real.RIGHT not in tables[-1]:
        tables.append(next(table for table in tables if real.RIGHT in table))
    values = {"question": question, "right": right}
    return [
        cells.render("line_to_find.html", rows=table, verdict=i == len(tables), **values)
        for i, table in enumerate(tables, 1)
    ]


def task(lesson: Lesson, block: Block) -> Iterator[Slide]:
    """An exercise, and then any tagged cell between its heading and it, such as a patch."""
    exercise, (heading, *between) = lesson.exercise(block), lesson.since_heading(block)
    lead, title = [each for each in between if each.is_prose], title_of(heading.text)
    reading = sum(len(each.text.split()) for each in lead) / WORDS_A_MINUTE
    minutes = round(exercise_minutes(exercise, block.text) + reading)
    check = ast.parse(block.text).body[-1].lineno
    stub = "\n".join(block.text.split("\n")[: check - 1]).strip()
    fits = stub.count("\n") < SHORT_CODE
    body = words(lead) + (cells.render("stub.html", code=stub) if fits else "")
    current = [each for each in exercise.mistakes if not isinstance(each, RetiredMistake)]
    mistakes = list(dict.fromkeys(mistake.message for mistake in current))
    answer = exercise.solution().text.removesuffix(exercise.why).strip()
    notes = cells.render("mistakes.html", exercise=exercise, answer=answer, mistakes=mistakes)
    yield Slide("exercise", title, body, notes, f"{minutes} minutes")
    for cell in between:
        if "slide" in cell.tags:
            yield from shown(lesson, cell, title, notes)


def words(blocks: list[Block]) -> Markup:
    return prose.html("\n\n".join(block.text for block in blocks))
