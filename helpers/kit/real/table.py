"""A hunk as a reviewer would see it. The styles are inline, to survive an untrusted notebook."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from html import escape as attribute

from helpers.kit.code import WRAPS
from helpers.kit.markup import PRE, escape, paragraph, rgba, rich
from helpers.kit.real.hunks import RealFile, Row, Side

Texts = Mapping[RealFile, Sequence[str]]  # the lines of those real files that the learner has
Picker = Callable[[Row], str]  # the HTML of a row's radio button

SIGNS = {"same": "", "added": "+", "removed": "\N{MINUS SIGN}", "changed": "~"}
WASHES = {"added": "green", "removed": "red", "changed": "orange"}
LINE = f"1px solid {rgba('grey', 0.35)}"
SMALL = "font-size:0.88em"
MONO = f"font-family:monospace;{SMALL};line-height:1.7;white-space:nowrap"


def table(sides: Sequence[Side], texts: Texts | None = None, pick: Picker | None = None) -> str:
    """Before beside after, if there is room. Two runs from one side stand one above the other."""
    basis = "22em" if len({side.label for side in sides}) > 1 else "90%"
    width = max(len(row.numbers) for side in sides for row in side.rows)  # so that indents line up
    boxes = "".join(_side(side, (texts or {}).get(side.file), pick, basis, width) for side in sides)
    marks = {row.mark for side in sides for row in side.rows}
    key = [f"{sign} {mark}" for mark, sign in SIGNS.items() if sign and mark in marks]
    legend = "; ".join(["Real line numbers, with each statement in our own words", *key])
    return (
        '<div class="five-prs-sides" style="display:flex;flex-wrap:wrap;align-items:flex-start">'
        f'{boxes}</div><div style="{SMALL};margin:0 0 4px">{legend}.</div>'
    )


def as_text(sides: Sequence[Side]) -> str:
    lines = []
    for side in sides:
        lines.append(f"{side.label}: {side.file.path}")
        for row in side.rows:
            sign = SIGNS[row.mark].replace("\N{MINUS SIGN}", "-")  # for any console
            ours = f" (ours: {row.ours})" if row.ours else ""
            folded = " [folded]" if row.fold else ""
            lines.append(f"{row.numbers:>9} {sign:1} {'  ' * row.depth}{row.says}{ours}{folded}")
    return "\n".join(lines)


def _side(
    side: Side, text: Sequence[str] | None, pick: Picker | None, basis: str, width: int
) -> str:
    file, first, last = side.file, side.rows[0].first, side.rows[-1].last
    body = ""
    for folded, run in itertools.groupby(side.rows, key=lambda row: row.fold):
        rows = list(run)
        markup = "".join(_row(row, width, text, None if folded else pick) for row in rows)
        body += _fold(rows, markup) if folded else markup
    opens = 'target="_blank" rel="noopener" style="text-decoration:underline"'
    link = f'<a href="{file.link(first, last)}" {opens}>'
    place = f"{link}{escape(file.path.rpartition('/')[2])}, lines {first}-{last}</a>"
    head = f"<b>{escape(side.label)}</b> &middot; {place}"
    credit = f"The real text is from {file.repo}, under the {file.licence} licence."
    foot = f'<div style="padding:2px 8px;{SMALL}">{credit}</div>' if text else ""
    # The website's script reads these, to download the file by itself.
    facts = {"address": file.address, "sha256": file.sha256, "size": file.size, "credit": credit}
    data = "".join(f' data-{name}="{attribute(str(value))}"' for name, value in facts.items())
    box = f"flex:1 1 {basis};min-width:0;margin:4px 8px 4px 0;border:{LINE}"
    head = f'<div style="padding:3px 8px;background-color:{rgba("grey", 0.12)}">{head}</div>'
    return f'<div class="five-prs-side"{data} style="{box}">{head}{body}{foot}</div>'


def _fold(rows: list[Row], markup: str) -> str:
    span = rows[0]._replace(last=rows[-1].last)
    style = f"cursor:pointer;padding:1px 8px;{SMALL}"
    summary = f'<summary style="{style}">{span.name}: not needed here</summary>'
    return f'<details style="border-top:{LINE}">{summary}{markup}</details>'


def _row(row: Row, width: int, text: Sequence[str] | None, pick: Picker | None) -> str:
    ours = f' <i style="{SMALL}">(ours: <code>{escape(row.ours)}</code>)</i>' if row.ours else ""
    sign = f'role="img" aria-label="{row.mark}"' if SIGNS[row.mark] else ""
    cells = (
        f'<span style="flex:0 0 auto;width:{0.62 * width + 0.5:.1f}em;{MONO}">{row.numbers}</span>'
        f'<b {sign} style="flex:0 0 auto;width:{1.3 + 1.2 * row.depth:.1f}em">{SIGNS[row.mark]}</b>'
        f'<span style="flex:1 1 0%;min-width:0">{rich(row.says)}{ours}</span>'
    )
    layout = "display:flex;padding:2px 8px"
    if pick:
        words = f'<label style="{layout};cursor:pointer">{pick(row)}{cells}</label>'
    else:
        words = f'<div style="{layout}">{cells}</div>'
    wash = rgba(WASHES[row.mark], 0.16) if row.mark in WASHES else "transparent"
    return (
        f'<div class="five-prs-row" data-first="{row.first}" data-last="{row.last}" '
        f'style="border-top:{LINE};background-color:{wash}">'
        f"{words}{_real(text[row.first - 1 : row.last]) if text else ''}</div>"
    )


def _real(lines: Sequence[str]) -> str:
    style = f"{PRE};margin:0 8px 4px;{SMALL};line-height:1.35;{WRAPS}"
    code = escape("\n".join(lines))
    return f'<pre class="five-prs-real" style="{style}">{code}</pre>'


def noted(title: str, markup: str, note: str) -> str:
    """A table between its title and its note."""
    return paragraph(f"<b>{rich(title)}</b>") + markup + paragraph(rich(note))
