"""`figures.layout`, held to real NumPy and real PyTorch."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from helpers.group_conv.data import recorded_tensor
from helpers.group_conv.figures import layout
from helpers.group_conv.strided import address, assumed_packed, bounds, touched, view_of
from helpers.recorded import recording
from tools.make_group_conv_data import channels_last

SHAPE = (3, 4, 5)
indices = st.tuples(st.slices(3), *[st.integers(0, 3) | st.slices(4)] * 2)
orders = st.permutations(range(3))


def words(figure):
    assert figure.drawing.width <= 840
    return [node.text for node in ElementTree.fromstring(figure.standalone()).iter() if node.text]


def read(view):
    return [view.value_at(address(view, index)) for index in np.ndindex(view.shape)]


def assert_true_of(array, values, is_packed, total=60):
    """Each value of `array` is its own address, so the values say what is touched."""
    view, figure = view_of(array), layout(array)
    assert read(view) == values and words(figure)
    if not values:
        assert "It is empty" in figure.caption
        return
    bits, low = touched(view, view.itemsize), bounds(view)[0] // view.itemsize
    assert {low + i for i in range(bits.bit_length()) if bits >> i & 1} == set(values)
    assert f"element {values[0]:.0f} of a buffer of {total}," in figure.caption
    assert f"touches {len(set(values))} of them" in figure.caption
    assert ("It is packed" in figure.caption) == is_packed
    assert ("gaps" in figure.caption) == (max(values) - min(values) >= len(set(values)))
    overruns = values[0] + len(values) > total
    assert ("past the end" in figure.caption) == overruns
    if not overruns:
        assert read(assumed_packed(view)) == list(np.arange(len(values)) + values[0])


@given(indices, orders, st.sampled_from(["i1", ">i2", "f4", "f8"]), st.booleans())
def test_any_numpy_view(index, order, dtype, broadcast):
    array = np.arange(60).astype(dtype).reshape(SHAPE).transpose(order)[index[:1]]
    array = array[(slice(None), *(i % 3 if isinstance(i, int) else i for i in index[1:]))]
    array = np.broadcast_to(array, (2, *array.shape)) if broadcast else array
    assert_true_of(array, array.ravel().tolist(), array.flags.c_contiguous)


@given(st.integers(1, 3), st.integers(1, 3), st.integers(1, 3))
def test_windows_that_overlap(size, step, dilation):
    array = sliding_window_view(np.arange(60)[7:], 3 * size)[::step, ::dilation]
    assert_true_of(array, array.ravel().tolist(), array.flags.c_contiguous)


@given(st.tuples(*[st.integers(0, 2)] * 3), st.integers(1, 3), orders, st.booleans())
def test_any_pytorch_view(torch, starts, step, order, expand):
    for dtype in (torch.bfloat16, torch.int64):
        tensor = torch.arange(60).to(dtype).reshape(SHAPE).permute(order)
        tensor = tensor[starts[0] :, starts[1], starts[2] :: step]
        tensor = tensor.expand(2, -1, -1) if expand else tensor
        assert_true_of(tensor, tensor.flatten().tolist(), tensor.is_contiguous())
    assert layout(tensor.numpy()).drawing == layout(tensor).drawing


def test_the_strides_are_given_in_both_units():
    shown = words(layout(np.zeros((5, 2, 3), np.float32).T))
    first = shown.index("axis 2") + 1
    assert " ".join(shown[first : first + 12]) == "3 1 4 10 2 3 12 5 5 6 24 1"


def test_the_two_readings_are_drawn():
    shown = words(layout(np.arange(10, 16).reshape(2, 3)[::-1]))
    values = [word for word in shown[shown.index("The array") :] if re.fullmatch(r"\d+|\?", word)]
    assert " ".join(values) == "13 14 15 10 11 12 13 14 15 ? ? ?"


@pytest.mark.parametrize(
    ("make", "phrase"),
    [
        (lambda: np.zeros((64, 3, 224, 224), np.uint8)[:, 1], "touches 3,211,264 of them"),
        (lambda: np.zeros((300, 400))[::-1, ::2], "negative stride"),
        (lambda: np.zeros((300, 400)).T, "another order"),
        (lambda: np.broadcast_to(np.arange(3, dtype=np.int8), (10**9, 10**9, 3)), "touches 3 of"),
        (lambda: sliding_window_view(np.zeros(10**6), 10**5), "touches 1,000,000 of"),
        (lambda: sliding_window_view(np.arange(6), 3), "not packed: it overlaps itself."),
        (
            lambda: np.broadcast_to(np.arange(6), (4, 6)),
            "not packed: a stride of 0 repeats elements.",
        ),
        (lambda: np.array(2.5), "touches 1 of them. It is packed"),
        (lambda: np.zeros(4, "i1,f4")["f1"], "byte 1 of a buffer of 20, and touches 16"),
        (lambda: np.zeros(4, "i1,f4"), "records"),
        (lambda: np.frombuffer(bytes(40), np.int32, 3, 8), "element 2 of a buffer of 10"),
        (lambda: np.full((9, 9), -1.2345e-30 + 1e9j)[:, ::2], "touches 45"),
        (lambda: np.array(["<b>&", "\x01WWWWWWWWWWW"] * 20)[::2], "touches 20"),
        (lambda: np.ma.masked_less(np.arange(6.0), 2)[::2], "touches 3"),
        (lambda: np.full((2,) * 9, np.nan).T, "another order"),
    ],
)
def test_large_and_odd_arrays_fit_on_a_page(make, phrase):
    figure = layout(make())
    assert phrase in figure.caption and len(words(figure)) < 400


def test_a_span_too_long_to_count_says_so(monkeypatch):
    monkeypatch.setattr("helpers.group_conv.layout.LONGEST_COUNT", 100)
    assert "spans 199 elements: too many" in layout(np.zeros(200)[::2]).caption


@pytest.mark.parametrize(
    ("array", "message"),
    [
        ([[1, 2]], "got a list, which has no strides"),
        (np.array([None]), "has dtype object"),
        (as_strided(np.zeros(4), (2, 3), (24, 8)), "bytes 0 to 47 of a buffer that has 32"),
    ],
    ids=["list", "objects", "out of bounds"],
)
def test_what_cannot_be_drawn_is_named(array, message):
    with pytest.raises(ValueError, match=message):
        layout(array)


def test_tensors_of_other_kinds(torch):
    weight = torch.nn.Linear(3, 2).weight
    assert "another order" in layout(weight.T).caption and weight.requires_grad
    assert "touches 1 of" in layout(torch.tensor(True)).caption
    assert "It is empty" in layout(torch.zeros(0, 3)).caption
    with pytest.raises(ValueError, match="on the CPU, but is on meta"):
        layout(torch.zeros(2, device="meta"))
    for flagged in (torch.tensor([1j, 2j]).conj(), torch.tensor([1j, 2j]).conj().imag):
        with pytest.raises(ValueError, match="memory holds other values"):
            layout(flagged)
    with pytest.raises(ValueError, match="not sparse"):
        layout(torch.zeros(2).to_sparse())


def test_the_recording_is_what_pytorch_gives(torch):
    held, live = recording("group_conv", "channels_last"), channels_last()
    assert {**held, "version": ""} == {**live, "version": ""}
    tensor = torch.arange(24.0).reshape(1, 3, 2, 4).to(memory_format=torch.channels_last)
    assert layout(recorded_tensor()).drawing == layout(tensor).drawing


def test_the_recording_is_labelled():
    assert re.match(
        "Recorded from PyTorch 2.13.*pip install torch", layout(recorded_tensor()).caption
    )
