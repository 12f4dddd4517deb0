"""Patterns for a strip of lights."""

import numpy as np


def show(pattern: list[int]) -> list[int]:
    """Put a pattern on the controller, play it, and return what the lights received."""
    stored = bytes(pattern)
    outbox = np.zeros(8, np.uint8)  # the controller sends from here
    lights = []
    for start in range(0, len(stored), 8):
        piece = list(stored[start : start + 8])
        count = len(piece)
        outbox[:count] = piece
        lights += outbox[:count].tolist()
    return lights
