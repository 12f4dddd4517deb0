"""What the three exercises on packing have in common."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from helpers.kit import NotYet
from helpers.kit.compare import as_numbers, kind
from helpers.kit.values import text_of

RIGHT_ALIGNED = "The zeros that fill the last byte go on its right, after the last index."
LEADING_ZEROS = "The spare zeros go at the end of the last byte, not at the front of the first."
LOW_FIRST = "That fills each byte from its low end. The first index takes the highest bits."


def in_binary(packed: Any) -> str:
    """Bytes, in any of the forms that a learner may give them, as groups of eight bits."""
    if isinstance(packed, str) and re.fullmatch(r"[01]{8}( [01]{8})*", packed):
        raise NotYet(f"That is text. Make each byte a number, as in `int('{packed[:8]}', 2)`.")
    if isinstance(packed, list | tuple) and any(isinstance(item, str) for item in packed):
        raise NotYet('Your list holds text. A byte is a number: `0b101`, or `int("101", 2)`.')
    found = as_numbers(list(packed) if isinstance(packed, bytes | bytearray) else packed)
    if found is None or found.ndim != 1 or (found.size and found.dtype.kind not in "iu"):
        raise NotYet(f"The check needs bytes, or a list of whole numbers, but got {kind(packed)}.")
    if found.size and not 0 <= found.min() <= found.max() <= 255:
        raise NotYet(
            f"A byte is from 0 to 255, but you gave {text_of(found.tolist())}. Give one number for "
            "each eight bits, with its prefix, as in `0b10011101`."
        )
    return f"{len(found)} byte(s): " + " ".join(f"{byte:08b}" for byte in found.tolist())


def index_lists() -> Iterator[tuple[list[int], int]]:
    yield from [([6], 3), ([6, 1, 4], 3), ([1, 0, 2, 3], 2), ([3, 0, 0], 2), ([0, 19, 6], 5)]
    yield from [([1, 2, 3], 4), ([0, 0, 0, 0, 1], 2), ([7, 0, 0, 0, 0, 0], 3)]
    random = np.random.RandomState(4)
    for count, width in [(8, 3), (11, 1), (5, 4), (7, 6), (19, 7), (8, 2), (256, 3)]:
        yield random.randint(2**width, size=count).tolist(), width


def bit_string(numbers: Iterable[int], width: int) -> str:
    return "".join(format(number, f"0{width}b") for number in numbers)


def groups(bits: str, size: int) -> list[str]:
    return [bits[i : i + size] for i in range(0, len(bits), size)]


def numbers_in(bits: str, size: int) -> list[int]:
    return [int(group, 2) for group in groups(bits, size)]
