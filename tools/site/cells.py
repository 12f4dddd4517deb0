"""A code cell and its outputs as HTML, the same on a page, a slide and a handout."""

import ast
import re
from string import ascii_uppercase
from typing import Any

import jinja2
from markupsafe import Markup

from helpers.kit import Question
from helpers.kit.code import listing
from helpers.kit.markup import linked, preformatted, rich
from helpers.kit.real import download
from helpers.kit.real.find_line import FindLine
from helpers.kit.session import ON_A_LAPTOP
from helpers.notebooks.stills import is_live
from tools.site import HERE, prose, real
from tools.site.figures import for_web
from tools.site.frames import EXPLORER, FRAMES_A_FILE
from tools.site.lessons import Block

NOTEBOOK_LINK, LESSON_LINK = re.compile(r'href="(\d\d_\w+)\.ipynb"'), r'href="../lessons/\1.html"'
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    rich=lambda text: Markup(rich(text)),
    linked=lambda text: Markup(NOTEBOOK_LINK.sub(LESSON_LINK, linked(text))),
    listing=lambda code: Markup(listing(code)),
    markdown=prose.html,
    inline=prose.inline,
)
TEMPLATES.globals.update(letters=ascii_uppercase, frames_a_file=FRAMES_A_FILE)
TEMPLATES.globals.update(mirror=download.mirror, host=download.host, seconds=download.SECONDS)
TEMPLATES.tests["find_line"] = lambda question: isinstance(question, FindLine)
TEMPLATES.filters["row_named"] = real.row_named
ONLY_SHOWS = re.compile(
    r"(display\()?((explorers|figures|real)\.\w+|project\.(original_source|pull_request)"
    r"|source|diff|browse|progress)\("
)


def render(template: str, **values: Any) -> Markup:
    return Markup(TEMPLATES.get_template(template).render(values))


def code(block: Block) -> Markup:
    """A cell's source, unless it does no more than ask for what is shown below it."""
    steps = [
        s for s in ast.parse(block.text).body if not isinstance(s, ast.Import | ast.ImportFrom)
    ]
    if len(steps) == 1 and ONLY_SHOWS.match(ast.unparse(steps[0])):
        return Markup()
    return Markup(f'<div class="code">{listing(block.text)}</div>')


def outputs(block: Block, root: str = "../") -> Markup:
    return Markup().join(each_output(block, root))


def each_output(block: Block, root: str = "../") -> list[Markup]:
    shown = (output(each, root) for each in block.outputs if not is_live(each))
    return [boxed(each) for each in shown if each]


def boxed(markup: str) -> Markup:
    if 'class="five-prs-sides"' in markup:
        return render("hunk.html", rows=Markup(markup))
    return Markup(f'<div class="output">{markup}</div>')


def question(asked: Question, name: str) -> Markup:
    if isinstance(asked, FindLine):
        return render("find_line.html", name=name, question=asked, rows=real.choices(asked, name))
    return render("question.html", name=name, question=asked)


def output(shown: dict[str, Any], root: str) -> str:
    data = shown.get("data", {})
    words = shown.get("text") or data.get("text/plain", "")
    if EXPLORER in data:
        return render("explorer.html", root=root, **data[EXPLORER])
    if words.startswith(ON_A_LAPTOP):  # about a kernel, which a page does not have
        return ""
    if words.startswith("Using the reference"):  # and so is the advice after this sentence
        return f'<p class="aside using">{rich(words.partition(". ")[0])}.</p>'
    if "text/html" in data:
        return for_web(data["text/html"])
    if "text/markdown" in data:
        return prose.html(data["text/markdown"], root=root)
    if images := [kind for kind in data if kind.startswith("image/")]:
        raise ValueError(f"The site shows figures and HTML, but {words!r} is {images[0]}.")
    return preformatted(words.rstrip("\n"))


def picture(block: Block) -> Markup:
    """A cell's first figure, with no controls."""
    figure = re.search(r"<figure .*?</figure>", outputs(block), re.S)
    if not figure:
        raise ValueError(f"A cell tagged `cover` must show a figure, unlike: {block.text}")
    return Markup(figure[0])
