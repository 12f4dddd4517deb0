"""Cards and tables in HTML that survives an untrusted notebook and suits both themes."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

# Mid-tones, laid on as thin washes: the theme's own text colour stays legible over them.
COLOURS = {
    "grey": (128, 128, 128),
    "blue": (40, 130, 230),
    "purple": (160, 100, 225),
    "green": (30, 160, 95),
    "orange": (235, 140, 20),
    "red": (225, 70, 70),
}
TEXT_SIZE = "var(--jp-content-font-size1, 14px)"  # grows with the theme and in presentation mode
PRE = "margin:4px 0;padding:0;background:transparent;color:inherit;word-break:normal"
TABLE = "table-layout:auto;font-size:0.95em"


@dataclass(frozen=True, repr=False)
class Shown:
    """Something to display: rich in a notebook, plain text elsewhere."""

    text: str
    markup: str
    mimetype: str = "text/html"

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": self.text, self.mimetype: self.markup}


def rgba(colour: str, opacity: float = 1) -> str:
    return "rgba({},{},{},{})".format(*COLOURS[colour], opacity)


def escape(text: str) -> str:
    """Text that stays text. The spans keep MathJax from reading $...$ as a formula."""
    return html.escape(text).replace("$", "<span>$</span>")


def rich(text: str) -> str:
    """Escaped text, with `backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def linked(text: str) -> str:
    """As `rich`, with [words](01_name.ipynb) as a link. Only for the course's own words."""
    return re.sub(r"\[([^\]]+)\]\((\d\d_\w+\.ipynb)\)", r'<a href="\2">\1</a>', rich(text))


def paragraph(markup: str) -> str:
    return f'<div style="margin:4px 0">{markup}</div>'


def preformatted(text: str) -> str:
    return f'<pre style="{PRE};white-space:pre-wrap">{escape(text)}</pre>'


def card(colour: str, markup: str) -> str:
    return (
        f'<div style="border-left:4px solid {rgba(colour)};background-color:{rgba(colour, 0.1)};'
        f'padding:6px 12px;margin:2px 0;max-width:56em;line-height:1.5">{markup}</div>'
    )


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Shown:
    """A table with one heading per column."""
    body = [[str(cell) for cell in row] for row in rows]

    def line(tag: str, cells: Sequence[str]) -> str:
        return "".join(f'<{tag} style="text-align:left">{rich(cell)}</{tag}>' for cell in cells)

    lines = "".join(f"<tr>{line('td', row)}</tr>" for row in body)
    return Shown(
        "\n".join(" | ".join(row) for row in [header, *body]),
        f'<table style="margin-left:0;{TABLE}">'
        f"<thead><tr>{line('th', header)}</tr></thead><tbody>{lines}</tbody></table>",
    )
