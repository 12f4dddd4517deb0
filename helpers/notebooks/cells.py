"""What can be told from a cell's text. It may be a learner's, and need not be valid Python."""

import hashlib
import re
from typing import Any

from helpers.notebooks.reader import Notebook

UNSTATED = 2  # the edition whose notebooks call `begin` without naming one


def text_of(cell: dict[str, Any]) -> str:
    source = cell.get("source")
    parts = source if isinstance(source, list) else [source]
    text = "".join(part for part in parts if isinstance(part, str))
    return re.sub(r"\r\n?", "\n", text)


def code_cells(notebook: Notebook) -> list[dict[str, Any]]:
    cells = [cell for cell in notebook["cells"] if isinstance(cell, dict)]
    return [cell for cell in cells if cell.get("cell_type") == "code"]


def checks_in(code: str) -> list[str]:
    """The exercises that some code checks."""
    return re.findall(r"^[^#\n]*?\bex\.(\w+)\.check\(", code, re.M)


def checked_in(cell: dict[str, Any]) -> str:
    """The exercise's name, if this is an exercise's cell."""
    names = checks_in(text_of(cell)) if cell["cell_type"] == "code" else []
    return names[-1] if names else ""


def questions_in(code: str) -> list[str]:
    return re.findall(r"\bquestions\.(\w+)", code)


def lesson_of(notebook: Notebook) -> str:
    """The name of the package whose exercises one of the course's own notebooks imports."""
    code = "\n".join(map(text_of, code_cells(notebook)))
    found = re.search(r"from (helpers\.\w+) import [\w\s,(]*exercises as ex\b", code)
    if not found:
        raise ValueError("This notebook has no `from helpers.<lesson> import exercises as ex`.")
    return found[1]


def edition_in(code: str) -> int | None:
    """The edition that some code gives to `begin`, if it calls that."""
    found = re.search(r"\bbegin\(ex(?:,\s*edition\s*=\s*(\d{1,3}))?\)", code)
    return int(found[1] or UNSTATED) if found else None


def fingerprint(code: str) -> str:
    """A short digest, which takes no notice of spaces."""
    squeezed = "".join(code.split())
    return hashlib.sha256(squeezed.encode(errors="replace")).hexdigest()[:8]
