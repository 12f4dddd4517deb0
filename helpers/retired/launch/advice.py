"""Notebooks are now read as bytes, in `helpers.notebooks.reader`."""

from pathlib import Path

from helpers.notebooks.reader import RESAVE, Unreadable, contents


def text_in(path: Path) -> str:
    try:
        return contents(path).decode("utf-8")
    except UnicodeDecodeError:
        raise Unreadable("it is not in UTF-8", RESAVE) from None
