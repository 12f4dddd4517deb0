"""The lesson's two photographs, and its recording of PyTorch. CREDIT.md names the photographers."""

from pathlib import Path
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.recorded import data_file, recording

FOLDER = Path(__file__).parent


def photos() -> Array:
    """A cat and a cup of coffee, as a batch of shape (2, 3, 66, 100) with values from 0 to 1."""
    return np.load(data_file("group_conv", "photos.npy")).astype(np.float32) / 255


def recorded() -> dict[str, Any]:
    """PyTorch's results. The entry "method" says how they were made."""
    return recording("group_conv")
