"""From a folder or zip of notebooks to marks.csv and report.html."""

import itertools
import os
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event

from helpers.marking import supervisor
from helpers.marking.handins import HandIn, hand_ins
from helpers.marking.marks import Mark, as_csv
from helpers.marking.report import counted, report
from helpers.marking.submission import Unreadable, submission

MARKS, REPORT = "marks.csv", "report.html"


def mark(path: Path, out: Path | None = None) -> None:
    """Mark what is at `path`, or exit with the reason why not."""
    if out and (earlier := _earlier(out)):
        sys.exit(f"{earlier} is already there, and is left as it is. Name another folder in --out.")
    out = out or _unused_folder()
    try:
        marks, left_out = _collect(path)
        _prepare(out)
        print(f"Marking {counted(len(marks), 'file')}. This runs their code, and is no sandbox.")
        _run_all([each for each in marks if each.work])
    except KeyboardInterrupt:
        sys.exit("\nInterrupted. No marks were written, and the hand-ins are as they were.")
    # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
    _write(out / MARKS, "\N{BYTE ORDER MARK}" + as_csv(marks))
    _write(out / REPORT, report(marks, left_out))
    unmarked = sum(not each.work for each in marks)
    print(f"Marked {counted(len(marks) - unmarked, 'notebook')}.")
    if unmarked:
        print(f"{counted(unmarked, 'file')} could not be marked. The notes column says why.")
    if left_out:
        print(f"Left out {counted(len(left_out), 'other file')}. The report lists them.")
    print("The answers are public, so these are completion marks.")
    print(f"  {out / MARKS}\n  {out / REPORT}")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _collect(path: Path) -> tuple[list[Mark], list[str]]:
    """A mark to fill in for each hand-in, and the names of the other files."""
    if not os.path.exists(path):
        sys.exit(f"There is no folder or zip at {path}.")
    marks, left_out = [], []
    try:
        for hand_in in hand_ins(path):
            if hand_in.data or hand_in.problem:
                marks.append(_read(hand_in))
            else:
                left_out.append(hand_in.name)
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
        sys.exit(f"Cannot open {path}: {getattr(error, 'strerror', None) or error}.")
    if not marks:
        sys.exit(f"There are no notebooks in {path}. Name a folder or zip of .ipynb files.")
    return marks, left_out


def _read(hand_in: HandIn) -> Mark:
    try:
        if hand_in.problem:
            raise Unreadable(hand_in.problem)
        return Mark(hand_in.name, submission(hand_in.data))
    except Exception as error:  # one bad file never stops the batch
        return Mark(hand_in.name, remarks=[_why_not(error)])


def _run(mark: Mark, cancelled: Event) -> None:
    try:
        if mark.work:
            mark.results, mark.remarks = supervisor.run(mark.work, cancelled)
    except Exception as error:
        mark.work, mark.remarks = None, [_why_not(error)]


def _why_not(error: Exception) -> str:
    return f"not marked: {error if isinstance(error, Unreadable) else repr(error)}"


def _run_all(marks: list[Mark]) -> None:
    pool, cancelled, shown = ThreadPoolExecutor(cores()), Event(), -1
    try:
        pending = {pool.submit(_run, each, cancelled) for each in marks}
        while pending:
            pending = wait(pending, 0.2).not_done  # on Windows, Ctrl+C cannot end a long wait
            if shown != (done := len(marks) - len(pending)):
                _draw_bar(shown := done, len(marks))
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


def _draw_bar(done: int, total: int) -> None:
    bar = f"[{'#' * (30 * done // total):-<30}] {done} of {total}"
    end = "\r" if sys.stderr.isatty() and done < total else "\n"
    print(bar, end=end, file=sys.stderr, flush=True)


def _earlier(out: Path) -> Path | None:
    return next((out / name for name in (MARKS, REPORT) if os.path.lexists(out / name)), None)


def _unused_folder() -> Path:
    names = itertools.chain(["marks"], (f"marks-{n}" for n in itertools.count(2)))
    return Path(next(name for name in names if not os.path.lexists(name))).absolute()


def _prepare(out: Path) -> None:
    """Find out now, and not after the marking, whether the folder can be written in."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        why = "it is a file, not a folder" if os.path.isfile(out) else error.strerror
        sys.exit(f"Cannot write in {out}: {why}. Name another folder in --out.")


def _write(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.write(text)
    except OSError as error:
        sys.exit(f"Cannot write {path}: {error.strerror}. Name another folder in --out.")
