"""A patch to review: a reader of timing logs that arrive in chunks of lines."""

from typing import NamedTuple


class Layout(NamedTuple):
    column: int
    to_ms: int = 1


def find_layout(header: str) -> Layout:
    names = header.split(",")
    if "time_s" in names:
        return Layout(names.index("time_s"), to_ms=1000)
    return Layout(names.index("time_ms"))


class Reader:
    header = ""

    def read(self, lines: list[str]) -> list[float]:
        if not self.header:
            self.header, *lines = lines
        layout = find_layout(self.header)
        return [float(line.split(",")[layout.column]) * layout.to_ms for line in lines]


class CachedReader:
    column = -1

    def read(self, lines: list[str]) -> list[float]:
        if self.column < 0:
            header, *lines = lines
            layout = find_layout(header)
            self.column = layout.column
        else:
            layout = Layout(self.column)
        return [float(line.split(",")[layout.column]) * layout.to_ms for line in lines]
