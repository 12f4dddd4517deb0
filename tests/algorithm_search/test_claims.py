"""What the prose, the questions and the explorers of lesson 3 say, and no cell shows."""

from itertools import product
from math import prod

import pytest

from helpers.algorithm_search import (
    ALGORITHMS,
    NETWORK,
    CostModel,
    Cuda,
    Rocm,
    RocmBefore,
    example,
    explorers,
    outcome,
    wall_clock,
)
from helpers.algorithm_search.forecasts import forecast, key_without
from helpers.algorithm_search.repairs import SearchAgain, WorstCase

DIRECT, GEMM, FFT, WINOGRAD = ALGORITHMS.values()


def input_bytes(layer):
    return prod(layer.shapes[0]) * layer.itemsize


def test_the_counts_of_multiplications():
    tile = example(batch=1, channels=1, filters=1, size=(4, 4), kernel=3, padding=0)
    assert (WINOGRAD.multiplications(tile), DIRECT.multiplications(tile)) == (16, 36)
    assert DIRECT.multiplications(example()) // 10**6 == 160


def test_the_scratch_for_a_single_image():
    layer = example(batch=1)
    assert round(input_bytes(layer) / 1e6, 2) == 0.05 and layer.channels * layer.filters == 512
    assert GEMM.scratch_size(layer) == 25 * input_bytes(layer)
    assert round(FFT.scratch_size(layer) / 1e6, 1) == 5.7
    assert FFT.scratch_size(layer) > 100 * input_bytes(layer)


def test_the_planes_of_our_layer():
    x, w, _ = example().shapes
    assert prod(x[:2]) + prod(w[:2]) == 768


def test_the_culprit_has_a_small_input():
    assert round(input_bytes(NETWORK["last"]) / 2**30, 2) == 0.17


def test_each_algorithm_wins_at_some_setting_of_the_race():
    race = explorers.race()
    settings = product([3, 5], [1, 2], [16], [4, 32])
    winners = {race.draw(*values).caption.split(".")[0].split()[1] for values in settings}
    assert winners == set(ALGORITHMS)


def test_dragging_the_limit_changes_the_winner_until_nothing_fits():
    limit = explorers.limit()
    seen = [
        [limit.draw(mb * 10**6, name).caption.split(", ")[1] for mb in (10, 4, 0)]
        for name in limit.specs["name"].options
    ]
    assert seen[0] == ["fft wins", "gemm wins", "direct wins"]
    assert seen[1] == ["gemm wins", "nothing fits", "nothing fits"]


def test_what_the_tempting_repairs_cost():
    layer = example(batch=1)
    assert outcome(WorstCase(), layer) == "right: gemm with 5,709,824 bytes of scratch"
    assert outcome(WorstCase(limit=4_000_000), layer).startswith("ScratchRefused")
    assert outcome(Rocm(limit=4_000_000), layer) == "right: direct with 0 bytes of scratch"
    tf = SearchAgain()
    assert all(outcome(tf, layer).startswith("right") for _ in range(3)) and tf.searches == 4


def test_a_miss_takes_over_ten_times_as_long_as_a_hit():
    tf, hit = Rocm(), CostModel()(FFT, example())
    tf.plan(example())
    assert round(hit, 1) == 0.7 and round(CostModel()(DIRECT, example()) / hit) == 7
    assert sum(event.ms for event in tf.log) > 10 * hit


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("field", "value"),
    [("batch", 1), ("channels", 8), ("size", (14, 14)), ("stride", 2), ("dtype", "float64")],
)
def test_a_forecast_without_arithmetic_matches_the_real_run(field, value, order):
    first, second = [example(), example(**{field: value})][::order]
    tf = key_without(field)
    tf.plan(first)
    _, given, needed = forecast(tf, second)
    expected = "NotApplicable" if needed is None else "right"
    if needed and given < needed:
        expected = ("NaN", "MemoryFault")
    assert outcome(tf, second).startswith(expected) and tf.searches == 1


def test_the_two_seeds_of_the_close_race_choose_different_winners():
    winners = {Rocm(clock=CostModel(0.2, seed)).plan(example(batch=2))[0] for seed in (5, 6)}
    assert winners == {"gemm", "fft"}


def test_a_higher_threshold_buys_fewer_slow_winners():
    race = explorers.close_race()
    slow = [int(race.draw(0.2, threshold).caption.split()[0]) for threshold in (1, 2, 3)]
    assert slow[0] > slow[1] > slow[2] > 0


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Cuda().plan((16, 28, 28)), r"layer must .* but got \(16, 28, 28\)"),
        (lambda: Cuda().plan(example(), "backward"), "direction must be one of"),
        (lambda: RocmBefore(clock=wall_clock).plan(example()), "Use a CostModel"),
        (lambda: Rocm(limit=2**40).plan(NETWORK["last"]), "limit of 1 GiB"),
    ],
)
def test_a_plan_that_cannot_be_made_says_why(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
