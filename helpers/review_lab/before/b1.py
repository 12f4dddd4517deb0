"""Alerts from a heat camera, sent in pairs."""

from collections import deque

import numpy as np


class Camera:
    def __init__(self) -> None:
        self.free = deque(np.zeros(2, int) for _ in range(3))
        self.alerts: list[str] = []

    def capture(self, left: int, right: int) -> list[str]:
        frame = self.free.popleft()
        frame[:] = left, right
        if frame.max() > 50:
            self.alerts.append(f"hot: {frame.tolist()}")
        self.free.append(frame)
        if len(self.alerts) < 2:
            return []
        ready, self.alerts = self.alerts, []
        return ready
