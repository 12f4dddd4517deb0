"""One steady value from a burst of sensor readings."""

import numpy as np


class Sensor:
    def median(self, burst: list[int]) -> float:
        count = len(burst)
        ordered = np.sort(np.array(burst, float))
        return float(ordered[(count - 1) // 2] + ordered[count // 2]) / 2
