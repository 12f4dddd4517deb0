"""Argument checks for every model. An error names the argument, its value and what would work."""

import reprlib
from collections.abc import Collection
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def is_whole(value: Any) -> bool:
    """Python counts `True` as an int, but as a size or an index it is a slip."""
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def whole(name: str, value: Any, minimum: int = 1, maximum: int | None = None) -> int:
    """`value` as an int, if it is a whole number in range."""
    if is_whole(value) and minimum <= value and (maximum is None or value <= maximum):
        return int(value)
    wanted = f"of at least {minimum}" if maximum is None else f"from {minimum} to {maximum:,}"
    raise ValueError(f"{name} must be a whole number {wanted}, but got {reprlib.repr(value)}.")


def wholes(name: str, values: Any, minimum: int = 1) -> tuple[int, ...]:
    """`values` as a tuple of ints, if it lists whole numbers in range."""
    listed = values.tolist() if isinstance(values, np.ndarray) else values
    if not isinstance(listed, list | tuple | range):
        raise ValueError(
            f"{name} must be a list or tuple of whole numbers, but got {reprlib.repr(values)}."
        )
    return tuple(whole(f"Each entry of {name}", value, minimum) for value in listed)


def one_of(name: str, value: T, options: Collection[T]) -> T:
    """`value`, if it is among the options."""
    if not any(isinstance(value, type(option)) and value == option for option in options):
        listed = ", ".join(map(repr, options))
        raise ValueError(f"{name} must be one of {listed}, but got {reprlib.repr(value)}.")
    return value
