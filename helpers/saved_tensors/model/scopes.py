"""A scope is a list of the handles that were made while it was open."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from helpers.saved_tensors.model.tensors import Tensor

if TYPE_CHECKING:
    from helpers.saved_tensors.model.engine import Engine

Op = TypeVar("Op", bound=Callable[..., Tensor])


class Scope(NamedTuple):
    name: str
    tensors: list[Tensor]


def tensors_in(result: object) -> set[Tensor]:
    """The tensors in a result, however deep in lists, tuples and dicts."""
    if isinstance(result, dict):
        result = list(result.values())
    if isinstance(result, list | tuple | set):
        return {x for item in result for x in tensors_in(item)}
    return {result} if isinstance(result, Tensor) else set()


def op(method: Op, name: str = "") -> Op:
    """Give an op a scope of its own, so that only its result and what it saves outlive it."""

    @functools.wraps(method)
    def scoped(tf: "Engine", *args: Any, **kwargs: Any) -> Tensor:
        return tf.tidy(name or method.__name__, lambda: method(tf, *args, **kwargs))

    return cast(Op, scoped)
