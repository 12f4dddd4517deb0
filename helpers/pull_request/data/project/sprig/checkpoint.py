"""A model's weights in a NumPy .npz file. The file holds arrays only, and never code."""

from pathlib import Path
from typing import Any

import numpy as np

from sprig.codec import QuantizedMatrix
from sprig.module import Module
from sprig.quantized import QuantizedLinear


def save(model: Module, path: str | Path) -> None:
    """Write a model's weights to a file. Quantized weights stay in four bits."""
    arrays: dict[str, Any] = model.state()
    for prefix, layer in _quantized_layers(model):
        arrays[prefix + "codes"] = layer.weight.codes
        arrays[prefix + "scales"] = layer.weight.scales
    with open(path, "wb") as file:
        np.savez(file, **arrays)


def load(model: Module, path: str | Path) -> None:
    """Read weights into a model that has the same kinds and sizes of layer as the saved one."""
    with np.load(path) as arrays:
        model.load_state(arrays)
        for prefix, layer in _quantized_layers(model):
            shape = layer.weight.shape
            codes = arrays[prefix + "codes"]
            scales = arrays[prefix + "scales"]
            if codes.shape != layer.weight.codes.shape:
                raise ValueError(f"The file's {prefix}codes are not for a matrix of {shape}.")
            axis = shape.index(len(scales))  # one scale for each row, or for each column
            layer.weight = QuantizedMatrix(shape, codes, scales, axis)


def _quantized_layers(model: Module) -> list[tuple[str, QuantizedLinear]]:
    return [(prefix, layer) for prefix, layer in model.walk() if isinstance(layer, QuantizedLinear)]
