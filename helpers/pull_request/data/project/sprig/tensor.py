"""Arrays that remember how they were made, so that gradients can flow back through them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from graphlib import TopologicalSorter

import numpy as np
from numpy.typing import ArrayLike

# Takes the gradient of an operation's result, and gives one gradient for each of its inputs.
Backward = Callable[[np.ndarray], Sequence[np.ndarray]]

_recording = True


@contextmanager
def no_grad() -> Iterator[None]:
    """Inside this block, operations keep nothing for a backward pass."""
    global _recording
    before, _recording = _recording, False
    try:
        yield
    finally:
        _recording = before


def needs_grad(*inputs: "Tensor") -> bool:
    """Whether a backward pass may come through an operation on these inputs."""
    return _recording and any(tensor.requires_grad for tensor in inputs)


class Tensor:
    """A float32 array, and the gradient that `backward` finds for it."""

    def __init__(self, data: ArrayLike, requires_grad: bool = False) -> None:
        self.data = np.asarray(data, np.float32)
        self.requires_grad = requires_grad
        self.grad: np.ndarray | None = None
        self._inputs: Sequence[Tensor] = ()
        self._backward: Backward | None = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.data})"

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape

    def __add__(self, other: "Tensor") -> "Tensor":
        if self.shape != other.shape:
            raise ValueError(f"Cannot add shapes {self.shape} and {other.shape}.")
        return record(self.data + other.data, [self, other], lambda grad: [grad, grad])

    def sum(self) -> "Tensor":
        return record(self.data.sum(), [self], lambda grad: [np.full_like(self.data, grad)])

    def backward(self) -> None:
        """Add the gradient of this one number to the `grad` of each tensor that asked for it."""
        if self.data.size != 1 or not self.requires_grad:
            raise ValueError("backward needs one number, made from tensors that require gradients.")
        grads = {self: np.ones_like(self.data)}
        for tensor in reversed(_history(self)):
            grad = grads.pop(tensor)
            if tensor._backward:
                for source, share in zip(tensor._inputs, tensor._backward(grad)):
                    grads[source] = grads.get(source, 0) + share
            elif tensor.requires_grad:
                tensor.grad = grad if tensor.grad is None else tensor.grad + grad


class Parameter(Tensor):
    """A tensor that training changes. `version` counts the changes."""

    def __init__(self, data: ArrayLike) -> None:
        super().__init__(np.array(data, np.float32), requires_grad=True)
        self.version = 0

    def assign(self, values: ArrayLike) -> None:
        """Take a copy of these values in place of the present ones."""
        self.data = np.array(values, np.float32)
        self.version += 1


def record(result: ArrayLike, inputs: Sequence[Tensor], backward: Backward) -> Tensor:
    """An operation's result as a tensor, linked to its inputs if gradients will be wanted."""
    output = Tensor(result, requires_grad=needs_grad(*inputs))
    if output.requires_grad:
        output._inputs, output._backward = inputs, backward
    return output


def _history(result: Tensor) -> list[Tensor]:
    """A tensor and all that it was made from, each listed after its own inputs."""
    inputs_of: dict[Tensor, Sequence[Tensor]] = {}
    waiting = [result]
    while waiting:
        tensor = waiting.pop()
        if tensor not in inputs_of:
            inputs_of[tensor] = tensor._inputs
            waiting.extend(tensor._inputs)
    return list(TopologicalSorter(inputs_of).static_order())
