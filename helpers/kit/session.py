"""The start of a notebook: what to know about leaving it, and plainer errors while it runs."""

import traceback
from functools import partial
from types import ModuleType, TracebackType
from typing import Any

from helpers.arguments import one_of
from helpers.kit.choices import recover_choices
from helpers.kit.ledger import FILE, in_browser, ledger, notebook_shell
from helpers.kit.live import RUN_ABOVE
from helpers.kit.markup import Shown, card, rich
from helpers.kit.reading import COURSE
from helpers.notebooks.cells import UNSTATED, checks_in
from helpers.notebooks.manifest import editions, latest_edition, outlines
from helpers.notebooks.outline import Outline

BEGUN: dict[str, int] = {}  # the edition of each lesson that this kernel has begun
TO_STOP = "If a cell runs without end, press the square stop button."
ON_A_LAPTOP = f"Your verdicts and choices are kept in `{FILE}`, beside this notebook. {TO_STOP}"
IN_THE_BROWSER = (
    "Your work lives only in this browser, and goes if its site data is cleared. For a copy, "
    "choose File > Download. The stop button does nothing here: if a cell runs without end, "
    f"choose Kernel > Restart Kernel, and then {RUN_ABOVE}."
)
NEWER = (
    "This notebook is from an earlier edition, and still works. For the new one, rename this file "
    "and {}. Your progress carries over."
)


def begin(module: ModuleType, edition: int = UNSTATED) -> Shown:
    """Start a notebook's kernel off, given its exercises and its edition."""
    from helpers.kit.standing import start_afresh  # which itself needs this module

    lesson = module.__name__.rpartition(".")[0]
    BEGUN[lesson] = one_of("edition", edition, list(editions()))
    if shell := notebook_shell():
        errors = (NameError, ValueError, TypeError, AttributeError)
        shell.set_custom_exc(errors, partial(_explain, lesson))
        shell.user_ns.setdefault("start_afresh", start_afresh)  # notebook 00 promises it to all
        ledger().try_writing()
        if outline := outline_in_use(lesson):
            recover_choices(lesson, outline)
    words = IN_THE_BROWSER if in_browser() else ON_A_LAPTOP
    if trouble := ledger().trouble:
        rest = IN_THE_BROWSER if in_browser() else TO_STOP
        words = f"Progress will not outlive this kernel: {trouble}. {rest}"
    if edition < latest_edition() and lesson in outlines():
        words += " " + NEWER.format("reload the page" if in_browser() else "start the course again")
    return Shown(words, card("blue" if in_browser() else "grey", rich(words)))


def outline_in_use(lesson: str) -> Outline | None:
    """The outline of the notebook that this kernel runs. Someone's own lesson has none."""
    # Only first-edition notebooks have no `begin`.
    unbegun = 1 if notebook_shell() else latest_edition()
    return editions()[BEGUN.get(lesson, unbegun)].get(lesson) or outlines().get(lesson)


def skipped_cell(error: BaseException | None, lesson: str, exercise: str = "") -> str:
    """What to do, if an error is only about a name that an earlier cell defines."""
    outline = outline_in_use(lesson) if type(error) is NameError else None
    name = getattr(error, "name", "")
    if not outline:
        return ""
    place = outline.cell_of(exercise) if exercise else _running_cell(outline)
    if name not in outline.names_before(place):
        return ""
    if place is None:
        return (
            f"`{name}` comes from another cell, which has not run since the kernel started. Run "
            f"that cell, and then this one again. If it is above this one, {RUN_ABOVE} will do."
        )
    return (
        f"`{name}` comes from an earlier cell, which has not run since the kernel started. Run "
        f"that cell, or choose {RUN_ABOVE}. Then run this one again."
    )


def _running_cell(outline: Outline) -> int | None:
    """Which of the notebook's cells is running, if that can be told."""
    shell = notebook_shell()
    text = shell.history_manager.input_hist_raw[-1].strip() if shell else ""
    if checked := checks_in(text):
        return outline.cell_of(checked[-1])
    return outline.code.index(text) if outline.code.count(text) == 1 else None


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
