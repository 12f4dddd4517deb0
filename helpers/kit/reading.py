"""What can be told from a learner's code itself: blanks left in it, and the line that failed."""

import ast
import dis
import inspect
import itertools
import linecache
import sysconfig
import traceback
from pathlib import Path
from types import CodeType
from typing import Any

COURSE = str(Path(__file__).parents[1] / "_")[:-1]  # with its final separator
LIBRARIES = (COURSE, sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), "<frozen")
HOUSEKEEPING = {"RESUME", "NOP", "COPY_FREE_VARS", "MAKE_CELL"}


def is_unfinished(answer: Any) -> bool:
    """Whether an answer is empty, or still has a `...` where the learner's code should go."""
    if isinstance(answer, dict):
        return any(map(is_unfinished, answer.values()))
    if isinstance(answer, list | tuple):
        return any(item is ... for item in answer)
    codes = _code_objects(answer)
    return answer is ... or bool(blanks(answer)) or bool(codes) and all(map(_empty, codes))


def blanks(answer: Any) -> list[str]:
    """Each line of an answer's code that holds a `...` in place of a value."""
    if isinstance(answer, dict):
        return [f"{key!r}: ..." for key, value in answer.items() if value is ...]
    return [
        _located(code.co_filename, line, code.co_name)
        for code in _nested(_code_objects(answer))
        for line in _blank_lines(code)
    ]


def is_started(answer: Any, cell: str) -> bool:
    """Whether an answer holds any code of the learner's own, given the cell that it began as."""
    if isinstance(answer, dict | list | tuple):
        values = answer.values() if isinstance(answer, dict) else answer
        return 0 < sum(value is ... for value in values) < _dots_in(cell)

    def gist(code: CodeType) -> object:
        return code.co_name, code.co_names, code.co_varnames, code.co_code

    given = set(map(gist, _nested([compile(cell, "stub", "exec")])))
    return any(gist(code) not in given and not _bare(code) for code in _code_objects(answer))


def _dots_in(cell: str) -> int:
    return sum(getattr(node, "value", None) is ... for node in ast.walk(ast.parse(cell)))


def mentions_print(answer: Any) -> bool:
    return any("print" in code.co_names for code in _nested(_code_objects(answer)))


def returns_a_value(answer: Any) -> bool:
    """Whether this is a function that returns or yields something other than None."""
    if not inspect.isfunction(answer):
        return False
    return inspect.isgeneratorfunction(answer) or any(
        (step.opname == "RETURN_CONST" and step.argval is not None)
        or (step.opname == "RETURN_VALUE" and (step.is_jump_target or not _loads(before, None)))
        for before, step in itertools.pairwise(dis.get_instructions(answer))
    )


def learners_line(error: BaseException) -> str:
    """The innermost line of the learner's own code on the way to an error, if there is one."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(LIBRARIES) and frame.line:
            return _located(frame.filename, frame.lineno, frame.name)
    return ""


def _located(file: str, line: int | None, function: str) -> str:
    return f"line {line}, in {function}:\n    {linecache.getline(file, line or 0).strip()}"


def _nested(codes: list[CodeType]) -> list[CodeType]:
    inner = [part for code in codes for part in code.co_consts if isinstance(part, CodeType)]
    return codes + _nested(inner) if inner else codes


def _code_objects(answer: Any) -> list[CodeType]:
    members = vars(answer).values() if inspect.isclass(answer) else [answer]
    functions = [inspect.unwrap(member) for member in members if inspect.isfunction(member)]
    return [function.__code__ for function in functions if inspect.isfunction(function)]


def _blank_lines(code: CodeType) -> list[int | None]:
    # Bytecode tells `return ...` and `y = ...` from NumPy's `x[..., 0]`, and needs no source.
    return [
        step.positions.lineno if step.positions else None
        for before, step in itertools.pairwise(dis.get_instructions(code))
        if (step.opname == "RETURN_CONST" and step.argval is ...)
        or (_loads(before, ...) and step.opname.startswith(("RETURN", "STORE_FAST", "STORE_DEREF")))
    ]


def _bare(code: CodeType) -> bool:
    """Whether a function does nothing at all, or nothing before it reaches its blank."""
    steps = [step for step in dis.get_instructions(code) if step.opname not in HOUSEKEEPING]
    return _empty(code) or steps[0].argval is ... or steps[0].argval == "NotImplementedError"


def _empty(code: CodeType) -> bool:
    steps = [step for step in dis.get_instructions(code) if step.opname not in HOUSEKEEPING]
    return steps[0].opname.endswith("_CONST") and steps[0].argval is None and len(steps) <= 2


def _loads(step: dis.Instruction, constant: object) -> bool:
    return step.opname == "LOAD_CONST" and step.argval is constant
