"""Checks on what the engine is given, kept apart so that the model stays short."""

from collections.abc import Sized

from numpy.typing import ArrayLike

from helpers.aliases import forward
from helpers.arrays import Array, numbers, require_room
from helpers.saved_tensors.model.tensors import Tensor


def floats(values: ArrayLike) -> Array:
    """A float32 copy of values that are fit for a tensor."""
    array = numbers("values", values)
    if array.size == 0:
        raise ValueError(f"values must hold at least one number, but got shape {array.shape}.")
    require_room("values", array.shape, "float32")
    return array.astype("float32")


def require_function(name: str, value: object, wanted: str = "a function") -> None:
    if not callable(value):
        raise ValueError(f"{name} must be {wanted}, but got {value!r}.")


def require_gradients(name: str, inputs: Sized, gradients: Sized) -> None:
    if len(gradients) != len(inputs):
        raise ValueError(
            f"Cannot differentiate {name}: it has {len(inputs)} input(s) "
            f"and {len(gradients)} gradient function(s)."
        )


def gradient_for(x: Tensor, dx: object, what: str) -> Tensor:
    """`dx`, if it has the form of a gradient for x."""
    if isinstance(dx, Tensor) and (dx.dtype, dx.shape) == ("float32", x.shape):
        return dx
    given = f"{dx.dtype} of shape {dx.shape}" if isinstance(dx, Tensor) else type(dx).__name__
    raise ValueError(f"{what} must be a float32 tensor of shape {x.shape}, but got {given}.")


__getattr__ = forward(__name__)  # names that earlier releases had here
