"""TensorFlow's convolution ops: look in the cache, search on a miss, allocate scratch, run.

The pull request's change is the difference between RocmBefore and Rocm, at the end of the file.
"""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from helpers.algorithm_search.algorithms import ALGORITHMS, Algorithm
from helpers.algorithm_search.autotune import AlgorithmConfig, AlgorithmConfigBefore, AutoTuneMap
from helpers.algorithm_search.clocks import Clock, CostModel
from helpers.algorithm_search.errors import NoAlgorithm, ScratchRefused
from helpers.algorithm_search.libraries import DIRECTIONS, Call, CuDNN, MIOpen, ProfileResult
from helpers.algorithm_search.parameters import ConvParameters, describe
from helpers.algorithm_search.scratch import DEFAULT_LIMIT, ScratchAllocator
from helpers.arguments import one_of, whole
from helpers.arrays import Array, numbers


class Event(NamedTuple):
    step: str  # "hit", "miss", "search", "allocate", "refused", "time", "store" or "run"
    algorithm: str = ""
    size: int = 0
    ms: float = 0.0


class ConvOps(ABC):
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

    def conv(self, x: ArrayLike, w: ArrayLike, **settings: Any) -> Array:
        """The convolution of x with w. The settings are those of helpers.conv.conv."""
        layer, x, w = describe(x, w, **settings)
        return self.launch(Call(layer, "forward", (x, w)))

    def conv_backward(
        self, dy: ArrayLike, x: ArrayLike, w: ArrayLike, **settings: Any
    ) -> tuple[Array, Array]:
        """The gradients of x and of w: two more convolutions, each with its own search."""
        layer, x, w = describe(x, w, **settings)
        dy = numbers("dy", dy)
        if dy.shape != layer.shapes[2]:
            raise ValueError(f"dy must have the output's shape {layer.shapes[2]}, not {dy.shape}.")
        operands = (dy.astype(layer.dtype, copy=False), x, w)
        dx, dw = (self.launch(Call(layer, way, operands)) for way in DIRECTIONS[1:])
        return dx, dw

    def plan(self, layer: ConvParameters, direction: str = "forward") -> tuple[str, int]:
        """A call without its arithmetic: the algorithm, and the bytes of scratch that it gets."""
        if not isinstance(layer, ConvParameters):
            raise ValueError(f"layer must come from conv_layer(), but got {reprlib.repr(layer)}.")
        algorithm, scratch = self.begin(Call(layer, one_of("direction", direction, DIRECTIONS)))
        return algorithm, len(scratch)

    def launch(self, call: Call) -> Array:
        return self.library.execute(call, *self.begin(call))

    def begin(self, call: Call) -> tuple[str, Array]:
        algorithm, scratch = self.prepare(call, self.autotune(call))
        self.log.append(Event("run", algorithm, len(scratch)))
        return algorithm, scratch

    def autotune(self, call: Call) -> Any:
        """The config for this call: from the cache, or else from a search."""
        cache = self.caches[call.direction, "3D" if len(call.layer.size) == 3 else "2D"]
        config = cache.find(self.key(call.layer))
        self.log.append(Event("miss") if config is None else Event("hit", config.algorithm))
        if config is None:
            config = self.choose(call)
            cache.insert(self.key(call.layer), config)
            self.log.append(Event("store", config.algorithm))
        return config

    def key(self, layer: ConvParameters) -> Hashable:
        return layer

    @abstractmethod
    def choose(self, call: Call) -> Any:
        """Search, and say what to remember."""

    @abstractmethod
    def prepare(self, call: Call, config: Any) -> tuple[str, Array]:
        """The algorithm to run, and its scratch buffer."""

    @property
    def searches(self) -> int:
        return sum(event.step == "search" for event in self.log)

    def allocate(self, size: int, allocator: ScratchAllocator | None = None) -> Array:
        """A buffer from this allocator, or else from a new one."""
        try:
            scratch = (allocator or ScratchAllocator(self.limit, self.free)).allocate(size)
        except ScratchRefused:
            self.log.append(Event("refused", size=size))
            raise
        self.log.append(Event("allocate", size=size))
        return scratch

    def time(self, algorithm: Algorithm, layer: ConvParameters, run: Callable[[], object]) -> float:
        ms = self.clock(algorithm, layer, run)
        self.log.append(Event("time", algorithm.name, algorithm.scratch_size(layer), ms))
        return ms


class Cuda(ConvOps):
    """On NVIDIA's GPUs, the framework times each algorithm and can always ask for its size."""

    library = CuDNN()

    def choose(self, call: Call) -> AlgorithmConfig:
        self.log.append(Event("search"))
        results = []
        for algorithm in self.library.candidates(call):
            with suppress(ScratchRefused):
                scratch = self.allocate(self.library.get_workspace_size(call, algorithm.name))
                run = partial(self.library.execute, call, algorithm.name, scratch)
                ms = self.time(algorithm, call.layer, run)
                results.append(ProfileResult(algorithm.name, ms, len(scratch)))
        if not results:
            raise NoAlgorithm("No algorithm worked.")
        results.sort(key=lambda result: result.elapsed_ms)
        no_scratch = (result.algorithm for result in results if result.scratch_size == 0)
        return AlgorithmConfig(results[0].algorithm, next(no_scratch, None))

    def prepare(self, call: Call, config: AlgorithmConfig) -> tuple[str, Array]:
        assert config.algorithm
        try:
            size = self.library.get_workspace_size(call, config.algorithm)
            return config.algorithm, self.allocate(size)
        except ScratchRefused:
            if config.algorithm_no_scratch is None:
                raise
            return config.algorithm_no_scratch, self.allocate(0)


class RocmOps(ConvOps):
    """On AMD's GPUs, the library searches. A subclass says what is kept of its answer."""

    def __init__(self, *, library: MIOpen | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.library = library or MIOpen()

    def search(self, call: Call) -> ProfileResult:
        """Find's winner, after one timed run in a buffer of the size that Find reported."""
        self.log.append(Event("search"))
        allocator = ScratchAllocator(self.limit, self.free)
        try:
            scratch = self.allocate(self.library.get_workspace_size(call), allocator)
        except ScratchRefused:
            scratch = allocator.allocate(0)  # Find gets the worst case or nothing
        best = self.library.find(call, scratch, self.time)
        scratch = self.allocate(best.scratch_size, allocator)  # while the first is still held
        run = partial(self.library.execute, call, best.algorithm, scratch)
        return best._replace(elapsed_ms=self.time(ALGORITHMS[best.algorithm], call.layer, run))

    def choose(self, call: Call) -> Any:
        return self.remember(self.search(call))

    def prepare(self, call: Call, config: Any) -> tuple[str, Array]:
        return config.algorithm, self.allocate(self.scratch_size(call, config))

    @abstractmethod
    def remember(self, best: ProfileResult) -> Any:
        """The config to store in the cache."""

    @abstractmethod
    def scratch_size(self, call: Call, config: Any) -> int:
        """The bytes to allocate for running a stored config."""


class RocmBefore(RocmOps):
    def remember(self, best: ProfileResult) -> Any:
        return AlgorithmConfigBefore(best.algorithm)

    def scratch_size(self, call: Call, config: Any) -> int:
        return 0  # the config has no size to give


class Rocm(RocmOps):
    def remember(self, best: ProfileResult) -> Any:
        return AlgorithmConfig(best.algorithm, scratch_size=best.scratch_size)

    def scratch_size(self, call: Call, config: Any) -> int:
        return config.scratch_size
