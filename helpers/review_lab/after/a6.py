"""One steady value from a burst of sensor readings."""

import numpy as np


class Sensor:
    def __init__(self) -> None:
        self.work = np.zeros(4)

    def median(self, burst: list[int]) -> float:
        count = len(burst)
        if count > len(self.work):
            self.work = np.zeros(2 * count)
        ordered = self.work[:count]
        ordered[:] = burst
        ordered.sort()
        return float(ordered[(count - 1) // 2] + ordered[count // 2]) / 2
