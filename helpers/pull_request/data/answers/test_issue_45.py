"""Issue 45. A test here fails before the fix, and passes after it."""

import numpy as np

from sprig import Linear, load, predict, quantize, save


def test_a_square_layer_with_scales_by_column_loads_as_it_was_saved(tmp_path):
    layer = Linear(2, 2)
    layer.weight.assign([[100, 1], [-100, 1]])
    saved, loaded = quantize(layer), quantize(Linear(2, 2))
    save(saved, tmp_path / "layer.npz")
    load(loaded, tmp_path / "layer.npz")
    np.testing.assert_allclose(predict(loaded, np.eye(2)), predict(saved, np.eye(2)))
