"""The lesson's digit classifier, and the made-up device that it has to fit."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from helpers.arrays import Array
from helpers.decompression.model.context import Decode
from helpers.decompression.runtime.network import Model, Widths, clustered, compressed
from helpers.decompression.tflite_file.graph import Tensor
from helpers.decompression.tflite_file.reader import load_model
from helpers.digits import load_digits
from helpers.recorded import data_file

DIGITS_FILE = data_file("decompression", "digits.tflite")
RESNET_FILE = data_file("decompression", "residual_float_io.tflite")  # for the survey
FLASH = 24 * 1024  # bytes for the model's file
RAM = 10 * 1024  # bytes for the arena's head
ACCURACY = 0.97

CLASSIFIER = load_model(DIGITS_FILE)
IMAGES, LABELS = load_digits("test")


def accuracy(model: Model, **options: Any) -> float:
    """The share of the 500 held-out digits that a model reads rightly."""
    return float((model.run(IMAGES, **options).argmax(axis=1) == LABELS).mean())


def decoder_from(unpack: Callable[..., Any], expand: Callable[..., Any]) -> Decode:
    """A decoder for the runtime, made of the lesson's two steps. It serves dense filters."""

    def decode(
        packed: bytes, table: Array, shape: tuple[int, ...], bit_width: int, channel_axis: int
    ) -> Array:
        if len(shape) != 2:
            raise ValueError(f"This decoder is for dense filters, not for one of shape {shape}.")
        indices: list[int] = []
        for start in range(0, len(packed), bit_width):  # eight indices fill bit_width bytes
            indices += map(int, unpack(packed[start : start + bit_width], 8, bit_width))
        tables = table.reshape(-1, 2**bit_width).copy()
        return np.array(list(expand(indices[: math.prod(shape)], tables))).reshape(shape)

    return decode


class Cost(NamedTuple):
    flash: int
    head: int
    accuracy: float

    def missed(self) -> list[str]:
        """The budgets that are not met."""
        misses = (self.flash > FLASH, self.head > RAM, self.accuracy < ACCURACY)
        return [name for name, miss in zip(("flash", "RAM", "accuracy"), misses) if miss]


def shrunk(widths: Widths) -> Model:
    """CLASSIFIER.cluster(widths).compress(widths), from filters that are each made only once."""
    return _with_filters(widths, packed=True)


def cost(widths: Widths) -> Cost:
    return _cost(tuple(sorted((name, width) for name, width in widths.items() if width)))


@lru_cache(maxsize=1024)
def _cost(choices: tuple[tuple[str, int], ...]) -> Cost:
    model = shrunk(dict(choices))
    # Packing is lossless, so the quicker, unpacked model gives the same answers.
    score = accuracy(_with_filters(dict(choices), packed=False))
    return Cost(model.flash, model.plan().head, score)


def _with_filters(widths: Widths, packed: bool) -> Model:
    filters = CLASSIFIER.filters
    new = {filters[name]: _filter(name, width, packed) for name, width in widths.items() if width}
    return CLASSIFIER.with_tensors(new)


@cache
def _filter(layer: str, width: int, packed: bool) -> Tensor:
    if packed:
        return compressed(_filter(layer, width, False), width)
    return clustered(CLASSIFIER.filters[layer], width)
