"""Tomorrow's sales, as a mean in which recent days count for more."""

import numpy as np


class Forecast:
    def __init__(self) -> None:
        self.weights: np.ndarray = np.empty(0)

    def predict(self, sales: np.ndarray) -> float:
        days = len(sales)
        if days > len(self.weights):
            self.weights = 0.5 ** np.arange(days)[::-1]
        weights = self.weights[len(self.weights) - days :]
        return float((weights * sales).sum() / weights.sum())
