"""Scopes, errors and arguments."""

import numpy as np
import pytest

from helpers.saved_tensors import DisposedError, Engine, op
from helpers.saved_tensors.model import after


def test_the_error_says_what_died_where_and_who_needed_it():
    tf = Engine("before", "node")
    with pytest.raises(DisposedError) as caught:
        tf.grad(lambda x: tf.tile(tf.neg(x), [2]))([1, 2, 3])
    assert str(caught.value) == (
        "The output of neg, shape (3,), is dead: its buffer was freed when the scope 'forward' "
        "closed.\nNeeded by: grad > backward > gradient of tile > zeros_like."
    )


def test_the_hidden_copy_dies_with_the_ops_own_scope():
    tf = Engine("before", "node")
    with pytest.raises(DisposedError, match="output of transpose.*scope 'arg_max' closed"):
        tf.grad(tf.arg_max)([[1, 5, 3], [4, 2, 6]])


def test_a_dead_handle_on_a_live_buffer():
    tf = Engine("after", "node")
    x = tf.tensor([1, 2])
    twin = tf.clone(x)
    x.dispose()
    with pytest.raises(DisposedError, match=r"buffer lives on.*by a call of dispose\(\)"):
        x.numpy()
    assert repr(x) == "Tensor(shape (2,), disposed by a call of dispose())"
    assert repr(twin) == "Tensor([1., 2.])"


def test_a_tensor_shares_nothing_with_the_arrays_that_go_in_and_come_out():
    tf, values = Engine("after", "cpu"), np.ones(2, "float32")
    x = tf.tensor(values)
    values[0] = x.numpy()[1] = 9
    assert x.numpy().tolist() == [1, 1]


def test_tidy_spares_tensors_inside_containers_and_takes_a_name():
    tf = Engine("after", "cpu")
    result = tf.tidy("step", lambda: {"pair": [tf.neg(1), (tf.neg(tf.neg(2)),)]})
    assert tf.memory() == (2, 2, 8)
    assert result["pair"][1][0].numpy() == 2


def test_returning_an_outer_tensor_does_not_hand_it_to_a_scope():
    tf = Engine("after", "cpu")
    x = tf.tensor(1)
    tf.tidy(lambda: tf.tidy(lambda: x) and None)
    assert x.numpy() == 1


@pytest.mark.parametrize("version", ["1.0.1", "before", "after"])
@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_a_forward_pass_that_raises_leaves_the_engine_as_it_was(version, error):
    tf = Engine(version, "node")

    def f(x):
        tf.sin(tf.exp(x))
        raise error

    with pytest.raises(error):
        tf.grad(tf.grad(f))([1, 2])
    assert (tf.memory(), tf.scopes, tf.tape) == ((0, 0, 0), [], None)


def test_a_patch_changes_one_engine_only():
    mended, other = Engine("before", "node").patch(tile=after.tile), Engine("before", "node")
    assert mended.grad(lambda x: mended.tile(mended.neg(x), reps=[3]))([1]).numpy() == -3
    with pytest.raises(DisposedError):
        other.grad(lambda x: other.tile(other.neg(x), [3]))([1])


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda tf: Engine("1.0.2", "cpu"), "version must be one of '1.0.1', .*'1.0.2'"),
        (lambda tf: Engine("after", "webgl"), "backend must be one of 'cpu', 'node', .*'webgl'"),
        (lambda tf: tf.tensor([[1], [2, 3]]), "values must be a rectangular array"),
        (lambda tf: tf.tensor([]), "at least one number"),
        (lambda tf: tf.tensor(np.broadcast_to(0, (2**15, 2**14))), "limit of 1 GiB"),
        (lambda tf: tf.neg("one"), "x must be .*'one'"),
        (lambda tf: tf.add(1, b=None), "b must be .*None"),
        (lambda tf: tf.neg(Engine("after", "cpu").tensor(1)), "x must .* another engine"),
        (lambda tf: tf.keep([1]), r"x must be a tensor .*\[1\]"),
        (lambda tf: tf.tidy(3), "fn must be a function .* 3"),
        (lambda tf: tf.grad(3), "f must be a function .* 3"),
        (lambda tf: tf.grad(lambda x: None)(1), "result of f must be a tensor .* None"),
        (lambda tf: tf.grad(lambda x: tf.neg(1))(1), "No ops lead from x"),
        (lambda tf: tf.grad(tf.neg)([1, 2], [1]), r"dy must .* shape \(2,\), .* shape \(1,\)"),
        (lambda tf: tf.with_gradient(None, 3), r"function of dy, but got 3"),
        (lambda tf: tf.tile([1], 2), "reps must be a list .* 2"),
        (lambda tf: tf.tile([1], [0]), "reps must be a whole number of at least 1, but got 0"),
        (lambda tf: tf.tile([1], [2, 2]), r"one entry for each axis of \(1,\)"),
        (lambda tf: tf.tile([1], [10**12]), "limit of 1 GiB"),
        (lambda tf: tf.zeros([10**6, 10**6]), "limit of 1 GiB"),
        (lambda tf: tf.add(np.ones((10**5, 1)), np.ones(10**5)), "limit of 1 GiB"),
        (lambda tf: tf.mat_mul(np.ones((10**5, 1)), np.ones((1, 10**5))), "limit of 1 GiB"),
        (lambda tf: tf.add([1, 2], [1, 2, 3]), r"broadcast, but got \(2,\) and \(3,\)"),
        (lambda tf: tf.add_slices([1, 2], [1, 2, 3]), r"slices of shape \(2,\)"),
        (lambda tf: tf.mat_mul([1], [1]), "must be matrices"),
        (lambda tf: tf.arg_max([1], 1), "axis must be a whole number from -1 to 0, but got 1"),
        (lambda tf: tf.arg_min(1), "x is a scalar"),
        (lambda tf: tf.sum([1], [0.5]), "axis must be .* 0.5"),
        (lambda tf: tf.reshape([1, 2, 3], [2, -1]), r"exactly 3 values, but got \[2, -1\]"),
        (lambda tf: tf.reshape([1], [-1, -1]), "exactly 1 values"),
        (lambda tf: tf.transpose([[1]], [0, 0]), r"perm must hold each of \[0, 1\] once"),
        (lambda tf: tf.cast(1, "float64"), "dtype must be one of"),
        (lambda tf: tf.patch(tiles=after.tile), "such as tile or save, but got 'tiles'"),
        (lambda tf: tf.patch(tile=3), "tile must be a function, but got 3"),
    ],
)
def test_bad_arguments_are_named_and_leak_nothing(call, message):
    tf = Engine("after", "cpu")
    with pytest.raises(ValueError, match=message):
        call(tf)
    assert tf.memory() == (0, 0, 0)


@pytest.mark.parametrize(
    "formula",
    [
        lambda a, b: -a + b,
        lambda a, b: 2 - a - b,
        lambda a, b: np.float64(0.5) * a * b,
        lambda a, b: np.array([1, 3]) / a / b,
        lambda a, b: np.array([[1, 2]]) @ a @ b,
        lambda a, b: (a >= b) + (a < 3) * 2 + (a <= 3) * 4 + (a > b) * 8,
    ],
)
def test_operators_do_as_numpys_do(formula):
    tf, a, b = Engine("after", "cpu"), np.array([[1.0, 2], [3, 5]]), np.array([[4.0, 2], [1, 8]])
    np.testing.assert_allclose(formula(tf.tensor(a), tf.tensor(b)).numpy(), formula(a, b), 1e-6)


def test_an_op_may_call_its_arguments_anything():
    class Mine(Engine):
        @op
        def power(tf, base, x):
            return tf.run_kernel(lambda v: v ** int(x), base)

    tf = Mine("after", "cpu")
    assert tf.power([2, 3], x=2).numpy().tolist() == [4, 9]
    assert tf.memory() == (1, 1, 8)
