"""Alerts from a heat camera, sent in pairs."""

from collections import deque
from collections.abc import Callable

import numpy as np


class Camera:
    def __init__(self) -> None:
        self.free = deque(np.zeros(2, int) for _ in range(3))
        self.alerts: list[Callable[[], str]] = []

    def capture(self, left: int, right: int) -> list[str]:
        frame = self.free.popleft()
        frame[:] = left, right
        if frame.max() > 50:
            self.alerts.append(lambda: f"hot: {frame.tolist()}")
        self.free.append(frame)
        if len(self.alerts) < 2:
            return []
        ready, self.alerts = self.alerts, []
        return [write() for write in ready]
