"""Checks on the values that a layer and its op are given."""

from typing import Any

from numpy.typing import ArrayLike

from helpers.arguments import one_of, whole
from helpers.arrays import Array, numbers

PADDINGS = ("valid", "same", "causal")
NEAR_MISSES = {"stride": "strides", "dilation": "dilation_rate"}


def checked(name: str, value: Any) -> Any:
    """A value that is fit for this attribute. Keras itself checks only in the constructor."""
    if name in NEAR_MISSES:
        raise AttributeError(f"The layer has no setting {name!r}; it is {NEAR_MISSES[name]!r}.")
    if name in ("strides", "dilation_rate"):
        one_tuple = isinstance(value, tuple | list) and len(value) == 1  # as Keras spells them
        return whole(name, value[0] if one_tuple else value)
    if name == "padding":
        return one_of(name, value, PADDINGS)
    return vector(name, value) if name == "kernel" else value


def check_settings(strides: int, padding: str, dilation_rate: int) -> None:
    one_of("padding", padding, ("valid", "same"))
    if min(whole("strides", strides), whole("dilation_rate", dilation_rate)) > 1:
        raise ValueError(
            f"TensorFlow refuses strides={strides} together with dilation_rate={dilation_rate}: "
            "one of the two must be 1."
        )


def vector(name: str, value: ArrayLike) -> Array:
    array = numbers(name, value)
    if array.ndim != 1 or not array.size:
        raise ValueError(
            f"{name} must be a 1-D array of 1 or more numbers, but has shape {array.shape}."
        )
    return array
