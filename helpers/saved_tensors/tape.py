"""The gradient tape: ops are recorded as they run, then walked in reverse."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.saved_tensors.scopes import Scopes, op
from helpers.saved_tensors.tensors import Tensor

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


class Autodiff(Scopes):
    """The part of the engine that records ops and differentiates them."""

    tape: Tape | None = None  # None, unless a function is being differentiated

    # What an op is made of.

    def run_kernel(
        tf, kernel: Callable[..., Array], *inputs: Tensor, dtype: str = "float32"
    ) -> Tensor:
        """The result of a NumPy function on the inputs' values, recorded on the tape."""
        arrays = [tf.backend.read(x).astype(np.float64) for x in inputs]  # as JavaScript computes
        with np.errstate(all="ignore"):
            return tf.record(tf.wrap(np.array(kernel(*arrays), dtype)), *inputs)

    def record(tf, y: Tensor, *inputs: Tensor) -> Tensor:
        """Note that the running op made y from these inputs."""
        y.origin = tf.scopes[-1].name if tf.scopes else "run_kernel"
        if tf.tape:
            tf.tape.nodes[y] = TapeNode(y.origin, inputs)
        return y

    def with_gradient(tf, y: Tensor, *gradients: Function) -> Tensor:
        """Give the node that made y one gradient function for each of its inputs."""
        if not all(map(callable, gradients)):
            raise ValueError(f"gradients must be functions of dy, but got {gradients}.")
        if tf.tape:
            tf.tape.nodes[y].gradients = gradients
        return y

    def save(tf, x: Tensor) -> Tensor:
        """A handle on x's buffer that lives until the backward pass is over."""
        if tf.tape is None:
            return x
        saved = tf.keep(tf.clone(x))
        tf.tape.saved.append(saved)
        return saved

    @op
    def clone(tf, x: Tensor) -> Tensor:
        y = tf.record(Tensor(tf, x.live_buffer(), x.shape, x.dtype), x)
        return tf.with_gradient(y, tf.clone)

    # Differentiation.

    def grad(tf, f: Function) -> Callable[..., Tensor]:
        """The function from x to the gradient of f at x. The seed dy defaults to ones."""
        if not callable(f):
            raise ValueError(f"f must be a function from a tensor to a tensor, but got {f!r}.")
        return lambda x, dy=None: tf.tidy("grad", lambda: tf.gradient(f, tf.to_tensor("x", x), dy))

    def gradient(tf, f: Function, x: Tensor, dy: Tensor | None) -> Tensor:
        # A grad inside a grad writes on the outer tape, which gives second derivatives.
        tape = tf.tape or Tape()
        start = len(tape.nodes)
        try:
            y = tf.own("The result of f", tf.using(tape, lambda: tf.tidy("forward", lambda: f(x))))
            nodes = filter_nodes(dict(list(tape.nodes.items())[start:]), x, y)
            if not nodes:
                raise ValueError("No ops lead from x to the result of f. Run them all inside f.")
            return tf.tidy("backward", lambda: tf.backpropagate(nodes, x, y, dy))
        finally:
            if tf.tape is None:  # the outermost call
                for saved in tape.saved:
                    saved.dispose("after the backward pass")

    def using(tf, tape: Tape | None, fn: Callable[[], Any]) -> Any:
        """Run fn while recording on this tape, or with None on no tape."""
        previous, tf.tape = tf.tape, tape
        try:
            return fn()
        finally:
            tf.tape = previous

    def backpropagate(
        tf, nodes: dict[Tensor, TapeNode], x: Tensor, y: Tensor, dy: Tensor | None
    ) -> Tensor:
        seed = tf.tensor(np.ones(y.shape)) if dy is None else tf.to_tensor("dy", dy)
        grads = {y: gradient_for(y, seed, "dy")}
        for output, node in reversed(nodes.items()):
            if len(node.gradients) != len(node.inputs):
                raise ValueError(
                    f"Cannot differentiate {node.name}: it has {len(node.inputs)} input(s) "
                    f"and {len(node.gradients)} gradient function(s)."
                )
            for source, gradient in zip(node.inputs, node.gradients):
                if source is x or source in nodes:
                    name = f"gradient of {node.name}"
                    dx = tf.tidy(name, functools.partial(gradient, grads[output]))
                    dx = gradient_for(source, dx, f"The {name}")
                    grads[source] = tf.add(grads[source], dx) if source in grads else dx
        return grads[x]

    add: Callable[..., Tensor]  # in ops.py


def gradient_for(x: Tensor, dx: object, what: str) -> Tensor:
    """`dx`, if it has the form of a gradient for x."""
    if isinstance(dx, Tensor) and (dx.dtype, dx.shape) == ("float32", x.shape):
        return dx
    given = f"{dx.dtype} of shape {dx.shape}" if isinstance(dx, Tensor) else type(dx).__name__
    raise ValueError(f"{what} must be a float32 tensor of shape {x.shape}, but got {given}.")
