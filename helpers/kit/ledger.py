"""The progress file: one line of JSON for each verdict, choice or fresh start.

Lines are only ever added. So two kernels cannot undo each other, and damage costs one line.
"""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

FILE, VERSION = "five-prs-progress.jsonl", 1
FOLDER = Path().absolute()  # a kernel starts beside its notebook, but a learner may later %cd
EVERY_LESSON = "*"


class Ledger:
    """What a learner has done. What cannot be written is held for as long as the kernel lives."""

    def __init__(self, path: Path | None, trouble: str = "") -> None:
        self.path, self.trouble, self.unsaved, self.unread = path, trouble, b"", 0

    def add(self, lesson: str, kind: str, name: str = "", value: str = "") -> None:
        entry = {"version": VERSION, "lesson": lesson, "kind": kind, "name": name, "value": value}
        self.unsaved += json.dumps(entry).encode() + b"\n"
        if not self.path:
            return
        try:
            torn = self._saved()[-1:] not in (b"", b"\n")
            with self.path.open("ab") as file:
                file.write(b"\n" + self.unsaved if torn else self.unsaved)
            self.unsaved, self.trouble = b"", ""
        except OSError as error:
            self.trouble = f"`{FILE}` cannot be written ({error.strerror})"

    def history(self, lesson: str, kind: str) -> dict[str, list[str]]:
        """The values noted for each name since the last fresh start, oldest first."""
        found: dict[str, list[str]] = {}
        for entry in self._entries():
            if entry["kind"] == "afresh" and entry["lesson"] in (lesson, EVERY_LESSON):
                found.clear()
            elif (entry["lesson"], entry["kind"]) == (lesson, kind):
                found.setdefault(entry["name"], []).append(entry["value"])
        return found

    def latest(self, lesson: str, kind: str, name: str) -> str:
        return self.history(lesson, kind).get(name, [""])[-1]

    def _saved(self) -> bytes:
        try:
            return self.path.read_bytes() if self.path else b""
        except OSError:
            return b""

    def _entries(self) -> list[dict[str, str]]:
        lines = (self._saved() + b"\n" + self.unsaved).splitlines()
        entries = [_parsed(line) for line in lines if line.strip()]
        self.unread = entries.count(None)
        return [entry for entry in entries if entry]


def _parsed(line: bytes) -> dict[str, str] | None:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return None
    match entry:
        case {"version": 1, "lesson": str(), "kind": str(), "name": str(), "value": str()}:
            return dict(entry)
    return None


def notebook_shell() -> Any:
    """IPython's shell, if this code runs in a notebook's kernel."""
    shell = get_ipython()
    return shell if hasattr(shell, "kernel") else None


def in_browser() -> bool:
    return sys.platform == "emscripten"


@cache
def ledger() -> Ledger:
    """This kernel's ledger. A script or a test gets one with no file."""
    if in_browser() and FOLDER.parts[1:2] != ("drive",):
        return Ledger(None, "this browser lets Python keep files only on an https address")
    return Ledger(FOLDER / FILE if notebook_shell() else None)
