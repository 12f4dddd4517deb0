"""Each lesson's slides, for reveal.js. The cells tagged `slide` join those that every deck has."""

import ast
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from tools.minutes import EXERCISE, WORDS_A_MINUTE
from tools.site import cells, prose, write
from tools.site.lessons import Block, Lesson, title_of
from tools.site.programs import npm_files

REVEAL = ["dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js", "LICENSE"]
MOST_LINES, MOST_ROWS = 24, 11  # of a listing and of a table, at a size that a room can read
SHORT_CODE = 10  # lines; longer code gives way to the words beside it
LISTING = re.compile("<pre.*?>(.*?)</pre>", re.S)


class Slide(NamedTuple):
    kind: str
    title: str
    body: Markup
    notes: Markup
    badge: str = ""


def build(lessons: list[Lesson], site: Path) -> None:
    files = npm_files("reveal.js")
    for path in REVEAL:
        write(site / "_static/reveal" / Path(path).name, files[path].decode())
    for lesson in lessons:
        if lesson.has_slides:
            page = cells.render("deck.html", lesson=lesson, slides=list(deck(lesson)))
            write(site / "slides" / f"{lesson.stem}.html", page)


def deck(lesson: Lesson) -> Iterator[Slide]:
    aims = [block for block in lesson.opening if block.kind == "ul"]
    lead = aims if lesson.pull_request else lesson.opening[:1]
    cover = cells.render("title.html", lesson=lesson, aims=words(lead))
    yield Slide("title", "", cover, words([b for b in lesson.opening if b.kind == "p"]))
    failure = next(block for block in lesson.blocks if block.kind == "cell")
    exercises = [block for block in lesson.core if block.kind == "exercise"]
    with_tasks = [each for block in exercises for each in lesson.since_heading(block)]
    for block in lesson.blocks:
        if block is failure and lesson.pull_request:
            yield opening(lesson, block)
        elif "slide" in block.tags and block.kind == "cell":
            if block not in with_tasks:
                yield from shown(lesson, block, block.section or lesson.name)
        elif block.optional and "slide" not in block.tags:
            continue
        elif block.kind == "question":
            yield prediction(lesson, block)
        elif block.kind == "exercise":
            yield from task(lesson, block)
        elif lesson.closing and block is lesson.closing[-1]:
            body = Markup('<p class="idea">{}</p>').format(prose.inline(lesson.idea))
            notes = words(lesson.after(block))
            yield Slide("checklist", block.section, body + prose.html(lesson.checklist), notes)


def opening(lesson: Lesson, block: Block) -> Slide:
    """The failure: what we do, the code without its imports, and then what came out."""
    imports = re.compile(r"^(?:import .*|from \S+ import (?:\([^)]*\)|.*))\n+", re.M)
    code = imports.sub("", block.text).replace("\n\n\n", "\n\n")
    body = cells.render(
        "opening.html",
        lead=words(lesson.before(block)),
        code=code if "<figure" not in cells.outputs(block) else "",
        outputs=cells.outputs(block),
    )
    return Slide("opening", lesson.name, body, words(lesson.after(block)))


def shown(lesson: Lesson, block: Block, title: str) -> Iterator[Slide]:
    """A tagged cell's outputs, over several slides if need be. The prose round it is the notes."""
    notes = words([*lesson.before(block), *lesson.after(block)])
    outputs = [each for each in cells.each_output(block) if 'class="aside using"' not in each]
    whole = Markup().join(outputs)
    lines = sum(len(rows_of(pre)) for pre in LISTING.findall(whole))
    if whole.count("<figure") > 1 or lines > MOST_LINES or "<table" in whole:
        parts = [part for each in outputs for part in split(each)]
    elif "<figure" in whole or block.text.count("\n") >= SHORT_CODE:
        parts = [whole]
    else:
        parts = [cells.code(block) + whole]
    for i, part in enumerate(parts, 1):
        badge = f"{i} of {len(parts)}" if len(parts) > 1 else ""
        yield Slide("shown", title, Markup(part), notes, badge)


def split(outputs: str) -> list[str]:
    """One long listing, diff or table in even parts. Anything else stays whole."""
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


def prediction(lesson: Lesson, block: Block) -> Slide:
    question = lesson.question(block)
    body = cells.render("prediction.html", question=question)
    return Slide("prediction", "Predict", body, cells.render("replies.html", question=question))


def task(lesson: Lesson, block: Block) -> Iterator[Slide]:
    """An exercise, and then any tagged cell between its heading and it, such as a patch."""
    exercise, (heading, *between) = lesson.exercise(block), lesson.since_heading(block)
    lead, title = [each for each in between if each.is_prose], title_of(heading.text)
    minutes = round(EXERCISE + sum(len(b.text.split()) for b in lead) / WORDS_A_MINUTE)
    check = ast.parse(block.text).body[-1].lineno
    stub = "\n".join(block.text.split("\n")[: check - 1]).strip()
    fits = stub.count("\n") < SHORT_CODE
    body = words(lead) + (cells.render("stub.html", code=stub) if fits else "")
    mistakes = list(dict.fromkeys(mistake.message for mistake in exercise.mistakes))
    notes = cells.render("mistakes.html", exercise=exercise, mistakes=mistakes)
    yield Slide("exercise", title, body, notes, f"{minutes} minutes")
    for cell in between:
        if "slide" in cell.tags:
            yield from shown(lesson, cell, title)


def words(blocks: list[Block]) -> Markup:
    return prose.html("\n\n".join(block.text for block in blocks))
