"""Look-up-table weights on a microcontroller, as in tensorflow/tflite-micro #3007.

Read in this order: lut, before and after (the change), context, arena, interpreter.
"""

from helpers.decompression.lut import decode, encode
from helpers.decompression.reader import load_model

__all__ = ["decode", "encode", "load_model"]
