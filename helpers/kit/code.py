"""The course's own source code on show: a listing, a diff, or a definition to paste."""

import ast
import difflib
import inspect
import textwrap
from collections.abc import Collection
from types import ModuleType
from typing import Any

from helpers.kit.markup import PRE, Shown, escape, rgba


def source(*objects: Any) -> Shown:
    """The source of functions, classes or modules, highlighted."""
    code = "\n\n\n".join(map(_text, objects))
    return Shown(code, f"```python\n{code}\n```", "text/markdown")


def diff(before: Any, after: Any) -> Shown:
    """The lines removed (-) and added (+) between two functions, classes or strings."""
    old, new = _text(before).splitlines(), _text(after).splitlines()
    # The first lines are compared apart, so that a renamed class or function still heads the diff.
    lines = _changes(old[:1], new[:1]) + _changes(old[1:], new[1:])
    wash = {"-": rgba("red", 0.18), "+": rgba("green", 0.18), " ": "transparent"}
    markup = "".join(
        f'<div style="background-color:{wash[line[0]]}">{escape(line)}</div>' for line in lines
    )
    return Shown("\n".join(lines), f'<pre style="{PRE};max-width:860px">{markup}</pre>')


def definition(module: ModuleType, name: str, known: Collection[str] = ()) -> str:
    """The top-level definition of `name`, below imports of what it needs that is not `known`."""
    text = inspect.getsource(module)
    tree = ast.parse(text)
    node = find_definition(tree, name)
    used = {n.id for n in ast.walk(node) if isinstance(n, ast.Name)} - set(known)
    imports = []
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            statement.names = [a for a in statement.names if (a.asname or a.name) in used]
            if statement.names:
                imports.append(ast.unparse(statement) + "\n")
    code = "\n".join(text.splitlines()[line_range(node)])
    return "".join(imports) + "\n\n" * bool(imports) + code


def find_definition(tree: ast.Module, name: str) -> ast.stmt:
    """The def, class or assignment that binds `name` at the top level."""
    for node in tree.body:
        match node:
            case (
                ast.FunctionDef(name=found)
                | ast.ClassDef(name=found)
                | ast.Assign(targets=[ast.Name(id=found)])
                | ast.AnnAssign(target=ast.Name(id=found))
            ) if found == name:
                return node
    raise LookupError(f"No top-level def, class or assignment is named {name!r}.")


def line_range(node: ast.stmt) -> slice:
    """The lines that a statement takes up, decorators included."""
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return slice(first - 1, node.end_lineno)


def _changes(old: list[str], new: list[str]) -> list[str]:
    lines = []
    for tag, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            lines += ["  " + line for line in old[i:j]]
        else:
            lines += ["- " + line for line in old[i:j]] + ["+ " + line for line in new[k:m]]
    return lines


def _text(thing: Any) -> str:
    return textwrap.dedent(thing if isinstance(thing, str) else inspect.getsource(thing)).strip()
