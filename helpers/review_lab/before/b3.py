"""Tomorrow's sales, as a mean in which recent days count for more."""

import numpy as np


class Forecast:
    def predict(self, sales: np.ndarray) -> float:
        days = len(sales)
        weights = 0.5 ** np.arange(days)[::-1]
        return float((weights * sales).sum() / weights.sum())
