"""What can be told from a cell's text: what it checks, defines, borrows or merely shows."""

import ast
import re

from helpers.notebooks.cells import checks_in as checks_in

SHOWS = r"(explorers|figures|questions|real)\.|(source|diff|browse|table|progress|in_pytorch)\("


def draws(statement: ast.stmt) -> bool:
    """Whether this is one of the course's pictures or questions."""
    return isinstance(statement, ast.Expr) and bool(re.match(SHOWS, ast.unparse(statement)))


def names_bound(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.ImportFrom(names=aliases):
            return [alias.asname or alias.name for alias in aliases]
        case ast.Assign() | ast.AnnAssign():
            names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            return [name.id for name in names if isinstance(name.ctx, ast.Store)]
    return []


def seems_to_define(text: str, name: str) -> bool:
    """For a cell that cannot be parsed."""
    return bool(re.search(rf"^((def|class) +{name}\b|{name} *=)", text, re.M))


def borrows(statement: ast.stmt, origins: dict[str, ast.stmt], name: str, defines: str) -> bool:
    """Whether a check is given the reference, or something made straight from it.

    `origins` holds the statement that last bound each name.
    """
    calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
    checks = [call for call in calls if ast.unparse(call.func).endswith(".check")]
    given = [part for call in checks for part in [*call.args, *call.keywords]]
    used = [node.id for part in given for node in ast.walk(part) if isinstance(node, ast.Name)]
    texts = map(ast.unparse, [*given, *(origins[each] for each in used if each in origins)])
    reference = rf"\.{name}\.(reference\b|use\()|\bsolutions(\.| import .*)\b{defines}\b"
    return any(re.search(reference, text) for text in texts)
