"""NVIDIA's side. Its library can be asked for an algorithm's scratch size at any time."""

from contextlib import suppress
from functools import partial

from helpers.algorithm_search.algorithms import ALGORITHMS
from helpers.algorithm_search.errors import NoAlgorithm, ScratchRefused
from helpers.algorithm_search.libraries import Call, Library
from helpers.algorithm_search.model.autotune import AlgorithmConfig
from helpers.algorithm_search.model.miopen import ProfileResult
from helpers.algorithm_search.model.ops import ConvOps, Event
from helpers.algorithm_search.model.scratch import Scratch


class CuDNN(Library):
    def get_workspace_size(self, call: Call, algorithm: str) -> int:
        """The scratch that this algorithm needs for this call."""
        return ALGORITHMS[algorithm].scratch_size(call.layer)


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
                results.append(ProfileResult(algorithm.name, ms, scratch.nbytes))
        if not results:
            raise NoAlgorithm("No algorithm worked.")
        results.sort(key=lambda result: result.elapsed_ms)
        no_scratch = (result.algorithm for result in results if result.scratch_size == 0)
        return AlgorithmConfig(results[0].algorithm, next(no_scratch, None))

    def prepare(self, call: Call, config: AlgorithmConfig) -> tuple[str, Scratch]:
        assert config.algorithm
        try:
            size = self.library.get_workspace_size(call, config.algorithm)
            return config.algorithm, self.allocate(size)
        except ScratchRefused:
            if config.algorithm_no_scratch is None:
                raise
            return config.algorithm_no_scratch, self.allocate(0)
