"""What the prose of lesson 1 says, against the recordings and the notebook's own outputs."""

import re

import numpy as np
import pytest

from helpers.caching import conv1d, explorers, outcome, recordings
from helpers.caching.review import Positions
from tests.course import output_of

RECORDED = recordings.load()


def results(run):
    return RECORDED["runs"][run]["results"]


@pytest.mark.parametrize("run, right", [("pr-parent", 0), ("pr-14855", 9), ("tf-2.7.0", 5)])
def test_how_many_of_nine_edits_keras_got_right(run, right):
    edits = results(run)["edits"].values()
    assert (len(edits), sum(edit["matches_fresh"] for edit in edits)) == (9, right)


def test_versions_with_no_flag_got_right_the_two_edits_between_valid_and_causal():
    for version in ("2.0", "2.2"):
        edits = results(recordings.RUNS[version][-1])["edits"]
        right = {name for name, edit in edits.items() if edit["matches_fresh"]}
        assert right == {"padding_valid_to_causal", "padding_causal_to_valid"}


def test_causal_padding_set_before_the_first_call_is_ignored():
    layer = conv1d("before", [1, 10, 100])
    layer.padding = "causal"
    assert len(outcome(layer, 8)) == 6


def test_five_tokens_are_squeezed_below_four():
    assert np.allclose(Positions()(5), [0, 0.8, 1.6, 2.4, 3.2])


def test_autocast_was_recorded_with_its_old_weights():
    assert re.findall(r": (\d)\.0", output_of("01", "def old_weights")) == ["4", "4", "0"]


def test_causal_then_dilation_gives_ten_outputs():
    layer = conv1d("before", [1, 10, 100], padding="causal")
    outcome(layer, 8)
    layer.dilation_rate = 2
    assert len(outcome(layer, 8)) == 10


def test_the_saved_model_and_the_subclasses_are_as_recorded():
    saved = results("tf-2.6.0")["model_strides_1_to_2"]
    assert (len(saved["direct_call_after_edit"]), len(saved["after_h5_save_and_load"])) == (6, 3)
    table = output_of("01", "def status(")
    for name, run in [("before", "pr-parent"), ("after", "pr-14855"), ("2.7", "tf-2.7.0")]:
        old, new = (
            "BREAKS" if "error" in results(run)[f"subclass_using_{kind}"] else "works"
            for kind in ("private_attribute", "public_method")
        )
        assert f"{name} | {old} | {new}" in table


def test_lengths_8_10_8_work_by_luck():
    explorer = explorers.lengths()
    explorer.controls["second"].value = 10
    assert "all three calls work" in explorer.sentence


def test_the_detector_finds_what_the_prose_says():
    rows = output_of("01", '"Bug found"]').splitlines()
    assert rows[2] == "The pull request | nothing"
    assert re.fullmatch(r"Keras 2.7 \| \[Edit\('padding', 'causal'\), Call\(\d+\)\]", rows[3])
    assert re.search(r"\[Call\(\d+\), Edit\(.*\), Call\(\d+\)\]", output_of("01", "def hunt"))
    assert "2.2 | [Call(8), Call(9), Call(8)]" in output_of("01", "only_calls =")


def test_torch_compile_notices_the_edit(torch):
    layer = torch.nn.Conv1d(1, 1, 3)
    compiled, x = torch.compile(layer, backend="eager"), torch.ones(1, 1, 8)
    first = compiled(x).shape[-1]
    layer.stride = (2,)
    assert (first, compiled(x).shape[-1]) == (6, 3)


def test_the_saving_was_half_a_microsecond_of_seventy_and_lost_in_whole_calls():
    tiny, medium, _, alone = RECORDED["timing"].values()
    assert round(tiny["cached_us_median"]) == 70
    assert round(alone["paired_difference_us_median"], 1) == 0.5
    for whole_call in (tiny, medium):
        low, high = whole_call["paired_difference_us_quartiles"]
        assert low < 0 < high


def test_the_toy_trace_gives_what_tf_function_gave():
    real = results("tf-2.7.0")["tf_function_strides_1_to_2"]
    lines = output_of("01", "fast = traced").splitlines()
    ours = [list(map(int, line.partition("[")[2].strip("]").split())) for line in lines]
    assert ours == [
        real["same_shape_after_edit"],
        real["length_9_after_edit"],
        real["length_8_again"],
    ]


def test_the_cached_method_keeps_its_model_alive():
    assert output_of("01", "weakref.ref").strip() == "still alive: True"
