"""Measure a model as it is and with checkpoints, and say what could not be measured."""

from collections.abc import Callable, Sequence
from typing import Any

from helpers.kit import Figure
from helpers.saved_tensors.pytorch.chart import chart, chart_alone
from helpers.saved_tensors.pytorch.saved import (
    NeedsBackward,
    Pass,
    Save,
    WritesItsInput,
    blocks,
    forward_pass,
    grouped,
    with_checkpoints,
)
from helpers.trial import Trial, tensors_in

OWN_HOOKS = (
    "The model has a checkpoint or saving hooks of its own, such as `save_on_cpu`. `saved_by` "
    "cannot see all that those hold, or tell what more checkpoints would free."
)
OWN_GRADIENT = (
    "The model takes a gradient inside its forward pass, so `saved_by` cannot tell what a "
    "checkpoint would free."
)
IN_PLACE = (
    "`saved_by` gives no figure for checkpoints, because a block writes over its own input, as "
    "one that begins with `ReLU(inplace=True)` does. A checkpoint could not run that block again."
)
HIDDEN_BLOCKS = (
    "`saved_by` cannot tell what a checkpoint would free, because it did not see the model's "
    "blocks being called. If this is TorchScript or a traced graph, measure the original model."
)


def report(f: Callable[..., Any], inputs: Sequence[Any]) -> Figure:
    """The figure for `saved_by`."""
    plain = first_pass(f, inputs)
    if plain.own_hooks:
        return chart_alone(plain.buffers, OWN_HOOKS, at_least=True)
    model = model_behind(f, plain.called)
    cut = grouped(model)

    def prepare(trial: Trial, save: Save) -> Callable[..., Any]:
        if not blocks(cut):
            return with_checkpoints(f, save)
        trial.protect(model)  # so that the trial undoes both of these edits
        if cut is not model:
            vars(model)["forward"] = cut.forward
        with_checkpoints(cut, save)
        return f

    try:
        second = forward_pass(f, inputs, prepare)
    except NeedsBackward:
        return chart_alone(plain.buffers, OWN_GRADIENT)
    except WritesItsInput:
        return chart_alone(plain.buffers, IN_PLACE)
    ran = {id(block) for block in blocks(cut)} & set(map(id, second.called))
    if blocks(cut) and not ran:
        return chart_alone(plain.buffers, HIDDEN_BLOCKS)
    first = next((name for name, part in cut.named_modules() if id(part) in ran), "")
    return chart(plain.buffers, second.buffers, len(ran), f"part {first}")


def first_pass(f: Callable[..., Any], inputs: Sequence[Any]) -> Pass:
    """A pass of f as it is, with a plain cause for the failures that have a known one."""
    if isinstance(f, type):
        raise ValueError(f"f must be a model, but got its class. Pass {f.__name__}(...) instead.")
    try:
        return forward_pass(f, inputs)
    except (TypeError, AttributeError, RuntimeError) as error:
        if "support saved tensor hooks" in str(error):
            raise ValueError(
                "saved_by cannot measure torch.func.grad, vjp, jacrev or hessian, which do not let "
                "it watch what is saved. It can measure torch.autograd.grad."
            ) from error
        if not isinstance(error, RuntimeError) and (advice := input_advice(inputs)):
            raise ValueError(f"The model failed with {error!r}. {advice}") from error
        error.add_note(
            "This was raised in the model's forward pass. If the same call works by itself, with "
            "gradients on, then saved_by cannot measure this model."
        )
        raise


def input_advice(inputs: Sequence[Any]) -> str:
    """What looks wrong with the inputs of a model that has failed, if anything does."""
    if not inputs:
        return "It was given no input. Call saved_by(model, x)."
    for place, x in enumerate(inputs, 1):
        is_array = hasattr(x, "__array__") and not tensors_in(x)
        if is_array or not tensors_in(inputs):
            return (
                f"Input {place} is of type {type(x).__name__}, and not a tensor. "
                "Convert it with torch.as_tensor(x, dtype=torch.float32)."
            )
    return ""


def model_behind(f: Callable[..., Any], called: Sequence[Any]) -> Any:
    """f if it is a module, and otherwise the outermost modules that it called, as one."""
    from torch import nn

    owner = getattr(f, "__self__", f)  # for model.forward, the model
    if isinstance(owner, nn.Module):
        return owner
    inner = {id(part) for module in called for part in module.modules() if part is not module}
    outermost = [module for module in called if id(module) not in inner]
    return outermost[0] if len(outermost) == 1 else nn.ModuleList(outermost)
