"""The optimizer, and the loops that train and score a classifier."""

import numpy as np
from numpy.typing import ArrayLike

from sprig.module import Module
from sprig.ops import cross_entropy
from sprig.tensor import no_grad


class SGD:
    """Gradient descent. With momentum, each step repeats a fraction of the step before it."""

    def __init__(self, model: Module, rate: float, momentum: float = 0.9) -> None:
        self.rate = rate
        self.momentum = momentum
        self._velocities = {p: np.zeros_like(p.data) for p in model.parameters().values()}

    def step(self) -> None:
        """Move each parameter against its gradient, and clear that gradient."""
        for parameter, velocity in self._velocities.items():
            if parameter.grad is None:
                continue
            velocity = self.momentum * velocity + parameter.grad
            self._velocities[parameter] = velocity
            parameter.assign(parameter.data - self.rate * velocity)
            parameter.grad = None


def fit(
    model: Module,
    inputs: np.ndarray,
    labels: np.ndarray,
    epochs: int = 1,
    rate: float = 0.05,
    batch_size: int = 32,
    seed: int = 0,
) -> None:
    """Train a classifier. An epoch shows it every input once, in a new random order."""
    optimizer = SGD(model, rate)
    rng = np.random.default_rng(seed)
    for _ in range(epochs):
        order = rng.permutation(len(inputs))
        for start in range(0, len(order), batch_size):
            batch = order[start : start + batch_size]
            cross_entropy(model(inputs[batch]), labels[batch]).backward()
            optimizer.step()


def predict(model: Module, inputs: ArrayLike) -> np.ndarray:
    """A model's outputs, with nothing kept for a backward pass."""
    with no_grad():
        return model(inputs).data


def accuracy(model: Module, inputs: ArrayLike, labels: np.ndarray) -> float:
    """The fraction of inputs whose highest output is that of the right class."""
    return float(np.mean(predict(model, inputs).argmax(axis=1) == labels))
