"""Each docstring is the review comment that a failure gets."""

import numpy as np
import pytest

from sprig import Linear, Sequential, load, predict, quantize, save


def uneven(inputs, outputs, lines, spread=1000):
    """A layer whose "rows" or "columns" differ in size, so that each needs a scale of its own."""
    layer = Linear(inputs, outputs)
    signs = np.sign(layer.weight.data)
    if lines == "rows":
        layer.weight.assign(signs * np.geomspace(1, spread, outputs)[:, None])
    else:
        layer.weight.assign(signs * np.geomspace(1, spread, inputs))
    return layer


def weights_of(model, inputs):
    return predict(model, np.eye(inputs)).T


@pytest.mark.parametrize("target", ["rows", "columns"])
@pytest.mark.parametrize("lines", ["rows", "columns"])
@pytest.mark.parametrize("inputs, outputs", [(6, 6), (9, 9), (5, 8)])
def test_a_layer_loads_as_it_was_saved(inputs, outputs, lines, target, tmp_path):
    """A layer still loads with other weights than it was saved with. Its scales may belong to rows
    or to columns, and the model that it is loaded into may have chosen either."""
    saved = quantize(uneven(inputs, outputs, lines))
    loaded = quantize(uneven(inputs, outputs, target, spread=50))
    save(saved, tmp_path / "layer.npz")
    load(loaded, tmp_path / "layer.npz")
    np.testing.assert_allclose(weights_of(loaded, inputs), weights_of(saved, inputs), rtol=1e-5)


@pytest.mark.parametrize("lines", ["rows", "columns"])
def test_a_layer_with_a_scale_of_zero(lines, tmp_path):
    """Pruning has set this layer's first row and column to zero, so one of its scales is zero. It
    loads with other weights than it was saved with."""
    layer, loaded = uneven(6, 6, lines), quantize(Linear(6, 6))
    layer.weight.assign(np.pad(layer.weight.data[1:, 1:], (1, 0)))
    saved = quantize(layer)
    save(saved, tmp_path / "layer.npz")
    load(loaded, tmp_path / "layer.npz")
    np.testing.assert_allclose(weights_of(loaded, 6), weights_of(saved, 6), rtol=1e-5)


def test_layers_that_chose_differently(tmp_path):
    """A layer by itself loads well, but a model of several layers does not. Each layer makes its
    own choice, and must find it again in the one file, wherever that file is moved to."""
    model = quantize(Sequential(uneven(6, 6, "columns", 8), Sequential(uneven(6, 6, "rows", 8))))
    expected = weights_of(model, 6)
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        save(model, tmp_path / name / "model.npz")
        (tmp_path / name / "model.npz").rename(tmp_path / f"{name}.npz")
        model = quantize(Sequential(Linear(6, 6), Sequential(Linear(6, 6))))
        load(model, tmp_path / f"{name}.npz")
    np.testing.assert_allclose(weights_of(model, 6), expected, atol=1e-3)


@pytest.mark.parametrize("lines", ["rows", "columns"])
def test_a_square_layer_still_gets_the_better_scales(lines):
    """The layer loads as it was saved, but it has become less accurate. `encode` tries rows and
    columns because some weights need the one and some the other. Please keep that choice."""
    layer = uneven(6, 6, lines)
    np.testing.assert_allclose(weights_of(quantize(layer), 6), layer.weight.data, rtol=0.01)


def test_the_file_is_still_small(tmp_path):
    """The layer loads as it was saved, but its file has grown. Four bits a weight is the reason to
    quantize, so the file should hold the codes, the scales, and very little more."""
    save(quantize(Linear(200, 200)), tmp_path / "layer.npz")
    bits_a_weight = 8 * (tmp_path / "layer.npz").stat().st_size / 200**2
    assert bits_a_weight < 6


def test_the_file_still_holds_only_arrays(tmp_path):
    """The file now holds a Python object, which NumPy stores with pickle. Loading a pickle can run
    any code, so a stranger's model would no longer be safe to open. Please store plain arrays."""
    save(quantize(Linear(2, 2)), tmp_path / "layer.npz")
    with np.load(tmp_path / "layer.npz", allow_pickle=False) as arrays:
        assert dict(arrays)


@pytest.mark.parametrize(
    "scales, expected",
    [
        ([1, 2], [[1, -1, 1], [-2, 2, 2]]),
        ([1, 2, 3], [[1, -2, 3], [-1, 2, 3]]),
        ([1, 2], [[1, -1], [-2, 2]]),
    ],
)
def test_a_file_from_before_the_fix(scales, expected, tmp_path):
    """New files are right, but a file that was saved before your change no longer loads as it did.
    People have such files, with only the codes, scales and bias in them."""
    inputs = len(expected[0])
    codes = np.uint8([[0xF0, 0xF0], [0x0F, 0xF0]])[:, : inputs - 1]
    np.savez(tmp_path / "old.npz", codes=codes, scales=np.float32(scales), bias=np.zeros(2))
    layer = quantize(Linear(inputs, 2))
    load(layer, tmp_path / "old.npz")
    np.testing.assert_allclose(weights_of(layer, inputs), expected, rtol=1e-5)
