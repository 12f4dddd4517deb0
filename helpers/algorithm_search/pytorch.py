"""Read the convolution layers out of a PyTorch model. PyTorch is needed only when you do."""

import re
from typing import Any

from helpers.algorithm_search.parameters import ConvParameters, conv_layer
from helpers.recorded import recording
from helpers.trial import Trial

# What F.conv2d and F.conv_transpose2d take, in order, and likewise in 1D and 3D.
FIRST = ["input", "weight", "bias", "stride", "padding"]
ARGUMENTS = {
    "conv": [*FIRST, "dilation", "groups"],
    "conv_transpose": [*FIRST, "output_padding", "groups", "dilation"],
}


def layers_of(model: Any, *inputs: Any) -> dict[str, ConvParameters]:
    """Each convolution in model(*inputs), by the name of the module that ran it."""
    import torch
    from torch.nn.modules import module as every

    if not isinstance(model, torch.nn.Module):
        raise ValueError(f"model must be a torch.nn.Module, but got a {type(model).__name__}.")
    names = {module: name or "model" for name, module in model.named_modules()}
    running, layers = ["model"], dict[str, ConvParameters]()

    def enter(module: Any, _args: Any) -> None:
        running.append(names.get(module, running[-1]))

    def leave(*_: Any) -> None:
        running.pop()

    class Watch(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, op: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
            y, name = op(*args, **kwargs or {}), running[-1]
            if layer := layer_of(op, args, kwargs or {}, y):
                while layers.setdefault(name, layer) != layer:  # one module, another shape
                    name += " again"
            return y

    try:
        with (
            Trial(model, inputs) as trial,  # puts back whatever the model changes
            every.register_module_forward_pre_hook(enter),
            every.register_module_forward_hook(leave),
            torch.no_grad(),
            Watch(),
        ):
            model(*trial.inputs)
    except (TypeError, AttributeError) as error:
        if any(map(torch.is_tensor, inputs)):
            raise
        raise ValueError("The model failed, and no input is a tensor. Try torch.zeros.") from error
    if not layers:
        raise ValueError("No convolution ran. Those inside TorchScript are not seen.")
    return layers


def layer_of(op: Any, args: Any, kwargs: dict[str, Any], y: Any) -> ConvParameters | None:
    """The layer that gave y, if `op` is a convolution."""
    kind = re.sub(r"[123]d$", "", getattr(op, "__name__", ""))
    if kind not in ARGUMENTS:
        return None
    given = dict(zip(ARGUMENTS[kind], args)) | kwargs
    x, kernel = given["input"], tuple(given["weight"].shape[2:])
    axes, dtype = len(kernel), f"float{8 * y.element_size()}"  # bfloat16 as float16
    if kind == "conv_transpose":  # which is the backward pass of a convolution from y to x
        x, y = y, x
    return conv_layer(
        batch=len(x) if x.ndim == axes + 2 else 1,
        channels=x.shape[-axes - 1],
        size=tuple(x.shape[-axes:]),
        filters=y.shape[-axes - 1],
        kernel=kernel,
        dtype=dtype,
        **{
            k: _spread(given[k]) for k in given.keys() & {"stride", "padding", "dilation", "groups"}
        },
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
