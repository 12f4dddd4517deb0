"""The starting point for the learner's repair."""

from collections.abc import Callable

from helpers.arrays import Array
from helpers.saved_tensors import Engine, op
from helpers.saved_tensors.model import after
from helpers.saved_tensors.model.tensors import Tensor, TensorLike


class AllButTile(Engine):
    """An engine with the pull request's fix in every op but `tile`."""

    def arg_reduce(tf, x: Tensor, axis: int, kernel: Callable[..., Array]) -> Tensor:
        return after.arg_reduce(tf, x, axis, kernel)

    @op
    def greater_equal(tf, a: TensorLike, b: TensorLike) -> Tensor:
        return after.greater_equal(tf, a, b)
