"""What to tell a learner about the files that are already in their folder."""

import codecs
import json
import re
from pathlib import Path

from helpers.notebooks import STAMP, Notebook
from helpers.start.setup import NEEDS

INDENT = "\n          "
AFRESH = "rename or move yours and run this again."
RESAVE = (
    'To mend it, open it in a text editor and save it with the encoding "UTF-8" (not "with BOM").'
)


class Unreadable(Exception):
    """Jupyter would refuse a notebook. The arguments say why, and how to mend it."""


def advice(target: Path, notebook: Notebook) -> str:
    """What to tell a learner whose file is not the one that they asked for."""
    wanted = notebook["metadata"][STAMP]
    try:
        held = read_as_jupyter_does(target)["metadata"][STAMP]
        edition, solved = held["edition"], held["solved"]
    except Unreadable as error:
        why, *mends = error.args
        backup = Path(".ipynb_checkpoints", f"{target.stem}-checkpoint.ipynb")
        if not mends and (target.parent / backup).is_file():
            mends = [f"Jupyter kept an earlier version in {backup}."]
        lines = [f"Jupyter cannot open it: {why}.", *mends, f"For a new copy, {AFRESH}"]
        return "".join(INDENT + line for line in lines)
    except (KeyError, TypeError):
        return f"{INDENT}It does not read as a copy of this lesson. To get one, {AFRESH}"
    if edition != wanted["edition"]:
        return f"{INDENT}The course's notebook has since changed. To get the new one, {AFRESH}"
    if solved != wanted["solved"]:
        held, other = ("a solved", "an unsolved") if solved else ("your own", "a solved")
        return f"{INDENT}It is {held} copy. For {other} one, name a new folder."
    return ""


def read_as_jupyter_does(path: Path) -> Notebook:
    import nbformat  # slow to import, and a first copy does not need it

    text = text_in(path)
    if not text.strip("\0 \t\r\n"):
        raise Unreadable("it is empty")
    if conflict := re.search(r"^<{7} ", text, re.M):
        line = text.count("\n", 0, conflict.start()) + 1
        raise Unreadable(
            f"line {line} starts a merge conflict",
            "To mend it, keep one side of each conflict in a text editor.",
        )
    try:
        json.loads(text)  # nbformat's error would not give the line
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
    except json.JSONDecodeError as error:
        raise Unreadable(f"its JSON is broken or cut short at line {error.lineno}") from None
    except Exception:  # nbformat raises whatever the odd shape leads to
        raise Unreadable("it holds JSON, but not a notebook") from None
    return dict(notebook)


def text_in(path: Path) -> str:
    if path.is_dir():
        raise Unreadable("it is a folder")
    try:
        data = path.read_bytes()
    except OSError as error:
        dangling = isinstance(error, FileNotFoundError)
        raise Unreadable("it is a link to nothing" if dangling else error.strerror) from None
    if data.startswith(codecs.BOM_UTF8):
        raise Unreadable("an editor put a byte order mark (BOM) at its start", RESAVE)
    if data.strip(b"\0") and (encoding := json.detect_encoding(data)) != "utf-8":
        raise Unreadable(f"an editor saved it as {encoding[:6].upper()}", RESAVE)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"line {line} is not in UTF-8", RESAVE) from None


def name_clashes(folder: Path) -> list[str]:
    """A note for each file of the learner's that has the name of a package that lessons import."""
    return [
        f"Rename {Path(file).parts[0]}: the course needs that name. In a Jupyter that this command "
        f"starts, `import {name}` skips yours; in any other, yours breaks the lessons."
        for name in ["helpers", *NEEDS]
        for file in (f"{name}.py", f"{name}/__init__.py")
        if (folder / file).is_file()
    ]
