"""A drawing in words, for those who cannot see it.

Each kind of chart puts its own account into its SVG, so that the account survives any layout.
What is drawn from bare shapes is told by its labels.
"""

import html
import re
from collections.abc import Iterable

from helpers.kit.draw.shapes import TONES, Drawing

MOST = 40  # items of one list; nobody listens to more
ACCOUNT = re.compile(r"<desc>([^<]*)</desc>")
PIECE = re.compile(rf"{ACCOUNT.pattern}.*?</g>|<text [^>]*>([^<]*)</text>", re.S)


def described(words: str, drawing: Drawing) -> Drawing:
    """A drawing whose labels are told by `words`. It must not have been laid out with others."""
    return drawing._replace(body=f"<g><desc>{html.escape(words)}</desc>{drawing.body}</g>")


def description(drawing: Drawing) -> str:
    """Each chart's account and each other label, in the order in which they were drawn."""
    pieces = [account or label for account, label in PIECE.findall(drawing.body)]
    told = [html.unescape(piece).strip().rstrip(".") for piece in pieces if piece.strip()]
    return listed(told, ". ", most=3 * MOST)


def listed(items: Iterable[str], between: str = "; ", most: int = MOST) -> str:
    every = list(items)
    rest = [f"and {len(every) - most} more"] if len(every) > most else []
    return between.join(every[:most] + rest)


def colour_name(tone: str) -> str:
    """What a caption or a legend would call a tone."""
    return "dotted" if tone == "empty" else TONES[tone][0]


def toned(words: str, tone: str) -> str:
    return words if tone == "plain" else f"{words} ({colour_name(tone)})"
