"""Public bug reports about convolution, each with the values that the thread gave or implies."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from helpers.conv import conv, conv_backward, conv_transpose
from helpers.conv.geometry import same_padding


@pytest.mark.parametrize(("x", "w"), [((11, 16, 13, 17), (7, 8, 3, 5)), ((1, 4, 5), (3, 2, 1))])
def test_filters_that_do_not_divide_by_the_groups_are_named_as_the_cause(x, w):
    """tensorflow/tensorflow #34024, where this surfaced as "no algorithm found"."""
    with pytest.raises(ValueError, match=f"{w[0]} output channels, which do not divide by groups"):
        conv(np.ones(x), np.ones(w), groups=2)


def test_sixteen_filters_in_two_groups_are_not_all_zero():
    """pytorch/pytorch #19912."""
    y = conv(np.reshape([0, 0, 0, 1], (1, 4, 1, 1)), np.ones((16, 2, 1, 1)), groups=2)
    assert y.ravel().tolist() == [0] * 8 + [1] * 8


@pytest.mark.parametrize("groups", [23, 24, 25])
def test_the_depthwise_weight_gradient_is_the_same_at_any_group_count(groups):
    """pytorch/pytorch #50042."""
    dy, x, w = np.ones((1, groups, 3, 3)), np.ones((1, groups, 6, 6)), np.ones((groups, 1, 3, 3))
    _, dw, _ = conv_backward(dy, x, w, stride=2, padding=1, groups=groups)
    assert dw.tolist() == [[[[4, 6, 6], [6, 9, 9], [6, 9, 9]]]] * groups


@pytest.mark.parametrize(
    ("order", "expected"), [((2, 3, 0, 1), [1, 2, 30, 40]), ((3, 2, 0, 1), [1, 3, 20, 40])]
)
def test_depthwise_weights_need_their_own_axis_order(order, expected):
    """AlexanderLutsenko/nobuco #2. The second order is a dense layer's, and is wrong here."""
    w = np.reshape([[1, 2], [3, 4]], (1, 1, 2, 2)).transpose(order).reshape(4, 1, 1, 1)
    assert conv(np.reshape([1, 10], (1, 2, 1, 1)), w, groups=2).ravel().tolist() == expected


def test_same_padding_puts_the_odd_zero_at_the_end():
    """keras-team/keras #16363 and taehoonlee/tensornets #25."""
    x, w = [[[1, 2, 3, 4]]], [[[1, 1, 1]]]
    assert conv(x, w, stride=2, padding="same").tolist() == [[[6, 7]]]
    assert conv(x, w, stride=2, padding=1).tolist() == [[[3, 9]]]
    assert_array_equal(conv(x, w, padding="same"), conv(x, w, padding=1))
    assert same_padding(224, kernel=7, stride=2) == (2, 3)


@pytest.mark.parametrize(("size", "down", "up"), [(74, 36, 73), (5, 2, 5), (6, 2, 5)])
def test_the_transpose_restores_the_size_only_with_output_padding(size, down, up):
    """tensorflow/tensorflow #19863."""
    x, w = np.ones((2, 16, size, size)), np.ones((16, 16, 3, 3))
    y = conv(x, w, stride=2)
    assert y.shape == (2, 16, down, down)
    assert conv_transpose(y, w, stride=2).shape == (2, 16, up, up)
    assert conv_transpose(y, w, stride=2, output_padding=size - up).shape == x.shape
    assert conv_backward(y, x, w, stride=2)[0].shape == x.shape
