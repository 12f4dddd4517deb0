"""Operations on tensors. Each works out its result, and says how to send a gradient back."""

import numpy as np

from sprig.tensor import Tensor, record


def linear(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """(batch, inputs) times (outputs, inputs), plus (outputs,), gives (batch, outputs)."""
    inputs, weights = x.data, weight.data

    def backward(grad: np.ndarray) -> list[np.ndarray]:
        return [grad @ weights, grad.T @ inputs, grad.sum(axis=0)]

    return record(inputs @ weights.T + bias.data, [x, weight, bias], backward)


def relu(x: Tensor) -> Tensor:
    """Each negative value becomes zero."""
    positive = x.data > 0
    return record(np.maximum(x.data, 0), [x], lambda grad: [grad * positive])


def flatten(x: Tensor) -> Tensor:
    """One row for each item of the batch."""
    rows = x.data.reshape(len(x.data), -1)
    return record(rows, [x], lambda grad: [grad.reshape(x.shape)])


def normalize(x: Tensor) -> Tensor:
    """Each row of a matrix, divided by its length. A row of zeros stays as it is."""
    lengths = np.maximum(np.linalg.norm(x.data, axis=1, keepdims=True), 1e-12)
    unit = x.data / lengths

    def backward(grad: np.ndarray) -> list[np.ndarray]:
        # Stretching a row does not change the result, so that part of the gradient is taken out.
        stretch = (grad * unit).sum(axis=1, keepdims=True)
        return [(grad - stretch * unit) / lengths]

    return record(unit, [x], backward)


def cross_entropy(scores: Tensor, labels: np.ndarray) -> Tensor:
    """The mean loss of scores (batch, classes), given the number of each item's right class."""
    shifted = scores.data - scores.data.max(axis=1, keepdims=True)  # or exp could overflow
    log_chances = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    right = np.arange(len(labels)), np.array(labels)

    def backward(grad: np.ndarray) -> list[np.ndarray]:
        errors = np.exp(log_chances)
        errors[right] -= 1
        return [grad * errors / len(errors)]

    return record(-log_chances[right].mean(), [scores], backward)
