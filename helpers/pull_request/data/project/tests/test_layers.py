import numpy as np
import pytest

from sprig import AvgPool2d, Conv2d, Linear, NormalizedLinear, ReLU, Sequential, predict
from sprig.windows import windows

IMAGE = np.arange(12).reshape(1, 1, 3, 4)


def test_linear():
    layer = Linear(2, 1)
    layer.weight.assign([[1, 10]])
    layer.bias.assign([100])
    assert predict(layer, [[2, 3]]).tolist() == [[132]]


def test_normalized_linear_follows_its_weights():
    layer = NormalizedLinear(2, 1)
    layer.weight.assign([[3, 4]])
    np.testing.assert_allclose(predict(layer, [[1, 0]]), [[0.6]], rtol=1e-6)
    layer.weight.assign([[40, 30]])
    np.testing.assert_allclose(predict(layer, [[1, 0]]), [[0.8]], rtol=1e-6)


def test_conv2d():
    layer = Conv2d(1, 1, 2)
    layer.weight.assign([[[[1, 0], [0, 100]]]])
    assert predict(layer, IMAGE).tolist() == [[[[500, 601, 702], [904, 1005, 1106]]]]


def test_avg_pool2d_drops_what_is_left_over():
    assert predict(AvgPool2d(2), IMAGE).tolist() == [[[[2.5, 4.5]]]]


def test_a_window_must_fit():
    with pytest.raises(ValueError):
        predict(AvgPool2d(4), IMAGE)


def test_windows_cannot_be_written_to():
    assert not windows(np.float32(IMAGE), 2).flags.writeable


def test_parameters_are_found_at_any_depth():
    model = Sequential(Sequential(Conv2d(1, 1, 2), ReLU()))
    model.append(Linear(2, 2))
    assert list(model.parameters()) == ["0.0.weight", "1.weight", "1.bias"]


def test_load_state_takes_a_copy():
    layer = Linear(2, 1)
    state = {"weight": np.float32([[1, 10]]), "bias": np.float32([100])}
    layer.load_state(state)
    state["weight"][...] = 0
    assert predict(layer, [[2, 3]]).tolist() == [[132]]


@pytest.mark.parametrize("rest", [{"bias": [0, 0]}, {}])
def test_a_state_that_does_not_fit_is_refused_and_changes_nothing(rest):
    layer = Linear(2, 1)
    with pytest.raises(ValueError):
        layer.load_state({"weight": [[1, 10]], **rest})
    np.testing.assert_array_equal(layer.weight.data, Linear(2, 1).weight.data)
