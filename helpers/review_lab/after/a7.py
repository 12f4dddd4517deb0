"""Zoom in on a map, one step at a time."""

import numpy as np


class Viewer:
    def __init__(self) -> None:
        self.tiles, self.start = np.arange(36), 0  # row after row
        self.height, self.width = 6, 6

    def zoom(self, top: int, left: int, height: int, width: int) -> list[list[int]]:
        """Show only this part of what is shown now."""
        if top + height > self.height or left + width > self.width:
            raise ValueError("That is outside the view.")
        self.start += top * self.width + left
        firsts = [self.start + row * self.width for row in range(height)]
        self.height, self.width = height, width
        return [self.tiles[first : first + width].tolist() for first in firsts]
