"""One definition out of a module, as a learner would paste it into a cell."""

import ast
import inspect
import re
from collections.abc import Collection
from types import ModuleType
from typing import Any


def definition(module: ModuleType, name: str, known: Collection[str] = ()) -> str:
    """The top-level definition of `name`, below imports of what it needs that is not `known`."""
    text = inspect.getsource(module)
    code = _unannotated(
        "\n".join(text.splitlines()[line_range(find_definition(ast.parse(text), name))])
    )
    tree, node = ast.parse(text), ast.parse(code)
    used = {n.id for n in ast.walk(node) if isinstance(n, ast.Name)} - set(known)
    imports = []
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            statement.names = [a for a in statement.names if (a.asname or a.name) in used]
            if statement.names:
                imports.append(ast.unparse(statement) + "\n")
    return "".join(imports) + "\n\n" + code if imports else code


def _unannotated(code: str) -> str:
    """Code without its annotations, apart from those that make a record's fields."""
    data = code.encode()  # a node's columns count bytes
    starts = [0, *(found.end() for found in re.finditer(b"\n", data))]

    def span(node: Any) -> tuple[int, int]:
        return starts[node.lineno - 1] + node.col_offset, starts[
            node.end_lineno - 1
        ] + node.end_col_offset

    cuts, tree = [], ast.parse(code)
    records = [c for c in ast.walk(tree) if isinstance(c, ast.ClassDef) and _is_record(c)]
    for node in ast.walk(tree):
        match node:
            case ast.arg(annotation=ast.expr() as note):
                start, end = span(node)[0] + len(node.arg.encode()), span(note)[1]
                default = data.startswith(b" = ", end)
                cuts.append((start, end + 3, b"=") if default else (start, end, b""))
            case ast.FunctionDef(returns=ast.expr() as note):
                cuts.append((data.rindex(b" ->", 0, span(note)[0]), span(note)[1], b""))
            case ast.AnnAssign(value=ast.expr()) if not any(node in c.body for c in records):
                cuts.append((span(node.target)[1], span(node.annotation)[1], b""))
    for start, end, new in sorted(cuts, reverse=True):
        data = data[:start] + new + data[end:]
    return data.decode()


def _is_record(node: ast.ClassDef) -> bool:
    return bool(node.decorator_list) or "NamedTuple" in map(ast.unparse, node.bases)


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
