"""Trained models made smaller, for devices with little memory."""

from sprig.codec import encode
from sprig.layers import Linear, Sequential
from sprig.module import Module
from sprig.tensor import Parameter, Tensor


class QuantizedLinear(Module):
    """A `Linear` with four-bit weights. It is for prediction: no gradient flows through it."""

    def __init__(self, layer: Linear) -> None:
        self.weight = encode(layer.weight.data)
        self.bias = Parameter(layer.bias.data)

    def forward(self, x: Tensor) -> Tensor:
        product = x.data @ self.weight.decode().T
        return Tensor(product + self.bias.data)


def quantize(model: Module) -> Module:
    """A `Linear` in four bits, or a `Sequential` with each `Linear` in it so replaced.

    The model itself is left as it was. Any other layer is shared between the two.
    """
    if isinstance(model, Linear):
        return QuantizedLinear(model)
    if isinstance(model, Sequential):
        return Sequential(*map(quantize, model.layers))
    return model
