"""What can be told from the built files alone."""

import json
from functools import cache
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from helpers.kit.session import ON_A_LAPTOP
from helpers.notebooks import checked_in
from tests.course import (
    LESSONS,
    committed,
    each_lesson,
    each_notebook,
    exercises,
    part,
    questions,
    steady,
)
from tests.site import OURS, pages_in, plain
from tools.site import ROOT, SITE, megabytes

pytestmark = pytest.mark.site


@cache
def parsed(path):
    return BeautifulSoup((SITE / path).read_text(encoding="utf-8"), "html.parser")


def test_every_link_is_relative_and_leads_somewhere():
    broken = []
    for page in pages_in(*OURS):
        for tag in parsed(page).select("[href], [src]"):
            url = urlsplit(tag.get("href", tag.get("src")))
            if url.scheme == "data" or (url.scheme and tag.name == "a"):
                continue
            target = ((SITE / page).parent / url.path if url.path else SITE / page).resolve()
            notebooks = [SITE / "files" / name for name in parse_qs(url.query).get("path", [])]
            found = not url.netloc and all(path.is_file() for path in [target, *notebooks])
            if not found or (url.fragment and not parsed(target).find(id=unquote(url.fragment))):
                broken.append((page, url.geturl()))
    assert broken == []


def test_every_page_of_the_releases_is_still_there():
    lessons = ["01_caching_pitfalls", "02_group_conv", "03_algorithm_search"]
    lessons += ["04_decompression", "05_saved_tensors"]
    notebooks = ["00_start_here", *lessons, "06_review_lab"]
    models = ["caching", "group_conv", "algorithm_search", "decompression", "saved_tensors"]
    docs = [
        "benchmark",
        "fidelity",
        "glossary",
        "marking",
        "running",
        "teaching",
        "website",
        "writing-a-lesson",
    ]
    folders = {
        "": ["index", "install", "materials", "credits", "search"],
        "lab": ["index"],
        "lessons": notebooks,
        "slides": notebooks,
        "handouts": [*lessons, "key"],
        "models": models,
        "docs": docs,
    }
    pages = [SITE / folder / f"{name}.html" for folder in folders for name in folders[folder]]
    pages += [SITE / "files" / f"{name}.ipynb" for name in notebooks]
    assert [page for page in pages if not page.is_file()] == []


def test_no_page_holds_real_text():
    assert not list(SITE.rglob("real-code"))
    assert not any(parsed(page).select(".five-prs-real") for page in pages_in(*OURS))


@each_notebook
def test_a_figures_alternative_is_more_than_its_caption(source):
    for figure in parsed(f"lessons/{source.stem}.html")("figure"):
        said = plain(figure.svg["aria-label"])
        assert said and said != plain(figure.figcaption.get_text())


@each_notebook
def test_search_knows_no_reply_import_or_label(source):
    script = (SITE / "_static/passages.js").read_text(encoding="utf-8")
    pages = json.loads(script[script.index("[") : script.rindex("]") + 1])
    (page,) = [page for page in pages if page["address"] == f"lessons/{source.stem}.html"]
    text = plain(" ".join(passage["text"] for passage in page["passages"]))
    assert "from helpers" not in text and "import numpy" not in text and "Not quite." not in text
    for question in questions(source).values():
        assert plain(question.prompt) in text
        assert plain(question.options[question.answer]) not in text
    for svg in parsed(page["address"])("svg"):
        assert len(svg("text")) < 5 or plain(svg.get_text()) not in text


@each_lesson
def test_a_handout_is_linked_only_after_the_core(source):
    (link,) = parsed(f"lessons/{source.stem}.html").select("a[href*='handouts/0']")
    assert link.find_parent("section")["id"] == "take-it-to-work"
    assert not parsed("index.html").select("a[href*='handouts/']")


def test_the_site_is_under_100_megabytes():
    assert megabytes() < 100


@each_notebook
def test_a_page_has_every_output_of_the_committed_notebook(source):
    main = parsed(f"lessons/{source.stem}.html").main
    text, pictures = plain(main.get_text()), [plain(c.get_text()) for c in main("figcaption")]
    cells = [cell for cell in committed(source).cells if steady(cell) and not checked_in(cell)]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert outputs and not main("img")
    for output in outputs:
        data = output.get("data", {})
        words = plain(output.get("text") or data["text/plain"])
        if "image/png" in data:
            assert any(words.startswith(caption) for caption in pictures), words
        elif "text/html" not in data and "text/markdown" not in data:
            assert words in text
        elif "<table" in data.get("text/html", "") or "<pre" in data.get("text/html", ""):
            assert plain(BeautifulSoup(data["text/html"], "html.parser").get_text()) in text
    assert plain(ON_A_LAPTOP) not in text


@each_notebook
def test_each_exercise_has_its_hints_folded_and_a_way_to_run_it(source):
    boxes = parsed(f"lessons/{source.stem}.html").select(".exercise")
    for box, exercise in zip(boxes, exercises(source), strict=True):
        hints = [plain(hint.p.get_text()) for hint in box.select("details:not([open])")]
        assert hints == list(map(plain, exercise.hints))
        wanted = f"../lab/index.html?path={source.stem}.ipynb&exercise={exercise.name}"
        assert box.a["href"] == wanted


@each_lesson
def test_a_model_page_holds_each_file_as_it_is(source):
    folder = ROOT / part(source, "model").__path__[0]
    files = {path.read_text(encoding="utf-8").strip() for path in folder.glob("[!_]*.py")}
    assert {
        pre.get_text().strip() for pre in parsed(f"models/{LESSONS[source]}.html")("pre")
    } == files


@each_lesson
def test_the_front_page_gives_a_lesson_its_picture_idea_and_length(source):
    link = parsed("index.html").select_one(f"h3 a[href='lessons/{source.stem}.html']")
    entry, cells = link.find_parent("li"), committed(source).cells
    lesson = plain(" ".join(cell.source for cell in cells))
    plain_idea = plain(entry.select_one(".idea").get_text())
    closing = " ".join(" ".join(c.source for c in cells).replace("`", "").split())
    closing = closing.partition("## Take it to work")[2]
    assert entry.svg and entry.select_one(".pull")["href"] in lesson
    assert f"**{plain_idea}**" in closing
    assert f"{entry.select_one('.aside').get_text().split()[1]} minutes" in lesson
