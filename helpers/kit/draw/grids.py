"""Arrays as boxes with numbers in them, or as grey pictures."""

import base64
import struct
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.kit.draw.layout import titled
from helpers.kit.draw.shapes import FONT, LINE, SMALL, Drawing, label_of, rect, text, text_width
from helpers.kit.draw.words import MOST, described, listed, toned


def grid(
    values: Any,
    title: str = "",
    *,
    tone: str | Callable[[int, int], str] = "plain",
    rows: Sequence[object] = (),
    columns: Sequence[object] = (),
    cell: float = 28,
    min_width: float = 0,
) -> Drawing:
    """One box per value of a row, or of a list of rows, which may differ in length.

    None leaves a gap. `tone` is one tone, or a function of (row, column). `rows` and `columns`
    are labels. `cell` is a box's height; boxes widen to fit their text.
    """
    table = values.tolist() if isinstance(values, np.ndarray) else list(values)
    if not table or not isinstance(table[0], list | tuple | range | np.ndarray):
        table = [table]
    size = FONT if cell >= 24 else SMALL
    labels = {
        (i, j): label_of(value)
        for i, entries in enumerate(table)
        for j, value in enumerate(entries)
        if value is not None
    }
    width = max(
        [cell, min_width]
        + [text_width(words, size) + 8 for words in set(labels.values())]
        + [text_width(str(name), SMALL) + 4 for name in columns]
    )
    left = max((text_width(str(name)) + 8 for name in rows), default=0)
    top = LINE if len(columns) else 0
    parts = [text(left + (j + 0.5) * width, 8, str(c), size=SMALL) for j, c in enumerate(columns)]
    parts += [text(left - 8, top + (i + 0.5) * cell, str(r), "end") for i, r in enumerate(rows)]
    told: dict[int, list[str]] = {}
    for (i, j), words in labels.items():
        x, y = left + j * width, top + i * cell
        its_tone = tone(i, j) if callable(tone) else tone
        parts.append(rect(x + 1.5, y + 1.5, width - 3, cell - 3, its_tone))
        name = f"{columns[j]}: " if j < len(columns) and str(columns[j]) else ""
        told.setdefault(i, []).append(toned(name + (words or "blank"), its_tone))
        parts.append(text(x + width / 2, y + cell / 2, words, size=size))
    across = max(len(columns), *map(len, table))
    boxes = Drawing(left + across * width, top + len(table) * cell, "".join(parts))
    return titled(title, described(_rows_in_words(told, rows), boxes))


def _rows_in_words(told: dict[int, list[str]], names: Sequence[object]) -> str:
    lines = []
    for i, entries in told.items():
        name = str(names[i]) if i < len(names) else ""
        lead = f"Row {name or i}: " if name or len(told) > 1 else ""
        lines.append(lead + listed(entries, ", "))
    longest = max(map(len, told.values()), default=1)
    return listed(lines, ". ", most=4 * MOST // min(longest, MOST))


def image(
    values: ArrayLike,
    title: str = "",
    *,
    zoom: float = 1,
    limits: tuple[float, float] | None = None,
) -> Drawing:
    """A grey (H, W) or colour (H, W, 3) picture. `limits` are the values of black and white."""
    array = np.asarray(values, dtype=np.float64)
    low, high = limits or (np.nanmin(array), np.nanmax(array))
    shades = np.nan_to_num((array - low) / ((high - low) or 1)).clip(0, 1)
    data = base64.b64encode(_png((shades * 255).round().astype(np.uint8))).decode("ascii")
    height, width = array.shape[0] * zoom, array.shape[1] * zoom
    body = (
        f'<image width="{width:g}" height="{height:g}" image-rendering="optimizeSpeed" '
        f'style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>'
        f'<rect width="{width:g}" height="{height:g}" fill="none" stroke="grey"/>'
    )
    words = f"A picture, {array.shape[1]} pixels wide and {array.shape[0]} high"
    return titled(title, described(words, Drawing(width, height, body)))


def _png(pixels: np.ndarray) -> bytes:
    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    height, width = pixels.shape[:2]
    header = struct.pack(">IIBBBBB", width, height, 8, 0 if pixels.ndim == 2 else 2, 0, 0, 0)
    # Level 0 only stores, so every zlib gives the same bytes and a rebuild changes nothing.
    lines = zlib.compress(b"".join(b"\0" + line.tobytes() for line in pixels), 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + lines) + chunk(b"IEND")
