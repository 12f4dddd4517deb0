"""What to tell a learner about the files that are already in their folder."""

import json
from pathlib import Path

from helpers.aliases import forward
from helpers.notebooks.reader import RESAVE, STAMP, Notebook, Unreadable, contents, decode
from helpers.start.setup import NEEDS

__getattr__ = forward(__name__)

INDENT = "\n          "
AFRESH = "rename or move yours and run this again."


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
        lines = [
            "The course's notebook has since changed. Yours still runs, and keeps its progress.",
            f"To get the new one, name a new folder, or {AFRESH}",
        ]
        return "".join(INDENT + line for line in lines)
    if solved != wanted["solved"]:
        held, other = ("a solved", "an unsolved") if solved else ("your own", "a solved")
        return f"{INDENT}It is {held} copy. For {other} one, name a new folder."
    return ""


def read_as_jupyter_does(path: Path) -> Notebook:
    """Jupyter asks more of a file than we do: plain UTF-8, and cells of the right shape."""
    import nbformat  # slow to import, and a first copy does not need it

    data = contents(path)
    notebook = decode(data)
    encoding = json.detect_encoding(data)
    if encoding == "utf-8-sig":
        raise Unreadable("an editor put a byte order mark (BOM) at its start", RESAVE)
    if encoding != "utf-8":
        raise Unreadable(f"an editor saved it as {encoding[:6].upper()}", RESAVE)
    try:
        return dict(nbformat.v4.to_notebook_json(notebook))
    except Exception:  # nbformat raises whatever the odd shape leads to
        raise Unreadable("it holds JSON, but not a notebook") from None


def name_clashes(folder: Path) -> list[str]:
    """A note for each file of the learner's that has the name of a package that lessons import."""
    return [
        f"Rename {Path(file).parts[0]}: the course needs that name. In a Jupyter that this command "
        f"starts, `import {name}` skips yours; in any other, yours breaks the lessons."
        for name in ["helpers", *NEEDS]
        for file in (f"{name}.py", f"{name}/__init__.py")
        if (folder / file).is_file()
    ]
