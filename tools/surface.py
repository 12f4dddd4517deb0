"""List the package's public names and their arguments, to freeze them for a release.

A name is public if it is in a package's `__all__`, or a notebook or the manual uses it.

python -m tools.surface > tests/released/VERSION.json
"""

import ast
import importlib
import inspect
import json
import pkgutil
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import helpers
from helpers.notebooks.manifest import outlines

ROOT = Path(__file__).parents[1]
Name = tuple[str, str]  # a module's path, and a name in it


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


def exported() -> Iterator[Name]:
    for found in pkgutil.walk_packages(helpers.__path__, "helpers."):
        if found.ispkg and not found.name.startswith("helpers.retired"):
            names = getattr(importlib.import_module(found.name), "__all__", ())
            yield from ((found.name, name) for name in names)


def used_in(code: str) -> Iterator[Name]:
    """What some code imports from `helpers`, and what it looks up in the modules among those."""
    nodes = list(ast.walk(ast.parse(code)))
    modules = {}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("helpers"):
            for alias in node.names:
                thing = pkgutil.resolve_name(f"{node.module}.{alias.name}")
                if inspect.ismodule(thing):
                    modules[alias.asname or alias.name] = f"{node.module}.{alias.name}"
                else:
                    yield str(node.module), alias.name
    for node in nodes:
        match node:
            case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner in modules:
                yield modules[owner], name


def in_the_manual() -> Iterator[Name]:
    """Its import lines, and the names that it spells out in full."""
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text(encoding="utf-8")
        yield from used_in("\n".join(re.findall(r"^from helpers\S* import [\w, ]+$", text, re.M)))
        for path, name in re.findall(r"`(helpers(?:\.\w+)+)\.(\w+)[`(]", text):
            if not inspect.ismodule(pkgutil.resolve_name(f"{path}.{name}")):
                yield path, name


def described(name: str, thing: Any) -> dict[str, list[str] | None]:
    """A name's arguments, and for a class of ours, those of its members."""
    bases = thing.__mro__ if inspect.isclass(thing) else ()
    ours = [base for base in bases if base.__module__.startswith("helpers")]
    members = sorted({member for base in ours for member in vars(base) if member[0] != "_"})
    found = {name: arguments(thing)}
    return found | {f"{name}.{member}": arguments(getattr(thing, member)) for member in members}


def surface() -> dict[str, dict[str, list[str] | None]]:
    names = {*exported(), *in_the_manual()}
    for outline in outlines().values():
        names.update(used_in("\n".join(outline.code)))
    found: dict[str, dict[str, list[str] | None]] = {}
    for path, name in sorted(names):
        thing = getattr(importlib.import_module(path), name)
        found.setdefault(path, {}).update(described(name, thing))
    return found


def main() -> None:
    lines = [f"{json.dumps(path)}: {json.dumps(names)}" for path, names in surface().items()]
    print("{\n" + ",\n".join(lines) + "\n}")


if __name__ == "__main__":
    main()
