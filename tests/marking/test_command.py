"""The command, and the two files that it writes."""

import csv
import io
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, strategies as st

from helpers.caching import exercises as ex, questions
from helpers.cli import main
from helpers.marking.marks import Mark, as_csv
from helpers.marking.report import report
from helpers.marking.submission import submission
from helpers.marking.supervisor import Result
from tests.marking.pupils import code, copy_of, rows_in, saved, solved_cell, vote

ZOE = "week 1/zoë_1234_02_group_conv (1).ipynb"  # the wrong lesson's name, too
STRIDE = "sneaky = [Call(8), Edit('strides', 2), Call(8)]\nex.sneaky.check(sneaky)"
RAISES = "def agrees(*_):\n    raise ValueError('<img src=x> by Zoë')\nex.agrees.check(agrees)"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """A folder with `in`, a class's files, and `out`, their marks."""
    root = tmp_path_factory.mktemp("room")
    zoe = copy_of(freeze=solved_cell("freeze"), sneaky=STRIDE, agrees=RAISES)
    wrong = next(option for option in questions.saving.options if option != questions.saving.answer)
    choice = vote("saving", questions.saving, wrong, questions.saving.answer)
    zoe["cells"].insert(4, code("open('litter.txt', 'w').close()", [choice]))
    files = {
        ZOE: saved(zoe),
        "=1+1.ipynb": saved(copy_of(sneaky=STRIDE)),
        "cut&amp;short.ipynb": saved(zoe)[:500],
        "other.ipynb": saved({"cells": [code("print(1)")]}),
    }
    (root / "in/week 1").mkdir(parents=True)
    for name, data in files.items():
        (root / "in" / name).write_bytes(data)
    main(["--mark", str(root / "in"), "--out", str(root / "out")])
    left = [path for path in (root / "in").rglob("*") if path.is_file()]
    assert {p.relative_to(root / "in").as_posix(): p.read_bytes() for p in left} == files
    return root


def test_every_file_gets_a_row(room):
    rows = rows_in(room / "out")
    assert set(rows) == {ZOE, "'=1+1.ipynb", "cut&amp;short.ipynb", "other.ipynb"}
    assert list(rows[ZOE].values())[1:7] == ["01_caching_pitfalls", "1", "6", "0", "2", ""]
    assert (rows[ZOE]["predictions"], rows[ZOE]["right_first_time"]) == ("1", "0")
    assert "JSON is broken" in rows["cut&amp;short.ipynb"]["notes"]
    assert "not one of this course's" in rows["other.ipynb"]["notes"]
    assert rows["other.ipynb"]["core"] == ""  # not a mark of zero


@pytest.mark.browser
def test_the_report_shows_names_only_when_asked_and_fits_a_phone(room, chromium):
    from playwright.sync_api import sync_playwright

    from tools.browser import QUIET, find_chromium

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=find_chromium(), args=QUIET)
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.goto((room / "out/report.html").as_uri())
        projected = page.inner_text("body")
        page.get_by_label("Show names").check()
        page.get_by_text("Not yet: agrees").click()
        named = page.inner_text("body")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for private in (ZOE, "=1+1.ipynb", "cut&amp;short.ipynb", "<img src=x> by Zoë"):
        assert private in named and private not in projected
    assert "completion marks" in projected and "Passed, out of 2: 1, 0, 0, 0, 0, 0." in projected
    told = re.escape(ex.sneaky.mistakes[1].message)
    assert re.search(rf"2\sof\s2\s+Exercise 2.*\s+2 told: {told}", projected)
    assert projected.index("What to teach again") < projected.index("Core exercises")
    assert re.search("0 of 1 chose ., the right answer", projected)


def test_the_review_labs_sets_are_counted_apart():
    work = submission(saved(copy_of("06")))
    blank = {step.name: Result() for step in work.outline.exercises}
    before = Mark("before", work, blank | dict.fromkeys(["a1", "a2"], Result("passed")))
    after = Mark("after", work, blank | dict.fromkeys(["a1", "b1", "b2", "b3"], Result("passed")))
    assert (after.row()["set_a"], after.row()["set_b"]) == (1, 3)
    set_a, set_b = report([before, after]).split("<h3>Set B</h3>")
    assert "2 of 2 tried this set, and passed 1.5 on average" in set_a
    assert "1 of 2 tried this set, and passed 3.0 on average" in set_b


def test_an_earlier_report_is_never_overwritten(room, tmp_path, monkeypatch):
    before = (room / "out/report.html").read_bytes()
    with pytest.raises(SystemExit, match="already there"):
        main(["--mark", str(room / "in"), "--out", str(room / "out")])
    assert (room / "out/report.html").read_bytes() == before
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        main([f"--mark={room / 'in/other.ipynb'}"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["marks", "marks-2"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("--mark missing", "no folder or zip"),
        ("--mark empty", "no notebooks"),
        ("--mark bad.zip", "Cannot open"),
        ("--mark a.ipynb --out bad.zip", "a file, not a folder"),
        ("--mark", "expected one argument"),
        ("--out here", "required: --mark"),
        ("--mark empty --solved", "unrecognized arguments: --solved"),
        ("--mark=", "name is empty"),
        ("--makr empty", "did you mean --mark"),
    ],
)
def test_bad_arguments_name_the_cause(words, reason, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    for name in ("bad.zip", "a.ipynb"):
        (tmp_path / name).write_bytes(b"PK")
    with pytest.raises(SystemExit) as stop:
        main(words.split())
    assert reason in f"{stop.value}{capsys.readouterr().err}"
    assert len(list(tmp_path.iterdir())) == 3


def tags_in(page):
    parser, tags = HTMLParser(), []
    parser.handle_starttag = lambda *tag: tags.append(tag)
    parser.feed(page)
    return tags


WORK = submission(saved(copy_of()))


@given(st.text("=+-@\t\r\n\",; <>/&'a", min_size=1, max_size=12))
def test_a_learners_text_stays_text(text):
    def marks(words):
        results = {step.name: Result("not yet", "error", words) for step in WORK.outline.exercises}
        return [Mark(words, WORK, results, [words]), Mark(words, remarks=[words])]

    assert tags_in(report(marks(text), [text])) == tags_in(report(marks("a"), ["a"]))
    for delimiter in ",;":
        rows = list(csv.reader(io.StringIO(as_csv(marks(text))), delimiter=delimiter))
        assert not [c for row in rows for c in row if c.lstrip().startswith(tuple("=+-@"))]
