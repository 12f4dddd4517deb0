import numpy as np
import pytest

from sprig import Linear, ReLU, Sequential, load, predict, quantize, save


def network(seed):
    return Sequential(Linear(6, 9, seed), ReLU(), Linear(9, 3, seed))


@pytest.mark.parametrize("inputs, outputs", [(8, 3), (5, 12), (1, 1)])
def test_four_bit_weights_are_close_to_the_float_ones(inputs, outputs):
    layer = Linear(inputs, outputs)
    x = np.eye(inputs)
    error = predict(quantize(layer), x) - predict(layer, x)
    assert np.abs(error).max() <= 0.13 * np.abs(layer.weight.data).max()


def test_one_large_column_does_not_spoil_the_rest():
    layer = Linear(3, 2)
    layer.weight.assign([[1000, 1, -2], [-1000, -1, 2]])
    np.testing.assert_allclose(predict(quantize(layer), [[0, 1, 1]]), [[-1, 1]], rtol=1e-5)


def test_an_input_of_another_width_is_refused():
    with pytest.raises(ValueError):
        predict(quantize(Linear(64, 2)), np.ones((1, 128)))


def test_a_file_for_another_size_is_refused(tmp_path):
    save(quantize(Linear(8, 8)), tmp_path / "model.npz")
    with pytest.raises(ValueError):
        load(quantize(Linear(4, 8)), tmp_path / "model.npz")


@pytest.mark.parametrize("build", [network, lambda seed: quantize(network(seed))])
def test_a_model_loads_as_it_was_saved(build, tmp_path):
    saved, loaded = build(seed=1), build(seed=2)
    save(saved, tmp_path / "model.npz")
    load(loaded, tmp_path / "model.npz")
    x = np.eye(6)
    np.testing.assert_allclose(predict(loaded, x), predict(saved, x), atol=1e-6)
