"""The four measured layers, and what the core of lesson 3 says about them."""

import numpy as np
import pytest

from helpers.algorithm_search import (
    ALGORITHMS,
    LAYERS,
    Cuda,
    MIOpen,
    Rocm,
    RocmBefore,
    candidates,
    example,
    explorers,
    figures,
    outcome,
    recorded_clock,
)
from helpers.algorithm_search.measured import TIMED, recorded_times
from helpers.algorithm_search.model.library import Call
from helpers.algorithm_search.repairs import WorstCase
from helpers.conv import conv
from helpers.recorded import recording
from tools.bench_algorithm_search import RUNS
from tools.sources import chosen, read_source


def megabytes(size):
    return round(size / 1e6, 1)


def test_each_candidate_has_a_time_and_each_algorithm_wins_once_by_a_clear_margin():
    for name, layer in TIMED.items():
        assert list(recorded_times()[name]) == [each.name for each in candidates(layer)]
        best, second, *_ = sorted(recorded_times()[name].values())
        assert second / best > 1.8
    winners = [Rocm(clock=recorded_clock).plan(layer)[0] for layer in TIMED.values()]
    assert winners == ["direct", "fft", "gemm", "winograd", "gemm"]
    assert (
        RUNS == 200 and "CPU time of 200 runs" in recording("algorithm_search", "times")["method"]
    )


def test_a_layer_that_was_not_timed_is_refused():
    with pytest.raises(ValueError, match="only for the layers audio, blur"):
        Rocm(clock=recorded_clock).plan(example())


def test_only_winners_that_need_scratch_fail_and_the_change_mends_them():
    def findings(cls):
        return [outcome(cls(clock=recorded_clock), p).split(":")[0] for p in TIMED.values()]

    assert findings(RocmBefore) == ["right", "NaN", "MemoryFault", "right", "right"]
    assert findings(Rocm) == findings(Cuda) == ["right"] * 5


def test_the_table_of_layers():
    assert [layer.shapes[:2] for layer in LAYERS.values()] == [
        ((1, 128, 4096), (1, 128, 7)),
        ((1, 1, 128, 128), (1, 1, 21, 21)),
        ((8, 1, 28, 28), (32, 1, 5, 5)),
        ((512, 16, 4, 4), (16, 16, 3, 3)),
    ]
    assert [name for name, p in LAYERS.items() if len(candidates(p)) == 4] == ["tiny"]


def test_the_numbers_in_the_prose():
    assert recorded_times()["blur"] == {"direct": 13, "gemm": 3.2, "fft": 0.77}
    assert ALGORITHMS["fft"].scratch_size(LAYERS["blur"]) == 17_305_600
    assert ALGORITHMS["gemm"].scratch_size(LAYERS["digits"]) == 25 * 576 * 4 == 57_600
    assert megabytes(ALGORITHMS["fft"].scratch_size(LAYERS["digits"])) == 2.2
    for name, worst_case in [("blur", 20.6), ("audio", 14.7)]:
        size = MIOpen().get_workspace_size(Call(LAYERS[name]))
        assert (megabytes(size), size) == (
            worst_case,
            ALGORITHMS["gemm"].scratch_size(LAYERS[name]),
        )


def test_most_of_ffts_scratch_for_the_blur_is_never_used():
    layer, fft = LAYERS["blur"], ALGORITHMS["fft"]
    x, w = layer.sample()
    small = np.empty(fft.scratch_size(layer) // 50, np.uint8)
    np.testing.assert_allclose(fft.compute(layer, x, w, small), conv(x, w), atol=1e-3)


def test_lending_the_worst_case_fails_where_the_winner_needs_nothing():
    tight = {"clock": recorded_clock, "free": 10**6}
    assert outcome(WorstCase(**tight), LAYERS["audio"]).startswith("ScratchRefused")
    assert outcome(Rocm(**tight), LAYERS["audio"]).startswith("right: direct")


def test_blur_falls_to_direct_when_fft_has_no_room():
    room = explorers.room()
    assert room.draw(18 * 10**6, "blur").caption.endswith("fft wins on blur. No room for gemm.")
    assert "direct wins" in room.draw(16 * 10**6, "blur").caption


@pytest.mark.parametrize("retry", [False, True])
def test_the_figure_of_two_calls_shows_the_retry_only_on_request(retry):
    draw = figures.two_calls if retry else figures.buffers
    figure = draw(RocmBefore(clock=recorded_clock), LAYERS["blur"])
    labels = ("retry", "17.3 MB", "Find tries", "not given")
    counts = [figure.drawing.body.count(f">{label}") for label in labels]
    assert counts == [retry, retry, 3, 2]


@pytest.mark.parametrize("times", [{}, {"blur": {}}])
def test_a_race_with_no_times_is_named(times):
    with pytest.raises(ValueError, match="is empty"):
        figures.winners(times)


def test_the_core_uses_no_simulated_time():
    core = []
    for cell in read_source(chosen(["03"])[0]).cells:
        if "## Optional:" in cell.source:
            break
        core += cell.source.splitlines() if cell.cell_type == "code" else []
    made = [line for line in core if any(f"{c}(" in line for c in ("Rocm", "RocmBefore", "Fixed"))]
    assert all("clock=recorded_clock" in line or line.startswith("class") for line in made) and made
