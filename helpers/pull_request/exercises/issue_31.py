"""Issue 31: the small model that needs more memory."""

from helpers.pull_request import solutions
from helpers.pull_request.issues import Issue

issue_31 = Issue(
    name="issue_31",
    number=31,
    title="The small model that needs more memory",
    solutions=solutions,
    defines="description_31",
    hints=[
        "Measure one call of one quantized layer of 1,000 by 1,000, as the report does. Which "
        "array has about the size that you see? For the test, assert the maintainer's limit.",
        "Follow `QuantizedLinear.forward`, in `sprig/quantized.py`, into `sprig/codec.py`. How "
        "many weights exist as floats at one moment? How many does one output need?",
        "Compression saves storage, but what is decoded is at full size again. Decode a few rows, "
        "multiply by them, let them go, and move on. Take care with the scales, which may belong "
        "to rows or to columns.",
    ],
    why=(
        "Compressed weights return to full size when they are used, so the peak is set by how "
        "many are decoded at once. That is the idea of [lesson 4](04_decompression.ipynb)."
    ),
)
