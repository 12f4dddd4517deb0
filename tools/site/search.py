"""What the search page looks through: the passages of the built pages."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

from tools.site import write

# marks.js has these two as well, to find a passage again in its page.
PASSAGE = "h1, h2, h3, h4, p, li, tr, pre, figcaption, legend, .five-prs-row"
# Answers, labels, controls, and what changes as the reader plays.
LEFT_OUT = ".options, .find-line > div, .help, .explorer, svg, style, .ways, .minutes, .of-the-page"
IMPORTS = re.compile(r"^[\s+-]*(?:import .*|from \S+ import (?:\([^)]*\)|.*))$", re.M)
WITH_ANSWERS = re.compile(r"docs/teaching-\d")
START = 40  # characters, by which a passage is known


def build(names: list[str], site: Path) -> None:
    pages = [page_entry(name, (site / f"{name}.html").read_bytes()) for name in names]
    write(site / "_static/passages.js", f"window.PAGES = {json.dumps(pages)};\n")
    (site / "searchindex.js").unlink()  # Sphinx's own, which knows only which page has a word


def page_entry(name: str, html: bytes) -> dict[str, Any]:
    main = BeautifulSoup(html, "html.parser", from_encoding="utf-8").main
    assert main and main.h1
    for unwanted in main.select(LEFT_OUT):
        unwanted.extract()
    return {
        "address": f"{name}.html",
        "title": main.h1.get_text().strip(),
        "answers": bool(WITH_ANSWERS.match(name)),
        "passages": list(passages(main)),
    }


def passages(main: Tag) -> Iterator[dict[str, Any]]:
    anchor = heading = ""
    for passage in main.select(PASSAGE):
        if passage.name != "tr" and (passage.select_one(PASSAGE) or passage.find_parent("tr")):
            continue  # only the innermost counts, and a table's row is one passage
        text = passage.get_text()
        start = "".join(text.split())[:START]
        if passage.name in ("h1", "h2", "h3") and passage.parent and passage.parent.get("id"):
            anchor, heading = str(passage.parent["id"]), text.strip()
        if passage.name == "pre":
            if lines := passage.find_all("div"):  # a diff
                text = "\n".join(line.get_text() for line in lines)
            text = IMPORTS.sub("", text)
        elif passage.name == "tr":
            text = " · ".join(cell.get_text() for cell in passage.select("th, td"))
        elif passage.name == "div":
            text = passage.get_text(" ")
        if text.strip():
            yield {
                "anchor": anchor,
                "heading": heading,
                "start": start,
                "kind": passage.name,
                "folded": bool(passage.find_parent(class_="fold")),
                "text": " ".join(text.split()),
            }
