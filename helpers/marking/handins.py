"""Find the notebooks among what was handed in. A zip is read in memory, and never unpacked."""

import contextlib
import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from helpers.kit.ledger import FILE as PROGRESS_FILE
from helpers.kit.real.download import FOLDER_NAME as REAL_CODE
from helpers.marking import limits
from helpers.notebooks import originals

CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", PROGRESS_FILE, REAL_CODE}
OTHER_ARCHIVES = {".7z", ".rar", ".tar", ".gz", ".tgz"}
Opener = Callable[[], IO[bytes]]


class HandIn(NamedTuple):
    """A file's contents, or why they cannot be had. With neither, it is no hand-in at all."""

    name: str
    data: bytes = b""
    problem: str = ""


def hand_ins(path: Path) -> Iterator[HandIn]:
    """Every file under a folder or in a zip, named by its path in there. Or else one notebook."""
    if path.is_dir():
        yield from _in_folder(path, "")
    elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
        yield from _in_zip(path, "", 1)
    else:
        yield from _in_file(path.name, partial(_open, path), 0)


def _in_folder(folder: Path, prefix: str) -> Iterator[HandIn]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield HandIn(prefix or folder.name, problem=_cause(error))
        return
    for path in paths:
        if _is_clutter(path.name):
            continue
        if not os.path.isdir(path):
            yield from _in_file(prefix + path.name, partial(_open, path), 0)
        elif path.is_symlink():  # it may lead in a circle
            yield HandIn(prefix + path.name, problem="it is a link to a folder")
        else:
            yield from _in_folder(path, f"{prefix}{path.name}/")


def _in_zip(file: Path | IO[bytes], prefix: str, depth: int) -> Iterator[HandIn]:
    with zipfile.ZipFile(file) as archive:
        for member in sorted(archive.infolist(), key=_name_of):
            name = _name_of(member)
            if name.endswith("/") or any(map(_is_clutter, name.split("/"))):
                continue
            if member.flag_bits & 1:
                yield HandIn(prefix + name, problem="it needs a password; unpack the zip first")
            else:
                yield from _in_file(prefix + name, partial(archive.open, member), depth)


def _in_file(name: str, opener: Opener, depth: int) -> Iterator[HandIn]:
    name = unicodedata.normalize("NFC", name)  # a Mac stores an accent apart from its letter
    base, suffix = PurePosixPath(name).name.lower(), PurePosixPath(name).suffix.lower()
    try:
        if suffix == ".zip" and depth >= limits.ZIP_DEPTH:
            yield HandIn(name, problem=f"zips are opened only {limits.ZIP_DEPTH} deep")
        elif suffix == ".zip":
            inner = io.BytesIO(_read(opener, limits.INNER_ZIP_BYTES))
            found = list(_in_zip(inner, f"{name}/", depth + 1))
            yield from found or [HandIn(name, problem="it is a zip with no notebook in it")]
        elif suffix == ".ipynb" or _starts_as_a_notebook(opener):
            data = _read(opener, limits.NOTEBOOK_BYTES)
            yield HandIn(name, data, "" if data else "it is empty")
        elif suffix in OTHER_ARCHIVES:
            yield HandIn(name, problem="only zip archives are opened; unpack this one first")
        elif ".ipynb" in base or any(original.stem in base for original in originals()):
            yield HandIn(name, problem="it is not a notebook; ask for the .ipynb file")
        else:
            yield HandIn(name)
    except Exception as error:  # each way of compressing has errors of its own
        yield HandIn(name, problem=_cause(error))


def _open(path: Path) -> IO[bytes]:
    if not path.is_file():  # opening a pipe would wait for ever
        raise OSError("it is a link to nothing, or not an ordinary file")
    return path.open("rb")


def _read(opener: Opener, most: int) -> bytes:
    with opener() as file:
        data = file.read(most + 1)  # a zip may lie about the size
    if len(data) > most:
        raise OSError(f"it is over the limit of {most // limits.MB} MB")
    return data


def _starts_as_a_notebook(opener: Opener) -> bool:
    """Browsers and mail programs add .txt or .json to a name, or drop its ending."""
    with opener() as file:
        return bool(re.match(rb'\W*\{.*"(cells|nbformat)"\s*:', file.read(4096), re.S))


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & 0x800:  # a Mac writes UTF-8 without saying so
        with contextlib.suppress(UnicodeError):
            return name.encode("cp437").decode("utf-8")
    return name


def _is_clutter(part: str) -> bool:
    """Checkpoints, environments and a Mac's `._` files are all hidden by a leading dot."""
    return part in CLUTTER or (part.startswith(".") and part not in (".", ".."))


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return f"the zip is damaged, or of a kind that Python cannot open ({error})"
