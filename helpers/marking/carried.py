"""The files of notebook 07's project that a learner changed, as its checks saved them."""

from typing import Any

from helpers.notebooks.reader import STAMP
from helpers.pull_request.files import NEW_FILE, PROJECT, Files, original

Carried = dict[str, Files]  # by exercise
MAX_PATH = 80  # characters of a refused path that are quoted


def carried_by(cell: dict[str, Any]) -> tuple[Carried, list[str]]:
    """The files in a cell's outputs, and a note for each exercise whose files are refused."""
    carried: Carried = {}
    refusals: list[str] = []
    outputs = cell.get("outputs")
    for output in outputs if isinstance(outputs, list) else []:
        match output:
            case {"metadata": dict(metadata)}:
                match metadata.get(STAMP):
                    case {"exercise": str(name), "files": dict(files)}:
                        if problem := _problem(files):
                            refusals.append(
                                f"the files of {name[:MAX_PATH]} are refused: {problem}"
                            )
                        else:
                            carried[name] = {_inside(path): text for path, text in files.items()}
    return carried, refusals


def _problem(files: dict[str, object]) -> str:
    """Only the project's own files and plainly named new ones are allowed, so `..` is not."""
    known = original()
    for path, text in files.items():
        name = _inside(path)
        if name == path or not (name in known or NEW_FILE.fullmatch(name)):
            return f"{path[:MAX_PATH]!r} is not a file inside {PROJECT}/"
        if not isinstance(text, str):
            return f"{path[:MAX_PATH]!r} is not text"
    return ""


def _inside(path: str) -> str:
    return path.removeprefix(f"{PROJECT}/")
