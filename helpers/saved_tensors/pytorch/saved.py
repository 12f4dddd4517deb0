"""Run a forward pass, and list the buffers that its backward pass would need."""

import math
import weakref
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from helpers.trial import Trial, tensors_in


class Kept(NamedTuple):
    """One buffer, which PyTorch calls a storage."""

    kind: str  # "activation", "input" or "weight"
    name: str  # a weight's own name, or else the ops that saved it
    shape: tuple[int, ...]
    dtype: str
    bytes: int  # of the whole buffer, even if only a view of it was saved


def kept(f: Callable[..., Any], inputs: Sequence[Any], checkpoints: bool = False) -> list[Kept]:
    """Each buffer that is still saved when f(*inputs) has returned."""
    from torch.autograd.graph import saved_tensors_hooks

    saves = []

    def save(tensor: Any, by: str = "") -> Any:
        handle = tensor.detach()  # as in tfjs: a new handle on the same buffer
        saves.append((weakref.ref(handle), by or trial.op))  # PyTorch alone keeps it alive
        return handle

    with Trial(f, inputs) as trial, saved_tensors_hooks(save, lambda handle: handle):
        run = with_checkpoints(f, save) if checkpoints else f
        _result = run(*trial.inputs)  # while this lives, so does what it needs
        alive = [(handle(), by) for handle, by in saves]  # None, if its branch was thrown away

    buffers: dict[Any, list[tuple[Any, str]]] = {}
    for handle, by in alive:
        for tensor in tensors_in(handle):
            buffers.setdefault(tensor.untyped_storage(), []).append((tensor, by))
    return [described(trial, b, users) for b, users in buffers.items() if b.nbytes()]


def described(trial: Trial, buffer: Any, users: list[tuple[Any, str]]) -> Kept:
    kind = "input" if buffer in trial.given else "activation"
    tensor = max((tensor for tensor, _ in users), key=lambda tensor: tensor.numel())
    name = ", ".join(dict.fromkeys(by for _, by in users))
    if buffer in trial.outside:
        kind, tensor = "weight", trial.outside[buffer].tensor
        name = trial.names.get(buffer, name)
    if tensor.numel() * tensor.element_size() < buffer.nbytes():
        name += " (a view)"
    dtype = str(tensor.dtype).removeprefix("torch.")
    return Kept(kind, name, tuple(tensor.shape), dtype, buffer.nbytes())


def blocks(f: Any) -> list[Any]:
    """A module's outermost parts that have parts of their own, looking inside mere wrappers."""
    from torch import nn

    found = []
    for child in f.children() if isinstance(f, nn.Module) else []:
        if isinstance(child, nn.ModuleList | nn.ModuleDict):
            found += blocks(child)
        elif list(child.children()):
            found.append(child)
    inner = blocks(found[0]) if len(found) == 1 else []
    return inner if len(inner) > 1 else found


def grouped(f: Any) -> Any:
    """f, but a flat Sequential of n layers is cut into blocks of about the square root of n."""
    from torch import nn

    if type(f) is not nn.Sequential or blocks(f) or len(f) < 3:
        return f
    length = round(math.sqrt(len(f)))
    return nn.Sequential(*(f[i : i + length] for i in range(0, len(f), length)))


def with_checkpoints(f: Callable[..., Any], save: Callable[..., Any]) -> Callable[..., Any]:
    """f with a checkpoint round each of its blocks, or round it all if it has none."""
    from torch.autograd.graph import saved_tensors_hooks

    # The forward half of torch.utils.checkpoint, which would take seconds to import.
    def checkpoint(segment: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        inputs = [save(tensor, "checkpoint") for tensor in tensors_in([args, kwargs])]
        with saved_tensors_hooks(lambda _: inputs, lambda held: held):
            return segment(*args, **kwargs)

    for block in blocks(f):
        vars(block)["forward"] = partial(checkpoint, block.forward)  # the trial undoes this
    return f if blocks(f) else partial(checkpoint, f)
