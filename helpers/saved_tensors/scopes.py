"""Who frees a tensor: tidy, keep and the memory counters.

Here and in the files that build on this one, `self` is spelled `tf`, so that code reads as tfjs.
"""

import functools
import inspect
import reprlib
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from helpers.arguments import one_of
from helpers.arrays import Array, numbers, require_room
from helpers.saved_tensors.backends import BACKENDS
from helpers.saved_tensors.tensors import Buffer, Tensor


class Memory(NamedTuple):
    tensors: int
    buffers: int
    bytes: int


class Scope(NamedTuple):
    name: str
    tensors: list[Tensor]


class Scopes:
    """The part of the engine that makes tensors and frees them."""

    def __init__(tf, backend: str) -> None:
        tf.backend = BACKENDS[one_of("backend", backend, BACKENDS)]
        tf.scopes: list[Scope] = []
        tf.live: dict[Tensor, None] = {}  # a set that remembers its order

    def tensor(tf, values: ArrayLike) -> Tensor:
        """A float32 tensor with a buffer of its own."""
        array = numbers("values", values)
        if array.size == 0:
            raise ValueError(f"values must hold at least one number, but got shape {array.shape}.")
        require_room("values", array.shape, "float32")
        return tf.wrap(array.astype("float32"))

    def wrap(tf, array: Array) -> Tensor:
        return Tensor(tf, Buffer(array), array.shape, array.dtype.name)

    def memory(tf) -> Memory:
        """How many handles are alive, how many buffers they point at, and those buffers' bytes."""
        buffers = {x.buffer for x in tf.live}
        return Memory(len(tf.live), len(buffers), sum(buffer.nbytes for buffer in buffers))

    def keep(tf, x: Tensor) -> Tensor:
        """Exempt this handle from every tidy. Only dispose() ends it now."""
        tf.own("x", x).kept = True
        return x

    def tidy(tf, name: str | Callable[[], Any], fn: Callable[[], Any] | None = None) -> Any:
        """tidy(fn) or tidy(name, fn): run fn, then dispose what it made and did not return."""
        label, body = (name, fn) if isinstance(name, str) else ("tidy", name)
        if not callable(body):
            raise ValueError(f"fn must be a function of no arguments, but got {body!r}.")
        result = None
        tf.scopes.append(Scope(label, []))
        try:
            result = body()
            return result
        finally:
            tf.end_scope(tensors_in(result))

    def end_scope(tf, spared: Collection[Tensor]) -> None:
        scope = tf.scopes.pop()
        for x in scope.tensors:
            if x in spared:
                tf.track(x)
            elif not x.kept:
                x.dispose(f"when the scope '{scope.name}' closed")

    def track(tf, x: Tensor) -> None:
        if tf.scopes:
            tf.scopes[-1].tensors.append(x)

    def own(tf, name: str, x: object) -> Tensor:
        """`x`, if it is one of this engine's tensors."""
        if isinstance(x, Tensor) and x.tf is tf:
            return x
        given = "a tensor of another engine" if isinstance(x, Tensor) else reprlib.repr(x)
        raise ValueError(f"{name} must be a tensor made by this engine, but got {given}.")

    def to_tensor(tf, name: str, x: Tensor | ArrayLike) -> Tensor:
        return tf.own(name, x) if isinstance(x, Tensor) else tf.tensor(numbers(name, x))


def tensors_in(result: object) -> set[Tensor]:
    """The tensors in a result, however deep in lists, tuples and dicts."""
    if isinstance(result, dict):
        result = list(result.values())
    if isinstance(result, list | tuple | set):
        return {x for item in result for x in tensors_in(item)}
    return {result} if isinstance(result, Tensor) else set()


def op(method: Callable[..., Tensor], name: str = "") -> Callable[..., Tensor]:
    """Give an op a scope of its own, in which numbers given as x, a or b become tensors."""
    parameters = list(inspect.signature(method).parameters)[1:]

    @functools.wraps(method)
    def scoped(tf: Scopes, *args: Any, **kwargs: Any) -> Tensor:
        def convert(key: str, value: Any) -> Any:
            return tf.to_tensor(key, value) if key in ("x", "a", "b") else value

        def run() -> Tensor:
            given = [*map(convert, parameters, args), *args[len(parameters) :]]
            return method(tf, *given, **{key: convert(key, v) for key, v in kwargs.items()})

        return tf.tidy(name or method.__name__, run)

    return scoped
