"""The engine that lessons use: one set of ops, and a version laid over it as a patch."""

from collections.abc import Callable, Collection, Sequence
from types import MethodType, ModuleType
from typing import Any, Self

import numpy as np

from helpers.arguments import one_of
from helpers.saved_tensors import after, before, shape_only, shapes
from helpers.saved_tensors.ops import Ops
from helpers.saved_tensors.scopes import op
from helpers.saved_tensors.tensors import Tensor

Patch = dict[str, Callable[..., Any]]


def four_ops(module: ModuleType) -> Patch:
    return {name: getattr(module, name) for name in ("tile", "arg_reduce", "greater_equal")}


def free_nothing_while_recording(tf: "Engine", spared: Collection[Tensor]) -> None:
    """How a scope closed in 1.0.1, where save had nothing to do."""
    Ops.end_scope(tf, set(tf.scopes[-1].tensors) if tf.tape else spared)


VERSIONS: dict[str, Patch] = {
    "1.0.1": {"end_scope": free_nothing_while_recording, "save": lambda tf, x: x},
    "before": {},
    "after": four_ops(after),
    "shape_only": four_ops(shape_only),
}


class Engine(Ops):
    """tfjs as of one version ("1.0.1", "before", "after", "shape_only") on "cpu" or "node"."""

    def __init__(tf, version: str, backend: str) -> None:
        super().__init__(backend)
        tf.name = f"Engine({version!r}, {backend!r})"
        tf.patch(**VERSIONS[one_of("version", version, VERSIONS)])

    def patch(tf, **functions: Callable[..., Any]) -> Self:
        """Replace methods of this engine with functions that take it as their first argument."""
        for name, function in functions.items():
            method = getattr(Engine, name, None)
            if not callable(method):
                raise ValueError(f"patch takes methods such as tile or save, but got {name!r}.")
            if not callable(function):
                raise ValueError(f"{name} must be a function, but got {function!r}.")
            is_op = hasattr(method, "__wrapped__")
            setattr(tf, name, MethodType(op(function, name) if is_op else function, tf))
        return tf

    def __repr__(tf) -> str:
        return tf.name

    tile = op(before.tile)
    greater_equal = op(before.greater_equal)
    arg_reduce = before.arg_reduce

    @op
    def arg_max(tf, x: Tensor, axis: int = 0) -> Tensor:
        return tf.arg_reduce(x, axis, np.argmax)

    @op
    def arg_min(tf, x: Tensor, axis: int = 0) -> Tensor:
        return tf.arg_reduce(x, axis, np.argmin)

    def tile_kernel(tf, x: Tensor, reps: Sequence[int]) -> Tensor:
        """tile's forward rule alone."""
        counts = shapes.repeats(x.shape, reps)
        return tf.run_kernel(lambda v: np.tile(v, counts), x, dtype=x.dtype)

    @op
    def add_slices(tf, a: Tensor, b: Tensor) -> Tensor:
        """a plus every slice of b that has a's shape. In tfjs this is a loop of slice and add."""
        reps = shapes.copies(a.shape, b.shape)
        split = [n for pair in zip(reps, a.shape) for n in pair]
        across = tuple(range(0, len(split), 2))
        y = tf.run_kernel(lambda start, v: start + v.reshape(split).sum(across), a, b)
        return tf.with_gradient(y, lambda dy: tf.clone(dy), lambda dy: tf.tile(dy, reps))
