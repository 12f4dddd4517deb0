"""Right answers written differently from the reference, for tests/course."""

from dataclasses import dataclass

import numpy as np

from helpers.algorithm_search import Entry, ProfileResult, RocmBefore
from helpers.algorithm_search.solutions import im2col_size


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


RIGHT = {
    "im2col_size": [with_numpy, axis_by_axis],
    "too_big": [yields_names, as_a_set],
    "find": [sorts_first, sorts_in_place],
    "config": [Generated, ByVars],
    "fixed": [OwnConfig, WithoutTheTime],
    "strides": [[3, 2], (4, 5, 1), np.array([4, 3])],
    "review": [
        [["host,time_s", "a,0.25"], ["b,0.5", "c,1"]],
        (["time_s,host"], [], ["1e-3,a"]),
    ],
    "vote": [by_cases, from_an_empty_entry],
}

# Changed lines of a reference that leave it right, each with the reason.
SAME_MEANING = {"strides": {"strides = [3, 1]": "still a large stride and then a smaller one"}}

# An exercise, a known mistake and a right answer, as typed into the browser.
TYPED = (
    "im2col_size",
    "def im2col_size(p):\n    return p.channels * prod(p.kernel) * prod(p.output)",
    "def im2col_size(p):\n    return p.channels * prod(p.kernel + p.output) * p.itemsize",
)
