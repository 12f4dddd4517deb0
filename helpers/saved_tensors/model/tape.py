"""The gradient tape: a list of the ops that ran, for the backward pass to walk in reverse."""

from collections.abc import Callable
from dataclasses import dataclass, field

from helpers.aliases import forward
from helpers.saved_tensors.model.tensors import Tensor

Function = Callable[[Tensor], Tensor]


@dataclass
class TapeNode:
    """The entry for one op. It mentions the op's inputs, but does not keep them alive.

    The name is tfjs's own, and has nothing to do with the node backend.
    """

    name: str
    inputs: tuple[Tensor, ...]
    gradients: tuple[Function, ...] = ()  # for each input, from dy to that input's gradient


@dataclass
class Tape:
    nodes: dict[Tensor, TapeNode] = field(default_factory=dict)  # by output, oldest first
    saved: list[Tensor] = field(default_factory=list)  # disposed after the backward pass


def filter_nodes(nodes: dict[Tensor, TapeNode], x: Tensor, y: Tensor) -> dict[Tensor, TapeNode]:
    """The entries that depend on x and also feed y."""
    from_x, to_y = {x}, {y}
    for output, node in nodes.items():
        if from_x.intersection(node.inputs):
            from_x.add(output)
    for output, node in reversed(nodes.items()):
        if output in to_y:
            to_y.update(node.inputs)
    on_path = (from_x & to_y) - {x}
    return {output: node for output, node in nodes.items() if output in on_path}


__getattr__ = forward(__name__)  # names that earlier releases had here
