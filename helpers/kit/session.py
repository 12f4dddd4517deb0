"""The start of a notebook: what to know about leaving it, and plainer errors while it runs."""

import traceback
from functools import partial
from types import ModuleType, TracebackType
from typing import Any

from helpers.kit.ledger import FILE, in_browser, ledger, notebook_shell
from helpers.kit.live import RUN_ABOVE
from helpers.kit.markup import Shown, card, rich
from helpers.kit.reading import COURSE
from helpers.outline import outlines

BEGUN: set[str] = set()
ON_A_LAPTOP = (
    f"Your verdicts and choices are kept in `{FILE}`, beside this notebook. "
    "If a cell runs without end, press the square stop button."
)
IN_THE_BROWSER = (
    "Your work lives only in this browser, and goes if its site data is cleared. For a copy, "
    "choose File > Download. The stop button does nothing here: if a cell runs without end, "
    f"choose Kernel > Restart Kernel, and then {RUN_ABOVE}."
)


def begin(module: ModuleType) -> Shown:
    """Start a notebook's kernel off, given its exercises."""
    lesson = module.__name__.rpartition(".")[0]
    BEGUN.add(lesson)
    if shell := notebook_shell():
        errors = (NameError, ValueError, TypeError, AttributeError)
        shell.set_custom_exc(errors, partial(_explain, lesson))
    words = IN_THE_BROWSER if in_browser() else ON_A_LAPTOP
    if ledger().trouble:
        words += f" Progress will not outlive this kernel: {ledger().trouble}."
    return Shown(words, card("blue" if in_browser() else "grey", rich(words)))


def skipped_cell(error: BaseException | None, lesson: str, exercise: str = "") -> str:
    """What to do, if an error is only about a name that a cell of the notebook defines."""
    outline = outlines().get(lesson) if type(error) is NameError else None
    name = getattr(error, "name", "")
    if not outline or name not in outline.names_before(outline.cell_of(exercise)):
        return ""
    return (
        f"`{name}` comes from {'an earlier' if exercise else 'another'} cell, which has not run "
        f"since the kernel started. Run that cell, or choose {RUN_ABOVE}. Then run this one again."
    )


def _explain(
    lesson: str, shell: Any, kind: type, error: BaseException, stack: TracebackType, **_: Any
) -> None:
    """Show an error, but stop at the learner's line if the course raised it as a message."""
    frames = traceback.extract_tb(stack)
    if frames[-1].filename.startswith(COURSE) and (frames[-1].line or "").startswith("raise"):
        theirs = [i for i, frame in enumerate(frames) if not frame.filename.startswith(COURSE)]
        last: Any = stack
        for _step in range(theirs[-1]):
            last = last.tb_next
        last.tb_next = None
    if advice := skipped_cell(error, lesson):
        error.add_note(advice)
    shell.showtraceback((kind, error, stack), running_compiled_code=True)
