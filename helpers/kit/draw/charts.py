"""Bars, lines and labelled points."""

from collections.abc import Callable, Iterable, Mapping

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
from helpers.kit.draw.words import described, listed, toned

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
    told = []
    for i, ((name, value), number) in enumerate(zip(values.items(), numbers)):
        y, size = top + 26 * i, length * value / most
        parts.append(text(left - 8, y + 13, name, "end"))
        parts.append(rect(left, y + 3, size, 20, tone if isinstance(tone, str) else tone[name]))
        # With a limit the numbers line up on the right, where its line cannot cross them.
        parts.append(text(left + (length if limit else size) + 8, y + 13, number, "start"))
        told.append(toned(f"{name}: {number}", "plain" if isinstance(tone, str) else tone[name]))
    parts.append(line([(left, top), (left, height)], opacity=0.6))
    width = left + length + 8 + max(map(text_width, numbers))
    if limit:
        x, half = left + length * limit[0] / most, text_width(limit[1], SMALL) / 2
        parts.append(line([(x, top - 2), (x, height)], width=1.5, dashes="5 3"))
        parts.append(text(max(x, half), 7, limit[1], size=SMALL))
        width = max(width, max(x, half) + half)
    words = f"Bars. {listed(told)}{_limit_in_words(limit)}"
    return titled(title, described(words, Drawing(width, height, "".join(parts))))


def lines(
    series: Mapping[str, tuple[Iterable[float], Iterable[float]]],
    title: str = "",
    *,
    x_label: str,
    y_label: str,
    size: tuple[int, int] = (480, 190),
) -> Drawing:
    """Up to five named lines, each given as (xs, ys) and drawn with dashes of its own."""
    paths = {name: list(zip(xs, ys)) for name, (xs, ys) in series.items()}
    points = [point for path in paths.values() for point in path]
    x, y = (Scale(point[axis] for point in points) for axis in (0, 1))
    frame, body = Frame(x, y, x_label, y_label, size), ""
    keys = []
    for (name, path), (tone, dashes) in zip(paths.items(), SERIES[: len(paths)], strict=True):
        placed, colour = [frame.point(*point) for point in path], colour_of(tone)
        body += line(placed, colour, 2.2, dashes)
        body += "".join(_dot(*point, 3, colour) for point in placed if len(placed) <= 30)
        key = line([(0, 9), (32, 9)], colour, 2.2, dashes) + text(38, 9, name, "start")
        keys.append(described("", Drawing(38 + text_width(name), LINE, key)))
    told = [f"{name}: {_path_in_words(path)}" for name, path in paths.items()]
    chart = described(
        f"Lines of {y_label} against {x_label}. {listed(told, '. ')}", frame.around(body)
    )
    if len(keys) > 1:
        chart = row(chart, column(*keys, gap=4), gap=12, centred=True)
    return titled(title, chart)


def scatter(
    points: Mapping[str, tuple[float, float]],
    *,
    x_label: str,
    y_label: str,
    tone: Mapping[str, str],
    corner: tuple[float, float],
    x_limit: Limit,
    size: tuple[int, int] = (520, 190),
) -> Drawing:
    """Named points and a limit. The axes reach `corner`, so they hold still as the limit moves."""
    frame = Frame(Scale([corner[0]]), Scale([corner[1]]), x_label, y_label, size)
    across = frame.point(x_limit[0], 0)[0]
    side = (across + 5, "start") if across < frame.left + frame.width / 2 else (across - 5, "end")
    body = text(side[0], frame.top - 5, x_limit[1], side[1], SMALL)
    crossed = []  # the heights of the labels that lie across the limit
    for name, point in points.items():
        x, y = frame.point(*point)
        body += rect(x - 6, y - 6, 12, 12, tone[name]) + text(x + 12, y, name, "start")
        if x + 8 < across < x + 14 + text_width(name):
            crossed.append(y)
    start: float = frame.top
    for y in [*sorted(crossed), frame.bottom + LINE / 2]:  # the line leaves a gap for each
        if start < y - LINE / 2:
            body += line([(across, start), (across, y - LINE / 2)], width=1.5, dashes="5 3")
        start = y + LINE / 2
    told = [toned(f"{name}: {_point_in_words(at)}", tone[name]) for name, at in points.items()]
    words = f"Points of {y_label} against {x_label}. {listed(told)}{_limit_in_words(x_limit)}"
    return described(words, frame.around(body))


def _limit_in_words(limit: Limit | None) -> str:
    return f". A dashed line at {_number(limit[0])}: {limit[1]}" if limit else ""


def _point_in_words(point: tuple[float, float]) -> str:
    return f"{_number(point[1])} at {_number(point[0])}"


def _path_in_words(path: list[tuple[float, float]]) -> str:
    """Every point of a short line. Of a long one, its ends, its extremes and some between."""
    if len(path) > 12:
        heights = [y for _, y in path]
        extremes = {heights.index(min(heights)), heights.index(max(heights))}
        spread = {round(i * (len(path) - 1) / 8) for i in range(9)}
        path = [path[i] for i in sorted(extremes | spread)]
    return listed(map(_point_in_words, path))


def _dot(x: float, y: float, radius: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}"/>'


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else label_of(value)
