"""List the package's public names and their arguments, to freeze them for a release.

python -m tools.surface > tests/released/VERSION.json
"""

import ast
import importlib
import inspect
import json
import pkgutil
from types import ModuleType
from typing import Any

import helpers

INTERNAL = ("trials", "mistakes", "pictures")


def arguments(thing: Any) -> list[str] | None:
    """How each argument may be passed: `name`, `name=` with a default, `*name` by keyword only."""
    if not (inspect.isroutine(thing) or inspect.isclass(thing)):
        return None
    try:
        parameters = inspect.signature(thing).parameters.values()
    except ValueError:  # a class that takes a builtin's arguments
        return None
    marks = {"VAR_POSITIONAL": "...", "VAR_KEYWORD": "**", "KEYWORD_ONLY": "*"}
    return [
        marks.get(p.kind.name, "") + p.name + ("" if p.default is p.empty else "=")
        for p in parameters
    ]


def names_in(module: ModuleType) -> set[str]:
    """What a module defines or lists in `__all__`; not what it happens to import."""
    found = set(getattr(module, "__all__", ()))
    for node in ast.parse(inspect.getsource(module) or "pass").body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found.add(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                found |= {n.id for n in ast.walk(target) if isinstance(n, ast.Name)}
    return {name for name in found if not name.startswith("_")}


def surface(module: ModuleType) -> dict[str, list[str] | None]:
    found = {}
    for name in sorted(names_in(module)):
        thing = getattr(module, name)
        found[name] = arguments(thing)
        bases = thing.__mro__ if inspect.isclass(thing) else ()
        members = {m for b in bases if b.__module__.startswith("helpers") for m in vars(b)}
        for member in sorted(m for m in members if not m.startswith("_")):
            found[f"{name}.{member}"] = arguments(getattr(thing, member))
    return found


def main() -> None:
    paths = [found.name for found in pkgutil.walk_packages(helpers.__path__, "helpers.")]
    lines = [
        f"{json.dumps(path)}: {json.dumps(surface(importlib.import_module(path)))}"
        for path in paths
        if not path.endswith(INTERNAL)
    ]
    print("{\n" + ",\n".join(lines) + "\n}")


if __name__ == "__main__":
    main()
