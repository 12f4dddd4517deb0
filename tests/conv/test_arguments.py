"""The types that convolution computes in, and what it says to bad arguments."""

import numpy as np
import pytest

from helpers.conv import conv, conv_backward, conv_transpose

X, W = np.ones((1, 4, 5, 6)), np.ones((4, 4, 3, 3))


def backward(x, w, **settings):
    return conv_backward(np.ones((1, 4, 3, 4)), x, w, **settings)


def results(x, w):
    return conv(x, w), conv_transpose(x, w), *conv_backward(x[..., :1], x, w)


def virtual(*shape):
    """An array of any size that takes no memory."""
    return np.broadcast_to(np.float32(1), shape)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_a_float_keeps_its_width(dtype):
    x = np.ones((1, 1, 3), dtype)
    assert {result.dtype for result in results(x, x)} == {np.dtype(dtype)}
    assert conv(x, x, [0.5]).dtype == conv_transpose(x, x, [1]).dtype == dtype


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint8, np.int16, np.uint16])
def test_small_integers_do_not_overflow(dtype):
    top = 1 if dtype is bool else int(np.iinfo(dtype).max)
    x = np.full((3, 3, 2), top, dtype)
    largest = [int(result.max()) for result in results(x, x)]
    assert largest == [6 * top**2, 6 * top**2, 3 * top**2, 3 * top**2, 3 * top]


def test_a_small_integer_type_may_hold_a_setting():
    x, w = np.ones((1, 200, 300)), np.ones((200, 2, 1))
    settings = {"groups": np.int8(100), "stride": np.int8(100)}
    y = conv(x, w, **settings)
    assert conv_transpose(y, w, **settings).shape == (1, 200, 201)
    assert conv_backward(y, x, w, **settings)[0].shape == x.shape


def test_a_fractional_bias_is_not_truncated():
    assert conv([[[1, 2]]], [[[3]]], [0.5]).tolist() == [[[3.5, 6.5]]]


@pytest.mark.parametrize("function", [conv, conv_transpose, lambda x, w: conv_backward(x, x, w)])
def test_integers_that_could_overflow_int64_are_refused(function):
    large = np.full((1, 1, 1), 2**32, np.int64)
    with pytest.raises(ValueError, match="could overflow int64.*float64"):
        function(large, large)


@pytest.mark.parametrize("function", [conv, backward, conv_transpose])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"groups": 3}, "4 input channels, which do not divide by groups=3"),
        ({"groups": 0}, "groups must be a whole number of at least 1, but got 0"),
        ({"groups": True}, "groups must be a whole number"),
        ({"x": np.ones((1, 5, 6, 4))}, "If x is channels-last"),
        ({"x": np.ones((1, 3, 5, 6))}, "3 input channels .* needs 4"),
        ({"x": np.ones((5, 6))}, "x must have shape .* 1 to 3 spatial axes"),
        ({"x": np.ones((1, 4, 0, 6))}, "Only the batch axis may be empty"),
        ({"x": X * 1j}, "x must be a rectangular array of real numbers"),
        ({"w": [[1], [1, 2]]}, "w must be a rectangular array"),
        ({"w": np.ones((4, 4, 3))}, "w must have as many axes as x"),
        ({"stride": 0}, "stride must be a whole number of at least 1, but got 0"),
        ({"stride": (1, 1.5)}, "stride must be a whole number .* 1.5"),
        ({"stride": (1, 1, 1)}, "stride .* one entry per spatial axis, which is 2"),
        ({"dilation": -1}, "dilation must be a whole number of at least 1"),
        ({"padding": -1}, "padding must be a whole number of at least 0"),
        ({"padding": "full"}, "padding must be 'valid', 'same'.* got 'full'"),
        ({"padding": [(1, 2, 3), 0]}, r"padding .* per side \(before, after\)"),
    ],
)
def test_a_bad_argument_is_named(function, change, message):
    with pytest.raises(ValueError, match=message):
        function(**{"x": X, "w": W} | change)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: conv(X, np.ones((4, 4, 6, 1))), "kernel is larger than the input"),
        (lambda: backward(X, W, dilation=3), r"kernel is larger .* spans \(7, 7\)"),
        (lambda: conv(X, W, np.ones(3)), r"bias must have shape \(4,\)"),
        (lambda: conv_transpose(X, W, np.ones(4), groups=2), r"bias must have shape \(8,\)"),
        (lambda: backward(X, W, padding=1), r"dy must have .* \(1, 4, 5, 6\)"),
        (lambda: conv_transpose(X, W, stride=2, output_padding=2), "smaller than the stride"),
        (lambda: conv_transpose(X, W, output_padding=-1), "output_padding must be a whole"),
        (lambda: conv_transpose(X, W, padding=4), "trims away the whole result"),
        (
            lambda: conv_transpose(X, W, stride=2, padding="same", output_padding=1),
            "output_padding must be 0 with padding='same'",
        ),
    ],
)
def test_arguments_that_do_not_fit_each_other_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: conv(X, W, padding=10**6),
        lambda: conv(X, W, padding=10**6, stride=10**6),
        lambda: conv(virtual(1, 4, 10**5, 10**5), W),
        lambda: conv(virtual(1, 1, 2000, 2000), virtual(1, 1, 1000, 1000)),
        lambda: conv_transpose(X, W, stride=10**6),
        lambda: conv_transpose(virtual(1, 1, 1000, 1000), virtual(1, 1, 1000, 1000)),
        lambda: conv_backward(virtual(1, 1, 10**5), virtual(1, 1, 199_999), virtual(1, 1, 10**5)),
    ],
)
def test_huge_sizes_are_refused_at_the_stated_limit(call):
    with pytest.raises(ValueError, match="limit of 1 GiB"):
        call()
