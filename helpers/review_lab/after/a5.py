"""Patterns for a strip of lights."""

from itertools import groupby

import numpy as np


def show(pattern: list[int]) -> list[int]:
    """Put a pattern on the controller, play it, and return what the lights received."""
    stored = [(level, len(list(run))) for level, run in groupby(pattern)]
    outbox = np.zeros(8, np.uint8)  # the controller sends from here
    lights = []
    for level, count in stored:
        outbox[:count] = level
        lights += outbox[:count].tolist()
    return lights
