"""The steps of a call in releases 0.1 and 0.2, which programs may still call or override."""

from functools import partial
from typing import Any

from helpers.algorithm_search.algorithms import ALGORITHMS
from helpers.algorithm_search.model.autotune import AlgorithmConfig
from helpers.algorithm_search.model.cuda import Cuda
from helpers.algorithm_search.model.errors import ScratchRefused
from helpers.algorithm_search.model.library import Call
from helpers.algorithm_search.model.miopen import ProfileResult
from helpers.algorithm_search.model.ops import Event
from helpers.algorithm_search.model.rocm import RocmOps
from helpers.algorithm_search.model.scratch import Scratch, ScratchAllocator
from helpers.arrays import Array


def launch(self: Any, call: Call) -> Array:
    """One whole call: get a config, turn it into an algorithm and a buffer, and run."""
    algorithm, scratch = self.begin(call)
    return self.library.execute(call, algorithm, scratch)


def begin(self: Any, call: Call) -> tuple[str, Scratch]:
    config = self.autotune(call)
    algorithm, scratch = self.prepare(call, config)
    self.log.append(Event("run", algorithm, scratch.nbytes))
    return algorithm, scratch


def autotune(self: Any, call: Call) -> Any:
    """The config for this call: from the cache, or else from a search."""
    config = self.look_up(call)
    if config is None:
        config = self.choose(call)
        self.store(call, config)
    return config


def choose(self: Any, call: Call) -> Any:
    """Search, and say what to remember."""
    if isinstance(self, Cuda):
        return self.time_each(call)
    overridden = getattr(self.search, "__func__", None) is not RocmOps.search
    return self.remember(self.search(call) if overridden else _search_by_preparing(self, call))


def prepare(self: Any, call: Call, config: Any) -> tuple[str, Scratch]:
    """The algorithm to run, and its scratch buffer."""
    on_platform = _prepare_on_cuda if isinstance(self, Cuda) else _prepare_on_rocm
    return on_platform(self, call, config)


def _search_by_preparing(tf: RocmOps, call: Call) -> ProfileResult:
    algorithm, scratch = tf.prepare(call, AlgorithmConfig())
    run = partial(tf.library.execute, call, algorithm, scratch)
    return ProfileResult(algorithm, tf.time(ALGORITHMS[algorithm], call.layer, run), scratch.nbytes)


def _prepare_on_rocm(tf: Any, call: Call, config: Any) -> tuple[str, Scratch]:
    if config.algorithm is not None:
        return config.algorithm, tf.allocate(tf.scratch_size(call, config))
    tf.log.append(Event("search"))
    allocator = ScratchAllocator(tf.limit, tf.free)
    try:
        scratch = tf.allocate(tf.library.get_workspace_size(call), allocator)
    except ScratchRefused:
        scratch = allocator.allocate(0)
    best = tf.library.find(call, scratch, tf.time)
    return best.algorithm, tf.allocate(best.scratch_size, allocator)


def _prepare_on_cuda(tf: Any, call: Call, config: Any) -> tuple[str, Scratch]:
    try:
        size = tf.library.get_workspace_size(call, config.algorithm)
        return config.algorithm, tf.allocate(size)
    except ScratchRefused:
        if config.algorithm_no_scratch is None:
            raise
        return config.algorithm_no_scratch, tf.allocate(0)
