"""The reference answers for lesson 3."""

from math import ceil, prod
from typing import Any

from helpers.algorithm_search import AlgorithmConfig, Entry, ProfileResult, RocmBefore
from helpers.algorithm_search.parameters import ConvParameters


def im2col_size(layer: ConvParameters) -> int:
    rows = layer.channels * prod(layer.kernel)
    columns = prod(layer.output)
    return rows * columns * layer.itemsize


def too_big(layers: dict[str, ConvParameters], limit: int) -> list[str]:
    return [name for name, layer in layers.items() if im2col_size(layer) > limit]


def find(layer: ConvParameters, candidates: Any, available: int, time: Any) -> list[ProfileResult]:
    results = []
    for algorithm in candidates:
        needed = algorithm.scratch_size(layer)
        if needed <= available:
            results.append(ProfileResult(algorithm.name, time(algorithm), needed))
    return sorted(results, key=lambda result: result.elapsed_ms)


def breaks(best: ProfileResult) -> bool:
    return best.scratch_size > 0


class Config:
    def __init__(
        self,
        algorithm: str | None = None,
        algorithm_no_scratch: str | None = None,
        scratch_size: int | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.algorithm_no_scratch = algorithm_no_scratch
        self.scratch_size = scratch_size

    def __eq__(self, other: Any) -> bool:
        return (
            self.algorithm == other.algorithm
            and self.algorithm_no_scratch == other.algorithm_no_scratch
            and self.scratch_size == other.scratch_size
        )


class Fixed(RocmBefore):
    def remember(self, best: ProfileResult) -> Any:
        # This is the model's own class. Any object with these two attributes would do.
        return AlgorithmConfig(best.algorithm, scratch_size=best.scratch_size)

    def scratch_size(self, call: Any, config: Any) -> int:
        return config.scratch_size


def padded(height: int, width: int) -> tuple[int, int]:
    return ceil(height / 12) * 12, ceil(width / 12) * 12


strides = [2, 1]

chunks = [["time_s", "2"], ["3"]]


def vote(entry: Entry | None, config: Any) -> Entry | None:
    if entry is None:
        return Entry(config, 1, 1)
    score = entry.score + (1 if config == entry.config else -1)
    if score == 0:
        return None
    return Entry(entry.config, score, entry.searches + 1)
