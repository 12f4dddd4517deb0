import numpy as np
import pytest

from sprig import Parameter, Tensor, conv, cross_entropy, no_grad, ops

OPERATIONS = {
    "linear": (ops.linear, [(2, 3), (4, 3), (4,)]),
    "relu": (ops.relu, [(2, 5)]),
    "normalize": (ops.normalize, [(2, 3)]),
    "conv2d": (conv.conv2d, [(2, 2, 3, 4), (3, 2, 2, 2)]),
    "avg_pool2d": (lambda x: conv.avg_pool2d(x, 2), [(2, 1, 4, 5)]),
}


def slopes(loss, parameter, nudge=0.01):
    """The gradient, found the slow way: by nudging one value at a time."""
    start, found = parameter.data.copy(), np.zeros(parameter.shape)
    for place in np.ndindex(parameter.shape):
        for sign in (1, -1):
            values = start.copy()
            values[place] += sign * nudge
            parameter.assign(values)
            found[place] += sign * loss().data / (2 * nudge)
    parameter.assign(start)
    return found


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_gradient_is_the_slope_of_the_loss(name):
    operation, shapes = OPERATIONS[name]
    rng = np.random.default_rng(0)
    inputs = [Parameter(rng.normal(size=shape)) for shape in shapes]

    def loss():
        return cross_entropy(ops.flatten(operation(*inputs)), np.array([2, 0]))

    assert loss().shape == ()
    loss().backward()
    for parameter in inputs:
        np.testing.assert_allclose(parameter.grad, slopes(loss, parameter), atol=0.002)


def test_gradients_add_up_over_uses_and_over_backward_passes():
    x = Parameter([1, 2])
    (x + x).sum().backward()
    x.sum().backward()
    assert x.grad.tolist() == [3, 3]


def test_no_grad_records_nothing():
    with no_grad():
        total = Parameter([1, 2]).sum()
    with pytest.raises(ValueError):
        total.backward()


def test_a_tensor_does_not_copy_float32_data():
    data = np.ones((2, 3), np.float32)
    assert np.shares_memory(Tensor(data).data, data)
