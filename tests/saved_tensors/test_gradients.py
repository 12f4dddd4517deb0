"""Gradients against finite differences of plain float64 NumPy, which shares no code with them."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from helpers.saved_tensors import DisposedError, Engine

# Smooth steps from a matrix to a matrix: (in the engine, in NumPy).
STEPS = {
    "neg": (lambda tf, x: tf.neg(x), lambda v: -v),
    "clone": (lambda tf, x: tf.clone(x), lambda v: v),
    "cast": (lambda tf, x: tf.cast(x, "float32"), lambda v: v),
    "square": (lambda tf, x: tf.square(tf.sin(x)), lambda v: np.sin(v) ** 2),
    "cos": (lambda tf, x: tf.cos(x), np.cos),
    "tanh": (lambda tf, x: tf.tanh(x), np.tanh),
    "exp": (lambda tf, x: tf.exp(tf.tanh(x)), lambda v: np.exp(np.tanh(v))),
    "sigmoid": (lambda tf, x: tf.sigmoid(x), lambda v: (1 + np.tanh(v / 2)) / 2),
    "log_sigmoid": (lambda tf, x: tf.log_sigmoid(x), lambda v: -np.log1p(np.exp(-v))),
    "log": (lambda tf, x: tf.log(tf.add(2, tf.sin(x))), lambda v: np.log(2 + np.sin(v))),
    "div": (lambda tf, x: tf.div(x, tf.add(tf.cos(x), 3)), lambda v: v / (np.cos(v) + 3)),
    "sub": (lambda tf, x: tf.sub(x, tf.mean(x, 0)), lambda v: v - v.mean(0)),
    "mul": (
        lambda tf, x: tf.mul(tf.sin(x), tf.sum(x, -1, True)),
        lambda v: np.sin(v) * v.sum(-1, keepdims=True),
    ),
    "mat_mul": (lambda tf, x: tf.mat_mul(x, tf.sin(x), False, True), lambda v: v @ np.sin(v).T),
    "transpose": (lambda tf, x: tf.transpose(x), lambda v: v.T),
    "reshape": (lambda tf, x: tf.reshape(x, [1, -1]), lambda v: v.reshape(1, -1)),
    "tidy": (lambda tf, x: tf.tidy(lambda: tf.sin(tf.neg(x))), lambda v: np.sin(-v)),
    "tile": (lambda tf, x: tf.tile(x, [2, 3]), lambda v: np.tile(v, [2, 3])),
}
chains = st.lists(st.sampled_from(sorted(STEPS)), min_size=1, max_size=4, unique=True)
seeds = st.integers(0, 2**31 - 1)
backends = st.sampled_from(["cpu", "node"])


def matrix(seed):
    rng = np.random.default_rng(seed)
    return rng.uniform(-1, 1, rng.integers(1, 4, 2)).astype("float32").astype(float)


def losses(tf, chain):
    """The same loss twice. Unequal weights make a misplaced gradient show."""

    def weights(shape):
        return np.linspace(0.5, 1.5, np.prod(shape)).reshape(shape)

    def ours(x):
        for name in chain:
            x = STEPS[name][0](tf, x)
        return tf.mean(tf.mul(tf.sin(x), weights(x.shape)))

    def plain(v):
        for name in chain:
            v = STEPS[name][1](v)
        return np.mean(np.sin(v) * weights(v.shape))

    return ours, plain


def slopes(f, v, h):
    nudges = h * np.eye(v.size).reshape(-1, *v.shape)
    return np.reshape([(f(v + d) - f(v - d)) / (2 * h) for d in nudges], v.shape)


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=1e-3 * max(0.1, np.abs(expected).max()))


@pytest.mark.parametrize("version", ["1.0.1", "after", "shape_only"])
@given(chains, seeds, backends)
def test_first_derivatives_are_right_and_leave_only_the_gradient(version, chain, seed, backend):
    tf, v = Engine(version, backend), matrix(seed)
    ours, plain = losses(tf, chain)
    assert_close(tf.grad(ours)(tf.tensor(v)).numpy(), slopes(plain, v, 1e-6))
    assert tf.memory() == (2, 2, 8 * v.size)
    assert all(x.buffer.ref_count == 1 for x in tf.live)


@given(chains, seeds, backends)
def test_before_the_fix_a_gradient_is_right_or_fails_on_node_and_never_leaks(chain, seed, backend):
    tf, v = Engine("before", backend), matrix(seed)
    ours, plain = losses(tf, [*chain[:3], "tile"])
    try:
        assert_close(tf.tidy(lambda: tf.grad(ours)(v).numpy()), slopes(plain, v, 1e-6))
    except DisposedError:
        assert backend == "node"
    assert tf.memory() == (0, 0, 0)


@pytest.mark.parametrize("version", ["after", "shape_only"])
@given(chains, seeds, backends)
def test_second_derivatives_are_right_or_refused(version, chain, seed, backend):
    tf, v = Engine(version, backend), matrix(seed)
    ours, plain = losses(tf, chain)
    if version == "after" and "tile" in chain:
        with pytest.raises(ValueError, match="Cannot differentiate zeros_like"):
            tf.grad(tf.grad(ours))(v)
    else:
        second = tf.tidy(lambda: tf.grad(tf.grad(ours))(v).numpy())
        assert_close(second, slopes(lambda u: slopes(plain, u, 1e-5).sum(), v, 1e-5))
    assert tf.memory() == (0, 0, 0)


def test_an_inner_grad_treats_earlier_results_as_constants():
    tf = Engine("after", "cpu")

    def f(x):
        h = tf.square(x)
        return tf.grad(lambda z: tf.mul(z, h))(x)  # h, whose derivative is 2x

    assert tf.grad(f)([1, 2, 3]).numpy().tolist() == [2, 4, 6]


def test_ops_with_corners_and_a_seed():
    tf = Engine("after", "node")
    assert tf.grad(tf.relu)([-1, 0, 2], [3, 5, 7]).numpy().tolist() == [0, 0, 7]
    assert tf.grad(tf.step)([-1, 2]).numpy().tolist() == [0, 0]
    assert tf.grad(lambda x: tf.mul(tf.greater_equal(x, 2), x))([1, 2]).numpy().tolist() == [0, 1]


def test_a_scalar_broadcast_to_axes_of_length_one():
    tf = Engine("after", "cpu")
    assert tf.grad(lambda x: tf.mul(x, [[3]]))(2).numpy().tolist() == 3


def test_a_permutation_is_undone_and_not_repeated():
    tf, seed = Engine("after", "cpu"), np.arange(24).reshape(3, 4, 2)
    dx = tf.grad(lambda x: tf.transpose(x, [1, 2, 0]))(np.ones((2, 3, 4)), seed)
    np.testing.assert_array_equal(dx.numpy(), np.moveaxis(seed, 2, 0))


def test_a_long_chain_needs_no_recursion():
    tf = Engine("after", "node")

    def f(x):
        for _ in range(5001):
            x = tf.neg(x)
        return x

    assert tf.grad(f)([1, 2]).numpy().tolist() == [-1, -1]
