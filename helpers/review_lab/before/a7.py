"""Zoom in on a map, one step at a time."""

import numpy as np


class Viewer:
    def __init__(self) -> None:
        self.shown = np.arange(36).reshape(6, 6)
        self.height, self.width = 6, 6

    def zoom(self, top: int, left: int, height: int, width: int) -> list[list[int]]:
        """Show only this part of what is shown now."""
        if top + height > self.height or left + width > self.width:
            raise ValueError("That is outside the view.")
        self.shown = self.shown[top : top + height, left : left + width].copy()
        self.height, self.width = height, width
        return self.shown.tolist()
