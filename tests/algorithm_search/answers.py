"""Right and wrong answers, written as learners write them, for tests/course."""

from dataclasses import dataclass
from math import prod
from types import SimpleNamespace

import numpy as np

from helpers.algorithm_search import NETWORK, AlgorithmConfig, Entry, ProfileResult, RocmBefore
from helpers.algorithm_search.solutions import Config, Fixed, find, im2col_size, too_big, vote


def with_numpy(layer):
    return np.prod([layer.itemsize, layer.channels, *layer.kernel, *layer.output])


def axis_by_axis(layer):
    size = layer.channels * layer.itemsize
    for taps, positions in zip(layer.kernel, layer.output):
        size *= taps * positions
    return size


def yields_names(layers, limit):
    for name in layers:
        if not im2col_size(layers[name]) <= limit:
            yield name


def as_a_set(layers, limit):
    return set(layers) - {name for name in layers if im2col_size(layers[name]) <= limit}


def sorts_first(layer, candidates, available, time):
    times = {a: time(a) for a in candidates if not a.scratch_size(layer) > available}
    fit = sorted(times, key=times.get)
    return [ProfileResult(a.name, times[a], a.scratch_size(layer)) for a in fit]


def sorts_in_place(layer, candidates, available, time):
    results = [
        ProfileResult(scratch_size=size, algorithm=a.name, elapsed_ms=time(a))
        for a in candidates
        if available >= (size := a.scratch_size(layer))
    ]
    results.sort(key=lambda result: result[1])
    return tuple(results)


@dataclass
class Generated:
    algorithm: str | None = None
    algorithm_no_scratch: str | None = None
    scratch_size: int | None = None


class ByVars:
    def __init__(self, algorithm=None, scratch_size=None, algorithm_no_scratch=None):
        self.algorithm, self.scratch_size = algorithm, scratch_size
        self.algorithm_no_scratch = algorithm_no_scratch

    def __eq__(self, other):
        return isinstance(other, ByVars) and vars(self) == vars(other)


class OwnConfig(RocmBefore):
    def remember(self, best):
        return Generated(best.algorithm, None, best.scratch_size)

    def scratch_size(self, call, config):
        return config.scratch_size


class WithoutTheTime(RocmBefore):
    def remember(self, best):
        return best._replace(elapsed_ms=0)

    def scratch_size(self, call, config):
        return config[2]


def by_cases(entry, config):
    if not entry:
        return Entry(config=config, score=1, searches=1)
    if entry.config == config:
        return Entry(config, entry.score + 1, entry.searches + 1)
    if entry.score > 1:
        return Entry(entry.config, entry.score - 1, entry.searches + 1)


def from_an_empty_entry(entry, config):
    held, score, searches = entry or (config, 0, 0)
    score += -1 if held != config else 1
    return Entry(held, score, searches + 1) if score else None


def as_an_array(layers, limit):
    return np.array(list(layers))[[im2col_size(p) > limit for p in layers.values()]]


def prints_as_it_pads(height, width):
    print(height, width)
    return [next(side for side in (24, 32, 40, 48) if side >= n) for n in (height, width)]


class InANamespace(RocmBefore):
    def remember(self, best):
        return SimpleNamespace(algorithm=best.algorithm, need=np.int64(best.scratch_size))

    def scratch_size(self, call, config):
        return config.need


class KeepsEverything(RocmBefore):
    def remember(self, best):
        return best

    def scratch_size(self, call, config):
        return config.scratch_size


RIGHT = {
    "im2col_size": [with_numpy, axis_by_axis],
    "too_big": [yields_names, as_a_set, as_an_array],
    "find": [sorts_first, sorts_in_place],
    "breaks": [
        lambda best: bool(best[2]),
        lambda best: best.scratch_size,
        lambda best: np.int64(best.scratch_size) != 0,
    ],
    "config": [Generated, ByVars],
    "fixed": [OwnConfig, WithoutTheTime, InANamespace, KeepsEverything],
    "padded": [lambda *size: -(-np.array(size) // 16) * 16, prints_as_it_pads],
    "strides": [[3, 2], (4, 5, 1), np.array([4, 3]), range(5, 1, -1)],
    "review": [
        [["host,time_s", "a,0.25"], ["b,0.5", "c,1"]],
        (["time_s,host"], [], ["1e-3,a"]),
        np.array([["time_s"], ["3"]]),
    ],
    "vote": [by_cases, from_an_empty_entry],
}


def pops_layers(layers, limit):
    return [name for name in list(layers) if im2col_size(layers.pop(name)) > limit]


def adds_letters(layers, limit):
    names = []
    for name, layer in layers.items():
        if im2col_size(layer) > limit:
            names += name
    return names


def pops_candidates(layer, candidates, available, time):
    return find(layer, [candidates.pop() for _ in range(len(candidates))], available, time)


def altering(**changes):
    return lambda *args: [
        r._replace(**{name: change(getattr(r, name)) for name, change in changes.items()})
        for r in find(*args)
    ]


class SizeFirst(Config):
    def __init__(self, scratch_size=None, algorithm=None, algorithm_no_scratch=None):
        super().__init__(algorithm, algorithm_no_scratch, scratch_size)


class NoNewField(Config):
    def __init__(self, algorithm=None, algorithm_no_scratch=None):
        super().__init__(algorithm, algorithm_no_scratch)


def storing(size):
    class Stored(Config):
        def __init__(self, algorithm=None, algorithm_no_scratch=None, scratch_size=None):
            super().__init__(algorithm, algorithm_no_scratch, size(scratch_size))

    return Stored


def breaks_out(layer, candidates, available, time):
    results = []
    for each in candidates:
        if each.scratch_size(layer) > available:
            break
        results.append(ProfileResult(each.name, time(each), each.scratch_size(layer)))
    return sorted(results, key=lambda result: result.elapsed_ms)


class NamesByIdentity(Config):
    def __eq__(self, other):
        return self.algorithm is other.algorithm and super().__eq__(other)


def equal_if(rule):
    return type("Config", (Config,), {"__eq__": rule})


def sizes_agree_if(agree):
    class Compared(Config):
        def __eq__(self, other):
            return (
                self.algorithm == other.algorithm
                and self.algorithm_no_scratch == other.algorithm_no_scratch
                and agree(self.scratch_size, other.scratch_size)
            )

    return Compared


def remembering(make, **methods):
    return type("Fixed", (Fixed,), {"remember": lambda self, best: make(best), **methods})


def sized_by(rule):
    return type("Fixed", (Fixed,), {"scratch_size": lambda self, call, config: rule(call, config)})


class SizeOnSelf(RocmBefore):
    def remember(self, best):
        self.scratch_size = best.scratch_size
        return best


def returns_what_sort_does(layer, candidates, available, time):
    results = find(layer, candidates, available, time)
    return results.sort(key=lambda result: result.elapsed_ms)


def one_name_for_each_size(layers, limit):
    names = {im2col_size(layer): name for name, layer in layers.items()}
    return [name for size, name in names.items() if size > limit]


def with_the_first_stride(p):
    padded = [n + sum(pads) for n, pads in zip(p.size, p.padding)]
    spans = [(k - 1) * d + 1 for k, d in zip(p.kernel, p.dilation)]
    windows = prod((n - span) // p.stride[0] + 1 for n, span in zip(padded, spans))
    return p.channels * prod(p.kernel) * windows * p.itemsize


def by_position(best):
    return Config(best.algorithm, best.scratch_size)


class SizeByLayer(RocmBefore):
    def remember(self, best):
        self.latest = best.scratch_size
        return AlgorithmConfig(best.algorithm)

    def scratch_size(self, call, config):
        return vars(self).setdefault("sizes", {}).setdefault(call.layer, self.latest)


def ignores_the_size(entry, config):
    same = entry and entry.config.algorithm == config.algorithm
    return vote(entry, entry.config if same else config)


WRONG = {
    "im2col_size": [
        (lambda p: p.channels * prod(p.kernel + p.output) * min(p.itemsize, 4), "differs"),
        (lambda p: np.prod([p.itemsize, p.channels, *p.kernel, *p.output], dtype="i4"), "32-bit"),
        (lambda p: p.channels * prod(p.kernel + p.output[:2]) * p.itemsize, "third axis"),
        (lambda p: im2col_size(p) * (prod(p.kernel) > 1), "1×1 kernel"),
        (with_the_first_stride, "differs"),
        (lambda p: p.channels * prod(p.output) * p.itemsize, "one value for each window"),
    ],
    "too_big": [
        (pops_layers, "changed `layers`"),
        (adds_letters, "single letters"),
        (one_name_for_each_size, "length"),
        (lambda layers, limit: too_big(NETWORK, limit), "the argument `layers`"),
        (lambda layers, limit: too_big(layers, limit) or None, "an empty list"),
        (lambda layers, limit: [p for p in layers.values() if im2col_size(p) > limit], "names"),
    ],
    "find": [
        (pops_candidates, "changed `candidates`"),
        (lambda *args: find(*args) or None, "When nothing fits"),
        (returns_what_sort_does, "`.sort` changes its list"),
        (lambda *args: [r for r in find(*args) if r.elapsed_ms], "length"),
        (breaks_out, "A later one may"),
        (altering(scratch_size=float), "whole number"),
        (altering(elapsed_ms=lambda ms: round(ms, 2)), "differs"),
        (lambda *a: [ProfileResult(n, size, ms) for n, ms, size in find(*a)], "The fields are"),
    ],
    "breaks": [
        (lambda best: best.algorithm != "winograd", "name is not enough"),
        (lambda best: best.algorithm in ("fft", "gemm") and best.elapsed_ms > 0.55, "differs"),
        (lambda best: best.algorithm in ("fft", "gemm") and best.elapsed_ms != 0.52, "differs"),
        (lambda best: best.elapsed_ms > 0.5, "differs"),
        (lambda best: best.elapsed_ms, "Return `True`"),
    ],
    "config": [
        (SizeFirst, "after the others"),
        (NoNewField, "by those names"),
        (storing(lambda size: size or None), "0 is not unset"),
        (storing(lambda size: None), "given as 648"),
        (sizes_agree_if(lambda a, b: a == b and a != 0), "differs"),
        (equal_if(lambda a, b: bool(a.algorithm) and vars(a) == vars(b)), "differs"),
        (NamesByIdentity, "very same object"),
        (equal_if(lambda a, b: vars(a).keys() == vars(b).keys()), "every field differs"),
        (equal_if(lambda a, b: vars(a) == vars(a)), "every field differs"),
        (equal_if(lambda a, b: any(vars(a)[k] == vars(b)[k] for k in vars(a))), "One equal field"),
        (sizes_agree_if(lambda a, b: a is None or a == b), "equal any size"),
        (sizes_agree_if(lambda a, b: b is None or a == b), "equal any size"),
        (sizes_agree_if(lambda a, b: None in (a, b) or a == b), "equal any size"),
        (sizes_agree_if(lambda a, b: (a or 0) == (b or 0)), "unset and 0 alike"),
    ],
    "fixed": [
        (remembering(by_position), "second field"),
        (
            remembering(by_position, scratch_size=lambda s, c, x: x.algorithm_no_scratch),
            "second field",
        ),
        (remembering(lambda best: (best.algorithm, best.scratch_size)), "gave a `tuple`"),
        (remembering(lambda best: Config(scratch_size=best.scratch_size)), 'means "search"'),
        (remembering(lambda best: Config(best)), "winner's name"),
        (remembering(lambda b: Config(b.algorithm, "direct", b.scratch_size)), "unset"),
        (sized_by(lambda call, config: config.scratch_size(call)), "A number is being called"),
        (sized_by(lambda call, config: config.scratch_size()), "A number is being called"),
        (sized_by(lambda call, config: config.scratch_size or 1), "differs"),
        (sized_by(lambda call, config: 7_798_784), "the same size"),
        (SizeOnSelf, "no longer a method"),
        (SizeByLayer, "filters' gradient"),
    ],
    "padded": [
        (lambda h, w: (h, w), "the searches take you over"),
        (lambda h, w: ((h | 7) + 1, (w | 7) + 1), "the searches take you over"),
        (lambda h, w: [-(-max(h, w) // 8) * 8] * 2, "searches are few"),
        (lambda h, w: (64, 64), "real runs alone"),
        (lambda h, w: (32, 32), "shorter"),
        (lambda h, w: (w, h), "height first"),
        (lambda h, w: (-(-h // 8), -(-w // 8)), "multiply by it again"),
        (lambda h, w: (-h % 8, -w % 8), "not the amount to add"),
        (lambda h, w: (np.ceil(h / 8) * 8, np.ceil(w / 8) * 8), "`int`"),
        (lambda h, w: (10**9, 10**9), "far too much"),
    ],
    "strides": [([True, True], "whole number"), ([4, 4], "single stride")],
    "review": [
        ([["time_s", "2"], ["inf"]], "any unit"),
        ([["time_s"], [3]], "strings"),
        ([["host, time_s"], ["a, 5"]], "no space"),
        ([["time_s\n"], ["5\n"]], "line break"),
    ],
    "vote": [
        (ignores_the_size, "Compare configs whole"),
        (lambda e, c: vote(e, c) if not e or e.config == c else None, "One loss"),
    ],
}

# Changed lines of a reference that leave it right, each with the reason.
SAME_MEANING = {
    "strides": {"strides = [3, 1]": "still a large stride and then a smaller one"},
    "breaks": {"return best.scratch_size > 1": "no algorithm needs a single byte"},
    "padded": {
        "return (ceil(height / 12) * 13, ceil(width / 12) * 12)": "still within the budget",
        "return (ceil(height / 12) * 12, ceil(width / 12) * 13)": "still within the budget",
    },
}

# An exercise, a known mistake and a right answer, as typed into the browser.
TYPED = (
    "im2col_size",
    "def im2col_size(p):\n    return p.channels * prod(p.kernel) * prod(p.output)",
    "def im2col_size(p):\n    return p.channels * prod(p.kernel + p.output) * p.itemsize",
)
