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
def test_every_step_of_each_labelled_control_changes_the_picture(make):
    explorer, rng = make(), random.Random(0)
    options = {name: values_of(spec) for name, spec in explorer.specs.items()}
    first = {name: spec.value for name, spec in explorer.specs.items()}
    mixed = [{name: rng.choice(values) for name, values in options.items()} for _ in range(2)]
    for start, (name, values) in itertools.product([first, *mixed], options.items()):
        assert explorer.controls[name].description
        seen = [(show(explorer, {**start, name: v}), explorer.figure) for v in values[:12]]
        for (before, drawn), (after, _) in itertools.pairwise(seen):
            assert before != after or not drawn, (name, start)
