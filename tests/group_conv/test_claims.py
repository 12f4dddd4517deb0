"""What lesson 2 says in its prose, its stubs and its questions, where no cell shows it."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose

from helpers.conv import conv, conv_backward
from helpers.group_conv import (
    ConvOpAfter,
    ConvOpBefore,
    Pointer,
    exercises as ex,
    explorers,
    figures,
    outcome,
    photos,
    solutions,
    timing,
)
from helpers.group_conv.exercises.shared import grouped_problems
from helpers.group_conv.inspection import sample
from helpers.group_conv.model.memory import packed
from helpers.group_conv.networks import BLOCKS
from helpers.group_conv.review import patched_peaks, peaks
from helpers.group_conv.strips import LETTERS, one_pixel_batch


def pixel(*channels):
    return np.reshape(channels, (1, -1, 1, 1))


def caption(explorer, **settings):
    for name, value in settings.items():
        explorer.controls[name].value = value
    return explorer.sentence


def test_the_worked_examples_in_the_stubs():
    w = np.reshape([1, 10, 100, 1000], (2, 2, 1, 1))
    assert solutions.sliced(pixel(1, 2, 3, 4), w, 2).ravel().tolist() == [21, 4300]
    assert solutions.cost(4, 6, kernel=3, groups=2, size=10) == (108, 10800)
    desc = solutions.Repaired(2).describe_group((2, 6, 4, 5))
    assert (desc.shape, desc.strides) == ((2, 3, 4, 5), (120, 20, 5, 1))
    assert packed((5, 2, 3)) == (6, 3, 1)
    assert np.zeros((5, 2, 3), np.float32).strides == (24, 12, 4)
    assert solutions.view(0, (4, 1), (range(1, 3), range(0, 4, 2))) == (4, (2, 2), (4, 2))
    assert solutions.view(0, (4, 1), (range(3), 2)) == (2, (3,), (4,))
    clip = np.array([[1, -5], [3, 4], [2, 0]])
    assert peaks(clip) == patched_peaks(clip) == [3, 5]
    found = solutions.gradients(pixel(3, 4), pixel(1, 2), np.reshape([10, 100], (2, 1, 1, 1)), 2)
    assert [each.ravel().tolist() for each in found] == [[30, 400], [3, 8], [3, 4]]
    assert solutions.to_pytorch(np.array([[[[1, 2], [3, 4]]]])).ravel().tolist() == [1, 2, 3, 4]


def test_the_references_agree_with_the_shared_convolution():
    for x, w, groups in grouped_problems():
        assert_allclose(solutions.sliced(x, w, groups), conv(x, w, groups=groups))
        assert_allclose(solutions.batched(x, w, groups), conv(x, w, groups=groups))
    for *arrays, groups in (case.args for case in ex.gradients.cases()):
        expected = conv_backward(*arrays, groups=groups)
        for actual, right in zip(solutions.gradients(*arrays, groups), expected):
            assert_allclose(actual, right)


@given(st.tuples(*[st.integers(0, 3) | st.slices(4)] * 3))
def test_the_reference_view_reads_what_numpy_slices(index):
    memory = np.arange(3, 123)
    x = memory.reshape(4, 5, 6).transpose(2, 0, 1)
    offset, shape, strides = solutions.view(
        0, (1, 30, 6), [range(n)[i] for n, i in zip(x.shape, index)]
    )
    read = [memory[offset + np.dot(at, strides).astype(int)] for at in np.ndindex(shape)]
    assert (shape, read) == (x[index].shape, x[index].ravel().tolist())


@given(st.integers(0, 2), st.integers(0, 3), st.integers(1, 3), st.integers(1, 3))
def test_the_reference_read_finds_what_numpy_slices(top, left, down, across):
    memory = np.arange(100, 130)
    part = memory.reshape(5, 6)[top::down, left::across]
    found = solutions.read(memory, 6 * top + left, part.shape, (6 * down, across))
    assert found.tolist() == part.tolist()


def test_the_strides_in_the_prose_are_numpys():
    def strides(array):
        return tuple(step // array.itemsize for step in array.strides)

    assert strides(photos()) == (19800, 6600, 100, 1)
    assert strides(LETTERS) == strides(LETTERS[:2, :3]) == strides(LETTERS[1:, 1:]) == (4, 1)
    assert strides(LETTERS.T) == (1, 4)
    assert LETTERS[1, 2] == LETTERS.ravel()[6] == "g"
    assert strides(one_pixel_batch()[:, 0:1])[0] == 3
    found = solutions.read(np.arange(100, 120), 1, (2, 3), (6, 2))
    assert found.tolist() == [[101, 103, 105], [107, 109, 111]]


def test_the_story_of_the_six_values():
    x, w = one_pixel_batch(), np.reshape([1, 10, 100], (3, 1, 1, 1))
    assert x.ravel().tolist() == [11, 12, 13, 21, 22, 23]
    assert Pointer(x).read(ConvOpBefore(3).describe_group(x.shape)).ravel().tolist() == [11, 12]
    assert_allclose(ConvOpBefore(3)(x, w).ravel(), [11, 120, 1300, 2100, np.nan, np.nan])
    assert "assumed one leads to the cat's green" in figures.two_strides().caption


@pytest.mark.parametrize("images, groups, caught", [(1, 32, False), (64, 1, False), (2, 2, True)])
def test_which_test_catches_the_fault(images, groups, caught):
    x, w = sample((images, 32, 3, 3)), sample((32, 32 // groups, 3, 3))
    assert (outcome(ConvOpBefore(groups), x, w) != "right") == caught


def test_the_coffee_keeps_only_its_red_and_that_through_the_blue_filter():
    batch = photos()
    y = ConvOpBefore(3)(batch, np.reshape([1, 2, 4], (3, 1, 1, 1)))
    assert_allclose(y[0], batch[0] * np.reshape([1, 2, 4], (3, 1, 1)))
    assert_allclose(y[1, 0], 4 * batch[1, 0])
    assert np.isnan(y[1, 1:]).all()


def test_resnext_costs_about_the_same_and_mobilenet_less_than_an_eighth():
    resnet, resnext, dense, mobile = (
        sum(solutions.cost(*layer)[1] for layer in layers) for layers in BLOCKS.values()
    )
    assert resnext == pytest.approx(resnet, rel=0.01)
    assert BLOCKS["ResNeXt-50"][1].filters == 2 * BLOCKS["ResNet-50"][1].filters
    assert mobile < dense / 8


def test_mobilenets_counts_are_the_published_ones():
    """Conv2d_3 in the table of research/slim/nets/mobilenet_v1.py, in tensorflow/models."""
    counts = [solutions.cost(*layer) for layer in BLOCKS["MobileNet v1"]]
    assert counts == [(1_152, 3_612_672), (16_384, 51_380_224)]


def test_what_the_learner_is_asked_to_find_in_the_explorers():
    assert "Depthwise: 12 kernels" in caption(explorers.wiring(), groups=6)
    assert "a b c and e f g" in caption(explorers.descriptor(), row_stride=4)
    assert "f g h and j k l" in caption(explorers.descriptor(), offset=5, row_stride=4)
    assert "a e i and b f j" in caption(explorers.descriptor(), row_stride=1, column_stride=4)
    assert "24 wires" in caption(explorers.groups()) and "4 to 7" in caption(explorers.groups())
    assert "c d e and i j k" in caption(explorers.descriptor(), offset=2, row_stride=6)
    assert "a c e and b d f" in caption(explorers.descriptor(), row_stride=1, column_stride=2)
    assert "No gemm program" in caption(explorers.stored(), size=4)
    assert caption(explorers.stored(), size=8, batch=1).endswith("right.")
    assert "No direct program" in caption(explorers.stored(), size=8, batch=1, fastest="direct")
    assert "Of 1 output: 1 right" in caption(explorers.memory(), images=1, groups=1)
    assert "12 right" in caption(explorers.memory(solutions.Repaired), images=3, groups=4)


def test_each_fix_cures_one_kind_of_failure_and_together_they_cure_all():
    class Fixed(solutions.PadsAgain, solutions.SearchesAgain):
        pass

    versions = [ConvOpAfter, solutions.SearchesAgain, solutions.PadsAgain, Fixed]
    rows = figures.stress({version.__name__: version for version in versions}).text.splitlines()
    failures = [[count != "0" for count in row.split(" | ")[2:]] for row in rows[1:]]
    assert failures == [[True, True], [True, False], [False, True], [False, False]]


@pytest.mark.parametrize(
    ("dense", "eight", "words"),
    [
        (3, 1.5, "2.0 times"),
        (0.1, 0, "too coarse"),
        (0, 0, "too coarse"),
        (50, 1, "measure again"),
        (7.8, 1, "einsum"),
    ],
)
def test_any_timing_gets_a_true_caption(dense, eight, words):
    assert words in figures.timings({1: dense, 8: eight}).caption


def test_a_part_is_never_drawn_longer_than_its_whole():
    assert "unroll alone" in figures.timings({1: 3, 8: 1.14}, 0.9).html()
    assert "unroll alone" not in figures.timings({1: 3, 8: 1.14}, 1.36).html()
    assert "25% (dense), then 50% (8 groups)" in figures.steps({1: (1, 3), 8: (1, 1)}).caption
    assert "too coarse" in figures.steps({1: (0, 0), 8: (0, 0)}).caption


def test_both_steps_come_from_the_same_call(monkeypatch):
    """A clock under which unrolling is quickest in one call, and the whole in another."""
    calls = [(0, 1, 9), (0, 2, 5), *[(0, 7, 20)] * (timing.ROUNDS - 2)]
    ticks = iter(np.ravel(calls) / 1000)
    monkeypatch.setattr(timing, "time", SimpleNamespace(perf_counter=lambda: next(ticks)))
    found = timing.two_steps(np.ones((1, 2, 3, 3)), {2: np.ones((2, 1, 2, 2))})
    assert found[2] == pytest.approx((2, 3))
