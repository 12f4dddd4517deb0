"""Imports run one way: notebook -> lesson -> kit, conv, digits."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import helpers
from helpers.aliases import MOVED
from tests.course import LESSONS, each_lesson, each_notebook, part

PACKAGE = Path(helpers.__file__).parent
SHARED = {"kit", "conv", "digits"}
BASICS = {"aliases", "arguments", "arrays", "recorded", "notebooks", "shadows", "trial"}


def modules_imported(paths):
    found = set()
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                found |= {f"{node.module}.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
    return {name for name in found if name.startswith("helpers.")}


def packages_imported(paths):
    return {name.split(".")[1] for name in modules_imported(paths)}


@each_notebook
def test_a_lesson_imports_no_other(source):
    paths = [source, *(PACKAGE / LESSONS[source]).rglob("*.py")]
    assert packages_imported(paths) <= {LESSONS[source], *SHARED, *BASICS}


@pytest.mark.parametrize("name", sorted(SHARED))
def test_shared_code_knows_no_lesson(name):
    assert packages_imported((PACKAGE / name).rglob("*.py")) <= {name, "conv", *BASICS}


@each_notebook
def test_nothing_of_ours_uses_an_old_path_and_pictures_use_no_checker(source):
    folder = PACKAGE / LESSONS[source]
    files = {old: PACKAGE / old.replace(".", "/") for old in MOVED}
    gone = [old for old, p in files.items() if not (p.is_dir() or p.with_suffix(".py").exists())]
    for name in modules_imported([source, *folder.rglob("*.py")]):
        assert not f"{name}.".startswith(tuple(f"helpers.{old}." for old in gone)), name
    drawn = [*folder.glob("explorers.py"), *folder.glob("figures.py"), *folder.glob("figures/*.py")]
    assert not [name for name in modules_imported(drawn) if ".exercises" in name]


@each_lesson
def test_a_models_docstring_lists_its_files(source):
    model = part(source, "model")
    files = sorted(Path(model.__file__).parent.rglob("*.py"))
    assert {*re.findall(r"\w+\.py\b", model.__doc__), "__init__.py"} == {f.name for f in files}


@each_lesson
def test_a_model_needs_no_widgets_and_prints_nothing(source):
    unwanted = "{'helpers.kit', 'ipywidgets', 'IPython'}"
    code = f"import sys, helpers.{LESSONS[source]}; print({unwanted} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8") == "set()\n"


def test_nothing_current_imports_what_is_retired():
    paths = [path for path in PACKAGE.rglob("*.py") if PACKAGE / "retired" not in path.parents]
    assert "retired" not in packages_imported([*paths, *LESSONS])
