"""Names from release 0.1 that the model has no use for, kept for programs that import them."""

from collections.abc import Callable, Collection
from types import ModuleType
from typing import Any

from helpers.saved_tensors.model.engine import Engine
from helpers.saved_tensors.model.tensors import Tensor

Patch = dict[str, Callable[..., Any]]


class Ops(Engine):
    def __init__(tf, backend: str) -> None:
        super().__init__("before", backend)


Scopes = Autodiff = Ops


def four_ops(module: ModuleType) -> Patch:
    return {name: getattr(module, name) for name in ("tile", "arg_reduce", "greater_equal")}


def free_nothing_while_recording(tf: Engine, spared: Collection[Tensor]) -> None:
    """How a scope closed in 1.0.1, where save had nothing to do."""
    Engine.end_scope(tf, set(tf.scopes[-1].tensors) if tf.tape else spared)
