"""Scales with round ticks, and the frame that charts are drawn in."""

import math
from collections.abc import Iterable

from helpers.kit.draw.shapes import SMALL, Drawing, line, text, text_width


class Scale:
    """Maps values to the fraction of the way along an axis, which always includes zero."""

    def __init__(self, values: Iterable[float]) -> None:
        found = [0.0, *map(float, values)]
        least, most = min(found), max(found)
        self.ticks = _round_ticks(least, most if most > least else least + 1, found)

    def __call__(self, value: float) -> float:
        return (float(value) - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


class Frame:
    """Two labelled axes with a faint mesh. `point` places a pair of values."""

    def __init__(self, x: Scale, y: Scale, x_label: str, y_label: str, size: tuple[int, int]):
        self.x, self.y, (self.width, self.height) = x, y, size
        self.left = max(text_width(tick_label(t), SMALL) for t in y.ticks) + 8
        self.top, self.right, self.bottom = 28, self.left + self.width, 28 + self.height
        self.y_label = y_label
        parts = [text(0, 8, self.y_label, "start")]
        for tick in y.ticks:
            level = self.point(x.ticks[0], tick)[1]
            parts.append(line([(self.left, level), (self.right, level)], opacity=0.15))
            parts.append(text(self.left - 6, level, tick_label(tick), "end", SMALL))
        for tick in x.ticks:
            across = self.point(tick, y.ticks[0])[0]
            parts.append(line([(across, self.top), (across, self.bottom)], opacity=0.15))
            parts.append(text(across, self.bottom + 14, tick_label(tick), size=SMALL))
        corner = [(self.left, self.top), (self.left, self.bottom), (self.right, self.bottom)]
        parts.append(line(corner, opacity=0.6))
        parts.append(text(self.left + self.width / 2, self.bottom + 33, x_label))
        self.body = "".join(parts)

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.left + self.x(x) * self.width, self.bottom - self.y(y) * self.height

    def around(self, body: str) -> Drawing:
        overhang = text_width(tick_label(self.x.ticks[-1]), SMALL) / 2
        width = max(self.right + overhang, text_width(self.y_label))
        return Drawing(width, self.bottom + 42, self.body + body)


def tick_label(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e10 else f"{value:g}"


def _round_ticks(low: float, high: float, values: list[float]) -> list[float]:
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * k for k in (1, 2, 5, 10) if (high - low) / (power * k) <= 6)
    if all(value.is_integer() for value in values):
        step = max(step, 1)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [round(i * step, 12) for i in range(first, last + 1)]
