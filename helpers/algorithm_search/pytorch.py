"""Read the convolution layers out of a PyTorch model. PyTorch is needed only when you do."""

from functools import partial
from typing import Any

from helpers.algorithm_search.parameters import ConvParameters, conv_layer
from helpers.recorded import recording


def layers_of(model: Any, *inputs: Any) -> dict[str, ConvParameters]:
    """Each convolution module that runs in model(*inputs), by name. The model is left as it was."""
    import torch

    if not isinstance(model, torch.nn.Module):
        raise ValueError(f"model must be a torch.nn.Module, but got a {type(model).__name__}.")
    layers: dict[str, ConvParameters] = {}

    def note(name: str, conv: Any, args: Any, kwargs: Any, y: Any) -> None:
        layer = layer_of(conv, [*args, *kwargs.values()][0], y)
        while layers.setdefault(name, layer) != layer:  # one module, run on another shape
            name += " again"

    modes = {module: module.training for module in model.modules()}
    hooks = [
        module.register_forward_hook(partial(note, name or "model"), with_kwargs=True)
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.modules.conv._ConvNd)
    ]
    try:
        with torch.no_grad():
            model.eval()(*inputs)  # in training, batch normalisation would learn from the inputs
    except (TypeError, AttributeError) as error:
        if any(map(torch.is_tensor, inputs)):
            raise
        raise ValueError(
            "The model failed, and no input is a tensor. Try torch.zeros(shape)."
        ) from error
    finally:
        for hook in hooks:
            hook.remove()
        for module, training in modes.items():
            module.training = training
    if not layers:
        raise ValueError("No convolution module ran. F.conv2d and compiled code are not seen.")
    return layers


def layer_of(conv: Any, x: Any, y: Any) -> ConvParameters:
    """The layer of a module that turned x into y."""
    axes, dtype = len(conv.kernel_size), f"float{8 * y.element_size()}"  # bfloat16 as float16
    if conv.transposed:  # which is the backward pass of a convolution from y to x
        x, y = y, x
    return conv_layer(
        batch=len(x) if x.ndim == axes + 2 else 1,
        channels=x.shape[-axes - 1],
        size=tuple(x.shape[-axes:]),
        filters=y.shape[-axes - 1],
        kernel=conv.kernel_size,
        dtype=dtype,
        **{name: getattr(conv, name) for name in ("stride", "padding", "dilation", "groups")},
    )


def recorded_layers() -> dict[str, ConvParameters]:
    """What `layers_of` found in the notebook's example, with a line that says so."""
    recorded = recording("algorithm_search")
    print(
        f"PyTorch is not installed, so these layers are a recording from PyTorch "
        f"{recorded['torch']}.\nTo read your own model, run `%pip install torch` in a cell and "
        "restart the kernel.\nThat needs the laptop edition: PyTorch does not run in a browser."
    )
    return {name: conv_layer(**fields) for name, fields in recorded["layers"].items()}
