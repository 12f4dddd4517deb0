"""A notebook, run once, and what the pages, slides and handouts read from it."""

import importlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from helpers.kit import Exercise, Question
from helpers.kit.real.hunks import Hunk
from helpers.notebooks import checked_in, lesson_of
from tools.build import execute
from tools.minutes import core_minutes
from tools.site import ROOT, prose
from tools.site.frames import EXPLORER
from tools.sources import is_point, read_source

PRELUDE = f"""
__import__("sys").path.insert(0, {str(ROOT)!r})
__import__("importlib").import_module("tools.site.frames").install()
"""
HEADINGS = ("h1", "h2", "h3", "h4")
CLOSING = "Take it to work"


@dataclass(eq=False)
class Block:
    """Prose, whose `kind` is its HTML tag, or a "cell", "question", "exercise" or "point"."""

    kind: str
    text: str
    section: str  # the title of its `##` section, without the minutes; "" in the opening
    name: str = ""  # of a question or an exercise
    tags: list[str] = field(default_factory=list)
    outputs: list[Any] = field(default_factory=list)

    @property
    def is_prose(self) -> bool:
        return self.kind not in ("cell", "question", "exercise", "point")

    @property
    def optional(self) -> bool:
        return self.section.startswith("Optional")

    @property
    def explorers(self) -> list[dict[str, Any]]:
        return [o["data"][EXPLORER] for o in self.outputs if EXPLORER in o.get("data", {})]


class Lesson:
    def __init__(self, stem: str, notebook: NotebookNode) -> None:
        self.stem, self.package = stem, lesson_of(notebook)
        self.number = int(stem[:2])
        self.minutes = core_minutes({"cells": [c for c in notebook.cells if not is_point(c)]})
        self.with_points = list(blocks_of(notebook))  # only the slides have the points
        self.blocks = [block for block in self.with_points if block.kind != "point"]
        self.core = [block for block in self.blocks if not block.optional]
        self.opening = [block for block in self.blocks[1:] if not block.section]
        self.title = title_of(self.blocks[0].text) if self.number else "Start here"
        self.name = re.sub(r"^\d+\. ", "", self.title)
        self.explorers = [explorer for block in self.blocks for explorer in block.explorers]
        for i, explorer in enumerate(self.explorers, 1):
            explorer["address"] = f"frames/{stem[:2]}-{i}"

    def question(self, block: Block) -> Question:
        return getattr(importlib.import_module(f"{self.package}.questions"), block.name)

    def exercise(self, block: Block) -> Exercise:
        return getattr(importlib.import_module(f"{self.package}.exercises"), block.name)

    def hunk(self, block: Block) -> Hunk | None:
        """The hunk of the real change that a cell shows, if that is all that it does."""
        shown = re.fullmatch(r'real\.hunk\("(\w+)"\)', block.text.strip())
        return shown and importlib.import_module(f"{self.package}.real").hunk(shown[1]).hunk

    def of_kind(self, kind: str) -> list[Block]:
        return [block for block in self.blocks if block.kind == kind]

    def before(self, block: Block) -> list[Block]:
        """The prose that leads up to a block, from the heading or cell before it."""
        return _prose_run(reversed(self.blocks[: self.blocks.index(block)]))[::-1]

    def after(self, block: Block) -> list[Block]:
        return _prose_run(iter(self.blocks[self.blocks.index(block) + 1 :]))

    def since_heading(self, block: Block) -> list[Block]:
        """The nearest heading above a block, and all that lies between the two."""
        above = self.blocks[: self.blocks.index(block)]
        return above[max(i for i, each in enumerate(above) if each.kind in HEADINGS) :]

    @cached_property
    def cover(self) -> Block | None:
        return next((block for block in self.blocks if "cover" in block.tags), None)

    @cached_property
    def has_slides(self) -> bool:
        return any("slide" in block.tags or block.kind == "point" for block in self.with_points)

    @cached_property
    def model(self) -> Path | None:
        folder = ROOT.joinpath(*self.package.split("."), "model")
        return folder if (folder / "__init__.py").exists() else None

    @cached_property
    def pull_request(self) -> tuple[str, str] | None:
        """The name and address of the pull request that the opening links to."""
        text = "\n".join(block.text for block in self.opening)
        found = re.search(r"https://github\.com/([\w.-]+/[\w.-]+)/pull/(\d+)", text)
        return (f"{found[1]} #{found[2]}", found[0]) if found else None

    @cached_property
    def closing(self) -> list[Block]:
        """From the one idea to the end of the checklist. Only a pull request's lesson has these."""
        section = [block for block in self.blocks if block.section == CLOSING]
        blocks = list(itertools.dropwhile(lambda block: not block.text.startswith("**"), section))
        kinds = [block.kind for block in blocks]
        return blocks[: kinds.index("ol") + 1] if self.pull_request and "ol" in kinds else []

    @cached_property
    def idea(self) -> str:
        """The bold sentence that opens "Take it to work", or else the first paragraph."""
        bold = self.closing and re.search(r"\*\*(.+?)\*\*", self.closing[0].text, re.S)
        return " ".join(bold[1].split()) if bold else self.opening[0].text

    @cached_property
    def checklist(self) -> str:
        """The closing questions in Markdown, with the words that lead up to them."""
        text = "\n\n".join(block.text for block in self.closing)
        return re.sub(r"\*\*.+?\*\*\s*", "", text, count=1, flags=re.S)


def run_lesson(source: Path) -> Lesson:
    notebook = read_source(source, for_slides=True)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(PRELUDE))
    notebook = execute(notebook)
    del notebook.cells[0]
    return Lesson(source.stem, notebook)


def blocks_of(notebook: NotebookNode) -> Iterator[Block]:
    section = ""
    for cell in notebook.cells:
        if is_point(cell):
            yield Block("point", cell.source, section)
        elif cell.cell_type == "markdown":
            for tag, text in prose.pieces(cell.source):
                section = title_of(text) if tag == "h2" else section
                yield Block(tag, text, section)
        elif asked := re.fullmatch(r"questions\.(\w+)", cell.source.strip()):
            yield Block("question", cell.source, section, asked[1], cell.metadata.get("tags", []))
        else:
            name, tags = checked_in(cell), cell.metadata.get("tags", [])
            kind = "exercise" if name else "cell"
            yield Block(kind, cell.source, section, name, tags, cell.outputs)


def title_of(heading: str) -> str:
    return re.sub(r"^#+ | \(\d+ minutes?\)$", "", heading)


def _prose_run(blocks: Iterator[Block]) -> list[Block]:
    return list(itertools.takewhile(lambda b: b.is_prose and b.kind not in HEADINGS, blocks))
