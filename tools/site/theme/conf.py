"""Sphinx's settings. It runs in the build's own environment, which has no `helpers`."""

import re
from typing import Any

project = html_title = "Five Pull Requests"
extensions = ["myst_parser"]
myst_all_links_external = True  # they are already the site's own addresses
smartquotes = False  # or `--solved` would lose a dash
highlight_language = "none"
suppress_warnings = ["myst.header", "misc.highlighting_failure"]
html_theme, templates_path, html_static_path = "basic", ["."], ["static"]
html_copy_source = html_use_index = html_permalinks = False


def name_sections(_app: Any, document: Any) -> None:
    """Give headings the anchors that GitHub gives them, less the minutes, which often change."""
    taken: list[str] = []
    for section in document.findall(lambda node: node.tagname == "section"):
        title = re.sub(r' <span class="minutes">.*', "", section[0].astext())
        anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        section["ids"] = [f"{anchor}-{taken.count(anchor)}" if anchor in taken else anchor]
        taken.append(anchor)


def setup(app: Any) -> None:
    app.connect("doctree-read", name_sections, priority=100)  # before the contents are gathered
