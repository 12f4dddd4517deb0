"""What a learner calls: get the project, read it, run its tests, and see a diff."""

import ast
import itertools
import sys
from importlib import invalidate_caches
from typing import Any

from helpers.kit import Shown
from helpers.kit.code import listing
from helpers.kit.definitions import find_definition, line_range
from helpers.kit.ledger import FOLDER, notebook_shell
from helpers.pull_request import showing
from helpers.pull_request.checking import FRESH_COPY, prints, require_valid_python, stopped_sentence
from helpers.pull_request.files import (
    PACKAGE,
    PROJECT,
    Files,
    Unusable,
    edited,
    original,
    read,
    write_new,
)
from helpers.pull_request.pulls import PULLS
from helpers.pull_request.runner import Stopped, forget_library, run_tests

__all__ = ["changes", "fresh_copy", "original_source", "pull_request", "start", "test"]

_imported_from: Files = {}


def start() -> Shown:
    """Make project/ if it is not there, and have `import sprig` follow its files from now on."""
    folder = FOLDER / PROJECT
    write_new(folder, original())
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
        # Python dates its compiled files to the second, so it could miss an edit.
        sys.dont_write_bytecode = True
        if shell := notebook_shell():
            shell.events.register("pre_run_cell", _notice_edits)
    invalidate_caches()
    return showing.words(f"Your copy of the library is in `{PROJECT}`, beside this notebook.")


def _notice_edits(cell: Any) -> None:
    """Before a cell that names the library, forget it if any of its files has changed."""
    if PACKAGE not in (cell.raw_cell or ""):
        return
    try:
        now = read(FOLDER / PROJECT, lambda path: path.startswith(PACKAGE))
    except Unusable:  # the import will say what is wrong
        now = {}
    if now != _imported_from:
        forget_library()
        invalidate_caches()
        _imported_from.clear()
        _imported_from.update(now)


def fresh_copy() -> Shown:
    """Put an untouched project beside yours, under a new name."""
    names = (f"{PROJECT}-fresh{f'-{n}' if n > 1 else ''}" for n in itertools.count(1))
    name = next(name for name in names if write_new(FOLDER / name, original()))
    return showing.words(f"An untouched copy is in `{name}`. The checks still read `{PROJECT}`.")


def test(path: str = "tests") -> Shown:
    """Run pytest on a file or folder of your project, as it is now saved."""
    path = path.removeprefix(f"{PROJECT}/")
    try:
        files = _saved_files()
        if not any(f"{name}/".startswith(f"{path.rstrip('/')}/") for name in files):
            raise Unusable(f"There is no `{PROJECT}/{path}`.")
        require_valid_python(files)
        run = run_tests(files, [path])
    except Unusable as error:
        return showing.words(str(error))
    except Stopped as stop:
        return showing.words(stopped_sentence(stop))
    count = showing.words(f"{len(run.passed)} passed, {len(run.failures)} failed.")
    return showing.joined([count, *map(showing.failure, run.failures[:3]), *prints(run)])


def changes() -> Shown:
    """All that you have changed, as a diff against the untouched project."""
    try:
        found = showing.diff(original(), _saved_files())
    except Unusable as error:
        return showing.words(str(error))
    return found if found.text else showing.words("No saved file differs from the original.")


def _saved_files() -> Files:
    files = read(FOLDER / PROJECT)
    if missing := [path for path in original() if path not in files and "/test_" not in path]:
        raise Unusable(f"`{PROJECT}/{missing[0]}` is missing. {FRESH_COPY}")
    return files


def original_source(path: str, name: str) -> Shown:
    """A class, function or `Class.method`, as it is in the untouched project."""
    text = original()[path]
    node: ast.AST = ast.parse(text)
    for part in name.split("."):
        node = find_definition(node, part)  # type: ignore[arg-type]
    lines = line_range(node)  # type: ignore[arg-type]
    code = "\n".join(text.split("\n")[lines])
    heading = showing.words(f"`{path}`, from line {lines.start + 1}, before any change:")
    return showing.joined([heading, Shown(code, listing(code))])


def pull_request(number: int) -> Shown:
    """The diff of a pull request that waits for review."""
    if number not in PULLS:
        raise ValueError(f"The open pull requests are {list(PULLS)}, not {number!r}.")
    return showing.diff(original(), edited(original(), PULLS[number].patch), context=5)
