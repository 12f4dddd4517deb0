"""NVIDIA's side. Its library can be asked for an algorithm's scratch size at any time."""

from contextlib import suppress
from functools import partial

from helpers.algorithm_search.algorithms import ALGORITHMS
from helpers.algorithm_search.model.autotune import AlgorithmConfig
from helpers.algorithm_search.model.errors import NoAlgorithm, ScratchRefused
from helpers.algorithm_search.model.library import Call, Library
from helpers.algorithm_search.model.miopen import ProfileResult
from helpers.algorithm_search.model.ops import ConvOps, Event
from helpers.arrays import Array


class CuDNN(Library):
    def get_workspace_size(self, call: Call, algorithm: str) -> int:
        """The scratch that this algorithm needs for this call."""
        return ALGORITHMS[algorithm].scratch_size(call.layer)


class Cuda(ConvOps):
    """On NVIDIA's GPUs, the framework times each algorithm and can always ask for its size."""

    library = CuDNN()

    def compute(self, call: Call) -> Array | None:
        """One convolution. `call` holds the layer and its arrays."""
        config = self.look_up(call)
        if config is None:  # a miss
            config = self.time_each(call)
            self.store(call, config)
        size = self.library.get_workspace_size(call, config.algorithm)  # asked on every call
        try:
            return self.run(call, config.algorithm, size)
        except ScratchRefused:
            if config.algorithm_no_scratch is None:
                raise
            return self.run(call, config.algorithm_no_scratch, 0)

    def time_each(self, call: Call) -> AlgorithmConfig:
        """The search: the fastest algorithm, and the fastest that needs no scratch."""
        self.log.append(Event("search"))
        results = []
        for algorithm in self.library.candidates(call):
            with suppress(ScratchRefused):
                scratch = self.allocate(self.library.get_workspace_size(call, algorithm.name))
                run = partial(self.library.execute, call, algorithm.name, scratch)
                ms = self.time(algorithm, call.layer, run)
                results.append(ProfileResult(algorithm.name, ms, scratch.nbytes))
        if not results:
            raise NoAlgorithm("No algorithm worked.")
        results.sort(key=lambda result: result.elapsed_ms)
        no_scratch = (result.algorithm for result in results if result.scratch_size == 0)
        return AlgorithmConfig(results[0].algorithm, next(no_scratch, None))
