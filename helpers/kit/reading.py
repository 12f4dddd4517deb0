"""What can be told from a learner's code itself: blanks left in it, and the line that failed."""

import ast
import inspect
import linecache
import symtable
import sysconfig
import traceback
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from helpers.aliases import forward

__getattr__ = forward(__name__)

COURSE = str(Path(__file__).parents[1] / "_")[:-1]  # with its final separator
LIBRARIES = (COURSE, sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), "<frozen")
Definition = ast.FunctionDef | ast.Lambda


class Written(NamedTuple):
    """One function of an answer, with its text as a tree."""

    function: FunctionType
    tree: Definition


def is_unfinished(answer: Any) -> bool:
    """Whether an answer is empty, or still has a `...` where the learner's code should go."""
    if isinstance(answer, dict):
        return any(map(is_unfinished, answer.values()))
    if isinstance(answer, list | tuple):
        return any(item is ... for item in answer)
    if answer is ... or blanks(answer):
        return True
    written = _written(answer)
    return bool(written) and not any(_steps(each.tree) for each in written)


def blanks(answer: Any) -> list[str]:
    """Each line of an answer's code that holds a `...` in place of a value."""
    if isinstance(answer, dict):
        return [f"{key!r}: ..." for key, value in answer.items() if value is ...]
    return [
        _located(function.__code__.co_filename, node.lineno, function.__name__)
        for function, tree in _written(answer)
        for node in _blanks_in(tree)
    ]


def is_started(answer: Any, cell: str) -> bool:
    """Whether an answer holds any code of the learner's own, given the cell that it began as."""
    stub = list(ast.walk(ast.parse(cell)))
    if isinstance(answer, dict | list | tuple):
        values = answer.values() if isinstance(answer, dict) else answer
        return 0 < sum(value is ... for value in values) < sum(map(_is_dots, stub))
    given = [_gist(node) for node in stub if isinstance(node, Definition)]
    trees = [each.tree for each in _written(answer)]
    return any(_gist(tree) not in given and not _is_bare(tree) for tree in trees)


def mentions_print(answer: Any) -> bool:
    return any("print" in code.co_names for code in code_of(answer))


def returns_a_value(answer: Any) -> bool:
    """Whether this is a function that returns or yields something. With no source, assume so."""
    if not inspect.isfunction(answer):
        return False
    written = _written(answer)
    if not written or inspect.isgeneratorfunction(answer):
        return True
    return any(map(_is_something, _returned(written[0].tree)))


def globals_read(answer: Any) -> dict[str, Any]:
    """The variables that an answer reads from outside itself, with their values."""
    found = {}
    for function, tree in _written(answer):
        nodes = list(ast.walk(tree))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
        own |= set(function.__code__.co_freevars)
        for name in {name.id for name in names} - own:
            if name in function.__globals__:
                found[name] = function.__globals__[name]
    return found


def assigned_beside(answer: Any) -> set[str]:
    """The variables that are assigned in the cell where an answer is written."""
    files = {each.function.__code__.co_filename for each in _written(answer)}
    cells = [symtable.symtable("".join(linecache.getlines(file)), file, "exec") for file in files]
    return {each.get_name() for cell in cells for each in cell.get_symbols() if each.is_assigned()}


def learners_line(error: BaseException) -> str:
    """The innermost line of the learner's own code on the way to an error, if there is one."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(LIBRARIES) and frame.line:
            return _located(frame.filename, frame.lineno, frame.name)
    return ""


def raised_inside(answer: Any, error: BaseException) -> bool | None:
    """Whether an error came while the answer's own code ran. None if it has no code to see."""
    classes = answer.__mro__ if inspect.isclass(answer) else [answer]
    own = {code for each in classes for code in code_of(each)}
    if not own:
        return None
    return any(frame.f_code in own for frame, _ in traceback.walk_tb(error.__traceback__))


def code_of(answer: Any) -> list[CodeType]:
    """The code of a function or of a class's methods, and of the functions inside those."""
    found = [function.__code__ for function in _functions(answer)]
    for code in found:  # the list grows as it is walked
        found += [part for part in code.co_consts if isinstance(part, CodeType)]
    return found


def _functions(answer: Any) -> list[FunctionType]:
    members = vars(answer).values() if inspect.isclass(answer) else [answer]
    unwrapped = [inspect.unwrap(member) for member in members if inspect.isfunction(member)]
    return [function for function in unwrapped if inspect.isfunction(function)]


def _written(answer: Any) -> list[Written]:
    """Those of an answer's functions whose source can be found."""
    found = []
    for function in _functions(answer):
        code = function.__code__
        text = "".join(linecache.getlines(code.co_filename))
        trees = _definitions(text).get((code.co_firstlineno, code.co_name), [])
        if len(trees) == 1:  # two lambdas on one line cannot be told apart
            found.append(Written(function, trees[0]))
    return found


@lru_cache(64)
def _definitions(text: str) -> dict[tuple[int, str], list[Definition]]:
    """The functions in some source, by first line and name."""
    try:
        nodes = ast.walk(ast.parse(text))
    except SyntaxError:
        return {}
    found: dict[tuple[int, str], list[Definition]] = {}
    for node in nodes:
        if isinstance(node, ast.Lambda):
            found.setdefault((node.lineno, "<lambda>"), []).append(node)
        elif isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            found.setdefault((first, node.name), []).append(node)
    return found


def _steps(tree: Definition) -> list[ast.stmt]:
    """A function's statements, less those that do nothing, such as its docstring."""
    if isinstance(tree, ast.Lambda):
        return [ast.Return(tree.body)]
    return [step for step in tree.body if not _does_nothing(step)]


def _does_nothing(step: ast.stmt) -> bool:
    match step:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
    return False


def _gist(tree: Definition) -> list[str]:
    return list(map(ast.dump, _steps(tree)))


def _is_bare(tree: Definition) -> bool:
    """Whether a function does nothing at all, or nothing before it reaches its blank."""
    match _steps(tree):
        case []:
            return True
        case [ast.Return(value=value) | ast.Assign(value=value), *_]:
            return _is_dots(value)
        case [ast.Raise() as step, *_]:
            return "NotImplementedError" in ast.unparse(step)
    return False


def _blanks_in(tree: Definition) -> Iterator[ast.expr]:
    """`return ...` and `y = ...`, but not NumPy's `x[..., 0]`."""
    for node in ast.walk(tree):
        match node:
            case ast.Return(value=value) | ast.Assign(value=value) | ast.Lambda(body=value):
                if value and _is_dots(value):
                    yield value


def _returned(node: ast.AST) -> Iterator[ast.expr | None]:
    """What each `return` of a function gives, leaving out the functions inside it."""
    if isinstance(node, ast.Lambda):
        yield node.body
        return
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child.value
        elif not isinstance(child, Definition):
            yield from _returned(child)


def _is_something(value: ast.expr | None) -> bool:
    return value is not None and ast.unparse(value) != "None"


def _is_dots(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is ...


def _located(file: str, line: int | None, function: str) -> str:
    return f"line {line}, in {function}:\n    {linecache.getline(file, line or 0).strip()}"
