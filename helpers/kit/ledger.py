"""The progress file: one line of JSON for each verdict, choice or fresh start.

Lines are only ever added. So two kernels cannot undo each other, and damage costs one line.
"""

import json
import sys
import tempfile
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
        self.path, self.trouble = path, trouble
        self.unsaved = b""
        self.unread = 0  # how many lines are damaged
        self._state: object = None  # of the file, when it was last read
        self._noted: dict[tuple[str, str], dict[str, list[str]]] = {}
        self._afresh: set[str] = set()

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
            self._cannot_write(error)

    def try_writing(self) -> None:
        """Find out now whether progress can be kept, and leave no file behind."""
        if not self.path or in_browser():
            return
        try:
            if self.path.exists():
                self.path.open("ab").close()
            else:
                tempfile.TemporaryFile(dir=self.path.parent).close()
        except OSError as error:
            self._cannot_write(error)

    def history(self, lesson: str, kind: str) -> dict[str, list[str]]:
        """The values noted for each name since the last fresh start, oldest first."""
        self._read()
        return {name: list(values) for name, values in self._noted.get((lesson, kind), {}).items()}

    def latest(self, lesson: str, kind: str, name: str) -> str:
        return self.history(lesson, kind).get(name, [""])[-1]

    def started_afresh(self, lesson: str) -> bool:
        self._read()
        return bool(self._afresh & {lesson, EVERY_LESSON})

    def _cannot_write(self, error: OSError) -> None:
        self.trouble = f"`{FILE}` cannot be written ({error.strerror})"

    def _saved(self) -> bytes:
        try:
            return self.path.read_bytes() if self.path else b""
        except OSError:
            return b""

    def _file_state(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat() if self.path else None
        except OSError:
            return None
        return (status.st_size, status.st_mtime_ns) if status else None

    def _read(self) -> None:
        """Go through the lines, unless nothing has changed since the last time."""
        state = self._file_state(), self.unsaved
        if state == self._state:
            return
        lines = (self._saved() + b"\n" + self.unsaved).splitlines()
        entries = [_parsed(line) for line in lines if line.strip()]
        self._state, self.unread = state, entries.count(None)
        self._noted, self._afresh = {}, set()
        for entry in filter(None, entries):
            self._take(entry)

    def _take(self, entry: dict[str, str]) -> None:
        lesson = entry["lesson"]
        if entry["kind"] == "afresh":
            self._afresh.add(lesson)
            for key in [key for key in self._noted if lesson in (key[0], EVERY_LESSON)]:
                del self._noted[key]
        else:
            by_name = self._noted.setdefault((lesson, entry["kind"]), {})
            by_name.setdefault(entry["name"], []).append(entry["value"])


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
