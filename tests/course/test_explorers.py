import itertools
import random
from xml.etree import ElementTree

import pytest

from helpers.kit import Explorer
from tests.course import LESSONS, makers

each_explorer = pytest.mark.parametrize(
    "make",
    [
        pytest.param(make, id=f"{source.stem[:2]}-{lesson}-{make.__name__}")
        for source, lesson in LESSONS.items()
        for make in makers(source, "explorers", Explorer)
    ],
)


def values_of(spec):
    return list(spec.options.values() if isinstance(spec.options, dict) else spec.options)


def show(explorer, settings):
    for name, value in settings.items():
        explorer.controls[name].value = value
    return explorer.picture.value


@each_explorer
def test_extreme_and_mixed_settings_draw_or_say_why(make):
    explorer, rng = make(), random.Random(0)
    assert explorer.figure and "image/svg+xml" in explorer._repr_mimebundle_()
    options = {name: values_of(spec) for name, spec in explorer.specs.items()}
    corners = itertools.product(*[(values[0], values[-1]) for values in options.values()])
    mixed = [[rng.choice(values) for values in options.values()] for _ in range(25)]
    for values in [*corners, *mixed]:
        settings = dict(zip(options, values))
        show(explorer, settings)
        if explorer.figure:
            assert explorer.figure.drawing.width <= 840, settings
            assert ElementTree.fromstring(explorer.figure.standalone()).get("aria-label")
        else:
            with pytest.raises(ValueError) as refusal:
                explorer.draw(**settings)
            assert str(refusal.value) in explorer.sentence
            # A refusal is a sentence of ours, and not an accident inside NumPy or a builtin.
            assert str(refusal.traceback[-1].statement).strip().startswith("raise"), settings
            assert "helpers" in refusal.traceback[-1].path.parts, settings


@each_explorer
def test_one_step_of_each_labelled_control_changes_the_picture(make):
    for name, spec in make().specs.items():
        explorer, values = make(), values_of(spec)
        at = values.index(spec.value)
        before = explorer.picture.value
        assert explorer.controls[name].description
        assert show(explorer, {name: values[at + 1 if at + 1 < len(values) else at - 1]}) != before
