"""What can be told from a learner's code itself: blanks left in it, and the line that failed."""

import dis
import inspect
import itertools
import sysconfig
import traceback
from pathlib import Path
from types import CodeType
from typing import Any

LIBRARIES = (
    str(Path(__file__).parents[1] / "_")[:-1],  # with its final separator
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
    "<frozen",
)
HOUSEKEEPING = {"RESUME", "NOP", "COPY_FREE_VARS", "MAKE_CELL"}


def is_unfinished(answer: Any) -> bool:
    """Whether an answer is empty, or still has a `...` where the learner's code should go."""
    if isinstance(answer, dict):
        return any(map(is_unfinished, answer.values()))
    if isinstance(answer, list | tuple):
        return any(item is ... for item in answer)
    codes = _code_objects(answer)
    return answer is ... or any(map(_has_blank, codes)) or bool(codes) and all(map(_empty, codes))


def returns_a_value(answer: Any) -> bool:
    """Whether this is a function that returns or yields something other than None."""
    if not inspect.isfunction(answer):
        return False
    return inspect.isgeneratorfunction(answer) or any(
        (step.opname == "RETURN_CONST" and step.argval is not None)
        or (step.opname == "RETURN_VALUE" and not _loads(before, None))
        for before, step in itertools.pairwise(dis.get_instructions(answer))
    )


def learners_line(error: BaseException) -> str:
    """The innermost line of the learner's own code on the way to an error, if there is one."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(LIBRARIES) and frame.line:
            return f"line {frame.lineno}, in {frame.name}:\n    {frame.line}"
    return ""


def _code_objects(answer: Any) -> list[CodeType]:
    members = vars(answer).values() if inspect.isclass(answer) else [answer]
    functions = [inspect.unwrap(member) for member in members if inspect.isfunction(member)]
    return [function.__code__ for function in functions if inspect.isfunction(function)]


def _has_blank(code: CodeType) -> bool:
    # Bytecode tells `return ...` and `y = ...` from NumPy's `x[..., 0]`, and needs no source.
    return any(
        (step.opname == "RETURN_CONST" and step.argval is ...)
        or (_loads(before, ...) and step.opname.startswith(("RETURN", "STORE_FAST", "STORE_DEREF")))
        for before, step in itertools.pairwise(dis.get_instructions(code))
    ) or any(_has_blank(inner) for inner in code.co_consts if isinstance(inner, CodeType))


def _empty(code: CodeType) -> bool:
    steps = [step for step in dis.get_instructions(code) if step.opname not in HOUSEKEEPING]
    return steps[0].opname.endswith("_CONST") and steps[0].argval is None and len(steps) <= 2


def _loads(step: dis.Instruction, constant: object) -> bool:
    return step.opname == "LOAD_CONST" and step.argval is constant
