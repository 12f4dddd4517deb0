import dataclasses
import math
import re
import textwrap
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.lib.stride_tricks import as_strided

from helpers.caching import conv1d, find_stale
from helpers.caching.detector import effort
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


class KeepsStrides:
    """Reads each input with the strides of the first input that had its shape."""

    def __init__(self):
        self.strides = {}

    def __call__(self, x):
        x = getattr(x, "held", x)
        if isinstance(x, np.ndarray):
            return as_strided(x, strides=self.strides.setdefault(x.shape, x.strides)).copy()
        return x.as_strided(x.shape, self.strides.setdefault(x.shape, x.stride())).clone()


@pytest.mark.parametrize("wrap", [lambda x: x, Box])
def test_a_sliced_input_keeps_its_strides(wrap):
    inputs = [wrap(np.arange(4.0).reshape(2, 2)), wrap(np.arange(8.0).reshape(2, 4)[:, ::2])]
    finding = find_stale(KeepsStrides, inputs)
    assert str(finding.steps) == "[used(inputs[0]), used(inputs[1])]"
    assert "with 3 at [1, 1]" in finding.message  # from a gap, as it would be in the original
    with pytest.raises(AssertionError):
        run_its_test(finding, KeepsStrides=KeepsStrides, inputs=inputs)


def test_a_sliced_tensor_keeps_its_strides(torch):
    grid = torch.arange(8.0).reshape(2, 4)
    assert len(find_stale(KeepsStrides, [torch.ones(2, 2), grid[:, ::2]]).steps) == 2
    for view in (grid[1:, 1::2], grid.T, grid[0].expand(3, 4), grid[:0, ::2], grid[1, 1]):
        twin = copied(view)
        assert torch.equal(twin, view) and (twin.stride() == view.stride() or not view.numel())
        assert twin.untyped_storage().data_ptr() != grid.untyped_storage().data_ptr()


@given(
    st.tuples(*[st.slices(4)] * 3),
    st.permutations(range(3)),
    st.sampled_from("bdFU"),
    st.booleans(),
)
def test_a_copy_has_the_values_and_strides_of_any_view(slices, axes, dtype, repeated):
    view = np.arange(64).astype(dtype).reshape(4, 4, 4)[slices].transpose(axes)
    view = np.broadcast_to(view, (2, *view.shape)) if repeated else view
    twin = copied(view)
    np.testing.assert_array_equal(twin, view, strict=True)
    assert (twin.strides == view.strides or not view.size) and not np.shares_memory(twin, view)


class Scaled:
    def __init__(self, scale=1):
        self.scale, self.weight = scale, 1

    def __call__(self, x):
        return x * self.scale * self.weight


class KeepsItsWeight(Scaled):
    def __call__(self, x):
        return x * self.scale * vars(self).setdefault("kept", self.weight)


ACTIONS = {
    "load": lambda target: setattr(target, "weight", target.weight + target.scale),
    "double": lambda target: setattr(target, "scale", 2 * target.scale),
}


def test_an_action_is_a_step_and_the_printed_test_gives_it_to_both_objects():
    finding = find_stale(KeepsItsWeight, [1], actions=ACTIONS)
    assert str(finding.steps) == "[used(1), actions['load'](used), used(1)]"
    with pytest.raises(AssertionError):
        run_its_test(finding, KeepsItsWeight=KeepsItsWeight, actions=ACTIONS)
    run_its_test(finding, KeepsItsWeight=Scaled, actions=ACTIONS)


def test_actions_that_read_and_change_settings_accuse_no_sound_object():
    finding = find_stale(Scaled, [1], {"scale": [1, 3]}, actions=ACTIONS)
    planned = 5 + 5**2 + 5**3 + 100
    assert f"Tried {planned} histories, made from 1 input, 2 edits and 2 actions" in repr(finding)
    assert not finding.found and "Not tried" not in repr(finding)


def test_an_action_that_fails_or_is_random_is_reported():
    broken = find_stale(Scaled, [1], actions={"typo": lambda target: target.laod()})
    assert "refused: actions['typo'](used) (AttributeError" in repr(broken)
    rng = np.random.default_rng(0)
    shaken = find_stale(Scaled, [1], actions={"x": lambda s: setattr(s, "weight", rng.random())})
    assert not shaken.found and "already disagree" in repr(shaken)


def test_the_commonest_causes_in_pytorch(torch):
    class Folded(torch.nn.Linear):
        def forward(self, x):
            factor = 2 if self.training else 1
            kept = vars(self).setdefault("kept", self.weight.detach() * factor)
            return x.to(kept.dtype) @ kept.T

    def make():
        torch.manual_seed(0)
        return Folded(2, 2, bias=False).eval()

    for action in (
        lambda module: module.load_state_dict({"weight": torch.ones(2, 2)}),
        lambda module: module.to(torch.float64),
        lambda module: module.train(),
    ):
        assert len(find_stale(make, [torch.ones(2)], actions={"change": action}).steps) == 3


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Time stands still, unless a test's object moves it on."""
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(effort, "monotonic", lambda: clock.now)
    return clock


def slowed(base, clock):
    class Slow(base):
        def __call__(self, x):
            clock.now += 1
            return super().__call__(x)

    return Slow


def test_a_slow_search_shows_progress_stops_and_says_how_far_it_got(clock, capsys):
    finding = find_stale(slowed(Scaled, clock), [1], actions=ACTIONS, seconds=4)
    assert clock.now == 5  # two calls and a fresh one, then one call and a fresh one
    assert "time ran out after 2 of 139 histories" in repr(finding)
    assert "Not tried: actions['double'](used)" in repr(finding)
    assert "Tried 1 of 139 histories: 3 of 4 seconds" in capsys.readouterr().out


def test_a_finding_whose_check_was_cut_short_says_so(clock):
    finding = find_stale(slowed(KeepsItsWeight, clock), [1], actions=ACTIONS, seconds=20)
    assert len(finding.steps) == 3 and "time ran out" in finding.message and clock.now < 40


def test_a_quick_search_prints_nothing_and_a_talkative_object_is_capped(capsys):
    find_stale(Scaled, [1])
    assert capsys.readouterr().out == ""
    find_stale(lambda: lambda x: print("called"), [1])
    printed = capsys.readouterr().out
    assert "called" in printed and "more characters" in printed and len(printed) < 1000


def test_it_owns_up_to_missing_a_cache_that_the_class_shares():
    class Shared(Scaled):
        kept = {}

        def __call__(self, x):
            return self.kept.setdefault(x, x * self.scale)

    finding = find_stale(Shared, [1], {"scale": [1, 2]})
    assert not finding.found and "shared by the whole class" in repr(finding)


@pytest.mark.parametrize("kind", [str, str.encode, list])
@pytest.mark.parametrize("middle", ["#", "##"])
def test_long_results_are_shown_where_they_differ(kind, middle):
    class Template:
        def __init__(self, word):
            self.word = self.kept = word

        def __call__(self, x):
            return kind(x + self.kept + x)

    used, fresh = find_stale(Template, ["a" * 500], {"word": ["@", middle]}).message.split("\n")[1:]
    assert "[500]" in used and "@" in used and "[500]" in fresh and "#" in fresh
    assert len(used) < 150


def test_the_advice_on_a_named_method_works_as_written():
    class Tokenizer:
        def __init__(self, lower):
            self.lower = self.kept = lower

        def encode(self, text):
            return text.lower() if self.kept else text

    for make in (Tokenizer, lambda lower: Tokenizer(lower).encode):
        with pytest.raises((TypeError, ValueError), match="named method") as refusal:
            find_stale(make, ["A"], {"lower": [True, False]})
    recipe = str(refusal.value).partition("runs it:\n")[2]
    exec(textwrap.dedent(recipe), names := {"YourClass": Tokenizer})
    assert find_stale(names["Tried"], ["A"], {"lower": [True, False]}).found


@pytest.mark.parametrize(
    "named, words",
    [({"seconds": bad}, "seconds must be") for bad in (0, -1, math.nan, "9", None, True)]
    + [({"actions": [print]}, "must be a dict"), ({"actions": {"a": 1}}, "must be a function")],
)
def test_bad_actions_and_seconds_are_named(named, words):
    with pytest.raises((TypeError, ValueError), match=words):
        find_stale(Scaled, [1], **named)


def test_the_manuals_example_gives_what_the_manual_shows():
    manual = (Path(__file__).parents[2] / "docs/find-stale.md").read_text(encoding="utf-8")
    code, shown = re.findall(r"```\w+\n(.*?)\n```", manual, re.S)[:2]
    set_up, _, call = code.rpartition("\n")
    exec(set_up, names := {})
    assert repr(eval(call, names)).startswith(shown)


def test_a_setting_with_one_value_is_said_to_be_untried():
    def make(strides):
        return conv1d("before", [1, 10, 100], strides=strides)

    finding = find_stale(make, [np.arange(8)], {"strides": [2]})
    assert not finding.found and "only one value is listed: strides" in finding.message


def test_an_input_that_only_ever_raises_is_named():
    said = repr(find_stale(lambda: lambda x: -x, [1, "text"]))
    assert "Only errors were compared for used('text'): TypeError" in said and "used(1)" not in said


class ScalesInPlace:
    def __init__(self, by):
        self.by = self.kept = by

    def __call__(self, x):
        x *= self.kept
        return x


def test_an_object_that_changes_its_input_is_pointed_out():
    assert "changes its input" in repr(find_stale(ScalesInPlace, [np.ones(2)], {"by": [2, 3]}))
    assert "changes its input" not in repr(find_stale(ScalesInPlace, [1], {"by": [2, 3]}))


def test_a_result_of_other_ops_may_be_changed_in_place(torch):
    x = torch.ones(2, 4, requires_grad=True) * 2
    for view in (x, x[:, ::2]):
        assert find_stale(ScalesInPlace, [view], {"by": [2, 3]}).found


def test_values_that_round_alike_are_shown_in_full():
    said = repr(find_stale(ScalesInPlace, [np.ones(1, "i8")], {"by": [1700000000, 1700000001]}))
    assert "with 1700000000 at" in said and "with 1700000001 at" in said
