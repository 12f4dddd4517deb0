"""Numbers in lesson 4's prose, questions and hints that no cell shows."""

import itertools

import numpy as np
import pytest

from helpers.decompression import encode, figures, solutions
from helpers.decompression.device import (
    CLASSIFIER,
    DIGITS_FILE,
    FLASH,
    RAM,
    accuracy,
    cost,
    decoder_from,
    shrunk,
)
from helpers.decompression.model.tail import Tail
from helpers.decompression.review import Column, CompactColumn
from helpers.decompression.runtime.kernels import BEFORE
from tests.decompression.cases import cases_in


def test_the_device_and_the_largest_layer():
    assert (FLASH, RAM, CLASSIFIER.plan().head) == (24_576, 10_240, 640)
    assert CLASSIFIER.weights("dense1").shape == (48, 256)
    assert [len(shrunk({"dense1": n}).filters["dense1"].data) for n in (3, 1)] == [4608, 1536]
    assert cost({"dense1": 3}).accuracy == cost({}).accuracy
    assert cost({}).accuracy - cost({"dense1": 1}).accuracy < 0.015
    assert 0.2 < 1 - shrunk({"dense1": 3}).flash / CLASSIFIER.flash < 0.3


def test_the_real_tail_is_about_3700_bytes():
    tails = [case["tail"] for case in cases_in(DIGITS_FILE.with_name("recorded.json"))]
    assert max(abs(tail - 3700) for tail in tails) < 200


def test_the_head_ignores_the_width_and_follows_the_worst_operator():
    heads = {shrunk({"dense1": width}).plan().head for width in range(1, 8)}
    assert heads == {shrunk({"dense1": 3, "conv2": 3}).plan().head} == {12_592}


def test_conv1_breaks_even_between_two_and_three_bits():
    sizes = []
    for width in (1, 2, 3):
        weights = CLASSIFIER.cluster({"conv1": width}).weights("conv1")
        packed, table = encode(weights, bit_width=width, channel_axis=0)
        sizes.append((len(packed) + table.nbytes) / len(weights))
    assert (weights[0].size, sizes) == (9, [3.125, 6.25, 11.375])


def test_the_budgets_need_conv2_at_two_bits_and_both_small_layers():
    names, tight = ["depthwise1", "conv2", "dense2"], []
    for choice in itertools.product([None, 1, 2, 3], [2, 3], [None, 1, 2, 3]):
        widths = dict(zip(names, choice))
        if shrunk(widths).flash <= FLASH and not cost(widths).missed():
            tight.append(choice)
    assert tight == [(2, 2, 2), (2, 2, 3)]
    assert cost({"conv2": 1}).missed() == ["accuracy"]
    for small in ("conv1", "depthwise1", "dense2"):  # no one of them is enough
        assert all(cost({"conv2": 2, small: width}).missed() for width in range(1, 8))


def test_the_shortcuts_agree_with_the_model():
    widths = solutions.widths
    model = CLASSIFIER.cluster(widths).compress(widths)
    assert cost(widths) == (model.flash, model.plan().head, accuracy(model))


@pytest.mark.parametrize(("old", "new", "count", "grown"), [(64, 72, 5, 80), (72, 80, 2, 0)])
def test_growth_agrees_with_the_tail_allocator(old, new, count, grown):
    tails = Tail(), Tail()
    for _ in range(count):
        tails[0].allocate(old)
        tails[1].allocate(new)
    assert tails[1].used - tails[0].used == solutions.growth(old, new, count) == grown


def test_one_byte_less_of_lent_memory_is_no_use():
    small = shrunk({"dense1": 3})
    assert [small.plan(decompression_memory=[n]).head for n in (12_288, 12_287)] == [640, 12_592]


def test_the_patch_under_review_is_wrong_in_one_method_only():
    old, new = Column(solutions.values), CompactColumn(solutions.values)
    assert (old.total(), old.mean()) == (new.total(), new.mean())
    assert old.row_of_largest() != new.row_of_largest()
    for column in (Column([3, 1, 2]), CompactColumn([3, 1, 2])):
        assert (column.total(), column.row_of_largest(), column.mean()) == (6, 0, 2)


def test_the_examples_in_the_stubs():
    indices, tables = np.array([[0, 1], [1, 1]]), np.array([[5, 6], [70, 80]])
    assert solutions.look_up(indices, tables, 0).tolist() == [[5, 6], [80, 80]]
    assert solutions.look_up(indices, tables, 1).tolist() == [[5, 80], [6, 80]]
    assert solutions.pack([4, 7, 2, 5], 3) == bytes([0b10011101, 0b01010000])
    assert solutions.unpack(b"\x18", 3, 2) == [0, 1, 2]  # the question on the real test
    assert (solutions.growth(16, 20, 1), solutions.growth(4, 12, 1)) == (16, 0)


def test_the_first_catch_and_the_books_of_the_tail():
    assert shrunk({"dense1": 7}).flash > CLASSIFIER.flash
    plan = shrunk({"dense1": 3}).plan()
    assert plan.recorded["kCompressionData"].used == 8 * len(CLASSIFIER.graph.tensors) + 32


def test_the_sums_of_the_core():
    small = shrunk({"dense1": 3})
    w = small.filters["dense1"]
    assert (len(w.data), w.lut.values.nbytes, CLASSIFIER.flash - small.flash) == (4608, 384, 7144)
    assert min(len(set(row)) for row in CLASSIFIER.weights("dense1")) > 110
    assert [w.size for w in CLASSIFIER.filters.values()] == [72, 512, 8192, 12_288, 480]
    assert sorted(b.size for b in small.plan().buffers if b.first <= 6 <= b.last) == [
        48,
        256,
        12_288,
    ]
    at_the_bottom = [(b.first, b.last) for b in CLASSIFIER.plan().buffers if b.offset == 0]
    assert at_the_bottom[:3] == [(0, 1), (3, 4), (5, 6)]
    assert accuracy(small, kernels=BEFORE) < 0.2
    wide = shrunk({"dense1": 7}).filters["dense1"]
    assert (len(wide.data), wide.lut.values.nbytes) == (10_752, 6144)


def test_the_two_steps_make_the_decoder():
    decode, w = (
        decoder_from(solutions.unpack, solutions.expand),
        shrunk({"dense1": 3}).filters["dense1"],
    )
    found = decode(w.data, w.lut.values, w.shape, 3, 0)
    np.testing.assert_array_equal(found, CLASSIFIER.cluster({"dense1": 3}).weights("dense1"))
    example = solutions.expand([0, 1, 1, 1, 0, 0], np.array([[5, 6], [70, 80]]))
    assert example.tolist() == [[5, 6, 6], [80, 70, 70]]


def test_the_picture_of_the_real_diff_adds_up_to_the_pull_request():
    assert "adds 3,649 lines to 37 files" in figures.real_diff().caption
