"""Imports run one way: notebook -> lesson -> kit, conv, digits."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import helpers
from tests.course import LESSONS, each_notebook

PACKAGE = Path(helpers.__file__).parent
SHARED = {"kit", "conv", "digits"}


def packages_imported(paths):
    found = set()
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                found |= {f"{node.module}.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
    return {name.split(".")[1] for name in found if name.startswith("helpers.")}


@each_notebook
def test_a_lesson_imports_no_other(source):
    paths = [source, *(PACKAGE / LESSONS[source]).rglob("*.py")]
    assert packages_imported(paths) <= {LESSONS[source], *SHARED}


@pytest.mark.parametrize("name", sorted(SHARED))
def test_shared_code_knows_no_lesson(name):
    assert packages_imported((PACKAGE / name).rglob("*.py")) <= {name, "conv"}


@each_notebook
def test_a_model_needs_no_widgets_and_prints_nothing(source):
    unwanted = "{'helpers.kit', 'ipywidgets', 'IPython'}"
    code = f"import sys, helpers.{LESSONS[source]}; print({unwanted} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8") == "set()\n"
