"""Each docstring is the review comment that a failure gets."""

import itertools
import tracemalloc

import numpy as np
import pytest

from sprig import AvgPool2d, Conv2d, Module, Parameter, Tensor, cross_entropy, ops, predict
from sprig.windows import windows

# Each gives the same values as its argument, laid out in memory in another way.
LAYOUTS = {
    "packed": lambda x: x,
    "channels last": lambda x: x.transpose(0, 2, 3, 1).copy().transpose(0, 3, 1, 2),
    "batch last": lambda x: x.transpose(1, 2, 3, 0).copy().transpose(3, 0, 1, 2),
    "columns first": lambda x: x.swapaxes(2, 3).copy().swapaxes(2, 3),
    "fortran": np.asfortranarray,
    "cropped": lambda x: np.pad(x, [(0, 0), (0, 0), (0, 0), (0, 1)])[..., :-1],
    "mirrored": lambda x: x[..., ::-1].copy()[..., ::-1],
}
each_layout = pytest.mark.parametrize("layout", LAYOUTS)


def images(channels=3):
    return np.random.default_rng(0).normal(size=(2, channels, 4, 6)).astype(np.float32)


@each_layout
def test_convolution(layout):
    """`Conv2d` gives wrong results for images with the memory layout that is named in brackets
    below. The values alone should decide the result, however the array was made."""
    for channels in (3, 1):
        x, layer = images(channels), Conv2d(channels, 2, 2)
        patches = np.lib.stride_tricks.sliding_window_view(x, (2, 2), axis=(2, 3))
        expected = np.einsum("nchwij,fcij->nfhw", patches, layer.weight.data)
        np.testing.assert_allclose(predict(layer, LAYOUTS[layout](x)), expected, atol=1e-4)


@each_layout
def test_pooling(layout):
    """Convolution is right now, but `AvgPool2d` gives wrong results for images with the memory
    layout that is named in brackets below. What code do the two have in common?"""
    x = images()
    expected = x.reshape(2, 3, 2, 2, 3, 2).mean(axis=(3, 5))
    np.testing.assert_allclose(predict(AvgPool2d(2), LAYOUTS[layout](x)), expected, atol=1e-5)


@pytest.mark.parametrize("layer", [Conv2d(3, 2, 2), AvgPool2d(2)], ids=["Conv2d", "AvgPool2d"])
def test_every_order_of_the_axes(layer):
    """Some orders of the axes in memory still give wrong results. Any two of the four may have been
    swapped, even if the pixels of a row are still side by side."""
    x = images()
    for order in itertools.permutations(range(4)):
        moved = x.transpose(order).copy().transpose(np.argsort(order))
        found, expected = predict(layer, moved), predict(layer, x)
        np.testing.assert_allclose(found, expected, atol=1e-4, err_msg=f"The order is {order}.")


@pytest.mark.parametrize("layer", [Conv2d(3, 2, 2), AvgPool2d(2)], ids=["Conv2d", "AvgPool2d"])
def test_a_gradient_still_reaches_the_images(layer):
    """No gradient reaches this layer's input any more, so a layer before it could not learn. A new
    `Tensor` has no link to the one that its values came from."""
    x = Tensor(images(), requires_grad=True)
    y = layer(x)
    assert y.requires_grad
    y.sum().backward()
    assert x.grad is not None


@each_layout
def test_training_on_a_tensor(layout):
    """`predict` gives the right results for plain arrays. But here the images come as a `Tensor`,
    and the gradients still depend on their layout."""
    grads = []
    for data in (images(), LAYOUTS[layout](images())):
        x, layer = Tensor(data, requires_grad=True), Conv2d(3, 2, 2)
        cross_entropy(ops.flatten(layer(x)), np.array([0, 1])).backward()
        grads.append(np.append(x.grad, layer.weight.grad))
    np.testing.assert_allclose(*grads, atol=1e-4)


@pytest.mark.parametrize("how", ["assign", "load_state"])
def test_images_that_are_a_parameter(how):
    """A new tensor gives the right results. But images can be learned too, and a `Parameter` gets
    new values from `assign` and `load_state`. Those still give wrong results. Values have many ways
    in, so it is safer to mend the code that assumes a layout."""
    model, moved = Module(), LAYOUTS["channels last"](images())
    model.images = Parameter(np.zeros(moved.shape))
    if how == "assign":
        model.images.assign(moved)
    else:
        model.load_state({"images": moved})
    pool = AvgPool2d(2)
    np.testing.assert_allclose(pool(model.images).data, predict(pool, images()), atol=1e-5)


def test_the_windows_of_ordinary_images_are_still_a_view():
    """The results are right, but `windows` now copies even images that are packed in the usual
    order. It was written to avoid that copy. Please copy only when you must, or never."""
    whole = images()
    for x in (whole, whole[1:], whole.reshape(2, 1, 12, 6)):
        is_a_view = np.shares_memory(windows(x, 2), x)
        assert is_a_view


@pytest.mark.parametrize("layer", [Conv2d(4, 1, 1), AvgPool2d(8)], ids=["Conv2d", "AvgPool2d"])
def test_a_layer_does_not_copy_ordinary_images(layer):
    """The results are right, but each prediction now makes a new array as large as its images, even
    if they are packed in the usual order. Please copy only when you must, or never."""
    x = np.ones((4, 4, 128, 128), np.float32)
    predict(layer, x)  # the first call may set up its working memory
    tracemalloc.start()
    try:
        predict(layer, x)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < x.nbytes
