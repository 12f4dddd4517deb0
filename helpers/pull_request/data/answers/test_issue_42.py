"""Issue 42. A test here fails before the fix, and passes after it."""

import numpy as np

from sprig import NormalizedLinear, predict


def test_predictions_follow_load_state():
    layer = NormalizedLinear(2, 1)
    layer.weight.assign([[3, 4]])
    predict(layer, [[1, 0]])
    layer.load_state({"weight": [[4, 3]], "bias": [0]})
    np.testing.assert_allclose(predict(layer, [[1, 0]]), [[0.8]], rtol=1e-6)
