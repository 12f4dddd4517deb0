"""Timings on this CPU. Rivals take turns, so that a busy moment slows them all alike."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from helpers.arrays import Array
from helpers.conv.forward import filter_rows
from helpers.group_conv.model.groups import unroll

ROUNDS = 12


def whole_calls(
    batched: Callable[..., Any], x: Array, layers: Mapping[int, Array]
) -> dict[int, float]:
    """The fewest milliseconds that `batched(x, w, groups)` took, for each `groups: w`."""

    def once(w: Array, groups: int) -> float:
        start = time.perf_counter()
        batched(x, w, groups)
        return 1000 * (time.perf_counter() - start)

    rounds = [{groups: once(w, groups) for groups, w in layers.items()} for _ in range(ROUNDS)]
    return {groups: min(each[groups] for each in rounds) for groups in layers}


def two_steps(x: Array, layers: Mapping[int, Array]) -> dict[int, tuple[float, float]]:
    """The milliseconds of (unrolling, multiplying), both read within one call: the fastest."""

    def once(w: Array, groups: int) -> tuple[float, float]:
        start = time.perf_counter()
        windows = unroll(x, w.shape[2:])
        middle = time.perf_counter()
        _ = filter_rows(w, groups) @ windows.reshape(len(x), groups, w[0].size, -1)
        return 1000 * (middle - start), 1000 * (time.perf_counter() - middle)

    rounds = [{groups: once(w, groups) for groups, w in layers.items()} for _ in range(ROUNDS)]
    return {groups: min((each[groups] for each in rounds), key=sum) for groups in layers}
