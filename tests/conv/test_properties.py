"""Convolution against second derivations: a plain loop, finite differences and adjoints."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from helpers.conv import conv, conv_backward, conv_transpose, forward


def whole_numbers(rng, *shape):
    return rng.integers(-5, 6, shape).astype(np.float64)


@st.composite
def problems(draw):
    """x, w, bias, dy and the settings of a convolution whose kernel fits."""
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    axes = draw(st.integers(1, 3))
    n, groups, c, m = rng.integers(1, 4, 4)
    kernel, stride, dilation = rng.integers(1, 4, (3, axes))
    pads = rng.integers(0, 3, (axes, 2))
    smallest = np.maximum((kernel - 1) * dilation + 1 - pads.sum(axis=1), 1)
    size = smallest + rng.integers(0, 4, axes)
    x, w = whole_numbers(rng, n, groups * c, *size), whole_numbers(rng, groups * m, c, *kernel)
    settings = {"stride": stride, "padding": pads, "dilation": dilation, "groups": groups}
    dy = whole_numbers(rng, *conv(x, w, **settings).shape)
    return x, w, whole_numbers(rng, groups * m), dy, settings


def loop(x, w, bias, stride, padding, dilation, groups):
    """The definition, one output at a time."""
    x = np.pad(x, [(0, 0), (0, 0), *padding])
    reach = (np.array(w.shape[2:]) - 1) * dilation + 1
    starts = [range(0, n - r + 1, s) for n, r, s in zip(x.shape[2:], reach, stride)]
    y = np.zeros((len(x), len(w), *map(len, starts)))
    for n, m, *position in np.ndindex(y.shape):
        first = m // (len(w) // groups) * w.shape[1]
        window = [slice(s[i], s[i] + r, d) for s, i, r, d in zip(starts, position, reach, dilation)]
        y[n, m, *position] = np.sum(x[n, first : first + w.shape[1], *window] * w[m]) + bias[m]
    return y


@given(problems())
def test_conv_is_the_plain_loop(problem):
    x, w, bias, _, settings = problem
    assert_array_equal(conv(x, w, bias, **settings), loop(x, w, bias, **settings), strict=True)


@pytest.mark.parametrize("groups_at_once", [0.5, 1, 2, 3, 5, 6])
def test_the_result_does_not_depend_on_how_many_groups_fit_the_cache(monkeypatch, groups_at_once):
    rng = np.random.default_rng(0)
    x, w, bias = whole_numbers(rng, 2, 10, 7), whole_numbers(rng, 15, 2, 3), np.zeros(15)
    one_group = 2 * (2 * 3) * 5 * x.itemsize
    monkeypatch.setattr(forward, "CACHE_BYTES", int(groups_at_once * one_group))
    assert_array_equal(conv(x, w, groups=5), loop(x, w, bias, [1], [(0, 0)], [1], 5))


@given(problems())
def test_gradients_match_finite_differences(problem):
    x, w, bias, dy, settings = problem
    rng = np.random.default_rng(0)
    for which, gradient in enumerate(conv_backward(dy, x, w, **settings)):
        operands = [x, w, bias]
        assert gradient.shape == operands[which].shape
        nudge = 1e-3 * rng.standard_normal(gradient.shape)
        operands[which] = operands[which] + nudge
        change = np.sum((conv(*operands, **settings) - conv(x, w, bias, **settings)) * dy)
        assert_allclose(change, np.sum(gradient * nudge), atol=1e-9)


@given(problems())
def test_the_transpose_is_the_adjoint(problem):
    x, w, _, dy, settings = problem
    shortest = conv_transpose(dy, w, **settings | {"padding": 0}).shape[2:]
    left_over = x.shape[2:] + settings["padding"].sum(axis=1) - shortest
    back = conv_transpose(dy, w, output_padding=left_over, **settings)
    assert np.sum(conv(x, w, **settings) * dy) == np.sum(x * back)
    assert_array_equal(back, conv_backward(dy, x, w, **settings)[0], strict=True)


@given(problems())
def test_same_padding_divides_and_multiplies_the_size_by_the_stride(problem):
    x, w, _, _, settings = problem
    settings["padding"] = "same"
    y = conv(x, w, **settings)
    assert_array_equal(y.shape[2:], np.ceil(x.shape[2:] / settings["stride"]))
    back = conv_transpose(y, w, **settings)
    assert_array_equal(back.shape[2:], y.shape[2:] * settings["stride"])
    other = whole_numbers(np.random.default_rng(0), *back.shape)
    assert np.sum(conv(other, w, **settings) * y) == np.sum(other * back)


@given(problems())
def test_memory_order_does_not_matter_and_results_share_no_memory(problem):
    x, w, bias, dy, settings = problem

    def everything(dy, x, w):
        y, back = conv(x, w, bias, **settings), conv_transpose(dy, w, **settings | {"padding": 0})
        return y, back, *conv_backward(dy, x, w, **settings)

    others = [np.asfortranarray(array) for array in (dy, x, w)]
    for array in others:
        array.flags.writeable = False
    for actual, expected in zip(everything(*others), everything(dy, x, w)):
        assert_array_equal(actual, expected)
        assert actual.flags.writeable
        assert not any(np.shares_memory(actual, array) for array in others)


def test_output_padding_may_reach_the_stride_if_the_dilation_is_larger():
    y = conv_transpose([[[1, 2]]], [[[1, 10]]], [100], dilation=3, output_padding=2)
    assert y.tolist() == [[[101, 102, 100, 110, 120, 100, 100]]]


def test_output_padding_gives_back_what_padding_trimmed():
    y = conv_transpose([[[1, 2]]], [[[1, 10, 100]]], stride=2, padding=1, output_padding=1)
    assert y.tolist() == [[[10, 102, 20, 200]]]


@pytest.mark.parametrize(
    ("form", "pairs"),
    [
        ("valid", [(0, 0), (0, 0)]),
        (1, [(1, 1), (1, 1)]),
        ((1, 2), [(1, 1), (2, 2)]),
        ([1, (0, 2)], [(1, 1), (0, 2)]),
        ("same", [(0, 1), (1, 1)]),
    ],
)
def test_each_form_of_padding_means_its_pairs(form, pairs):
    rng = np.random.default_rng(0)
    x, w = whole_numbers(rng, 2, 2, 4, 5), whole_numbers(rng, 2, 2, 2, 3)
    y = conv(x, w, padding=pairs)
    assert_array_equal(conv(x, w, padding=form), y)
    assert_array_equal(conv_transpose(y, w, padding=form), conv_transpose(y, w, padding=pairs))
    assert_array_equal(*(conv_backward(y, x, w, padding=p)[1] for p in (form, pairs)))


def test_an_empty_batch_gives_empty_results_and_zero_gradients():
    x, w = np.ones((0, 4, 5)), np.ones((6, 2, 3))
    y = conv(x, w, groups=2)
    dx, dw, db = conv_backward(y, x, w, groups=2)
    assert y.shape == (0, 6, 3)
    assert dx.shape == conv_transpose(y, w, groups=2).shape == x.shape
    assert_array_equal(dw, np.zeros(w.shape), strict=True)
    assert_array_equal(db, np.zeros(6), strict=True)
