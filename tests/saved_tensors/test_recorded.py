"""The model against what the real tfjs and PyTorch did."""

import json
from pathlib import Path

import numpy as np
import pytest

from helpers.saved_tensors import DisposedError, Engine
from helpers.saved_tensors.in_place import VersionedEngine
from helpers.saved_tensors.replay import recording, replay


def cases(name):
    return json.loads((Path(__file__).parent / name).read_text(encoding="utf-8"))["cases"]


NAMED = {program["id"]: program for program in recording()["programs"]}
FIRST_ORDER = [p for name, p in NAMED.items() if not name.startswith("second_order")]
PROGRAMS = FIRST_ORDER + cases("programs.json") + cases("more_programs.json")


def runs(programs, *versions):
    return [
        pytest.param(program["steps"], key, result, id=f"{program['id']}-{key}")
        for program in programs
        for key, result in program["results"].items()
        if key.split("/")[0] in versions
    ]


def replayed(steps, key):
    return replay(steps, *key.removeprefix("v").split("/"))


def assert_same_outcome(run, real):
    assert (run.error is None) == (real["error"] is None)
    if real["error"]:
        about_disposal = "disposed" in real["error"] or "TypeError" in real["error"]
        assert isinstance(run.error, DisposedError) == about_disposal
    assert run.reads.keys() == real["reads"].keys()
    for name, values in real["reads"].items():
        np.testing.assert_allclose(run.reads[name], values, rtol=1e-4, atol=1e-5)


def assert_same_counters(run, real):
    expected = [row for row in real["trace"] if row[0] != "after error"]
    assert [[label, *memory] for label, memory in run.trace] == expected


def test_the_recordings_are_all_here():
    assert (len(FIRST_ORDER), len(PROGRAMS)) == (29, 29 + 30 + 80)
    assert len(runs(PROGRAMS, "before", "after", "shape_only")) == 345


@pytest.mark.parametrize("steps, key, real", runs(PROGRAMS, "before", "after", "shape_only"))
def test_values_failures_and_counters(steps, key, real):
    run = replayed(steps, key)
    assert_same_outcome(run, real)
    assert_same_counters(run, real)


# In 1.0.1 the small tensors that a kernel makes for itself stay too. We do not model those.
HIDDEN_TENSORS = {
    "v1.0.1/cpu": {"neg", "logSigmoid"},
    "v1.0.1/node": {"sum", "tile", "argMax", "argMin", "logSigmoid"},
}


@pytest.mark.parametrize("steps, key, real", runs(FIRST_ORDER, "v1.0.1"))
def test_freeing_nothing_while_recording(steps, key, real):
    run = replayed(steps, key)
    assert_same_outcome(run, real)
    recorded_ops = json.dumps([step for step in steps if step["do"] == "grad"])
    if not any(f'"{name}"' in recorded_ops for name in HIDDEN_TENSORS[key]):
        assert_same_counters(run, real)


@pytest.mark.parametrize(
    "steps, key, real",
    runs([NAMED["second_order_cube"], NAMED["second_order_tile"]], "before", "after", "shape_only"),
)
def test_second_derivatives_that_tfjs_got_right_or_refused(steps, key, real):
    assert_same_outcome(replayed(steps, key), real)


@pytest.mark.parametrize("name", ["second_order_exp", "second_order_x_exp"])
def test_second_derivatives_through_exp_are_those_of_1_0_1_and_not_the_later_wrong_ones(name):
    steps, results = NAMED[name]["steps"], NAMED[name]["results"]
    assert results["after/cpu"]["reads"] != results["v1.0.1/cpu"]["reads"]
    assert_same_outcome(replay(steps, "after", "cpu"), results["v1.0.1/cpu"])


def test_a_failed_backward_pass_leaked_in_tfjs_and_does_not_here():
    real = NAMED["failed_backward_leaks"]["results"]["after/cpu"]["trace"][-1]
    assert real == ["after error", 3, 3, 36]
    tf = Engine("after", "cpu")
    x, k = tf.tensor([1, 2, 3]), tf.tensor([0, 0, 0])
    with pytest.raises(ValueError, match="Cannot differentiate less"):
        tf.grad(lambda x: tf.less(tf.sin(tf.neg(x)), k))(x)
    assert tf.memory() == (2, 2, 24)


@pytest.mark.parametrize(
    "where, name",
    [
        ("input", "square"),
        ("input", "exp"),
        ("output", "exp"),
        ("input", "floor"),
        ("input", "tile"),
    ],
)
def test_writes_in_place_are_refused_where_pytorch_refused_them(where, name):
    real = recording()["pytorch"]["cases"][f"add 1 in place to the {where} of {name}"]
    tf = VersionedEngine()

    def f(x):
        h = tf.add(x, 0)
        y = tf.tile(h, [2]) if name == "tile" else getattr(tf, name)(h)
        tf.add_(h if where == "input" else y, 1)
        return tf.sum(y)

    if isinstance(real, str):
        with pytest.raises(RuntimeError, match="at version 1, and was saved at version 0"):
            tf.grad(f)([1, 2, 3])
    else:
        np.testing.assert_allclose(tf.grad(f)([1, 2, 3]).numpy(), real, rtol=1e-6)
