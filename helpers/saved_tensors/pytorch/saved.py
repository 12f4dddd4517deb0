"""Run a forward pass, and list the buffers that its backward pass would need."""

import gc
import itertools
import math
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn
from unittest import mock

from helpers.trial import Trial, tensors_in

Save = Callable[..., Any]
Prepare = Callable[[Trial, Save], Callable[..., Any]]


class Kept(NamedTuple):
    """One buffer, which PyTorch calls a storage."""

    kind: str  # "activation", "input" or "weight"
    name: str  # a weight's own name, or else the ops that saved it
    shape: tuple[int, ...]
    dtype: str
    bytes: int  # of the whole buffer, even if only a view of it was saved


class NeedsBackward(ValueError):
    """A gradient was taken through one of our checkpoints, which have only a forward half."""


class WritesItsInput(ValueError):
    """A block changed its input in place, so it could not be run again from that input."""


class Pass(NamedTuple):
    """What was seen of one forward pass."""

    buffers: list[Kept]
    called: list[Any]  # the modules that Python called
    own_hooks: bool  # whether f took over the saving, as a checkpoint and save_on_cpu do


def kept(f: Callable[..., Any], inputs: Sequence[Any], checkpoints: bool = False) -> list[Kept]:
    """Each buffer that is still held for the backward pass when f(*inputs) has returned."""

    def prepare(_trial: Trial, save: Save) -> Callable[..., Any]:
        return with_checkpoints(f, save)

    return forward_pass(f, inputs, prepare if checkpoints else None).buffers


def forward_pass(
    f: Callable[..., Any], inputs: Sequence[Any], prepare: Prepare | None = None
) -> Pass:
    """Run f, or what `prepare` makes of it, and note each tensor as PyTorch saves it."""
    from torch.autograd.graph import saved_tensors_hooks

    saves = []

    def note(handle: Any, by: str = "") -> None:
        saves.append((weakref.ref(handle), by or trial.op))  # PyTorch alone keeps it alive

    def save(tensor: Any, by: str = "") -> Any:
        handle = tensor.detach()  # as in tfjs: a new handle on the same buffer
        note(handle, by)
        return handle

    with Trial(f, inputs) as trial, saved_tensors_hooks(save, lambda handle: handle):
        run = prepare(trial, save) if prepare else f
        with overhearing(note) as hooks:
            result = run(*trial.inputs)  # while this lives, so does what it needs
    if trial.unwatched:
        raise ValueError(f"saved_by cannot see what is saved inside {trial.unwatched}.")

    users: dict[Any, list[tuple[Any, str]]] = {}
    for handle, by in saves:
        for tensor in tensors_in(handle()):  # none, if its branch was thrown away
            users.setdefault(tensor.untyped_storage(), []).append((tensor, by))
    buffers = [described(trial, buffer, users[buffer]) for buffer in users if buffer.nbytes()]

    graph = [y.grad_fn for y in tensors_in(result)]
    del result
    if unsaved := bytes_held_by(graph, trial.made - trial.given - users.keys()):
        buffers.append(Kept("activation", "held by hooks or custom ops", (), "", unsaved))
    return Pass(buffers, list(trial.called.values()), bool(hooks))


@contextmanager
def overhearing(note: Callable[[Any], None]) -> Iterator[list[str]]:
    """Lists the model's own saving hooks, and notes the tensors that they make.

    PyTorch calls only the innermost hooks, so ours hear nothing while those are in force.
    """
    from torch.autograd.graph import saved_tensors_hooks

    found, enter = [], saved_tensors_hooks.__enter__

    def pack(their_pack: Callable[[Any], Any], tensor: Any) -> Any:
        packed = their_pack(tensor)
        for handle in tensors_in(packed):
            note(handle)
        return packed

    def entering(hooks: Any) -> None:
        found.append(type(hooks).__name__)
        enter(saved_tensors_hooks(partial(pack, hooks.pack_hook), hooks.unpack_hook))

    with mock.patch.object(saved_tensors_hooks, "__enter__", entering):
        yield found


def bytes_held_by(graph: list[Any], unsaved: weakref.WeakSet) -> int:
    """Drop the graph, and count the buffers that die with it, as one held by `ctx.x = x` does."""

    def alive() -> int:
        if unsaved:
            gc.collect()
        return sum(buffer.nbytes() for buffer in unsaved)

    before = alive()
    graph.clear()
    return before - alive()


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
    starts = [0]
    for i, layer in enumerate(f):
        # A layer that works in place would overwrite the input that its block had saved.
        if i - starts[-1] >= length and not getattr(layer, "inplace", False):
            starts.append(i)
    return nn.Sequential(*(f[i:j] for i, j in itertools.pairwise([*starts, len(f)])))


def with_checkpoints(f: Callable[..., Any], save: Save) -> Callable[..., Any]:
    """f with a checkpoint round each of its blocks, or round it all if it has none."""
    import torch
    from torch.autograd.graph import saved_tensors_hooks

    # The forward half of torch.utils.checkpoint, which would take seconds to import.
    def checkpoint(segment: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        inputs = [save(tensor, "checkpoint") for tensor in tensors_in([args, kwargs])]
        held = SimpleNamespace(inputs=inputs)  # stands in for all that the segment saves
        before = versions(args)
        with saved_tensors_hooks(lambda _: held, run_again):
            result = segment(*args, **kwargs)
        if versions(args) != before:
            raise WritesItsInput
        return result

    def versions(args: Sequence[Any]) -> list[int]:
        return [x._version for x in args if torch.is_tensor(x) and not x.is_inference()]

    def run_again(_held: Any) -> NoReturn:
        raise NeedsBackward

    for block in blocks(f):
        vars(block)["forward"] = partial(checkpoint, block.forward)  # the trial undoes this
    return f if blocks(f) else partial(checkpoint, f)
