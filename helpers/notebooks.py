"""Where the course's notebooks are, and how to read one."""

import json
import re
from pathlib import Path
from typing import Any

from helpers.aliases import forward

Notebook = dict[str, Any]
WIDGET, SVG = "application/vnd.jupyter.widget-view+json", "image/svg+xml"
STAMP = "five_pull_requests"  # the key of our own metadata, in a notebook or an output

__getattr__ = forward(__name__)


def originals() -> list[Path]:
    """The notebooks: inside the package when it came from a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    shipped = package / "_notebooks"
    folder = shipped if shipped.is_dir() else package.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def read(path: Path) -> Notebook:
    return dict(json.loads(path.read_text(encoding="utf-8-sig")))


def lesson_of(notebook: Notebook) -> str:
    """The name of the package whose exercises a notebook imports."""
    code = "\n".join(map(text_of, notebook["cells"]))
    return str(re.findall(r"from (helpers\.\w+) import [\w\s,(]*exercises as ex\b", code)[0])


def checked_in(cell: dict[str, Any]) -> str:
    """The exercise's name, if this cell ends in `ex.name.check(...)`."""
    match = re.search(r"^ex\.(\w+)\.check\(.*\)\s*\Z", text_of(cell), re.M)
    return match[1] if match and cell["cell_type"] == "code" else ""


def text_of(cell: dict[str, Any]) -> str:
    return "".join(cell["source"])
