"""Groups, pointers, the library and the operators."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_array_equal

from helpers.conv import conv
from helpers.group_conv import (
    ConvOpAfter,
    ConvOpBefore,
    ConvOpNative,
    ConvOpPerImage,
    MemoryFault,
    MIOpen,
    MIOpenError,
    Pointer,
    TensorDescriptor,
    block_diagonal,
    fold,
    malloc,
    photos,
    unroll,
)

small = st.integers(1, 4)


def values(*shape):
    return np.random.default_rng(shape).integers(-5, 6, shape).astype(np.float32)


@given(small, small, small)
def test_grouped_weights_act_as_their_block_diagonal(groups, c, m):
    x, w = values(2, groups * c, 4, 5), values(groups * m, c, 2, 3)
    assert_array_equal(conv(x, block_diagonal(w, groups)), conv(x, w, groups=groups), strict=True)


@given(small, small)
def test_unroll_holds_every_window_and_fold_is_its_adjoint(r, s):
    x = values(2, 3, 4, 5)
    unrolled = unroll(x, (r, s))
    assert_array_equal(unrolled[..., -1, 1], x[:, :, -r:, 1 : 1 + s])
    other = values(*unrolled.shape)
    assert np.sum(unrolled * other) == np.sum(x * fold(other))


def test_fold_widens_small_integers():
    assert fold(np.full((1, 1, 1, 2, 1, 2), 100, np.int8)).tolist() == [[[[100, 200, 100]]]]


@given(st.permutations(range(3)), st.integers(0, 2), small)
def test_a_descriptor_reads_what_numpy_reads_with_those_strides(order, first, step):
    memory = np.arange(60).reshape(3, 4, 5)
    view = memory[:, first::step].transpose(order)
    desc = TensorDescriptor(view.shape, [stride // view.itemsize for stride in view.strides])
    assert_array_equal(Pointer(memory, 5 * first).read(desc), view)


def test_the_last_element_is_in_reach_and_the_next_is_not():
    memory, desc = np.arange(6), TensorDescriptor((2,), (3,))
    assert Pointer(memory, 2).read(desc).tolist() == [2, 5]
    with pytest.raises(MemoryFault, match="reaches element 6, but the buffer ends at 5"):
        Pointer(memory, 3).read(desc)


def test_the_old_loop_on_four_numbers():
    y = ConvOpBefore(2)(np.reshape([1, 2, 3, 4], (2, 2, 1, 1)), np.reshape([10, 100], (2, 1, 1, 1)))
    assert_array_equal(y.ravel(), [10, 200, 300, np.nan])


@given(small, small)
def test_the_old_loop_leaves_the_last_blocks_unwritten(n, groups):
    y = ConvOpBefore(groups)(values(n, 2 * groups, 3, 4), values(3 * groups, 2, 2, 2))
    unwritten = np.isnan(y).reshape(n * groups, -1).all(axis=1)
    assert unwritten.tolist() == [False] * (n + groups - 1) + [True] * ((n - 1) * (groups - 1))


@given(small, small)
def test_library_calls_fall_from_n_times_g_to_g_to_one(n, groups):
    ops = [version(groups) for version in (ConvOpPerImage, ConvOpBefore, ConvOpAfter)]
    for op in ops:
        op(values(n, groups, 2, 2), values(groups, 1, 1, 1))
    assert [op.miopen.calls["convolution_forward"] for op in ops] == [n * groups, groups, 1]


def rebuilt_by(op, x, w):
    before = op.descriptors
    op.set_up(x, w)
    return {
        name for name, old, new in zip(before._fields, before, op.descriptors) if old is not new
    }


def test_only_what_a_changed_shape_touches_is_rebuilt():
    op, a, b, w = ConvOpAfter(2), values(2, 4, 5, 5), values(1, 4, 5, 5), values(2, 2, 3, 3)
    assert rebuilt_by(op, a, w) == {"x", "w", "conv", "y"}
    assert rebuilt_by(op, a + 1, w + 1) == set()
    assert [rebuilt_by(op, x, w) for x in (b, b, a)] == [{"x", "y"}, set(), {"x", "y"}]
    assert rebuilt_by(op, a, values(4, 2, 3, 3)) == {"w", "conv", "y"}
    assert op.miopen.calls["find_algorithm"] == 1


@pytest.mark.parametrize(("n", "groups"), [(1, 1), (3, 1), (1, 4)])
@pytest.mark.parametrize(("size", "nbytes"), [(8, 9_216), (16, 36_864)])
def test_the_workspace_ignores_batch_and_groups(n, groups, size, nbytes):
    op = ConvOpAfter(groups, pad=1)
    op(values(n, 4, size, size), values(4, 4 // groups, 3, 3))
    assert op.workspace.nbytes == nbytes


def test_a_larger_image_misses_its_program_or_overruns_if_another_layer_built_it():
    small, large, w = values(1, 4, 8, 8), values(1, 4, 16, 16), values(4, 2, 3, 3)
    op = ConvOpAfter(2, pad=1)
    op(small, w)
    with pytest.raises(MIOpenError, match="No gemm program"):
        op(large, w)
    ConvOpAfter(2, pad=1, miopen=op.miopen)(large, w)
    with pytest.raises(MemoryFault, match="36,864 bytes into a workspace of 9,216"):
        op(large, w)


def test_clearing_the_flag_keeps_the_small_workspace():
    op, w = ConvOpAfter(2, pad=1), values(4, 2, 3, 3)
    op(values(1, 4, 8, 8), w)
    op.best_algo_found = False
    with pytest.raises(MemoryFault, match="36,864 bytes into a workspace of 9,216"):
        op(values(1, 4, 16, 16), w)


def test_a_smaller_last_batch_suits_gemm_but_not_direct():
    x, w = values(3, 4, 5, 5), values(4, 2, 3, 3)
    gemm, direct = ConvOpAfter(2), ConvOpAfter(2, miopen=MIOpen("direct"))
    assert_array_equal(gemm(x, w), direct(x, w))
    assert_array_equal(gemm(x[:1], w), conv(x[:1], w, groups=2))
    with pytest.raises(MIOpenError, match="No direct program"):
        direct(x[:1], w)


def test_stale_same_padding_shifts_the_windows_without_an_error():
    op, x, w = ConvOpAfter(stride=3, pad="same"), values(1, 1, 9, 9), values(1, 1, 5, 5)
    op(values(1, 1, 7, 7), w)
    assert_array_equal(op(x, w), conv(x, w, stride=3, padding=2))
    assert_array_equal(ConvOpAfter(stride=3, pad="same")(x, w), conv(x, w, stride=3, padding=1))


def test_dilation_with_groups_worked_before_and_is_declined_after():
    x, w = values(1, 2, 5, 5), values(2, 1, 2, 2)
    assert_array_equal(ConvOpBefore(2, dilation=2)(x, w), conv(x, w, dilation=2, groups=2))
    assert_array_equal(ConvOpAfter(dilation=2)(x[:, :1], w), conv(x[:, :1], w, dilation=2))
    with pytest.raises(ValueError, match="dilation must be 1 when group is above 1"):
        ConvOpAfter(2, dilation=2)


def test_the_library_refuses_descriptors_that_disagree():
    op = ConvOpNative(2)
    op.set_up(values(1, 4, 5, 5), values(2, 2, 3, 3))
    op.describe_input(values(1, 4, 6, 6))
    with pytest.raises(MIOpenError, match="output descriptor says"):
        op.miopen.find_algorithm(op.descriptors, op.workspace)
    op.conv_desc = op.miopen.init_convolution_descriptor((0, 0), (1, 1), (1, 1))
    with pytest.raises(MIOpenError, match="group count of 1"):
        op.describe_output()


def test_the_photographs():
    batch = photos()
    assert (batch.shape, batch.dtype) == ((2, 3, 66, 100), np.float32)
    assert 0 <= batch.min() < 0.1 and 0.9 < batch.max() <= 1


X, W = np.ones((1, 4, 4, 4)), np.ones((4, 2, 3, 3))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ConvOpAfter(0), "group must be a whole number of at least 1, but got 0"),
        (lambda: ConvOpAfter(stride=0), "stride must be"),
        (lambda: ConvOpAfter(pad=-1), "pad must be a whole number of at least 0"),
        (lambda: ConvOpAfter(pad="SAME"), "or 'same', but got 'SAME'"),
        (lambda: ConvOpBefore(pad="same"), "pad must be a number"),
        (lambda: ConvOpAfter(miopen="gemm"), "miopen must be a handle"),
        (lambda: ConvOpAfter(3)(X, W), "do not divide by groups=3"),
        (lambda: ConvOpAfter(2)(X[0], W), r"x must have shape \(N, C, H, W\)"),
        (lambda: ConvOpAfter(2, stride=2, pad="same")(X, W), "pads both sides alike"),
        (lambda: ConvOpAfter(2, pad=10**6)(X, W), "limit of 1 GiB"),
        (lambda: ConvOpNative().describe_output(), "before the output"),
        (lambda: MIOpen("fft"), "fastest must be one of 'gemm', 'direct'"),
        (lambda: malloc(2**40), "limit of 1 GiB"),
        (lambda: Pointer(X, -1), "offset must be a whole number"),
        (lambda: Pointer(X[:, ::2]), "one unbroken block"),
        (lambda: Pointer(X).read(TensorDescriptor((10**10,), (0,))), "limit of 1 GiB"),
        (lambda: TensorDescriptor((2, 2), (1,)), "one entry per axis"),
        (lambda: TensorDescriptor((2.0,), (1,)), "entry of shape must be a whole number"),
        (lambda: TensorDescriptor(2, 1), "shape must be a list or tuple"),
        (lambda: block_diagonal(W, 3), "do not divide by groups=3"),
        (lambda: block_diagonal(np.ones((10**5, 1, 1, 1)), 10**5), "limit of 1 GiB"),
        (lambda: unroll(X, 5), "kernel is larger than the input"),
        (lambda: fold(X), r"unrolled must have shape \(N, C, R, S, OH, OW\)"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
