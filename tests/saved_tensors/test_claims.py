"""What the lesson's prose, questions and docstrings say, where no cell shows it."""

import numpy as np
import pytest

from helpers.saved_tensors import DisposedError, Engine, exercises, explorers, figures, solutions
from helpers.saved_tensors.exercises.shared import differentiate
from helpers.saved_tensors.holders import FIRST_OPS, holders
from helpers.saved_tensors.measure import Lifetimes, activations, between_passes
from helpers.saved_tensors.replay import recording, replay
from helpers.saved_tensors.review import NewOps
from helpers.saved_tensors.timelines import PROGRAMS

REAL = recording()
NAMED = {program["id"]: program for program in REAL["programs"]}


def test_the_real_error_messages():
    message = "TypeError: Cannot read properties of undefined (reading '{}')"
    first, later = NAMED["tile_of_intermediate"], NAMED["log_sigmoid_of_intermediate"]
    assert first["results"]["before/node"]["error"] == message.format("values")
    assert later["results"]["v4.22.0/cpu"]["error"] == message.format("backend")
    assert later["results"]["after/cpu"]["error"] is None


def test_the_upstream_tests_and_the_sweep():
    tests = REAL["upstream_gradient_tests"]
    assert tests["before/cpu"] == tests["shape_only/node"] == {"passed": 435, "failed": {}}
    failed = sorted(name.split()[1] for name in tests["before/node"]["failed"])
    assert failed == ["argmax", "argmax", "argmin", "argmin"]
    assert len(REAL["op_sweep"]["ops"]) == 95
    assert REAL["op_sweep"]["failures"]["after/node"] == {}


def test_which_programs_crash():
    crashes = {
        (version, backend, name)
        for name, program in PROGRAMS.items()
        for version in ("1.0.1", "before", "after")
        for backend in ("cpu", "node")
        if Lifetimes(version, backend, *program).result is None
    }
    names = ["tile(neg(x))", "tile(square(x))", "arg_max(matrix, axis=0)"]
    assert crashes == {("before", "node", name) for name in names}


@pytest.mark.parametrize(
    "first_op, before",
    [("clone", ["x, the caller's"]), ("neg", []), ("exp", ["saved by exp"]), ("square", [])],
)
def test_who_holds_the_buffer_that_tile_was_given(first_op, before):
    assert holders(first_op, "before")[1:] == (before, bool(before))
    assert holders(first_op, "after")[1:] == ([*before, "saved by tile"], True)


@pytest.mark.parametrize("first_op", FIRST_OPS)
def test_the_pictures_of_holders_crash_where_the_real_node_did(first_op):
    program = NAMED["tile_of_" + {"neg": "intermediate"}.get(first_op, first_op)]
    assert holders(first_op, "before").works == (not program["results"]["before/node"]["error"])


def test_cpu_frees_the_buffer_too():
    run = Lifetimes("before", "cpu", *PROGRAMS["tile(neg(x))"])
    (buffer,) = [buffer for buffer, name in run.names.items() if name == "output of neg"]
    assert buffer.freed == "when the scope 'forward' closed" and run.result


def test_a_slope_of_6_and_a_dy_of_10_give_60():
    tf = Engine("after", "cpu")
    assert tf.grad(tf.square)(3, 10).numpy() == 60


def test_the_failures_on_which_the_backends_differ_after_the_fix():
    def failing(backend):
        return {name for name, p in NAMED.items() if p["results"][f"after/{backend}"]["error"]}

    assert failing("node") - failing("cpu") == {
        "zeros_like_after_dispose",
        "ones_like_after_dispose",
    }
    assert failing("cpu") - failing("node") == {"dead_handle_live_buffer"}


def test_the_review_patch_crashes_on_cpu_too():
    tf = NewOps("after", "cpu")
    with pytest.raises(DisposedError):
        differentiate(tf, solutions.exposing_loss, tf.tensor([1, 2, 3]))


def test_the_timeline_shows_a_saved_buffer_from_forward_to_release():
    run = Lifetimes("after", "node", *PROGRAMS["tile(neg(x))"])
    (buffer,) = [buffer for buffer, name in run.names.items() if name == "output of neg"]
    assert [held.get(buffer) for _, held in run.steps] == ["scope"] * 3 + ["saved"] * 4 + [None]


def test_the_stepper_agrees_with_both_predictions():
    counters = [memory for _, memory in explorers.stepped()]
    assert len(counters) == len(explorers.LINES) == 10
    assert counters[2] == "Memory(tensors=1, buffers=1, bytes=12)"
    assert counters[7] == "Memory(tensors=3, buffers=3, bytes=36)"


@pytest.mark.parametrize("name", figures.TFJS_SAVES)
def test_our_engine_saves_what_the_table_says_of_tfjs(name):
    tf, held = Engine("after", "cpu"), set()

    def f(x):
        y = getattr(tf, name)(x, *{"add": [x], "mul": [x], "tile": [[2]]}.get(name, []))
        held.update({x.buffer: "input", y.buffer: "output"}[s.buffer] for s in tf.tape.saved)
        return y

    tf.grad(f)([1, 2])
    assert held == {figures.TFJS_SAVES[name][0]} - {"shape"}


def test_the_first_cell_holds_16_bytes_and_not_28():
    program, values = PROGRAMS["tile(neg(x))"]
    engines = [Engine("before", "node").patch(tile=solutions.lean_tile), Engine("after", "node")]
    assert [between_passes(tf, program, tf.tensor(values)).bytes for tf in engines] == [16, 28]


def test_a_tile_of_a_log_crashed_before_the_repair():
    tf = Engine("before", "node")
    with pytest.raises(DisposedError, match="output of log"):
        tf.grad(lambda w: tf.tile(tf.log(tf.sum(tf.exp(w), 1, True)), [1, 2]))([[1, 2]])


def test_the_second_derivative_of_x_exp_x():
    program, x = NAMED["second_order_x_exp"], np.array([1, 2, 3])
    np.testing.assert_allclose(program["results"]["after/cpu"]["reads"]["g"], 2 * np.exp(x), 1e-5)
    ours = replay(program["steps"], "after", "cpu").reads["g"]
    np.testing.assert_allclose(ours, (x + 2) * np.exp(x), 1e-5)


@pytest.mark.parametrize(
    "name, slope",
    [
        ("flatten", np.ones_like),
        ("log_sigmoid", lambda v: 1 / (1 + np.exp(v))),
        ("softplus", lambda v: 1 / (1 + np.exp(-v))),
    ],
)
def test_the_colleagues_tests_pass(name, slope):
    tf, v = NewOps("after", "node"), np.array([0.5, -1])
    for prepare, expected in [
        (lambda x: x, slope(v)),
        (tf.clone, slope(v)),
        (tf.exp, slope(np.exp(v)) * np.exp(v)),
    ]:
        dx = differentiate(tf, lambda tf, x, g=prepare: getattr(tf, name)(g(x)), tf.tensor(v))
        np.testing.assert_allclose(dx, expected, 1e-5)


def test_pytorch_was_silently_wrong_through_data():
    assert REAL["pytorch"]["cases"]["same through .data"] == [4, 6, 8]


@pytest.mark.parametrize("real", REAL["pytorch"]["checkpoint"])
def test_checkpoints_count_as_they_did_in_pytorch(real):
    assert activations(solutions.checkpoint, real["segment_length"]) == (
        real["activations_alive_after_forward"],
        real["peak_activations"],
        real["tanh_calls"],
        activations(solutions.checkpoint, None).gradient,
    )


def test_the_replay_table_can_tell_a_mismatch():
    program = NAMED["tile_of_intermediate"]
    run, real = replay(program["steps"], "after", "cpu"), program["results"]["after/cpu"]
    assert figures.agrees(run, real)
    assert not figures.agrees(run, program["results"]["before/cpu"])
    assert not figures.agrees(run, {**real, "reads": {"g": [2, 2, 2]}})


def test_100_layers_in_segments_of_10_peak_at_19():
    assert activations(solutions.checkpoint, 10, 100).peak == 19


def test_the_fix_took_six_failures_away_from_node():
    mended = [
        name
        for name, program in NAMED.items()
        if program["results"]["before/node"]["error"]
        and not program["results"]["after/node"]["error"]
    ]
    assert len(mended) == 6


def test_the_real_in_place_error():
    words = "one of the variables needed for gradient computation has been modified by an inplace"
    assert words in REAL["pytorch"]["cases"]["add 1 in place to the output of exp"]


def test_the_picture_of_the_diff_adds_up_to_32_added_and_13_removed():
    assert "45 lines in 3 files" in figures.real_diff().caption


def test_the_untouched_cell_of_release_0_1_is_not_attempted():
    class Repaired(Engine):
        def tile(tf, x, reps):
            y = tf.tile_kernel(x, reps)
            gradient = ...
            return tf.with_gradient(y, gradient)

        def arg_reduce(tf, x, axis, kernel):
            gradient = ...
            return tf.with_gradient(tf.axis_last(x, axis), gradient)

        def greater_equal(tf, a, b):
            gradient_a = ...
            gradient_b = ...
            return tf.with_gradient(a, gradient_a, gradient_b)

    assert exercises.repair.check(Repaired).status == "not attempted"
