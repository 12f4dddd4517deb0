"""What the prose, the questions and the explorers of lesson 3 say, and no cell shows."""

import re
import tracemalloc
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
    figures,
    outcome,
    solutions,
    wall_clock,
)
from helpers.algorithm_search.examples import BUDGET_MS, CROPS
from helpers.algorithm_search.forecasts import forecast, key_without, time_spent
from helpers.algorithm_search.measured import TIMED, recorded_clock, recorded_winner
from helpers.algorithm_search.repairs import SearchAgain, WorstCase
from helpers.kit.draw.shapes import text_width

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
    ],
)
def test_a_plan_that_cannot_be_made_says_why(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


@pytest.mark.parametrize("platform", [Rocm, Cuda])
def test_every_layer_that_fits_can_be_planned_and_a_plan_takes_no_memory(platform):
    tracemalloc.start()
    plans = [platform(limit=2**40).plan(layer) for layer in NETWORK.values()]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10**6 and all(
        size in (0, GEMM.scratch_size(p)) for (_, size), p in zip(plans, NETWORK.values())
    )
    assert Rocm().plan(NETWORK["up 1"]) == ("gemm", 4 * 128 * 27 * 56**3)


@pytest.mark.parametrize("layer", TIMED.values())
def test_the_rule_that_the_learner_finds_is_what_real_runs_do(layer):
    works = outcome(RocmBefore(clock=recorded_clock), layer).startswith("right")
    assert solutions.breaks(recorded_winner(layer)) != works


@pytest.mark.parametrize("kernel, stride", [*product([1, 3, 5, 7], [1, 2])])
def test_the_evidence_is_what_real_runs_do(kernel, stride):
    real = outcome(RocmBefore(), example(kernel=kernel, stride=stride, batch=4)).split(":")[0]
    said = explorers.evidence().draw(kernel, stride, 4).caption
    assert said.endswith(f"is {real.replace('MemoryFault', 'a crash')}.")


def test_the_time_of_a_run_is_what_one_process_would_log():
    tf, sizes = Rocm(), [(20, 30), (30, 20), (20, 30), (17, 17)]
    runs = [CostModel()(ALGORITHMS[tf.plan(example(size=s))[0]], example(size=s)) for s in sizes]
    assert time_spent(sizes) == pytest.approx((sum(event.ms for event in tf.log), sum(runs)))


def test_the_figures_of_the_padding_exercise():
    assert (len(CROPS), min(map(min, CROPS)), max(map(max, CROPS))) == (1000, 17, 48)
    assert (round(sum(time_spent(CROPS)) / 1000, 1), BUDGET_MS) == (8.7, 1500)


def test_the_files_of_the_diff_add_up_to_the_pull_requests_totals():
    added, removed, _ = zip(*figures.DIFF.values())
    assert (sum(added), sum(removed)) == (164, 44)


def test_the_window_slider_reaches_every_window_and_says_when_there_is_none():
    unrolling = explorers.unrolling()
    last = unrolling.specs["window"].options[-1]
    assert unrolling.draw(last, 2, 1, 1).caption.startswith("Window 12 of 12 ")
    assert "only 6 windows" in unrolling.draw(7, 3, 1, 1).caption


def test_the_line_of_the_limit_never_crosses_a_label():
    limit = explorers.limit()
    for available, name in product(explorers.LIMITS.values(), limit.specs["name"].options):
        svg = limit.draw(available, name).drawing.body
        dashed = re.findall(r'points="([\d.]+),([\d.]+) [\d.]+,([\d.]+)"[^>]*dasharray', svg)
        labels = re.findall(r'x="([\d.]+)" y="([\d.]+)"[^>]*>((?:direct|gemm|fft)[^<]*)', svg)
        assert dashed and labels
        for segment, (x, y, words) in product(dashed, labels):
            across, top, bottom = map(float, segment)
            beside = float(x) < across < float(x) + text_width(words)
            assert not (beside and top < float(y) and bottom > float(y) - 10)
