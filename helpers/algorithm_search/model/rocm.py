"""AMD's side. The pull request is the difference between RocmBefore and Rocm, at the end."""

from abc import abstractmethod
from functools import partial
from typing import Any

from helpers.algorithm_search.algorithms import ALGORITHMS
from helpers.algorithm_search.model.autotune import AlgorithmConfig, AlgorithmConfigBefore
from helpers.algorithm_search.model.errors import ScratchRefused
from helpers.algorithm_search.model.library import Call
from helpers.algorithm_search.model.miopen import MIOpen, ProfileResult
from helpers.algorithm_search.model.ops import ConvOps, Event
from helpers.algorithm_search.model.scratch import ScratchAllocator
from helpers.arrays import Array


class RocmOps(ConvOps):
    """On AMD's GPUs, the library searches. A subclass says what is kept of its answer."""

    def __init__(self, *, library: MIOpen | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.library = library or MIOpen()

    def compute(self, call: Call) -> Array | None:
        """One convolution. `call` holds the layer and its arrays."""
        config = self.look_up(call)
        if config is None:  # a miss
            best = self.search(call)
            config = self.remember(best)
            self.store(call, config)
        size = self.scratch_size(call, config)
        return self.run(call, config.algorithm, size)  # the real run, with `size` bytes of scratch

    def search(self, call: Call) -> ProfileResult:
        """The winner of Find, with its time and its scratch size."""
        self.log.append(Event("search"))
        allocator = ScratchAllocator(self.limit, self.free)
        worst_case = self.library.get_workspace_size(call)
        try:
            scratch = self.allocate(worst_case, allocator)
        except ScratchRefused:
            scratch = allocator.allocate(0)  # Find gets the worst case or nothing
        best = self.library.find(call, scratch, self.time)

        # TensorFlow asks for a search by running the layer, so the winner now runs once more.
        scratch = self.allocate(best.scratch_size, allocator)  # the first buffer is still held
        retry = partial(self.library.execute, call, best.algorithm, scratch)
        ms = self.time(ALGORITHMS[best.algorithm], call.layer, retry)
        return ProfileResult(best.algorithm, ms, scratch.nbytes)

    def run(self, call: Call, algorithm: str | None, size: int) -> Array | None:
        if algorithm is None:  # to TensorFlow, a config that names no algorithm means "search"
            algorithm, _, size = self.search(call)
        return super().run(call, algorithm, size)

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
