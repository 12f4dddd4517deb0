"""The code before each patch."""

from helpers.review_lab.before import (
    a1,
    a2,
    a3,
    a4,
    a5,
    a6,
    a7,
    b1,
    b2,
    b3,
    b4,
    b5,
    b6,
    b7,
    practice,
)

__all__ = [
    "a1",
    "a2",
    "a3",
    "a4",
    "a5",
    "a6",
    "a7",
    "b1",
    "b2",
    "b3",
    "b4",
    "b5",
    "b6",
    "b7",
    "practice",
]
