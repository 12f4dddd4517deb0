"""Release 0.1's notebook puts the result of `tile_gradient` straight on its tape."""

from pathlib import Path

import nbformat
import numpy as np
import pytest

from helpers.saved_tensors import exercises as ex
from tests.saved_tensors.answers import RIGHT

NOTEBOOK = Path(__file__).parents[1] / "released" / "0.1" / "05_saved_tensors.ipynb"


@pytest.mark.parametrize("answer", RIGHT["tile_gradient"])
def test_any_passing_tile_gradient_works_in_the_cell_after_it(answer):
    cells = [cell.source for cell in nbformat.read(NOTEBOOK, 4).cells if cell.cell_type == "code"]
    (tape,) = [cell for cell in cells if "def backward(" in cell]
    (later,) = [cell for cell in cells if "ex.tile_gradient.use()" in cell]
    setup, _, last_line = later.rpartition("\n")
    assert ex.tile_gradient.check(answer).passed
    names = {"np": np, "ex": ex}
    exec(f"{tape}\n{setup}", names)
    assert eval(last_line, names).tolist() == [-2, -2, -2]
    assert ex.tile_gradient.check(names["tile_gradient"]).passed


def test_the_lent_reference_still_earns_nothing():
    ex.tile_gradient.check(...)
    assert not ex.tile_gradient.check(ex.tile_gradient.use()).passed
