"""A lesson's terms: the words that its core puts in bold, as the glossary explains them there."""

import re

from markupsafe import Markup

from tools.site import ROOT, prose
from tools.site.lessons import Lesson

ENTRY = re.compile(r"^\| \*\*(.+?)\*\* \| (?:\d\. )?(.+) \| ([\d, ]+) \|$", re.M)


def terms(lesson: Lesson) -> dict[Markup, Markup]:
    """In the order in which the lesson meets them. Bold that is only emphasis has no entry."""
    entries = ENTRY.findall((ROOT / "docs/glossary.md").read_text(encoding="utf-8"))
    text = " ".join(" ".join(block.text.split()) for block in lesson.core if block.is_prose)
    return {
        prose.inline(term): prose.inline(meaning, "docs")
        for bold in re.findall(r"\*\*(.+?)\*\*", text)
        for term, meaning, notebooks in entries
        if lesson.stem[:2] in notebooks and is_form_of(bold, term)
    }


def is_form_of(bold: str, term: str) -> bool:
    """Whether "Hunks" or "tracing" stands for the entry "hunk" or "trace"."""
    stem = re.escape(term.lower().strip("`").removesuffix("e"))
    return bool(re.fullmatch(f"{stem}(e?s?|ed|ing)", bold.lower().strip("`")))
