"""Each patch is what the lab says it is: sound, or faulty in one way only."""

import inspect
from types import ModuleType

import numpy as np
import pytest
from hypothesis import find, given, settings, strategies as st

from helpers.kit import diff
from helpers.review_lab import after, before, exercises as ex
from helpers.review_lab.running import run_both
from tests.review_lab.oracles import CALLS, EXPOSES, LESSON, SOUND

each_patch = pytest.mark.parametrize("name", sorted(CALLS))
each_fault = pytest.mark.parametrize("name", sorted(LESSON))

# What its lesson would have the author do, as replacements in the patched file.
REPAIRS = {
    "a1": {
        "self.boxes.get((width, height)), False": "self.boxes.get((width, height), (None, None))",
        "height] = box": "height] = box, turned",
    },
    "a3": {"    return round": "        return round"},
    "a4": {"< 2 or": "< 2 or player in self.leaders or"},
    "a5": {
        "in stored:": "in [(v, min(8, n - i)) for v, n in stored for i in range(0, n, 8)]:",
    },
    "a7": {"* self.width": "* 6"},
    "b1": {"lambda:": "lambda frame=frame.copy():"},
    "b2": {"rain.itemsize": "rain.strides[0]"},
    "b4": {", 4)": ", 1)", "first + 4": "first + 1"},
    "b6": {"if len(name) > self.width:": "if True:", "= len(name)": "= max(map(len, self.names))"},
    "b7": {
        "command: command for": "command: (0, command) for",
        "slips, self.known[word] =": "self.known[word] =",
        "command = self.known[word]": "slips, command = self.known[word]",
    },
}


@each_patch
@settings(max_examples=100)
@given(data=st.data())
def test_random_calls_expose_a_patch_exactly_when_its_rule_says(name, data):
    calls = data.draw(CALLS[name])
    verdict = getattr(ex, name).check(calls)
    assert verdict.passed == EXPOSES[name](calls), verdict
    assert verdict.passed or "versions agree" in verdict.sentence


@each_fault
def test_the_random_calls_reach_both_sides_of_the_rule(name):
    quick = settings(max_examples=100, phases=["generate"])
    for wanted in (True, False):
        assert find(CALLS[name], lambda calls, x=wanted: EXPOSES[name](calls) == x, settings=quick)


@each_fault
@given(data=st.data())
def test_with_its_one_fault_repaired_a_patch_is_sound(name, data):
    code, repaired = inspect.getsource(getattr(after, name)), ModuleType(name)
    for old, new in REPAIRS[name].items():
        assert old in code
        code = code.replace(old, new)
    exec(code, vars(repaired))
    exercise = getattr(ex, name)
    calls = [c if isinstance(c, tuple) else (c,) for c in data.draw(CALLS[name])]
    for step in run_both(getattr(before, name), repaired, exercise.entry, calls):
        assert step.old == step.new


@each_patch
def test_a_patch_is_short_enough_to_review(name):
    assert 10 <= len(diff(getattr(before, name), getattr(after, name)).text.splitlines()) <= 30


def test_the_sets_hold_the_same_faults_in_different_places():
    a, b = ([LESSON.get(f"{letter}{i}", 0) for i in range(1, 8)] for letter in "ab")
    assert sorted(a) == sorted(b) == [0, 0, 1, 2, 3, 4, 5]
    assert all(x != y for x, y in zip(a, b))
    assert {name for name in CALLS if getattr(ex, name).check("approve")} == SOUND


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize(
    "name, calls",
    [
        ("a2", [(-2, 3, 0), (3, -2, 30), (0, 9, 1)]),
        ("a6", [([1.5, np.nan, np.inf],), ([],), ([2] * 500,), ([1],)]),
        ("b3", [(np.ones(2000),), (np.ones(0),), (np.ones(3),)]),
        ("b5", [(None,), ("undo",), ("",)]),
    ],
)
def test_a_sound_patch_is_sound_beyond_what_the_check_admits(name, calls):
    entry = getattr(ex, name).entry
    for step in run_both(getattr(before, name), getattr(after, name), entry, calls):
        assert repr(step.old) == repr(step.new)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f8", "i1", "u8"])
def test_rounding_exposes_nothing(dtype):
    values = np.random.default_rng(0).uniform(0, 100, (20, 100)).astype(dtype)
    calls = [np.tile(values.ravel(), 5), *[row[: 5 * i + 3] for i, row in enumerate(values)][::-1]]
    for exercise in (ex.b2, ex.b3):
        assert "versions agree" in exercise.check(calls).sentence


@pytest.mark.parametrize("rain", [np.broadcast_to(2.0, 100), np.arange(100)[::-1]])
def test_a_wrong_step_stays_inside_memory_that_the_check_owns(rain):
    (step,) = ex.b2.run([rain])
    (given,) = step.arguments
    assert step.differs and given.strides == rain.strides and given.tolist() == rain.tolist()
    end = np.lib.array_utils.byte_bounds(np.frombuffer(given.base, np.uint8))[1]
    assert given.ctypes.data + given.size * given.itemsize <= end


@given(
    st.lists(st.integers(0, 9), min_size=24, max_size=24), st.integers(0, 11), st.integers(-3, 3)
)
def test_the_check_shows_what_the_patch_really_does_to_a_view(days, start, step):
    memory = np.array(days)
    rain = memory[start::step][:8] if step else np.broadcast_to(memory[start : start + 1], 8)
    (shown,) = ex.b2.run([rain])
    assert (shown.old, shown.new) == (before.b2.totals(rain), after.b2.totals(rain))


def test_a_burst_of_one_may_be_a_tuple():
    assert [step.arguments for step in ex.a6.run([(5,), (1, 2)])] == [([5],), ([1, 2],)]


def test_long_results_are_shortened_around_their_difference():
    (shown,) = ex.a5.check([[*range(40), *[3] * 9, *range(40)]]).evidence
    *_, old, new, word = shown.text.splitlines()[-1].split("|")
    assert word.strip() == "different" and old.strip() != new.strip()
