"""Wrong answers written as a learner would write them, and what the checks say to each."""

import sys

import pytest

from helpers.conv import conv
from helpers.group_conv import exercises as ex, solutions
from helpers.kit.definitions import definition


@pytest.mark.parametrize(
    ("exercise", "old", "new", "words"),
    [
        (ex.batched, "groups, c // groups * r * s, oh", "groups, c * r * s, oh", "C/G * R * S"),
        (ex.batched, "reshape(n, len(w), oh", "reshape(n, c, oh", "need not be C"),
        (ex.cost, "size * size", "(size - kernel + 1) ** 2", "already the output's size"),
        (ex.strides, "(c * h * w,", "(self.group * h * w,", "all C channels"),
        (ex.last_shape, "w.shape", "w.shape[:2]", "new kernel size"),
        (ex.last_shape, "w.shape", "w.size", "new kernel size"),
        (ex.last_shape, "    self.search()", "self.search()", "runs at every call"),
        (ex.last_shape, " or ", " and ", "One is enough"),
        (ex.last_shape, "= x.shape, w.shape", "= None, w.shape", "`self.input_dims` is never"),
        (ex.search, "self.algorithm =", "if self.workspace.size: self.algorithm =", "still needed"),
        (ex.search, "self.algorithm =", "#", "No program is ever built"),
        (ex.pads, "super()", "    super()", "outside your `if`"),
        (ex.pads, "super()", "self.input_dims = x.shape; super()", "Leave the storing"),
        (ex.gradients, "return dx, dw", "return dw, dx", "the order is"),
    ],
)
def test_a_slip_is_refused_and_explained(exercise, old, new, words):
    code, namespace = definition(solutions, exercise.defines), {}
    assert old in code
    exec(code.replace(old, new), namespace)
    verdict = exercise.check(namespace[exercise.defines])
    assert verdict.status == "not yet" and words in verdict.sentence


def test_leaving_the_work_to_conv_is_refused():
    def shortcut(x, w, groups):
        return conv(x, w, groups=groups)

    profiler = sys.getprofile()
    assert "did the grouping" in ex.sliced.check(shortcut).sentence
    assert "come from `conv`" in ex.batched.check(shortcut).sentence
    assert "come from `conv`" in ex.batched.check(solutions.sliced).sentence
    assert sys.getprofile() is profiler
