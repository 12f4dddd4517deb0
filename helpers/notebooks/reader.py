"""The one way in which a notebook's file is read."""

import json
import re
from pathlib import Path
from typing import Any

Notebook = dict[str, Any]
WIDGET, SVG = "application/vnd.jupyter.widget-view+json", "image/svg+xml"
STAMP = "five_pull_requests"  # the key of our own metadata, in a notebook or an output
RESAVE = (
    'To mend it, open it in a text editor and save it with the encoding "UTF-8" (not "with BOM").'
)


class Unreadable(Exception):
    """A file cannot be used as a notebook. The arguments say why, and perhaps how to mend it."""

    def __str__(self) -> str:
        return ". ".join(self.args).removesuffix(".")


def read(path: Path) -> Notebook:
    return decode(contents(path))


def contents(path: Path) -> bytes:
    if path.is_dir():
        raise Unreadable("it is a folder")
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise Unreadable("it is missing, or a link to nothing") from None
    except OSError as error:
        raise Unreadable(error.strerror) from None


def decode(data: bytes) -> Notebook:
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise _refusal(data, error) from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Unreadable("it holds JSON, but not a notebook")
    return notebook


def _refusal(data: bytes, error: Exception) -> Unreadable:
    """The likeliest reason why some bytes are not JSON."""

    def line_at(offset: int) -> int:
        return data.count(b"\n", 0, offset) + 1

    if not data.strip(b"\0 \t\r\n"):
        return Unreadable("it is empty")
    if conflict := re.search(rb"^<{7} ", data, re.M):
        return Unreadable(
            f"line {line_at(conflict.start())} starts a merge conflict",
            "To mend it, keep one side of each conflict in a text editor.",
        )
    if data.lstrip().startswith(b"<"):
        return Unreadable("it is a web page, not a notebook; the .ipynb file is needed")
    if isinstance(error, UnicodeDecodeError):
        return Unreadable(f"line {line_at(error.start)} is not in UTF-8", RESAVE)
    if isinstance(error, json.JSONDecodeError):
        return Unreadable(f"it is damaged: its JSON is broken or cut short at line {error.lineno}")
    return Unreadable(f"it is damaged, or not a notebook ({error})")
