"""The project as text: read from a folder, written to a new one, edited and compared."""

import contextlib
import difflib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

Files = dict[str, str]  # text by path, such as "sprig/ops.py"

DATA = Path(__file__).with_name("data")
PROJECT, PACKAGE = "project", "sprig"
FOLDERS = (PACKAGE, "tests", "reviews", "examples")
# What a learner may add. This leaves out an editor's leavings, such as "ops-Copy1.py".
NEW_FILE = re.compile(rf"({PACKAGE}|tests|reviews)(/[A-Za-z_]\w*)+\.py", re.ASCII)


class Unusable(Exception):
    """A file of the project cannot be used. The message names it, and says why."""


class Edit(NamedTuple):
    """In this file, `old` becomes `new`. With no `old`, `new` is added at the end."""

    path: str
    old: str
    new: str


def original() -> Files:
    """The project as it is handed out."""
    folder = DATA / PROJECT
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix in (".py", ".md", ".ini")]
    names = [path.relative_to(folder).as_posix() for path in paths]
    return {name: _text(folder, name) for name in names if not name.startswith(".")}


def read(folder: Path, wanted: Callable[[str], bool] = bool) -> Files:
    """The original files that a folder still has, and the Python files that were added to it.

    In the browser each look at a file is slow, so only those that are `wanted` are opened.
    """
    known, files = original(), {}
    for name in filter(wanted, _names_in(folder)):
        if name in known:
            files[name] = _text(folder, name)
        elif NEW_FILE.fullmatch(name) and (text := _text(folder, name)):
            files[name] = text
    return files


def _names_in(folder: Path, prefix: str = "") -> Iterator[str]:
    """Going by names alone: one with a dot is taken for a file's."""
    with contextlib.suppress(OSError):
        for name in sorted(os.listdir(folder / prefix)):
            if "." in name:
                yield prefix + name
            elif name != "__pycache__" and (prefix or name in FOLDERS):
                yield from _names_in(folder, f"{prefix}{name}/")


def _text(folder: Path, name: str) -> str:
    try:
        return (folder / name).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        advice = "Save the file again with that encoding."
        raise Unusable(f"`{PROJECT}/{name}` is not in UTF-8, at line {line}. {advice}") from None
    except OSError as error:
        raise Unusable(f"`{PROJECT}/{name}` cannot be read: {error.strerror}.") from None


def write(folder: Path, files: Files) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


def write_new(folder: Path, files: Files) -> bool:
    """Make a folder of these files, whole or not at all. False if its name is taken."""
    if os.path.lexists(folder):
        return False
    draft = folder.with_name(f".{folder.name}.{os.getpid()}.part")
    try:
        write(draft, files)
        draft.rename(folder)  # this fails rather than replace a folder that holds anything
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return True


def edited(files: Files, edits: Iterable[Edit]) -> Files:
    result = dict(files)
    for path, old, new in edits:
        text = result.get(path, "")
        if old and text.count(old) != 1:
            raise ValueError(f"{path} should hold this once, and does not: {old!r}")
        result[path] = text.replace(old, new) if old else text + new
    return result


def changed(before: Files, after: Files) -> Files:
    """The files of `after` that are new, or not as they were."""
    return {name: text for name, text in after.items() if text != before.get(name)}


def unified_diff(before: Files, after: Files, context: int = 3) -> str:
    """What `git apply` takes. With git's own header, it would skip a project inside a checkout."""
    lines: list[str] = []
    for name, text in sorted(changed(before, after).items()):
        old_name = f"a/{name}" if name in before else "/dev/null"
        old, new = _lines(before.get(name, "")), _lines(text)
        lines += _terminated(difflib.unified_diff(old, new, old_name, f"b/{name}", n=context))
    return "".join(lines)


def _lines(text: str) -> list[str]:
    """Lines as git counts them. `splitlines` would also break at a form feed."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _terminated(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
