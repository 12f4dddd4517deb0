"""The checks that watch an answer run must leave the learner's own tools working."""

import cProfile
import sys

import pytest

from helpers.conv import forward, operands
from helpers.group_conv import exercises as ex
from tests.group_conv.answers import loops_over_groups, shortcut, with_einsum, with_slices


@pytest.mark.parametrize(
    ("exercise", "right", "wrong"),
    [(ex.sliced, with_slices, shortcut), (ex.batched, with_einsum, loops_over_groups)],
)
def test_a_profiler_changes_no_verdict(exercise, right, wrong):
    profiler = cProfile.Profile()  # which is what %prun uses
    assert profiler.runcall(exercise.check, right).passed
    assert "The values are right, but" in profiler.runcall(exercise.check, wrong).sentence
    assert any(entry.code is right.__code__ for entry in profiler.getstats())
    assert forward.check_channels is operands.check_channels


def test_a_debuggers_hook_is_put_back():
    def hook(*_):
        return None

    before = sys.gettrace()
    sys.settrace(hook)
    try:
        assert ex.batched.check(with_einsum).passed
        assert sys.gettrace() is hook
    finally:
        sys.settrace(before)
