"""Every module path, name and argument of a release must keep working."""

import functools
import importlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tools.surface import arguments, surface

RELEASED = [
    pytest.param(path, names, id=f"{release.stem}-{path}")
    for release in sorted(Path(__file__).with_name("released").glob("*.json"))
    for path, names in json.loads(release.read_text(encoding="utf-8")).items()
]


def accepts(new, old):
    """Whether every call that suited the old arguments suits the new ones."""

    def by_position(listed):
        return [a.rstrip("=") for a in listed if not a.startswith(("*", "..."))]

    def required(listed):
        return {a.lstrip("*") for a in listed if not a.endswith("=") and a[:2] not in ("**", "..")}

    def names(listed):
        return {a[:2] if a[:2] in ("**", "..") else a.strip("*=") for a in listed}

    in_order = by_position(new)[: len(by_position(old))] == by_position(old)
    return in_order and names(old) <= names(new) and required(new) <= required(old)


@pytest.mark.parametrize(
    "new, expected",
    [("a b= *c= d=", True), ("a= b= c=", True), ("b= a *c=", False), ("a b *c=", False)]
    + [("a b=", False), ("a b= *c= *d", False)],
)
def test_what_counts_as_the_same_arguments(new, expected):
    assert accepts(new.split(), ["a", "b=", "*c="]) == expected


@pytest.mark.parametrize("path, names", RELEASED)
def test_a_released_module_keeps_its_names_and_arguments(path, names):
    module = importlib.import_module(path)
    for name, old in names.items():
        new = arguments(functools.reduce(getattr, name.split("."), module))
        assert old is None or accepts(new, old), f"{name} took {old}, and now takes {new}"


def test_an_old_path_works_in_every_spelling():
    code = """
import helpers.caching
assert helpers.caching.versions.Conv1DAfter is helpers.caching.Conv1DAfter
from helpers.caching import layer
from helpers.conv.arguments import *
from helpers.notebooks import keep_stills
assert layer.fresh is helpers.caching.fresh and whole("n", 2) == 2
assert not hasattr(helpers.caching, "absent") and not hasattr(layer, "absent")
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_later_release_freezes_only_what_is_public():
    public = surface()
    assert "Exercise.check" in public["helpers.kit"]  # in __all__
    assert "freeze" in public["helpers.caching.exercises"]  # used by a notebook
    assert "recording" in public["helpers.recorded"]  # named in the manual
    assert not [path for path in public if path.startswith(("helpers.marking", "helpers.retired"))]
    assert "real_diff" not in public["helpers.caching.figures"]
