"""The pages: written out as Markdown, for Sphinx to give them navigation and search."""

import ast
import re
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from helpers.kit.code import listing
from tools.site import CACHE, HERE, ROOT, cells, prose, search, write
from tools.site.lessons import CLOSING, HEADINGS, Block, Lesson
from tools.site.programs import build_python, run

FOR_LEARNERS = ["docs/glossary", "docs/running", "docs/find-stale", "docs/saved-by"]
FOR_TEACHERS = ["docs/teaching", "docs/teaching-room", "materials", "docs/marking"]
NOTES = re.compile(r"docs/teaching-\d+")  # on one notebook each, listed under docs/teaching
UNSEARCHED = ["index", "materials"]


def build(lessons: list[Lesson], site: Path) -> None:
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        source, texts = Path(scratch), dict(documents(lessons))
        for name, text in texts.items():
            write(source / f"{name}.md", text)
        options = ("-q", "-W", "-c", HERE / "theme", "-d", source / "_doctrees")
        run(build_python(), "-m", "sphinx", *options, source, site)
    search.build([name for name in texts if name not in UNSEARCHED], site)
    for picture in (ROOT / "docs").glob("*.png"):
        shutil.copy(picture, site / "docs")
    for explorer in (explorer for lesson in lessons for explorer in lesson.explorers):
        for i, script in enumerate(explorer["files"]):
            write(site / f"{explorer['address']}-{i}.js", script)
    write(site / ".nojekyll", "")  # or GitHub Pages may leave out _static


def documents(lessons: list[Lesson]) -> Iterator[tuple[str, str]]:
    paths = sorted((ROOT / "docs").glob("*.md"))
    docs = {f"docs/{path.stem}": prose.relinked(read(path), "docs") for path in paths}
    notes = [name for name in docs if NOTES.fullmatch(name)]
    title, _, rest = docs["docs/teaching"].partition("\n")
    docs["docs/teaching"] = "\n\n".join([title, tree([f"/{name}" for name in notes]), rest])
    models = {lesson.model.parent.name: lesson for lesson in lessons if lesson.model}
    contents = {
        "The course": [f"{lesson.title} <lessons/{lesson.stem}>" for lesson in lessons],
        "Guides": ["Install <install>", *FOR_LEARNERS],
        "Teaching": FOR_TEACHERS,
        "The models' source": [f"{each.title} <models/{name}>" for name, each in models.items()],
        "About": [name for name in docs if name not in [*FOR_LEARNERS, *FOR_TEACHERS, *notes]],
    }
    yield "index", front_page(lessons, contents)
    for lesson in lessons:
        yield f"lessons/{lesson.stem}", "\n\n".join(lesson_page(lesson))
    for name, lesson in models.items():
        yield f"models/{name}", "\n\n".join(model_page(lesson))
    yield from docs.items()
    yield "install", prose.relinked(read(ROOT / "README.md"), ".", "")
    yield "materials", f"# Slides and handouts\n\n{part('materials.html', lessons=lessons)}"
    yield "credits", "\n\n".join(credits_page())


def front_page(lessons: list[Lesson], contents: dict[str, list[str]]) -> str:
    covers = [(each, each.cover) for each in lessons if each.cover and each.cover.explorers]
    featured, cover = next((pair for pair in covers if pair[0].pull_request), covers[0])
    page = part(
        "front.html",
        lessons=lessons,
        summary=tomllib.loads(read(ROOT / "pyproject.toml"))["project"]["description"],
        pitch=lessons[0].opening[0].text,
        featured=featured,
        explorer=cells.outputs(cover, root=""),
        pictures={each: cells.picture(each.cover) for each in lessons if each.cover},
    )
    trees = [tree([f":caption: {caption}", *entries]) for caption, entries in contents.items()]
    return "\n\n".join([page, *trees])


def tree(lines: list[str]) -> str:
    """Entries for the site's navigation."""
    return "\n".join(["```{toctree}", ":hidden:", *lines, "```"])


def lesson_page(lesson: Lesson) -> Iterator[str]:
    """What follows a question is folded, as far as the next heading, since it may give it away."""
    yield f"# {lesson.title}"
    yield part("ways.html", lesson=lesson)
    folds, asked = 0, ""
    closing = [block for block in lesson.blocks if block.section == CLOSING]
    for block in lesson.blocks[1:]:
        if block.kind in HEADINGS:
            yield raw("</details>" * folds) if folds else ""
            yield re.sub(r" \((\d+ minutes?)\)$", r' <span class="minutes">\1</span>', block.text)
            folds, asked = 0, ""
            continue
        if block.kind == "cell" and (code := cells.code(block)):
            yield raw(code)  # stays in view after a question, which may be about it
        if asked and block.kind != "question":
            yield part("fold.html", name=asked)
            folds += 1
        yield body(lesson, block)
        if lesson.closing and block is closing[-1]:  # not sooner, as it gives answers away
            yield part("take_away.html", lesson=lesson)
        asked = block.name if block.kind == "question" else ""
    yield raw("</details>" * folds) if folds else ""


def body(lesson: Lesson, block: Block) -> str:
    match block.kind:
        case "question":
            return raw(cells.question(lesson.question(block), block.name))
        case "exercise":
            hints = lesson.exercise(block).hints
            return part("exercise.html", lesson=lesson, block=block, hints=hints)
        case "cell":
            return raw(shown) if (shown := cells.outputs(block)) else ""
    return prose.relinked(block.text)


def model_page(lesson: Lesson) -> Iterator[str]:
    """The model's docstring, then its files in the order in which that names them."""
    assert lesson.model
    guide = ast.get_docstring(ast.parse(read(lesson.model / "__init__.py"))) or ""
    yield f"# The model of lesson {lesson.number}"
    yield f"From [{lesson.name}](../lessons/{lesson.stem}.html), in `{relative(lesson.model)}/`."
    yield re.sub(r"`?\b(\w+)\.py\b`?", r"[`\1.py`](#\1py)", guide)
    for name in dict.fromkeys(re.findall(r"\w+\.py\b", guide)):
        yield f"## `{name}`"
        yield raw(f'<div class="code">{listing(read(lesson.model / name))}</div>')


def credits_page() -> Iterator[str]:
    yield "---\norphan: true\n---\n\n# Licence and credits"
    yield read(ROOT / "LICENSE")
    for path in sorted((ROOT / "helpers").rglob("CREDIT.md")):
        yield re.sub(r"^#", "##", prose.relinked(read(path), relative(path.parent), ""), flags=re.M)


def part(template: str, **values: object) -> str:
    return raw(cells.render(template, **values))


def raw(markup: str) -> str:
    fence = "`" * 12  # longer than any run of backticks in a listing
    return f"{fence}{{raw}} html\n\n{markup}\n{fence}"


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def relative(path: Path) -> str:
    return path.relative_to(ROOT).as_posix()
