"""The recordings of real Keras, and the same experiments run on our model."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from helpers.caching.model.histories import outcome
from helpers.caching.model.layer import fresh
from helpers.caching.model.versions import conv1d
from helpers.recorded import recording

RUNS = {
    "2.0": ["tf-2.0.0"],
    "2.2": ["tf-2.1.0", "tf-2.2.0"],
    "before": ["tf-2.3.0", "tf-2.6.0", "pr-parent"],
    "after": ["pr-14855"],
    "2.7": ["tf-2.7.0"],
}


class Pair(NamedTuple):
    """One call: what real Keras gave, and what our model gives."""

    real: list[float] | str
    ours: list[float] | str


def load(name: str = "recorded") -> Any:
    return recording("caching", name)


def edit_pairs(version: str, edit: dict[str, Any], kernel: list[int]) -> dict[str, Pair]:
    """Call, edit and call again; beside it a fresh layer, and one edited before any call."""
    used, unused = (conv1d(version, kernel, **edit["constructor"]) for _ in range(2))
    ours = {"first_call": outcome(used, 8)}
    for setting, value in edit["set"].items():
        setattr(used, setting, value)
        setattr(unused, setting, value)
    ours["call_after_edit"] = outcome(used, 8)
    ours["fresh_layer"] = outcome(fresh(used), 8)
    ours["edit_before_first_call"] = outcome(unused, 8)
    return {name: Pair(_plain(edit[name]), result) for name, result in ours.items()}


def experiment_pairs(version: str) -> Iterator[Pair]:
    """Every recorded edit and sequence of lengths, on each build that this version stands for."""
    recorded = load()
    for run in RUNS[version]:
        results = recorded["runs"][run]["results"]
        for edit in results["edits"].values():
            yield from edit_pairs(version, edit, recorded["kernel"]).values()
        for name, outputs in results["length_sequences"].items():
            rate, padding, lengths = re.findall(r"=(\[.*\]|\w+)", name)
            layer = conv1d(version, recorded["kernel"], padding=padding, dilation_rate=int(rate))
            for length, real in zip(json.loads(lengths), outputs, strict=True):
                yield Pair(_plain(real), outcome(layer, length))


def history_pairs(version: str, cases: list[dict[str, Any]]) -> Iterator[Pair]:
    """Every call of some recorded random histories."""
    for case in cases:
        layer = conv1d(version, case["kernel"], **case["config"])
        outputs = iter(case["outputs"][version])
        for step in case["steps"]:
            if "set" in step:
                setattr(layer, step["set"], step["to"])
                continue
            try:
                ours = layer(np.array(step["call"])).tolist()
            except ValueError as error:
                ours = type(error).__name__
            yield Pair(next(outputs), ours)


def _plain(result: Any) -> Any:
    return result["error"] if isinstance(result, dict) else result
