"""A few lines of today's PyTorch: run if the learner has it, and shown from a recording if not."""

import contextlib
import inspect
import io
import os
from collections.abc import Callable
from types import ModuleType

from helpers.kit.markup import Shown, paragraph, preformatted, rich
from helpers.notebooks.cells import fingerprint
from helpers.recorded import recording

RECORDINGS = "in_pytorch"  # in each lesson's data folder
Demonstration = Callable[[], None]


def in_pytorch(module: ModuleType, demonstration: Demonstration) -> Shown:
    """What a function prints, given the lesson's exercises. It imports PyTorch for itself."""
    lesson = module.__name__.split(".")[1]
    held = recording(lesson, RECORDINGS)["demonstrations"].get(demonstration.__name__, {})
    is_ours = held.get("code") == _fingerprint_of(demonstration)
    version = torch_version()
    if not version and not held:
        return _shown("This needs PyTorch, which is not installed here.")
    if not version:
        code = "this code" if is_ours else "this code as we wrote it, without your edits"
        made_on = f"PyTorch {held['version']}"
        words = f"PyTorch is not installed here, so this is a recording of {code}, on {made_on}."
        return _shown(words, held["printed"])
    printed = printed_by(demonstration)
    if not is_ours or printed == held["printed"]:
        return _shown(f"Run just now, on your PyTorch {version}.", printed)
    return _shown(
        f"Your PyTorch {version} behaves differently from the one that the lesson describes.",
        printed,
        f"The lesson goes on from this recording, made on PyTorch {held['version']}.",
        held["printed"],
    )


def torch_version() -> str:
    os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # or the profiler chatters on stderr
    try:
        import torch
    except (ImportError, OSError):  # OSError is an install that cannot load its libraries
        return ""
    return str(torch.__version__).partition("+")[0]


def printed_by(demonstration: Demonstration) -> str:
    """What it prints, and then any error: a later PyTorch may refuse what this one allows."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            demonstration()
        except Exception as error:
            print(f"{type(error).__name__}: {error}")
    return printed.getvalue().rstrip()


def _fingerprint_of(demonstration: Demonstration) -> str:
    try:
        return fingerprint(inspect.getsource(demonstration))
    except OSError:  # under a cell magic, there is no source
        return ""


def _shown(*parts: str) -> Shown:
    """Words and printed text, by turns."""
    markup = [
        preformatted(part) if i % 2 else paragraph(f"<i>{rich(part)}</i>")
        for i, part in enumerate(parts)
    ]
    return Shown("\n".join(parts), "".join(markup))
