"""The two platforms' contracts, before and after the change."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st

from helpers.algorithm_search import (
    ALGORITHMS,
    AutoTuneMap,
    CostModel,
    Cuda,
    NotApplicable,
    Rocm,
    RocmBefore,
    conv_layer,
    example,
    wall_clock,
)
from helpers.algorithm_search.model.autotune import AlgorithmConfig
from helpers.algorithm_search.model.errors import MemoryFault, ScratchRefused
from helpers.algorithm_search.model.library import Call
from helpers.conv import conv, conv_backward
from tests.algorithm_search.test_algorithms import TOLERANCE, layers

SMALL = {"batch": 8, "channels": 16, "size": (10, 10), "filters": 32, "padding": "same"}
WINS = {
    "fft": conv_layer(**SMALL, kernel=5),
    "gemm": conv_layer(**SMALL, kernel=5, stride=2),
    "winograd": conv_layer(**SMALL, kernel=3),
    "direct": conv_layer(**SMALL, kernel=2, stride=2, groups=16),
}
WORKED = example()


def run(tf, layer):
    return tf.conv(*layer.sample(), **layer.settings)


def is_right(tf, layer):
    return np.allclose(run(tf, layer), conv(*layer.sample(), **layer.settings), atol=1e-4)


@pytest.mark.parametrize("platform", [Cuda, Rocm])
@given(history=st.lists(layers(), min_size=1, max_size=3))
def test_any_history_is_right_and_searches_once_per_layer(platform, history):
    tf = platform()
    for layer in history * 2:
        exact = conv(*(a.astype(float) for a in layer.sample()), **layer.settings)
        np.testing.assert_allclose(run(tf, layer), exact, atol=TOLERANCE[layer.dtype])
    assert tf.searches == len(set(history))


@pytest.mark.parametrize("platform", [Cuda, Rocm])
@pytest.mark.parametrize("winner", WINS)
def test_each_algorithm_wins_somewhere(platform, winner):
    tf = platform()
    assert is_right(tf, WINS[winner])
    assert tf.log[-1][:3] == ("run", winner, ALGORITHMS[winner].scratch_size(WINS[winner]))


def test_before_the_change_even_the_first_call_fails_unless_the_winner_needs_no_scratch():
    assert is_right(RocmBefore(), WINS["winograd"]) and is_right(RocmBefore(), WINS["direct"])
    assert np.isnan(run(RocmBefore(), WINS["fft"])).all()
    with pytest.raises(MemoryFault, match="buffer of 0"):
        run(RocmBefore(), WINS["gemm"])


def test_before_the_change_the_backward_pass_fails_too():
    layer = WINS["fft"]
    with pytest.raises(MemoryFault):
        RocmBefore().conv_backward(np.ones(layer.shapes[2]), *layer.sample(), **layer.settings)


def test_the_order_of_a_rocm_miss_and_hit():
    tf = Rocm()
    run(tf, WORKED), run(tf, WORKED)
    big = 7_798_784
    assert [event[:3] for event in tf.log] == [
        ("miss", "", 0), ("search", "", 0), ("allocate", "", big),
        ("time", "direct", 0), ("time", "gemm", 1_254_400), ("time", "fft", big),
        ("allocate", "", big), ("time", "fft", big), ("store", "fft", 0),
        ("allocate", "", big), ("run", "fft", big),
        ("hit", "fft", 0), ("allocate", "", big), ("run", "fft", big),
    ]  # fmt: skip


def test_a_limit_between_two_needs_shuts_out_gemm_on_rocm_only():
    assert Cuda(limit=4_000_000).autotune(Call(WORKED)) == AlgorithmConfig("gemm", "direct")
    assert Rocm(limit=4_000_000).autotune(Call(WORKED)) == AlgorithmConfig("direct", None, 0)


def test_a_rocm_search_holds_the_worst_case_and_the_winners_buffer_together():
    assert Rocm(free=2 * 7_798_784).autotune(Call(WORKED)).algorithm == "fft"
    with pytest.raises(ScratchRefused):
        Rocm(free=2 * 7_798_784 - 1).autotune(Call(WORKED))


def test_when_memory_shrinks_cuda_falls_back_and_rocm_fails():
    cuda, rocm, layer = Cuda(), Rocm(), WINS["fft"]
    for tf in (cuda, rocm):
        run(tf, layer)
        tf.free = 1000
    assert is_right(cuda, layer) and cuda.log[-1].algorithm == "direct" and cuda.searches == 1
    with pytest.raises(ScratchRefused, match="1,000 are free"):
        run(rocm, layer)


@pytest.mark.parametrize("platform", [Cuda, Rocm])
def test_each_direction_has_its_own_cache_in_2d_and_in_3d(platform):
    tf = platform()
    for layer in [WINS["fft"], conv_layer(channels=2, size=(4, 5, 3), filters=3, kernel=2)] * 2:
        x, w = layer.sample()
        dy = tf.conv(x, w, **layer.settings)
        gradients = tf.conv_backward(dy, x, w, **layer.settings)
        for ours, expected in zip(gradients, conv_backward(dy, x, w, **layer.settings)):
            np.testing.assert_array_equal(ours, expected)
    assert tf.searches == 6
    assert [len(cache.entries) for cache in tf.caches.values()] == [1] * 6


def test_one_cache_for_all_directions_would_hand_fft_to_backward_filter():
    shared, layer = AutoTuneMap(), WINS["fft"]
    tf = Rocm(cache=lambda: shared)
    with pytest.raises(NotApplicable, match="forward or backward_data"):
        tf.conv_backward(run(tf, layer), *layer.sample(), **layer.settings)


def test_equality_includes_the_size_and_unset_is_not_zero():
    config = AlgorithmConfig("gemm")
    assert config != replace(config, scratch_size=0) != replace(config, scratch_size=8)
    assert config == replace(config, scratch_size=None)


def test_a_settled_key_ignores_later_inserts():
    cache = AutoTuneMap()
    for config in "ABB":
        cache.insert("key", config)
    assert cache.find("key") == "A"


def test_a_long_race_is_ended_by_the_count_of_searches():
    cache = AutoTuneMap(threshold=3)  # the cap is 45
    for config in "A" + "AB" * 22:
        cache.insert("key", config)
    assert cache.find("key") is None
    cache.insert("key", "A")
    assert (cache.find("key"), cache.entries["key"].score) == ("A", 2)


def test_a_busy_cache_settles_at_once_on_the_holder_or_else_the_newcomer():
    cache = AutoTuneMap(threshold=3)
    for key in ["strong", "strong", "weak", *range(87)]:
        cache.insert(key, "A")
    assert cache.find(86) is None
    for key in ["strong", "weak", "new"]:
        cache.insert(key, "B")
    assert [cache.find(key) for key in ["strong", "weak", "new"]] == ["A", "B", "B"]


def test_the_cost_model_is_the_stated_formula():
    products = 16 * 32 * 16 * 25 * 28 * 28
    assert CostModel()(ALGORITHMS["direct"], WORKED) == pytest.approx(3 * products / 1e8)
    gemm = products / 1e8 + 16 * 1_254_400 / 2e7
    assert CostModel()(ALGORITHMS["gemm"], WORKED) == pytest.approx(gemm)


def test_noise_follows_the_seed():
    a, b, c = (CostModel(0.1, seed)(ALGORITHMS["gemm"], WORKED) for seed in (1, 1, 2))
    assert a == b != c


@pytest.mark.parametrize("platform", [Cuda, Rocm])
def test_a_search_by_the_wall_clock_runs_each_candidate(platform):
    outputs = []

    def clock(algorithm, layer, run):
        return wall_clock(algorithm, layer, lambda: outputs.append(run()))

    layer = WINS["winograd"]
    y = run(platform(clock=clock), layer)
    assert len(outputs) == (5 if platform is Rocm else 4)
    np.testing.assert_allclose(outputs, [y] * len(outputs), atol=1e-4)


@pytest.mark.parametrize(
    ("make", "name"),
    [(Rocm, "limit"), (Cuda, "free"), (CostModel, "noise"), (CostModel, "seed"),
     (AutoTuneMap, "threshold")],
)  # fmt: skip
@pytest.mark.parametrize("value", [-1, "4GB", float("nan")])
def test_a_bad_option_is_named(make, name, value):
    with pytest.raises(ValueError, match=f"^{name} must be .* but got {value!r}"):
        make(**{name: value})


def test_a_config_that_names_no_algorithm_makes_every_real_run_search():
    class Forgetful(Rocm):
        def remember(self, best):
            return AlgorithmConfig()

    tf = Forgetful()
    seen = [(tf.plan(WORKED), tf.searches) for _ in range(3)]
    assert seen == [(("fft", 7_798_784), searches) for searches in (2, 3, 4)]


def test_a_real_run_is_refused_a_buffer_that_would_exhaust_a_laptop():
    x, w = np.ones((1, 1, 40, 40, 40)), np.ones((1, 1, 15, 15, 15))
    with pytest.raises(ValueError, match="scratch buffer .* limit of 1 GiB"):
        Rocm().conv(x, w, padding="same")
