"""Lesson 4: look-up-table weights on a microcontroller. Start with `model`."""

from helpers.aliases import forward as _forward
from helpers.decompression.runtime.codec import decode, encode
from helpers.decompression.tflite_file.reader import load_model

__all__ = ["decode", "encode", "load_model"]
__getattr__ = _forward(__name__)
