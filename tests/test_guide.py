"""The teaching guide agrees with the notebooks, and its plans add up.

For one notebook's notes: python -m pytest tests/test_guide.py -k teaching-3
"""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools import guide
from tools.sources import SOURCES, prose

each_page = pytest.mark.parametrize("page", guide.pages([]), ids=lambda page: page.stem)
each_notebook = pytest.mark.parametrize("source", SOURCES, ids=lambda s: guide.notes_page(s).stem)


def notes_on(source):
    return guide.notes_page(source).read_text(encoding="utf-8")


@each_page
def test_a_page_is_up_to_date(page):
    text = page.read_text(encoding="utf-8")
    assert guide.filled(text) == text, "Run: python -m tools.guide"


@each_notebook
def test_the_notes_have_every_part(source):
    notes = notes_on(source)
    assert f"<!-- computed: outline {source.name[:2]} -->" in notes
    for part in ["Outline", "Common mistakes", "To discuss", "When late"]:
        assert f"\n## {part}\n" in notes


@each_notebook
def test_every_question_has_a_model_answer(source):
    part = notes_on(source).partition("\n## To discuss\n")[2].partition("\n## ")[0]
    _, *answers = re.split(r"^\*\*\d+\. .*?\*\*$", part, flags=re.M | re.S)
    assert answers, "Write each question as **1. Why?**, with its answer below."
    assert all(answer.strip() for answer in answers)


@each_notebook
def test_the_notes_name_parts_by_titles_that_the_notebook_has(source):
    text = "\n".join(cell.source for cell in prose(guide.notebook(source.name[:2])))
    heading = r"^###? (?:(?:Part|Exercise) \d+\. )?(.*?)(?: \(\d+ minutes?\))?$"
    titles = set(re.findall(heading, text, re.M))
    notes = re.sub(r"`[^`]*`", "`", guide.BLOCK.sub("", notes_on(source)))
    in_italics = re.findall(r"(?<![*\[])\*(\w[^*]*)\*(?!\*)", notes)
    named = {" ".join(title.split()) for title in in_italics}
    assert not named - {re.sub(r"`[^`]*`", "`", title) for title in titles}
    assert not re.findall(r"(?:Exercise|Part)s? \d+", notes), "Numbers change. Use the title."


@pytest.fixture
def long_lesson(monkeypatch):
    """Every notebook becomes one with a core of 204 minutes."""
    cells = [
        new_markdown_cell("## Part 1. Long\n" + "word " * 130 * 200),
        new_markdown_cell("## Part 2. Short\n### Exercise 1. Try"),
        new_code_cell("ex.one.check(1)"),
        new_markdown_cell("## Optional: more"),
        new_code_cell("1"),
    ]
    monkeypatch.setattr(guide, "notebook", lambda number: new_notebook(cells=cells))


def test_an_outline_keeps_a_running_total_of_the_core(long_lesson):
    outline = guide.computed("outline 01")
    assert "| Part 2. Short | Exercise 1. Try (4) | 4 | 204 |" in outline
    assert outline.endswith("more (1).")


def test_a_plan_is_as_long_as_its_cores_make_it(long_lesson):
    assert guide.computed("timetable\n5 | Hello\ncore 01 + 10 | Work").splitlines()[2:] == [
        "| 0:00 | 5 | Hello |",
        "| 0:05 | 214 | Work |",
        "| **3:39** | **219** | **End** |",
    ]
    assert guide.computed("weeks\n1 + core 01 | Work | Read").splitlines()[1:] == [
        "|--:|--:|---|---|",
        "| 1 | 205 | Work | Read |",
    ]


def test_one_notebooks_page_is_filled_alone(long_lesson, tmp_path, monkeypatch):
    monkeypatch.setattr(guide, "DOCS", tmp_path)
    blank = "Above\n<!-- computed: outline 03 -->\n<!-- end -->\nBelow\n"
    for name in ["teaching.md", "teaching-2.md", "teaching-3.md"]:
        (tmp_path / name).write_text(blank, encoding="utf-8")
    guide.main("03")
    changed = [page.name for page in tmp_path.iterdir() if page.read_text("utf-8") != blank]
    assert changed == ["teaching-3.md"]
    with pytest.raises(SystemExit, match="no docs/teaching-4.md"):
        guide.main("04")


@pytest.mark.parametrize(
    "text, message",
    [
        ("<!-- computed: overview -->\nProse", "'overview' lacks its"),
        ("<!-- computed: a -->\nProse\n<!-- computed: b -->\n<!-- end -->", "'a' lacks its"),
        ("<!-- computed: outlines -->\n<!-- end -->", "'outlines' is unknown"),
        ("<!-- computed: timetable\nten | Talk\n-->\n<!-- end -->", "'ten . Talk' does not"),
    ],
)
def test_a_faulty_block_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        guide.filled(text)
