"""Wrong answers that are easy to let through, and slips that need a diagnosis of their own."""

import pytest

from helpers.decompression import exercises as ex, solutions


def drops_zero_bytes(indices, bit_width):
    return solutions.pack(indices, bit_width).lstrip(b"\0")


def skips_zero_bytes(packed, count, bit_width):
    return solutions.unpack(packed.lstrip(b"\0"), count, bit_width)


def unpadded_bytes(packed, count, bit_width):
    bits = "".join(format(byte, "b") for byte in packed)
    return [int(bits[i * bit_width : (i + 1) * bit_width], 2) for i in range(count)]


def one_byte_short(new, placed):
    return solutions.place(new._replace(size=new.size - 1), placed)


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        (ex.by_hand, ["11000110", "00110000"], "holds text"),
        (ex.by_hand, [11000110, 110000], "with its prefix"),
        (ex.by_hand, [198], "two bytes"),
        (ex.pack, drops_zero_bytes, "differs"),
        (ex.unpack, skips_zero_bytes, "raised"),
        (ex.unpack, unpadded_bytes, "lost its leading zeros"),
        (ex.place, one_byte_short, "differs"),
        (ex.budgets, {"conv2": 8}, "from 1 to 7"),
    ],
)
def test_refused(exercise, answer, words):
    verdict = exercise.check(answer)
    assert verdict.status == "not yet" and words in verdict.sentence
