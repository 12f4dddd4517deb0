"""Each docstring is the review comment that a failure gets."""

import gc
import tracemalloc

import numpy as np
import pytest

from sprig import Conv2d, Sequential, Tensor, predict


def images(seed, shape=(2, 2, 5, 4)):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def gradient_of_sum(x, size=2):
    """Each weight meets one pixel of every window, so its gradient is the sum of those pixels."""
    patches = np.lib.stride_tricks.sliding_window_view(x, (size, size), axis=(2, 3))
    return patches.sum(axis=(0, 2, 3))


def memory_of(work):
    """The bytes that some work leaves allocated, and the most that it held at once."""
    tracemalloc.start()
    try:
        work()
        gc.collect(1)
        return tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("calls", [2, 3, 40])
def test_many_calls_before_one_backward_pass(calls):
    """The gradient is still wrong when the layer is called this many times before `backward`. There
    is no limit to how many calls may be waiting for their gradients."""
    layer = Conv2d(2, 1, 2)
    batches = [images(seed) for seed in range(calls)]
    losses = [layer(x).sum() for x in batches]
    sum(losses[1:], losses[0]).backward()
    expected = sum(map(gradient_of_sum, batches))
    np.testing.assert_allclose(layer.weight.grad[0], expected, atol=1e-3)


def test_a_layer_further_inside_a_model():
    """A layer's gradient is still wrong after two calls when its input needs a gradient too, as the
    input of every layer but the first does."""
    layer = Conv2d(2, 1, 2)
    first, second = (layer(Tensor(images(seed), requires_grad=True)).sum() for seed in (0, 1))
    (first + second).backward()
    expected = gradient_of_sum(images(0)) + gradient_of_sum(images(1))
    np.testing.assert_allclose(layer.weight.grad[0], expected, atol=1e-3)


@pytest.mark.parametrize("shape", [(1, 2, 5, 4), (33, 2, 5, 4), (2, 1, 2, 2), (1, 3, 40, 40)])
def test_images_of_other_sizes(shape):
    """After two calls, the gradient is still wrong for some sizes of batch or image."""
    layer, first, second = Conv2d(shape[1], 1, 2), images(0, shape), images(1, shape)
    (layer(first).sum() + layer(second).sum()).backward()
    expected = gradient_of_sum(first) + gradient_of_sum(second)
    np.testing.assert_allclose(layer.weight.grad[0], expected, atol=0.01)


@pytest.mark.parametrize("same_layer", [True, False])
def test_a_prediction_between_forward_and_backward(same_layer):
    """A prediction made between the forward pass and `backward` still spoils the gradient. It may
    even be a prediction by another layer."""
    layer = Conv2d(2, 1, 2)
    loss = layer(images(0)).sum()
    predict(layer if same_layer else Conv2d(2, 3, 2), images(1))
    loss.backward()
    np.testing.assert_allclose(layer.weight.grad[0], gradient_of_sum(images(0)), atol=1e-4)


def test_two_layers_of_one_size():
    """In a model with two convolutions of the same size, a gradient is still wrong."""
    first, second = Conv2d(2, 2, 1), Conv2d(2, 2, 1)
    first.weight.assign(3 * np.eye(2).reshape(2, 2, 1, 1))
    second.weight.assign(np.eye(2).reshape(2, 2, 1, 1))
    Sequential(first, second)(images(0)).sum().backward()
    expected = gradient_of_sum(images(0), size=1)
    np.testing.assert_allclose(first.weight.grad[0], expected, atol=1e-4)
    np.testing.assert_allclose(second.weight.grad[0], 3 * expected, atol=1e-4)


def test_a_second_backward_pass():
    """`backward` may be called twice on one result, and the gradients add up. The second pass goes
    wrong if another call comes between the two, so what it needs is given up too early."""
    layer = Conv2d(2, 1, 2)
    loss = layer(images(0)).sum()
    loss.backward()
    predict(layer, images(1))
    loss.backward()
    np.testing.assert_allclose(layer.weight.grad[0], 2 * gradient_of_sum(images(0)), atol=1e-4)


def test_a_frozen_layer_passes_its_gradient_on():
    """When the weight needs no gradient and the input does, the backward pass now goes wrong."""
    layer, x = Conv2d(2, 1, 1), Tensor(images(0), requires_grad=True)
    layer.weight.assign(np.full((1, 2, 1, 1), 2))
    layer.weight.requires_grad = False
    layer(x).sum().backward()
    np.testing.assert_allclose(x.grad, 2)


LARGE = images(0, (4, 4, 36, 36))
MATRIX_BYTES = 4 * (32 * 32) * (4 * 5 * 5) * 4  # images, windows, values in each, bytes in each


def test_prediction_still_reuses_its_working_memory():
    """The gradients are right, but each prediction now allocates a whole matrix of windows. The
    scratch buffers were there to spare it that, and a prediction has no backward pass to serve."""
    layer = Conv2d(4, 1, 5)
    predict(layer, LARGE)
    _, peak_bytes = memory_of(lambda: predict(layer, LARGE))
    assert peak_bytes < MATRIX_BYTES / 2


def test_prediction_on_the_next_batch():
    """The gradients are right, but a prediction now allocates a whole matrix of windows when its
    images are new. Batches of one size used to share one buffer."""
    layer, next_batch = Conv2d(4, 1, 5), images(1, LARGE.shape)
    predict(layer, LARGE)
    _, peak_bytes = memory_of(lambda: predict(layer, next_batch))
    assert peak_bytes < MATRIX_BYTES / 2


def test_prediction_after_a_step_of_training():
    """The gradients are right, but training now takes the scratch buffers away for good, so the
    next prediction allocates a whole matrix of windows. It should allocate no more than it did."""
    layer = Conv2d(4, 1, 5)
    predict(layer, LARGE)
    layer(LARGE).sum().backward()
    gc.collect(1)
    _, peak_bytes = memory_of(lambda: predict(layer, LARGE))
    assert peak_bytes < MATRIX_BYTES / 2


def test_prediction_does_not_copy_its_input():
    """The gradients are right, but each prediction now makes a new array as large as its input. A
    prediction has no backward pass to serve, and should allocate no more than it did."""
    layer = Conv2d(4, 1, 1)
    predict(layer, LARGE)
    _, peak_bytes = memory_of(lambda: predict(layer, LARGE))
    assert peak_bytes < LARGE.nbytes


@pytest.mark.parametrize("backward", [True, False])
def test_memory_does_not_pile_up(backward):
    """The gradients are right, but memory now piles up with every call. What a call keeps should
    go when its result does, whether or not `backward` was ever called."""
    layer = Conv2d(4, 1, 5)

    def work():
        for _ in range(6):
            loss = layer(LARGE).sum()
            if backward:
                loss.backward()

    bytes_left, _ = memory_of(work)
    assert bytes_left < 4 * MATRIX_BYTES
