"""Lesson 4: look-up-table weights on a microcontroller. Start with `model`."""

from helpers.aliases import MOVED, forward as _forward
from helpers.decompression.runtime.codec import decode, encode
from helpers.decompression.tflite_file.reader import load_model

__all__ = ["decode", "encode", "load_model"]
__getattr__ = _forward(__name__)

MOVED.update(
    {
        "decompression.after": "decompression.model.after",
        "decompression.arena": "decompression.model.arena decompression.model.tail "
        "decompression.runtime.interpreter",
        "decompression.before": "decompression.model.before",
        "decompression.clustering": "decompression.runtime.clustering",
        "decompression.context": "decompression.runtime.context decompression.model.context",
        "decompression.graph": "decompression.tflite_file.graph",
        "decompression.interpreter": "decompression.runtime.interpreter "
        "decompression.model.interpreter decompression.model.tail",
        "decompression.kernels": "decompression.runtime.kernels decompression.model.interpreter",
        "decompression.lut": "decompression.runtime.codec decompression.model.lut",
        "decompression.ops": "decompression.arithmetic.ops",
        "decompression.quantized": "decompression.arithmetic.quantized",
        "decompression.reader": "decompression.tflite_file.reader",
    }
)
