import numpy as np
import pytest
from hypothesis import given, strategies as st

from helpers.caching import (
    VERSIONS,
    Call,
    Edit,
    conv1d,
    outcome,
    random_histories,
    shrink,
    solutions,
)
from helpers.caching.model.histories import calls


def by_hand(x, kernel, strides, padding, dilation_rate):
    reach = (len(kernel) - 1) * dilation_rate
    count = -(-len(x) // strides) if padding != "valid" else (len(x) - reach - 1) // strides + 1
    same = max((count - 1) * strides + reach + 1 - len(x), 0) // 2
    start = -{"valid": 0, "same": same, "causal": reach}[padding]
    value = dict(enumerate(x))
    return [
        sum(w * value.get(start + i * strides + j * dilation_rate, 0) for j, w in enumerate(kernel))
        for i in range(count)
    ]


small = st.integers(-9, 9)


@given(
    st.sampled_from(list(VERSIONS)),
    st.lists(small, min_size=13, max_size=20),
    st.lists(small, min_size=1, max_size=4),
    st.sampled_from([(1, 1), (2, 1), (5, 1), (1, 2), (1, 4)]),
    st.sampled_from(["valid", "same", "causal"]),
)
def test_a_new_layer_of_any_version_is_a_plain_convolution(version, x, kernel, steps, padding):
    layer = conv1d(version, kernel, strides=steps[0], padding=padding, dilation_rate=steps[1])
    assert layer(x).tolist() == by_hand(x, kernel, steps[0], padding, steps[1])


@given(st.integers(0, 10**6))
def test_the_change_is_right_after_any_history(seed):
    layer = conv1d("after", [2, -3, 5])
    for n in calls(layer, random_histories(1, seed=seed)[0]):
        refused = min(layer.strides, layer.dilation_rate) > 1
        right = (
            "ValueError" if refused else by_hand(range(1, n + 1), [2, -3, 5], **layer.get_config())
        )
        assert outcome(layer, n) == right


@given(st.integers(0, 10**6))
def test_a_shrunken_history_still_fails_and_needs_every_step(seed):
    def fails(history):
        return not solutions.agrees(conv1d("before", [1, 10, 100]), history)

    found = next(filter(fails, random_histories(50, seed=seed)))
    short = shrink(found, fails)
    assert fails(short) and not any(fails(short[:i] + short[i + 1 :]) for i in range(len(short)))


def test_settings_may_be_spelled_as_in_keras_and_the_kernel_is_copied():
    kernel = np.array([1, 10, 100], np.float32)
    layer = conv1d("after", kernel)
    kernel[:] = 0
    layer.strides = (2,)
    y = layer(np.arange(1, 9, dtype=np.float32))
    assert y.tolist() == [321, 543, 765] and y.dtype == np.float32


@pytest.mark.parametrize(
    "attempt, words",
    [
        (lambda: conv1d("2.6", [1]), "version must be one of '2.0'.*'2.6'"),
        (lambda: conv1d(2.0, [1]), "version must be one of"),
        (lambda: conv1d("after", []), "kernel must be a 1-D array"),
        (lambda: conv1d("after", ["a"]), "kernel must be a rectangular array"),
        (lambda: conv1d("after", [1], strides=0), "strides must be .* at least 1, but got 0"),
        (lambda: conv1d("after", [1], dilation_rate=1.5), "dilation_rate .* 1.5"),
        (lambda: conv1d("after", [1], padding="full"), "padding .* 'causal', but got 'full'"),
        (lambda: setattr(conv1d("after", [1]), "strides", True), "strides .* True"),
        (lambda: conv1d("after", [1])([[1, 2]]), r"x must be a 1-D array.*\(1, 2\)"),
        (lambda: conv1d("after", [1], strides=2, dilation_rate=2)([1]), "one of the two must be 1"),
        (lambda: Edit("stride", 2), "setting must be one of 'strides'"),
        (lambda: Edit("padding", 1), "padding must be one of"),
        (lambda: Call(10**9), "length .* 1 to 100,000"),
        (lambda: random_histories(10**9), "count .* 100,000"),
    ],
)
def test_bad_arguments_are_named(attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt()


@pytest.mark.parametrize("version", VERSIONS)
def test_short_inputs_and_huge_sizes_are_refused_by_every_version(version):
    for length in range(1, 5):
        with pytest.raises(ValueError, match="kernel is larger than the input"):
            conv1d(version, [1, 2, 3], dilation_rate=2)(np.ones(length))
    for padding in ("same", "causal"):
        with pytest.raises(ValueError, match="limit of 1 GiB"):
            conv1d(version, [1, 2], padding=padding, dilation_rate=10**12)([1, 2])


def test_a_misspelt_setting_is_not_silently_ignored():
    with pytest.raises(AttributeError, match="it is 'strides'"):
        conv1d("before", [1]).stride = 2
