"""Read the convolution layers out of a PyTorch model. PyTorch is needed only when you do."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.parameters import conv_layer
from helpers.recorded import recording
from helpers.trial import Trial

# What F.conv2d and F.conv_transpose2d take, in order, and likewise in 1D and 3D.
FIRST = ["input", "weight", "bias", "stride", "padding"]
ARGUMENTS = {
    "conv": [*FIRST, "dilation", "groups"],
    "conv_transpose": [*FIRST, "output_padding", "groups", "dilation"],
}
UNSEEN = "Convolutions inside TorchScript or an exported graph are left out: pass the original."


def layers_of(model: Any, *inputs: Any) -> dict[str, ConvParameters]:
    """Each convolution in model(*inputs), by name. The model is left as it was."""
    import torch

    if not isinstance(model, torch.nn.Module):
        raise ValueError(f"model must be a torch.nn.Module, but got a {type(model).__name__}.")
    try:
        with Trial(model, inputs) as trial, torch.no_grad():
            layers = convolutions(model, trial.inputs)
    except (TypeError, AttributeError) as error:
        if any(map(torch.is_tensor, inputs)):
            raise
        raise ValueError("The model failed, and no input is a tensor. Try torch.zeros.") from error
    if not layers:
        raise ValueError(f"No convolution was seen. {UNSEEN}")
    if any(isinstance(part, torch.jit.ScriptModule) for part in model.modules()):
        warnings.warn(f"A part of this model is TorchScript. {UNSEEN}", stacklevel=2)
    return layers


def convolutions(model: Any, inputs: Sequence[Any]) -> dict[str, ConvParameters]:
    """Run the model, and note each convolution under the name of the module that called it."""
    from torch.nn.modules import module as every
    from torch.overrides import TorchFunctionMode

    names = {module: name or "model" for name, module in model.named_modules()}
    running, layers = ["model"], dict[str, ConvParameters]()

    def enter(module: Any, _args: Any) -> None:
        running.append(names.get(module, running[-1]))

    def leave(*_: Any) -> None:
        running.pop()

    class Watch(TorchFunctionMode):  # PyTorch sends every call through this
        def __torch_function__(self, op: Any, _: Any, args: Any = (), kw: Any = None) -> Any:
            y, name = op(*args, **kw or {}), running[-1]
            if layer := layer_of(op, args, kw or {}, y):  # None, unless op is a convolution
                while layers.setdefault(name, layer) != layer:  # one module, another shape
                    name += " again"
            return y

    on_entry = every.register_module_forward_pre_hook(enter)
    with on_entry, every.register_module_forward_hook(leave), Watch():
        model(*inputs)
    return layers


def layer_of(op: Any, args: Any, kwargs: dict[str, Any], y: Any) -> ConvParameters | None:
    """The layer that gave y, if `op` is a convolution."""
    kind = re.sub(r"[123]d$", "", getattr(op, "__name__", ""))
    if kind not in ARGUMENTS:
        return None
    given = dict(zip(ARGUMENTS[kind], args)) | kwargs
    x, kernel = given["input"], tuple(given["weight"].shape[2:])
    axes, dtype = len(kernel), f"float{8 * y.element_size()}"  # bfloat16 as float16
    unread = np.zeros(axes, int)
    if kind == "conv_transpose":  # which is the backward pass of a convolution from y to x
        x, y, stride = y, x, np.array(given.get("stride", 1))
        unread += given.get("output_padding", 0) // stride * stride  # these would add windows
    settings = given.keys() & {"stride", "padding", "dilation", "groups"}
    return conv_layer(
        batch=len(x) if x.ndim == axes + 2 else 1,
        channels=x.shape[-axes - 1],
        size=tuple(np.subtract(x.shape[-axes:], unread)),
        filters=y.shape[-axes - 1],
        kernel=kernel,
        dtype=dtype,
        **{name: _spread(given[name]) for name in settings},
    )


def _spread(setting: Any) -> Any:
    """PyTorch takes a list of one number as that number on every axis."""
    return setting[0] if isinstance(setting, list | tuple) and len(setting) == 1 else setting


def recorded_layers() -> dict[str, ConvParameters]:
    """What `layers_of` found in the notebook's example, with a line that says so."""
    recorded = recording("algorithm_search")
    print(
        f"PyTorch is not installed, so these layers are a recording from PyTorch "
        f"{recorded['torch']}.\nTo read your own model, run `%pip install torch` in a cell and "
        "restart the kernel.\nThat needs the laptop edition: PyTorch does not run in a browser."
    )
    return {name: conv_layer(**fields) for name, fields in recorded["layers"].items()}
