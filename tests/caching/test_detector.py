import dataclasses
import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, strategies as st

from helpers.caching import conv1d, find_stale
from helpers.caching.detector.sameness import copied, same
from helpers.caching.review import CachedPositions, Positions

RAMPS = [np.arange(1, 9), np.arange(1, 10)]


def keras(version, **fixed):
    return lambda **settings: conv1d(version, [1, 10, 100], **fixed, **settings)


def run_its_test(finding, **names):
    exec(finding.test, namespace := {"np": np, **names})
    namespace["test_a_used_object_agrees_with_a_fresh_one"]()


def test_it_finds_the_lessons_bugs_by_their_shortest_histories():
    edit = find_stale(keras("before"), RAMPS, {"strides": [1, 2]})
    assert str(edit.steps) == "[used(inputs[0]), used.strides = 2, used(inputs[0])]"
    there_and_back = find_stale(keras("2.2", dilation_rate=2), RAMPS)
    assert [len(step.value) for step in there_and_back.steps] == [8, 9, 8]
    assert [step.value for step in find_stale(CachedPositions, [3, 8]).steps] == [8, 3]


@pytest.mark.parametrize("settings", [{"strides": [1, 2]}, {"dilation_rate": [1, 2, 9]}])
def test_the_printed_test_fails_on_the_bug_and_passes_on_the_fix(settings):
    finding = find_stale(keras("before"), RAMPS, settings)
    with pytest.raises(AssertionError):
        run_its_test(finding, make=keras("before"), inputs=RAMPS)
    run_its_test(finding, make=keras("after"), inputs=RAMPS)


class Buffered:
    """Sound, but it edits its input and hands out the same array every time."""

    def __init__(self):
        self.out = np.zeros(2)

    def __call__(self, x):
        x += 1
        self.out[:] = x[0], math.nan
        return {"out": self.out, "more": [(n for n in "").__class__, Box(x)]}


@dataclasses.dataclass
class Box:
    held: np.ndarray


class Picky:
    def __init__(self, low=0, high=1):
        if low >= high:
            raise ValueError
        self.low, self.high = low, high

    def __call__(self, x):
        return x / (self.high - self.low) if x else {}[id(self)]


@pytest.mark.parametrize(
    "make, inputs, settings",
    [
        (keras("after"), RAMPS, {"strides": [1, 2], "dilation_rate": [1, 2]}),
        (Positions, [3, 8], {"limit": [4, 2]}),
        (Buffered, RAMPS, None),
        (Picky, [0, 1], {"low": [0, 5], "high": [1, 9]}),
    ],
)
def test_a_sound_object_is_not_accused(make, inputs, settings):
    finding = find_stale(make, inputs, settings)
    assert finding.found is False and finding.steps == [] and "Nothing stale" in repr(finding)
    assert RAMPS[0][0] == 1


def test_randomness_is_not_called_staleness():
    rng = np.random.default_rng(0)

    class Noisy:
        def __init__(self, noise):
            self.noise = noise

        def __call__(self, x):
            return x + self.noise * rng.integers(2)

    for levels in ([0, 1], [1]):
        finding = find_stale(Noisy, [1], {"noise": levels})
        assert not finding.found and "two fresh objects already disagree" in repr(finding)


def test_calls_that_all_fail_give_no_comfort():
    assert "every call raised" in repr(find_stale(Positions, ["three"]))


@pytest.mark.parametrize(
    "arguments, words",
    [
        ((Positions, []), "inputs must be a list"),
        ((Positions, np.ones(3)), "inputs must be a list"),
        ((Positions, [3], {"limit": 4}), r"settings\['limit'\] must be a list"),
        ((lambda size: Positions(size), [3], {"size": [1, 2]}), "no attribute 'size'"),
        ((Positions(), [3]), "not the object itself"),
        ((lambda: Positions(), [3], {"limit": [4, 2]}), r"make\(limit=\.\.\.\) failed"),
        ((lambda: 3, [3]), "something to call"),
        ((lambda one=Positions(): one, [3]), "a new object each time"),  # noqa: B008
    ],
)
def test_bad_arguments_are_named(arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        find_stale(*arguments)


leaves = st.floats() | st.integers() | st.text(max_size=3) | st.lists(st.floats()).map(np.array)
nested = st.recursive(
    leaves, lambda s: st.lists(s) | st.dictionaries(st.integers(), s), max_leaves=6
)


@given(nested)
def test_a_value_is_the_same_as_its_copy_and_not_as_a_list_of_it(value):
    assert same(value, copied(value)) and not same([value, 1], [value, 2])


def test_rounding_is_no_difference_but_a_type_or_a_small_value_beside_a_mask_is():
    assert same(0.1 + 0.2, 0.3) and not same(np.ones(2), np.ones(2, np.float32))
    assert not same(np.array([-1e9, 1, 1]), np.array([-1e9, 1, 1.001]))


def test_a_pytorch_module(torch):
    class Rotary(torch.nn.Module):
        def __init__(self, base):
            super().__init__()
            self.base, self.weight = base, torch.nn.Parameter(torch.ones(1))
            self.register_buffer("cos", torch.empty(0), persistent=False)

        def forward(self, x):
            if len(x) > len(self.cos):
                self.cos = torch.cos(torch.arange(len(x)) / self.base).to(x.dtype)
            return x * self.cos[: len(x)] * self.weight.to(x.dtype), None

    inputs = [torch.ones(3), torch.ones(8) * torch.ones(1, requires_grad=True)]
    assert not find_stale(Rotary, inputs, {"base": [2]}).found
    finding = find_stale(Rotary, inputs, {"base": [2, 3]})
    assert len(finding.steps) == 3
    with pytest.raises(AssertionError):
        run_its_test(finding, Rotary=Rotary, inputs=inputs, torch=torch)
    assert len(find_stale(Rotary, [inputs[0], inputs[1].bfloat16()], {"base": [2]}).steps) == 2
    assert "already disagree" in repr(find_stale(lambda: torch.nn.Linear(3, 1), inputs[:1]))


def test_a_seed_in_make_does_not_turn_noise_into_staleness(torch):
    def seeded(build):
        return lambda: (torch.manual_seed(0), np.random.seed(0), build())[-1]

    for build in (torch.nn.Dropout, lambda: lambda x: x + np.random.rand()):
        assert "already disagree" in repr(find_stale(seeded(build), [torch.ones(2)]))
    lazy = seeded(lambda: torch.nn.LazyLinear(2))  # its weights are drawn once, on the first call
    assert "Nothing stale" in repr(find_stale(lazy, [torch.ones(2)]))


@pytest.mark.parametrize(
    "wrap, shown",
    [
        (lambda y: y * 1e-6, "1e-06 at [0]"),
        (lambda y: y.numpy() * np.float32(1e-9), "1e-09 at [0]"),
        (lambda y: y * 1j, "0+1j at [0]"),
        (lambda y: y > 1, "bool of shape (2,), with 0 at [0]"),
        (lambda y: y.to_sparse(), "1 at [0]"),
        (Box, "result.held "),
        (lambda y: {"name": "rope", "out": (None, y)}, "result['out'][1] "),
        (lambda y: SimpleNamespace(y=y), "result.y "),
        (lambda y: iter(["first", y]), "result[1] "),
    ],
)
def test_any_result_is_shown_where_it_differs_and_gets_a_true_test(torch, wrap, shown):
    class Sound:
        def __init__(self, scale):
            self.scale = scale

        def __call__(self, x):
            return wrap(x * self.scale)

    class Stale(Sound):
        def __call__(self, x):
            return wrap(x * vars(self).setdefault("kept", self.scale))

    names = {"inputs": [torch.ones(2)], "torch": torch}
    finding = find_stale(Stale, names["inputs"], {"scale": [1, 2]})
    assert shown in finding.message.splitlines()[1]
    with pytest.raises(AssertionError):
        run_its_test(finding, Stale=Stale, **names)
    run_its_test(finding, Stale=Sound, **names)
