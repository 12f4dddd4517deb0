"""Measurements for the lesson's pictures: what is alive, when, and who holds it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from helpers.saved_tensors.model.engine import Engine, Memory
from helpers.saved_tensors.model.tensors import Buffer, DisposedError, Tensor
from helpers.saved_tensors.replay import Watched

Program = Callable[[Engine, Tensor], Tensor]
Checkpoint = Callable[[Engine, Callable[[Tensor], Tensor], Tensor], Tensor]


def between_passes(tf: Engine, program: Program, x: Tensor) -> Memory:
    """The counters when the forward pass is over, and the backward pass is about to begin."""
    seen = []

    def f(x: Tensor) -> Tensor:
        y = tf.tidy(lambda: program(tf, x))
        seen.append(tf.memory())
        return y

    tf.grad(f)(x).dispose()
    return seen[0]


class Lifetimes(Watched):
    """Runs one gradient, and notes who holds each buffer of the forward pass at each step."""

    def __init__(tf, version: str, backend: str, program: Program, values: list) -> None:
        super().__init__(version, backend)
        tf.x = tf.tensor(values)
        tf.names = {tf.x.buffer: "x"}
        tf.steps: list[tuple[str, dict[Buffer, str]]] = []
        tf.holders: dict[Buffer, str] = {}
        tf.result: Tensor | None = None
        tf.y: Tensor | None = None
        tf.closed = tf.look

        def f(x: Tensor) -> Tensor:
            tf.y = program(tf, x)
            return tf.y

        try:
            tf.result = tf.grad(f)(tf.x)
        except DisposedError:
            tf.steps.append((tf.asker, tf.holders))

    def look(tf, closed: str) -> None:
        path = [scope.name for scope in tf.scopes]
        if closed == "grad":
            tf.holders = {}  # only what outlasts the call
        for x in tf.live:
            if "forward" in path:
                tf.names.setdefault(x.buffer, f"output of {x.origin}")
        # Saved handles go first, so that a buffer counts as saved only if nothing else holds it.
        for x in sorted(tf.live, key=lambda x: not x.kept):
            if x.buffer in tf.names:
                holder = "saved" if x.kept else "returned" if x is tf.y else "scope"
                tf.holders[x.buffer] = "caller" if x.buffer is tf.x.buffer else holder
        if path[-1:] in (["forward"], ["backward"]) or closed in ("forward", "grad"):
            tf.steps.append((closed, tf.holders))
            tf.holders = {}

    def zeros_like(tf, x: Tensor) -> Tensor:
        tf.asker = tf.scopes[-1].name
        if x.buffer.freed:
            tf.look("")  # if this crashes, no scope will close to take the picture
            tf.holders[x.buffer] = "dead"
        return super().zeros_like(x)


class Activations(NamedTuple):
    after_forward: int
    peak: int
    tanh_calls: int
    gradient: list[float]


def activations(checkpoint: Checkpoint, segment: int | None, depth: int = 16) -> Activations:
    """Count the live outputs of a chain of tanh, checkpointed in segments of this length."""
    tf = Watched("after", "cpu")
    outputs: list[Buffer] = []
    counts: dict[str, list[int]] = {"tanh": [], "forward": []}

    def chain(x: Tensor, length: int) -> Tensor:
        for _ in range(length):
            x = tf.tanh(x)
            outputs.append(x.buffer)
            count("tanh")
        return x

    def count(event: str) -> None:
        counts[event].append(sum(not buffer.freed for buffer in outputs))

    def f(x: Tensor) -> Tensor:
        if segment is None:
            return tf.sum(chain(x, depth))
        for _ in range(depth // segment):
            x = checkpoint(tf, lambda h: chain(h, segment), x)
        return tf.sum(x)

    tf.closed = lambda name: count(name) if name == "forward" else None
    gradient = tf.grad(f)(np.array([0.5, -1.0])).numpy().tolist()
    return Activations(counts["forward"][0], max(counts["tanh"]), len(outputs), gradient)
