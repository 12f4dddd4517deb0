"""Bars, lines and labelled points."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from helpers.kit.draw.axes import Frame, Scale
from helpers.kit.draw.layout import column, row, titled
from helpers.kit.draw.shapes import (
    LINE,
    SMALL,
    Drawing,
    colour_of,
    label_of,
    line,
    rect,
    text,
    text_width,
)

Limit = tuple[float, str]  # a value to mark with a dashed line, and its label
SERIES = [("blue", ""), ("focus", "7 4"), ("good", "2 3"), ("purple", "10 3 2 3"), ("bad", "4 8")]


def bars(
    values: Mapping[str, float],
    title: str = "",
    *,
    unit: str,
    tone: str | Mapping[str, str] = "blue",
    limit: Limit | None = None,
    maximum: float = 0,
    label: Callable[[float], str] | None = None,
    length: float = 340,
) -> Drawing:
    """Horizontal bars from zero, each with its number. `maximum` holds the scale still."""
    most = max(*values.values(), maximum, limit[0] if limit else 0) or 1
    left, top = max(map(text_width, values)) + 10, LINE if limit else 0
    height, parts = top + 26 * len(values), []
    numbers = [f"{(label or _number)(value)} {unit}".strip() for value in values.values()]
    for i, ((name, value), number) in enumerate(zip(values.items(), numbers)):
        y, size = top + 26 * i, length * value / most
        parts.append(text(left - 8, y + 13, name, "end"))
        parts.append(rect(left, y + 3, size, 20, tone if isinstance(tone, str) else tone[name]))
        # With a limit the numbers line up on the right, where its line cannot cross them.
        parts.append(text(left + (length if limit else size) + 8, y + 13, number, "start"))
    parts.append(line([(left, top), (left, height)], opacity=0.6))
    width = left + length + 8 + max(map(text_width, numbers))
    if limit:
        x, half = left + length * limit[0] / most, text_width(limit[1], SMALL) / 2
        parts.append(line([(x, top - 2), (x, height)], width=1.5, dashes="5 3"))
        parts.append(text(max(x, half), 7, limit[1], size=SMALL))
        width = max(width, max(x, half) + half)
    return titled(title, Drawing(width, height, "".join(parts)))


def lines(
    series: Mapping[str, tuple[Iterable[float], Iterable[float]]],
    title: str = "",
    *,
    x_label: str,
    y_label: str,
    log_x: bool = False,
    log_y: bool = False,
    x_limit: Limit | None = None,
    y_limit: Limit | None = None,
    size: tuple[int, int] = (480, 190),
) -> Drawing:
    """Up to five named lines, each given as (xs, ys) and drawn with dashes of its own."""
    paths = {name: list(zip(xs, ys)) for name, (xs, ys) in series.items()}
    points = [point for path in paths.values() for point in path]
    frame, body = _frame(points, (x_label, y_label), (log_x, log_y), (x_limit, y_limit), size)
    keys = []
    for (name, path), (tone, dashes) in zip(paths.items(), SERIES[: len(paths)], strict=True):
        placed, colour = [frame.point(*point) for point in path], colour_of(tone)
        body += line(placed, colour, 2.2, dashes)
        body += "".join(_dot(x, y, 3, colour) for x, y in placed if len(placed) <= 30)
        key = line([(0, 9), (32, 9)], colour, 2.2, dashes) + text(38, 9, name, "start")
        keys.append(Drawing(38 + text_width(name), LINE, key))
    chart = frame.around(body)
    if len(keys) > 1:
        chart = row(chart, column(*keys, gap=4), gap=12, centred=True)
    return titled(title, chart)


def scatter(
    points: Mapping[str, tuple[float, float]],
    title: str = "",
    *,
    x_label: str,
    y_label: str,
    tone: str | Mapping[str, str] = "blue",
    log_x: bool = False,
    log_y: bool = False,
    x_limit: Limit | None = None,
    y_limit: Limit | None = None,
    size: tuple[int, int] = (480, 190),
) -> Drawing:
    """Named points, each a small square in its tone."""
    found = list(points.values())
    frame, body = _frame(found, (x_label, y_label), (log_x, log_y), (x_limit, y_limit), size)
    taken: list[tuple[float, float, float]] = []
    for name in sorted(points, key=lambda name: points[name][1]):
        x, y = frame.point(*points[name])
        start, end, level = x + 12, x + 12 + text_width(name), min(y, frame.bottom - 8)
        while any(start < b and a < end and abs(level - c) < 16 for a, b, c in taken):
            level -= 4  # a label rises until it is clear of the others
        taken.append((start, end, level))
        body += rect(x - 6, y - 6, 12, 12, tone if isinstance(tone, str) else tone[name])
        body += text(start, level, name, "start")
    margin = max((end for _, end, _ in taken), default=0) - frame.right
    return titled(title, frame.around(body, margin))


def limit_lines(frame: Frame, x_limit: Limit | None, y_limit: Limit | None) -> str:
    body = ""
    if x_limit:
        x = frame.point(x_limit[0], 0)[0]
        body += line([(x, frame.top), (x, frame.bottom)], width=1.5, dashes="5 3")
        side = (x + 5, "start") if x < frame.left + frame.width / 2 else (x - 5, "end")
        body += text(side[0], frame.top - 5, x_limit[1], side[1], SMALL)
    if y_limit:
        y = frame.point(0, y_limit[0])[1]
        body += line([(frame.left, y), (frame.right, y)], width=1.5, dashes="5 3")
        body += text(frame.right - 2, y - 8, y_limit[1], "end", SMALL)
    return body


def _frame(
    points: Sequence[tuple[float, float]],
    labels: tuple[str, str],
    logs: tuple[bool, bool],
    limits: tuple[Limit | None, Limit | None],
    size: tuple[int, int],
) -> tuple[Frame, str]:
    x, y = (
        Scale([point[axis] for point in points] + ([limit[0]] if limit else []), logs[axis])
        for axis, limit in enumerate(limits)
    )
    frame = Frame(x, y, *labels, size)
    return frame, limit_lines(frame, *limits)


def _dot(x: float, y: float, radius: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}"/>'


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else label_of(value)
