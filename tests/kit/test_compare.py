import numpy as np
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra import numpy as arrays

from helpers.kit.compare import difference
from helpers.kit.values import side_by_side, text_of

anything = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=3)
    | st.binary(max_size=3)
    | arrays.arrays(
        st.sampled_from(["i8", "f4", "?", "U1"]),
        arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
    ),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=1), inner, max_size=2)
    ),
    max_leaves=5,
)


@given(anything, anything)
def test_any_two_values_can_be_compared_and_shown(a, b):
    assert difference(a, a) == ""
    assert isinstance(difference(a, b, 1e-6), str)
    assert "Expected" in side_by_side(a, b, 1e-6) and len(text_of(b)) < 800


@pytest.mark.parametrize(
    "expected, actual",
    [
        (np.zeros(1), 0),
        (0, [0]),
        (np.zeros((1, 2)), np.zeros(2)),
        (2**53 + 1, 2**53),
        (np.array([10**9]), np.array([10**9 + 1])),
        (1.0, float("nan")),
        ({"a": 1}, {"a": 1, "b": 2}),
        ([1, 2], [2, 1]),
        ("1", 1),
        (False, None),
    ],
)
def test_near_misses_differ(expected, actual):
    assert difference(expected, actual, 1e-6)


def test_a_large_array_is_shown_around_its_first_difference():
    expected = np.zeros((2, 40, 40))
    actual = expected.copy()
    actual[1, 25, 30] = 9
    shown = side_by_side(expected, actual, 0)
    assert "[1, 20:30, 24:36]" in shown and shown.count("underline") == 2


def test_an_array_of_many_short_rows_is_written_flat():
    text = text_of(np.arange(72).reshape(2, 6, 3, 2))
    assert text.count("\n") < 6 and "71]" in text and text.endswith("shape (2, 6, 3, 2)")


def test_a_difference_inside_a_result_says_where_and_does_not_ask_for_a_return():
    pair = (np.ones(2), np.ones(2))
    assert difference(pair, (np.ones(2), None)) == (
        "Look at item 2 of 2. Your code gave `None` where an array was expected."
    )
    assert "`object` values" in difference(pair[0], np.ones(2, object))
    assert "Convert it to a NumPy array" in difference(pair[0], {1: 1.0, 2: 1.0}.values())


def test_a_huge_range_is_never_written_out_however_deep_it_lies():
    assert difference(np.ones((2, 1, 3)), ([range(10**12)], [range(10**12)]))
