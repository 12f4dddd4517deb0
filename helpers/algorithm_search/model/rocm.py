"""AMD's side. The pull request is the difference between RocmBefore and Rocm, at the end."""

from abc import abstractmethod
from functools import partial
from typing import Any

from helpers.algorithm_search.algorithms import ALGORITHMS
from helpers.algorithm_search.errors import ScratchRefused
from helpers.algorithm_search.libraries import Call
from helpers.algorithm_search.model.autotune import AlgorithmConfig, AlgorithmConfigBefore
from helpers.algorithm_search.model.miopen import MIOpen, ProfileResult
from helpers.algorithm_search.model.ops import ConvOps, Event
from helpers.algorithm_search.model.scratch import Scratch, ScratchAllocator


class RocmOps(ConvOps):
    """On AMD's GPUs, the library searches. A subclass says what is kept of its answer."""

    def __init__(self, *, library: MIOpen | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.library = library or MIOpen()

    def choose(self, call: Call) -> Any:
        return self.remember(self.search(call))

    def search(self, call: Call) -> ProfileResult:
        """One timed run with an empty config, and what that run used."""
        algorithm, scratch = self.prepare(call, AlgorithmConfig())
        run = partial(self.library.execute, call, algorithm, scratch)
        ms = self.time(ALGORITHMS[algorithm], call.layer, run)
        return ProfileResult(algorithm, ms, scratch.nbytes)

    def prepare(self, call: Call, config: Any) -> tuple[str, Scratch]:
        """The algorithm to run, and its buffer. An empty config means "search"."""
        if config.algorithm is not None:
            return config.algorithm, self.allocate(self.scratch_size(call, config))
        self.log.append(Event("search"))
        allocator = ScratchAllocator(self.limit, self.free)
        try:
            scratch = self.allocate(self.library.get_workspace_size(call), allocator)
        except ScratchRefused:
            scratch = allocator.allocate(0)  # Find gets the worst case or nothing
        best = self.library.find(call, scratch, self.time)
        return best.algorithm, self.allocate(best.scratch_size, allocator)  # both are held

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
