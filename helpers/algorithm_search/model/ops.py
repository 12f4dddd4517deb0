"""TensorFlow's convolution ops: look in the cache, search on a miss, allocate scratch, run."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from helpers.algorithm_search.algorithms import Algorithm
from helpers.algorithm_search.clocks import Clock, CostModel
from helpers.algorithm_search.errors import ScratchRefused
from helpers.algorithm_search.libraries import DIRECTIONS, Call
from helpers.algorithm_search.model.autotune import AutoTuneMap
from helpers.algorithm_search.model.scratch import DEFAULT_LIMIT, Scratch, ScratchAllocator
from helpers.algorithm_search.parameters import ConvParameters, describe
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

    def launch(self, call: Call) -> Array:
        """One whole call: get a config, turn it into an algorithm and a buffer, and run."""
        algorithm, scratch = self.begin(call)
        return self.library.execute(call, algorithm, scratch)

    def begin(self, call: Call) -> tuple[str, Scratch]:
        config = self.autotune(call)
        algorithm, scratch = self.prepare(call, config)  # which has only the config to go on
        self.log.append(Event("run", algorithm, scratch.nbytes))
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
        """What the cache is looked up by: every shape and setting, and no values."""
        return layer

    @abstractmethod
    def choose(self, call: Call) -> Any:
        """Search, and say what to remember."""

    @abstractmethod
    def prepare(self, call: Call, config: Any) -> tuple[str, Scratch]:
        """The algorithm to run, and its scratch buffer."""

    # The rest is the ways in, and the log that the figures are drawn from.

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
        return algorithm, scratch.nbytes

    @property
    def searches(self) -> int:
        return sum(event.step == "search" for event in self.log)

    def allocate(self, size: int, allocator: ScratchAllocator | None = None) -> Scratch:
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
