"""The steps that TensorFlow's convolution takes on any GPU. Each is logged, for the figures."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from helpers.algorithm_search.algorithms import Algorithm
from helpers.algorithm_search.clocks import Clock, CostModel
from helpers.algorithm_search.frontend import Frontend
from helpers.algorithm_search.model.autotune import AutoTuneMap
from helpers.algorithm_search.model.errors import ScratchRefused
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.library import DIRECTIONS, Call
from helpers.algorithm_search.model.scratch import DEFAULT_LIMIT, Scratch, ScratchAllocator
from helpers.arguments import whole
from helpers.arrays import Array


class Event(NamedTuple):
    step: str  # "hit", "miss", "search", "allocate", "refused", "time", "store" or "run"
    algorithm: str = ""
    size: int = 0
    ms: float = 0.0


class ConvOps(Frontend):  # whose `conv(x, w)` checks its arguments, and calls `compute`
    """What the two platforms share. `limit` and `free` are in bytes, and may be reassigned."""

    library: Any

    def __init__(
        self,
        *,
        limit: int = DEFAULT_LIMIT,
        free: int | None = None,
        clock: Clock | None = None,
        cache: Callable[[], AutoTuneMap] = AutoTuneMap,
    ) -> None:
        self.limit = whole("limit", limit, 0)
        self.free = None if free is None else whole("free", free, 0)
        self.clock = clock or CostModel()
        self.caches = {(way, axes): cache() for axes in ("2D", "3D") for way in DIRECTIONS}
        self.log: list[Event] = []

    def key(self, layer: ConvParameters) -> Hashable:
        """What the cache is looked up by: every shape and setting, and no values."""
        return layer

    def cache_for(self, call: Call) -> AutoTuneMap:
        return self.caches[call.direction, "3D" if len(call.layer.size) == 3 else "2D"]

    def look_up(self, call: Call) -> Any:
        """The config that was stored for this layer, or None."""
        config = self.cache_for(call).find(self.key(call.layer))
        self.log.append(Event("miss") if config is None else Event("hit", config.algorithm))
        return config

    def store(self, call: Call, config: Any) -> None:
        self.cache_for(call).insert(self.key(call.layer), config)
        self.log.append(Event("store", config.algorithm))

    def allocate(self, size: int, allocator: ScratchAllocator | None = None) -> Scratch:
        """A buffer from this allocator, or else from a new one."""
        allocator = allocator or ScratchAllocator(self.limit, self.free)
        try:
            scratch = allocator.allocate(size)
        except ScratchRefused:
            self.log.append(Event("refused", size=size))
            raise
        self.log.append(Event("allocate", size=size))
        return scratch

    def time(self, algorithm: Algorithm, layer: ConvParameters, run: Callable[[], object]) -> float:
        ms = self.clock(algorithm, layer, run)
        self.log.append(Event("time", algorithm.name, algorithm.scratch_size(layer), ms))
        return ms

    def run(self, call: Call, algorithm: str, size: int) -> Array | None:
        """The real run, in a buffer of `size` bytes. A call with no arrays is only logged."""
        scratch = self.allocate(size)
        self.log.append(Event("run", algorithm, scratch.nbytes))
        return self.library.execute(call, algorithm, scratch) if call.operands else None

    @property
    def searches(self) -> int:
        return sum(event.step == "search" for event in self.log)
