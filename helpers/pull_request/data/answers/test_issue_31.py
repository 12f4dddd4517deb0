"""Issue 31. A test here fails before the fix, and passes after it."""

import tracemalloc

import numpy as np

from sprig import Linear, predict, quantize


def test_a_call_needs_under_a_quarter_of_the_float_weights():
    layer = Linear(1000, 1000)
    quantized, x = quantize(layer), np.ones((1, 1000))
    tracemalloc.start()
    predict(quantized, x)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < layer.weight.data.nbytes / 4
