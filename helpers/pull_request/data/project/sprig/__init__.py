"""Sprig: a small deep-learning library, in NumPy. README.md says what each file is for."""

from sprig.checkpoint import load, save
from sprig.layers import AvgPool2d, Conv2d, Flatten, Linear, NormalizedLinear, ReLU, Sequential
from sprig.module import Module
from sprig.ops import cross_entropy
from sprig.quantized import QuantizedLinear, quantize
from sprig.tensor import Parameter, Tensor, no_grad
from sprig.training import SGD, accuracy, fit, predict

__all__ = [
    "SGD",
    "AvgPool2d",
    "Conv2d",
    "Flatten",
    "Linear",
    "Module",
    "NormalizedLinear",
    "Parameter",
    "QuantizedLinear",
    "ReLU",
    "Sequential",
    "Tensor",
    "accuracy",
    "cross_entropy",
    "fit",
    "load",
    "no_grad",
    "predict",
    "quantize",
    "save",
]
