"""Markdown from the repository, with its links turned to the site's own addresses."""

import posixpath
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markupsafe import Markup

MARKDOWN = MarkdownIt("commonmark").enable("table")
# What each of the repository's files becomes. A link to any other keeps only its words.
ADDRESSES = {
    r"notebooks/(?:source/)?(\d\d_\w+)\.(?:ipynb|py)": r"lessons/\1.html",
    r"docs/([\w-]+)\.md": r"docs/\1.html",
    r"(docs/[\w-]+\.png)": r"\1",
    r"helpers/(\w+)/model(?:/\w+\.py)?": r"models/\1.html",
    r"README\.md": "install.html",
    r"LICENSE|.*/CREDIT\.md": "credits.html",
}
CODE_OR_LINK = re.compile(r"(`+).*?\1|\[((?:[^\[\]]|\[[^\]]*\])*)\]\(([^)\s]+)\)", re.S)


def relinked(text: str, folder: str = "notebooks", root: str = "../") -> str:
    """Text from a folder of the repository, for a page that reaches the site's top by `root`."""

    def link(found: re.Match[str]) -> str:
        code, words, target = found.groups()
        if code or re.match(r"\w+:|#", target):
            return found[0]
        path, mark, anchor = target.partition("#")
        path = posixpath.normpath(posixpath.join(folder, path))
        for pattern, address in ADDRESSES.items():
            if known := re.fullmatch(pattern, path):
                return f"[{words}]({root}{known.expand(address)}{mark}{anchor})"
        return words

    return CODE_OR_LINK.sub(link, text)


def html(text: str, folder: str = "notebooks", root: str = "../") -> Markup:
    return Markup(MARKDOWN.render(relinked(text, folder, root)))


def inline(text: str, folder: str = "notebooks", root: str = "../") -> Markup:
    return Markup(MARKDOWN.renderInline(relinked(text, folder, root)))


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each heading, paragraph, list or table, with its tag: ("h2", "## Title"), ("p", ...)."""
    lines = text.split("\n")
    for token in MARKDOWN.parse(text):
        if token.level == 0 and token.map:
            yield token.tag, "\n".join(lines[slice(*token.map)]).strip()
