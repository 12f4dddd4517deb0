"""Each docstring is the review comment that a failure gets."""

import functools
import tracemalloc

import numpy as np
import pytest

from sprig import Linear, load, predict, quantize, save


def uneven(inputs, outputs, lines):
    """A layer that four bits hold exactly, given a scale for each of its "rows" or "columns"."""
    rng, layer = np.random.default_rng(0), Linear(1, outputs)
    signs = rng.integers(2, size=(outputs, inputs), dtype=np.int8) * 2 - 1
    sizes = rng.uniform(0.1, 2, (outputs, 1) if lines == "rows" else inputs)
    layer.weight.assign(signs * sizes.astype(np.float32))
    layer.bias.assign(rng.normal(size=outputs))
    return layer


def check_results(layer, quantized, batch):
    x = np.random.default_rng(1).normal(size=(batch, layer.weight.shape[1]))
    np.testing.assert_allclose(predict(quantized, x), predict(layer, x), atol=0.01)


@functools.cache
def measured(inputs, outputs, lines, batch=3):
    """The bytes that a quantized layer keeps, and that a call adds, each over the float size."""
    layer, x = uneven(inputs, outputs, lines), np.ones((batch, inputs), np.float32)
    tracemalloc.start()
    try:
        quantized = quantize(layer)
        before, _ = tracemalloc.get_traced_memory()
        tracemalloc.reset_peak()
        predict(quantized, x)
        kept, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    check_results(layer, quantized, batch=2)
    return kept / layer.weight.data.nbytes, (peak - before) / layer.weight.data.nbytes


@pytest.mark.parametrize("lines", ["rows", "columns"])
@pytest.mark.parametrize("inputs, outputs", [(7, 3), (70, 70), (33, 301), (258, 129)])
def test_the_results_are_as_before(inputs, outputs, lines):
    """The results have changed for this layer. Sizes may be odd or equal, the scales may belong to
    rows or to columns, there is a bias, and a batch may hold several inputs."""
    layer = uneven(inputs, outputs, lines)
    check_results(layer, quantize(layer), batch=3)


@pytest.mark.parametrize("inputs, outputs", [(70_000, 2), (2, 300)])
def test_a_very_long_or_very_short_row(inputs, outputs):
    """A layer with very many inputs, or very few, used to work and now does not. If the size of a
    block is worked out from the layer's shape, can it come to zero?"""
    layer = uneven(inputs, outputs, "rows")
    x = np.ones((1, inputs)) / inputs**0.5
    np.testing.assert_allclose(predict(quantize(layer), x), predict(layer, x), atol=0.01)


@pytest.mark.parametrize("shape", [(33,), (2, 3, 33)])
def test_an_input_with_fewer_axes_or_more(shape):
    """A batch of rows works. But the layer also used to take one row by itself, or a stack of
    batches, as `Linear` does. Whatever the input's shape, the outputs go on the last axis."""
    layer, x = uneven(33, 70, "rows"), np.random.default_rng(1).normal(size=shape)
    found, expected = predict(quantize(layer), x), predict(layer, x)
    assert found.shape == expected.shape
    np.testing.assert_allclose(found, expected, atol=0.01)


@pytest.mark.parametrize("lines", ["rows", "columns"])
def test_a_call_changes_nothing(lines):
    """A call now changes the caller's input, or the layer itself, so the same call made twice gives
    two results. Operators such as `*=` write into the array on their left."""
    layer, x = quantize(uneven(33, 70, lines)), np.ones((2, 33), np.float32)
    first = predict(layer, x).copy()
    np.testing.assert_array_equal(x, 1)
    np.testing.assert_allclose(predict(layer, x), first, atol=1e-4)


def test_the_results_follow_a_load(tmp_path):
    """After `load`, the layer goes on using something that was made from its old weights."""
    layer, quantized = uneven(33, 70, "columns"), quantize(uneven(33, 70, "rows"))
    predict(quantized, np.ones((1, 33)))
    save(quantize(layer), tmp_path / "layer.npz")
    load(quantized, tmp_path / "layer.npz")
    check_results(layer, quantized, batch=1)


LARGE = [(3000, 1000, "rows"), (1001, 1001, "columns")]


@pytest.mark.parametrize("inputs, outputs, lines", LARGE)
def test_a_call_needs_little_memory(inputs, outputs, lines):
    """For this layer, a call on three inputs goes wrong, or still needs more than a quarter of
    the memory of the float32 weights. The limit holds for square layers and oblong ones, and for
    scales by row and by column."""
    _, share_added = measured(inputs, outputs, lines)
    assert share_added < 0.25


@pytest.mark.parametrize("inputs, outputs, lines", LARGE)
def test_the_layer_is_still_small(inputs, outputs, lines):
    """A call adds little memory, but only because the layer now holds far more than four bits a
    weight all the time. The device has no room for that either."""
    share_kept, _ = measured(inputs, outputs, lines)
    assert share_kept < 0.25


def test_a_large_layer_is_still_quantized(tmp_path):
    """A call adds little memory, but a large layer's file is now far more than four bits a weight.
    Large layers are the ones that most need to be quantized."""
    layer = uneven(1000, 1000, "rows")
    save(quantize(layer), tmp_path / "layer.npz")
    assert (tmp_path / "layer.npz").stat().st_size < layer.weight.data.nbytes / 4


def test_a_smaller_layer_and_a_larger_batch():
    """The limit is met, but only for large layers or small batches. With a somewhat smaller layer
    and a batch of a hundred, a call allocates more than all the float32 weights would take."""
    _, share_added = measured(800, 800, "rows", batch=100)
    assert share_added < 1
