"""The gradient tape: ops are recorded as they run, then walked in reverse."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from helpers.saved_tensors.checks import gradient_for, require_gradients
from helpers.saved_tensors.model.tensors import TF, Tensor

Function = Callable[[Tensor], Tensor]


@dataclass
class TapeNode:
    """One op that ran. A node mentions its inputs and output, but does not keep them alive."""

    name: str
    inputs: tuple[Tensor, ...]
    gradients: tuple[Function, ...] = ()  # for each input, from dy to that input's gradient


@dataclass
class Tape:
    nodes: dict[Tensor, TapeNode] = field(default_factory=dict)  # by output, oldest first
    saved: list[Tensor] = field(default_factory=list)  # disposed after the backward pass


def filter_nodes(nodes: dict[Tensor, TapeNode], x: Tensor, y: Tensor) -> dict[Tensor, TapeNode]:
    """The nodes that depend on x and also feed y."""
    from_x, to_y = {x}, {y}
    for output, node in nodes.items():
        if from_x.intersection(node.inputs):
            from_x.add(output)
    for output, node in reversed(nodes.items()):
        if output in to_y:
            to_y.update(node.inputs)
    on_path = (from_x & to_y) - {x}
    return {output: node for output, node in nodes.items() if output in on_path}


def backpropagate(
    tf: TF, nodes: dict[Tensor, TapeNode], x: Tensor, y: Tensor, dy: Tensor | None
) -> Tensor:
    """The gradient of x. A tensor that several ops used gets the sum of what they send back."""
    seed = tf.to_tensor("dy", np.ones(y.shape) if dy is None else dy)
    grads = {y: gradient_for(y, seed, "dy")}
    for output, node in reversed(nodes.items()):
        require_gradients(node.name, node.inputs, node.gradients)
        name = f"gradient of {node.name}"
        for source, gradient in zip(node.inputs, node.gradients):
            if source is x or source in nodes:
                dx = tf.tidy(name, partial(gradient, grads[output]))
                dx = gradient_for(source, dx, f"The {name}")
                grads[source] = tf.add(grads[source], dx) if source in grads else dx
    return grads[x]
