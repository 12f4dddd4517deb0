"""The builder's own rules, which need no built site."""

import pytest
from bs4 import BeautifulSoup

from helpers.kit import Explorer, Figure, Slider, diff, draw, source, table
from helpers.kit.real.hunks import RealFile, Row, Side
from tools.site import frames, prose, real, slides
from tools.site.lessons import Block


@pytest.mark.parametrize(
    ("text", "folder", "wanted"),
    [
        ("[two](02_group_conv.ipynb)", "notebooks", "[two](../lessons/02_group_conv.html)"),
        ("[`a`](fidelity.md#b)", "docs", "[`a`](../docs/fidelity.html#b)"),
        ("[who](../helpers/digits/CREDIT.md)", "docs", "[who](../credits.html)"),
        ("[a tool](../tools/build.py)", "docs", "a tool"),
        ("`table[i](x)`", "docs", "`table[i](x)`"),
        ("[it](https://example.org/a.md)", "docs", "[it](https://example.org/a.md)"),
    ],
)
def test_a_link_leads_to_the_page_that_its_file_became(text, folder, wanted):
    assert prose.relinked(text, folder) == wanted


def test_an_explorer_with_too_many_settings_is_refused_by_name():
    wide = Slider("", range(100), 0)
    explorer = Explorer(lambda x, y: Figure(draw.grid([[x, y]]), ""), x=wide, y=wide)
    with pytest.raises(ValueError, match=r"\['x', 'y'\] have 10000 settings"):
        frames.capture(explorer)


LONG = 'def f():\n    """' + "costs $1 < 2\n    " * 60 + '"""'


@pytest.mark.parametrize(
    "shown",
    [source(LONG), diff("a\nb", LONG), table(["n"], [[n] for n in range(30)])],
    ids=["source", "diff", "table"],
)
def test_a_long_output_is_spread_over_slides_and_loses_nothing(shown):
    def body(markup):
        assert markup.count("<span") == markup.count("</span")
        return BeautifulSoup(markup, "html.parser").select_one("pre, tbody").get_text()

    parts = slides.split(shown.markup)
    assert len(parts) == 3 and "".join(map(body, parts)) == body(shown.markup)


@pytest.mark.parametrize(("count", "parts"), [(5, 1), (40, 6)])
def test_a_long_hunk_is_spread_over_slides_and_loses_no_open_row(count, parts):
    file = RealFile("made/up", "a" * 40, "sums.py", "MIT", "", 1)
    rows = [Row(n, n, "same", 0, "word " * 30, fold=n == 2) for n in range(count)]
    tables = real.for_slides([Side("Before", file, rows), Side("After", file, rows)], "A note.")
    shown = BeautifulSoup("".join(tables), "html.parser").select(".five-prs-row")
    assert [int(row["data-first"]) for row in shown] == 2 * [n for n in range(count) if n != 2]
    assert len(tables) >= parts and (len(tables) == 1) == (parts == 1)


def test_a_patch_of_several_files_gives_each_a_slide():
    files = [f"<p>{name}</p>{diff('a', name).markup}" for name in ("one", "two")]
    parts = slides.split(f"{slides.OUTPUT}{''.join(files)}</div>")
    assert parts == [f"{slides.OUTPUT}{file}</div>" for file in files]


def test_a_point_keeps_its_notes_off_the_slide_and_needs_them():
    slide = slides.point(Block("point", "### Two copies\n\n- One is stale.\n---\nAsk why.", ""))
    assert slide.title == "Two copies" and "stale" in slide.body and "Ask" not in slide.body
    assert "Ask why." in slide.notes
    held = slides.point(Block("point", "### Why?\n- Seen.\n\n. . .\n\n- Held.\n---\nAsk.", ""))
    assert BeautifulSoup(held.body, "html.parser").select_one(".fragment").text.strip() == "Held."
    assert not slides.point(Block("point", "### For the next cell\n\n---\nAsk.", "")).body
    with pytest.raises(ValueError, match="A point needs"):
        slides.point(Block("point", "### Two copies\n\n- One is stale.", ""))
