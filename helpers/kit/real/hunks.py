"""A pull request in our own words, statement by statement. No upstream text is in here."""

import json
from pathlib import Path
from typing import Any, NamedTuple

SIDES = ("before", "after")


class RealFile(NamedTuple):
    """One file at one commit, and what it must turn out to be."""

    repo: str
    commit: str
    path: str
    licence: str
    sha256: str
    size: int

    @property
    def address(self) -> str:
        """Its place below the mirror, and below the folder of downloads."""
        return f"{self.repo}/{self.commit}/{self.path}"

    @property
    def name(self) -> str:
        return f"{self.path.rpartition('/')[2]} at {self.commit[:7]}"

    def link(self, first: int, last: int) -> str:
        return f"https://github.com/{self.repo}/blob/{self.commit}/{self.path}#L{first}-L{last}"


class Row(NamedTuple):
    """One statement."""

    first: int  # its lines in the real file
    last: int
    mark: str  # "same", "added", "removed" or "changed"
    depth: int
    says: str
    ours: str = ""  # our model's name for it
    fold: bool = False

    @property
    def numbers(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    @property
    def name(self) -> str:
        return f"line{'' if self.first == self.last else 's'} {self.numbers}"


class Side(NamedTuple):
    """A run of rows, before the change or after it."""

    label: str
    file: RealFile
    rows: list[Row]


class Hunk(NamedTuple):
    title: str
    note: str
    sides: dict[str, Side]


def read_hunks(path: Path) -> dict[str, Hunk]:
    held = json.loads(path.read_bytes())
    return {
        hunk["id"]: Hunk(
            hunk["title"],
            hunk["note"],
            {side: _side(held, hunk, side) for side in SIDES if side in hunk},
        )
        for hunk in held["hunks"]
    }


def files_of(hunks: dict[str, Hunk]) -> list[RealFile]:
    files = (side.file for hunk in hunks.values() for side in hunk.sides.values())
    return list(dict.fromkeys(files))


def _side(held: dict[str, Any], hunk: dict[str, Any], side: str) -> Side:
    about = held["files"][hunk["file"]]
    file = RealFile(
        held["repo"], held[side]["commit"], hunk["file"], held["licence"], **about[side]
    )
    return Side(held[side]["label"], file, [_row(**row) for row in hunk[side]])


def _row(lines: list[int], **rest: Any) -> Row:
    first, last = lines
    return Row(first, last, **rest)
