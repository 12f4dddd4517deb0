"""The lesson's two photographs, and its recording of PyTorch. CREDIT.md names the photographers."""

from pathlib import Path
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.group_conv.strided import View
from helpers.recorded import data_file, recording

FOLDER = Path(__file__).parent


def photos() -> Array:
    """A cat and a cup of coffee, as a batch of shape (2, 3, 66, 100) with values from 0 to 1."""
    return np.load(data_file("group_conv", "photos.npy")).astype(np.float32) / 255


def recorded() -> dict[str, Any]:
    """PyTorch's results. The entry "method" says how they were made."""
    return recording("group_conv")


def recorded_tensor() -> View:
    """A channels-last tensor as PyTorch laid it out, for where PyTorch is absent."""
    held = recording("group_conv", "channels_last")
    size, storage = held["element_size"], held["storage"]
    return View(
        offset=size * held["storage_offset"],
        shape=tuple(held["shape"]),
        strides=tuple(size * step for step in held["stride"]),
        itemsize=size,
        memory=size * len(storage),
        value_at=lambda at: storage[at // size],
        source=f"Recorded from PyTorch {held['version']}. For the real thing, run "
        f"`%pip install torch` (not in the browser edition). A tensor of {held['dtype']}",
    )
