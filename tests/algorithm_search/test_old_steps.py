"""Programs that call or override the steps of releases 0.1 and 0.2."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, strategies as st

from helpers.algorithm_search import AlgorithmConfig, Cuda, Rocm, RocmBefore, example
from helpers.algorithm_search.frontend import OLD_STEPS
from helpers.algorithm_search.model.errors import ConvError
from helpers.algorithm_search.model.library import Call, Library
from helpers.algorithm_search.model.ops import ConvOps
from helpers.conv import conv
from tests.algorithm_search.test_algorithms import layers

SMALL = example(batch=2, size=(6, 6))


def watching(platform, step, seen):
    def override(self, *args):
        seen.append(args)
        return getattr(super(cls, self), step)(*args)

    cls = type("Watched", (platform,), {step: override})
    return cls


@pytest.mark.parametrize("platform", [Cuda, Rocm, RocmBefore])
@given(history=st.lists(layers(), min_size=1, max_size=3), limit=st.sampled_from([0, 2000, 2**32]))
def test_the_old_steps_and_compute_do_the_same(platform, history, limit):
    old, new = watching(platform, "begin", [])(limit=limit), platform(limit=limit)
    for tf in (old, new):
        for layer in history * 2:
            with suppress(ConvError):
                tf.plan(layer)
    assert old.log == new.log


@pytest.mark.parametrize("step, calls", [*zip([*OLD_STEPS, "search"], [2, 2, 2, 1, 3, 1])])
def test_an_overridden_step_is_taken_as_often_as_it_was(step, calls):
    seen, (x, w) = [], SMALL.sample()
    tf = watching(Rocm, step, seen)()
    for _ in range(2):
        np.testing.assert_allclose(tf.conv(x, w), conv(x, w), atol=1e-4)
    assert len(seen) == calls


def test_a_platform_may_be_written_with_the_old_steps_alone():
    class AlwaysDirect(ConvOps):
        library = Library()

        def choose(self, call):
            return AlgorithmConfig("direct")

        def prepare(self, call, config):
            return config.algorithm, self.allocate(0)

    assert AlwaysDirect().plan(example()) == ("direct", 0)


def test_a_step_may_be_replaced_on_one_object():
    tf = Cuda()
    tf.choose = lambda call: AlgorithmConfig("gemm")
    assert tf.plan(example()) == ("gemm", 1_254_400)


def test_an_empty_config_means_search_and_a_full_one_does_not():
    tf = Rocm()
    assert tf.prepare(Call(example()), AlgorithmConfig("gemm", None, 8))[0] == "gemm"
    assert tf.searches == 0
    algorithm, scratch = tf.prepare(Call(example()), AlgorithmConfig())
    assert (algorithm, len(scratch), tf.searches) == ("fft", 7_798_784, 1)
