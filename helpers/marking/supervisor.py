"""Run a notebook in a process and folder of its own. If a statement never ends, go on without."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

import helpers
from helpers.marking import limits
from helpers.marking.submission import Submission, Unreadable
from helpers.notebooks.cells import checks_in

TOO_SLOW, CRASHED = "too slow", "crashed"


class Result(NamedTuple):
    """How one exercise went. `words` may quote the learner, unless it is a known mistake's."""

    status: str = "not attempted"
    kind: str = ""
    words: str = ""
    account: str = ""  # in notebook 07, the learner's description or comment, and their diff

    @property
    def rank(self) -> tuple[int, bool]:
        return ["not attempted", "not yet", "passed"].index(self.status), bool(self.kind)


def run(work: Submission, cancelled: Event) -> tuple[dict[str, Result], list[str]]:
    """Each exercise's best result, and notes on whatever else was stopped."""
    results = {step.name: Result() for step in work.outline.exercises}
    fatal: list[list[int]] = []
    notes = list(work.refusals)
    deadline = time.monotonic() + limits.NOTEBOOK_SECONDS

    def keep(name: str, result: Result, replaces: bool = False) -> None:
        if name in results and (replaces or result.rank >= results[name].rank):
            results[name] = result

    while True:
        job = {
            "lesson": work.lesson,
            "edition": work.edition,
            "code": work.code,
            "files": work.files,
            "fatal": fatal,
        }
        events, ending = _attempt(job, deadline, cancelled)
        for event in events:
            if "exercise" in event:
                keep(event["exercise"], Result(*event["result"]), event["replaces"])
        places = [event["at"] for event in events if "at" in event]
        if {"done": True} in events or cancelled.is_set():
            return results, notes
        if time.monotonic() >= deadline:
            late = f"stopped after {limits.NOTEBOOK_SECONDS} s; later exercises were not marked"
            return results, [*notes, late]
        if not places:
            raise Unreadable("Python ended before the first cell; check the course's install")
        fatal.append(places[-1])
        cell = places[-1][0]
        what = f"ran for over {limits.CELL_SECONDS} s" if ending == TOO_SLOW else "ended Python"
        for name in (names := checks_in(work.code[cell])):
            keep(name, Result("not yet", ending, f"Its cell {what}."))
        notes.append(f"{', '.join(names) or f'code cell {cell + 1}'} {what}")


def _attempt(job: dict[str, Any], deadline: float, cancelled: Event) -> tuple[list[Any], str]:
    """What one process reported, and how it ended if it did not finish."""
    with tempfile.TemporaryDirectory(prefix="five-prs-", ignore_cleanup_errors=True) as name:
        job_file, log, scratch = (Path(name, part) for part in ("job", "events", "scratch"))
        job_file.write_text(json.dumps(job), encoding="utf-8")
        log.touch()
        scratch.mkdir()
        with log.open("rb") as reader:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "helpers.marking.replay", job_file, log],
                cwd=scratch,
                env=_environment(name),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            try:
                return _watch(process, reader, deadline, cancelled)
            finally:
                _end(process)


def _watch(
    process: subprocess.Popen[bytes], log: Any, deadline: float, cancelled: Event
) -> tuple[list[Any], str]:
    events: list[Any] = []
    unfinished, cell, limit = b"", None, deadline
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
        ended = process.poll() is not None
        *lines, unfinished = (unfinished + log.read()).split(b"\n")
        for event in map(json.loads, lines):
            events.append(event)
            if "at" in event and event["at"][0] != cell:
                cell, limit = event["at"][0], min(time.monotonic() + limits.CELL_SECONDS, deadline)
        if ended or time.monotonic() >= limit or cancelled.is_set():
            return events, CRASHED if ended else TOO_SLOW


def _end(process: subprocess.Popen[bytes]) -> None:
    """End a process, and any that it started."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _environment(folder: str) -> dict[str, str]:
    course = str(Path(helpers.__file__).absolute().parents[1])
    return {
        **os.environ,
        **dict.fromkeys(["IPYTHONDIR", "TMPDIR", "TEMP", "TMP"], folder),
        # The cores are shared out by notebook.
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
        "PYTHONPATH": os.pathsep.join(filter(None, [course, os.environ.get("PYTHONPATH")])),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",  # a plot's window would wait to be closed
    }
