"""Blocks on a timeline, and boxes joined by arrows."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from helpers.kit.draw.axes import Scale, tick_label
from helpers.kit.draw.layout import titled
from helpers.kit.draw.shapes import LINE, SMALL, Drawing, arrow, line, rect, text, text_width
from helpers.kit.draw.words import described, listed, toned


class Block(NamedTuple):
    """Something alive from step `first` to step `last`, both included.

    `place` is its lane's index, or its (low, high) extent on a numbered axis.
    """

    label: str
    first: int
    last: int
    place: int | tuple[float, float]
    tone: str = "blue"


class Box(NamedTuple):
    """Lines of text in a box. Arrows find it by `name`, which defaults to its first line."""

    text: str
    tone: str = "plain"
    name: str = ""


def timeline(
    blocks: Sequence[Block],
    steps: Sequence[str],
    title: str = "",
    *,
    lanes: Sequence[str] = (),
    y_label: str = "",
    y_limit: tuple[float, str] | None = None,
    maximum: float = 0,
    now: int | None = None,
    height: float = 220,
    min_step: float = 56,
) -> Drawing:
    """Blocks over named steps, in named `lanes` or else against an axis called `y_label`.

    `now` marks a step, and `maximum` holds the axis still. A label that does not fit its block
    is left out.
    """
    names = [step.split("\n") for step in steps]
    step = max(min_step, *(text_width(part, SMALL) + 8 for name in names for part in name))
    top, width = (0 if lanes else 28), step * len(steps)
    extents = [end for block in blocks if isinstance(block.place, tuple) for end in block.place]
    scale = Scale([*extents, maximum, y_limit[0] if y_limit else 0])
    bottom = top + (28 * len(lanes) if lanes else height)

    def level(value: float) -> float:
        return bottom - height * scale(value)

    marks = [(name, 28 * i + 14.0) for i, name in enumerate(lanes)]
    marks = marks or [(tick_label(tick), level(tick)) for tick in scale.ticks]
    left = max(text_width(name) for name, _ in marks) + 10
    parts = [text(0, 8, y_label, "start"), *(text(left - 8, y, name, "end") for name, y in marks)]
    for i in range(len(steps) + 1):
        parts.append(line([(left + i * step, top), (left + i * step, bottom)], opacity=0.15))
    for i, name in enumerate(names):
        for k, part in enumerate(name):
            parts.append(text(left + (i + 0.5) * step, bottom + 14 * (k + 1), part, size=SMALL))
    if now is not None:
        parts.append(rect(left + now * step, top, step, bottom - top, "plain"))
    for label, first, last, place, tone in blocks:
        if isinstance(place, tuple):
            y, tall = level(place[1]), level(place[0]) - level(place[1])
        else:
            y, tall = 28 * place + 3, 22
        x, wide = left + first * step + 2, (last - first + 1) * step - 4
        parts.append(rect(x, y, wide, tall, tone))
        if tall >= 13 and text_width(label, SMALL) <= wide:
            parts.append(text(x + wide / 2, y + tall / 2, label, size=SMALL))
    parts.append(line([(left, top), (left, bottom), (left + width, bottom)], opacity=0.6))
    if y_limit:
        y = level(y_limit[0])
        parts.append(line([(left, y), (left + width, y)], width=1.5, dashes="5 3"))
        parts.append(text(left + width + 6, y, y_limit[1], "start", SMALL))
        width += 6 + text_width(y_limit[1], SMALL)
    size = max(left + width, text_width(y_label)), bottom + 14 * max(map(len, names)) + 8
    step_names = [" ".join(name) for name in names]
    told = [f"A timeline{f' of {y_label}' if y_label else ''}, over {listed(step_names, ', ')}"]
    told.append(listed(_block_in_words(block, step_names, lanes) for block in blocks))
    if y_limit:
        told.append(f"A dashed line at {tick_label(y_limit[0])}: {y_limit[1]}")
    if now is not None:
        told.append(f"Now: {_step_name(step_names, now)}")
    return titled(title, described(". ".join(told), Drawing(*size, "".join(parts))))


def _step_name(steps: Sequence[str], index: float) -> str:
    return (steps[int(index)] if 0 <= index < len(steps) else "") or f"step {index:g}"


def _block_in_words(block: Block, steps: Sequence[str], lanes: Sequence[str]) -> str:
    first, last = _step_name(steps, block.first), _step_name(steps, block.last)
    when = f"at {first}" if block.first == block.last else f"from {first} to {last}"
    if isinstance(block.place, tuple):
        where = " to ".join(map(tick_label, block.place))
    else:
        where = f"in {lanes[int(block.place)]}" if block.place < len(lanes) else "below"
    return toned(f"{block.label or 'a block'}, {where}, {when}", block.tone)


def boxes(
    columns: Sequence[Sequence[Box | None]],
    arrows: Sequence[tuple[str, ...]] = (),
    title: str = "",
    *,
    headings: Sequence[str] = (),
    gap: float = 60,
) -> Drawing:
    """Columns of boxes in level rows, where None leaves a gap.

    An arrow is (from, to), (from, to, label) or (from, to, label, tone), by the boxes' names.
    """
    gap = max([gap, *(text_width(a[2], SMALL) + 16 for a in arrows if len(a) > 2)])
    tallness = [
        max((LINE * (box.text.count("\n") + 1) + 10 for box in level if box), default=0)
        for level in itertools.zip_longest(*columns)
    ]
    top = LINE + 6 if headings else 0
    x, parts, places = 0.0, [], {}
    for j, entries in enumerate(columns):
        heading = headings[j] if headings else ""
        words = [part for box in entries if box for part in box.text.split("\n")]
        wide = max([text_width(heading, bold=True), *(text_width(part) + 18 for part in words)])
        parts.append(text(x + wide / 2, 9, heading, bold=True))
        for i, box in enumerate(entries):
            if box is None:
                continue
            rows = box.text.split("\n")
            middle = top + sum(tallness[:i]) + 16 * i + tallness[i] / 2
            tall = LINE * len(rows) + 10
            parts.append(rect(x, middle - tall / 2, wide, tall, box.tone))
            for k, part in enumerate(rows):
                parts.append(text(x + wide / 2, middle + LINE * (k - (len(rows) - 1) / 2), part))
            places[box.name or rows[0]] = (x + wide / 2, middle, wide / 2 + 2, tall / 2 + 1)
        x += wide + gap
    parts += [_link(places[a[0]], places[a[1]], *a[2:]) for a in arrows]
    height = top + sum(tallness) + 16 * max(len(tallness) - 1, 0)
    told = _boxes_in_words(columns, arrows, headings)
    return titled(title, described(told, Drawing(x - gap, height, "".join(parts))))


def _boxes_in_words(
    columns: Sequence[Sequence[Box | None]],
    arrows: Sequence[tuple[str, ...]],
    headings: Sequence[str],
) -> str:
    told, shown_as = [], {}
    for entries, heading in itertools.zip_longest(columns, headings[: len(columns)]):
        present = [box for box in entries if box]
        each = listed(toned(box.text.replace("\n", ", "), box.tone) for box in present)
        told.append(f"{heading}: {each}" if heading else each)
        for box in present:
            first_line = box.text.partition("\n")[0]
            shown_as[box.name or first_line] = first_line
    links = []
    for source, target, *rest in arrows:
        label = f", {rest[0]}" if rest and rest[0] else ""
        links.append(f"{shown_as[source]} to {shown_as[target]}{label}")
    if links:
        told.append(f"Arrows: {listed(links)}")
    return ". ".join(filter(None, told))


Place = tuple[float, float, float, float]  # the centre, then half the width and height


def _link(source: Place, target: Place, label: str = "", tone: str = "plain") -> str:
    (x, y, wide, tall), (x2, y2, wide2, tall2) = source, target
    if x == x2:
        way = 1 if y2 > y else -1
        start, end = (x, y + way * tall), (x, y2 - way * tall2)
        return arrow(start, end, tone) + text(x + 8, (start[1] + end[1]) / 2, label, "start", SMALL)
    way = 1 if x2 > x else -1
    start, end = (x + way * wide, y), (x2 - way * wide2, y2)
    middle = (start[0] + end[0]) / 2, (y + y2) / 2 - 9
    return arrow(start, end, tone) + text(*middle, label, size=SMALL)
