"""1,797 handwritten digits of 8 x 8 pixels, by E. Alpaydin and C. Kaynak (see CREDIT.md)."""

from importlib.resources import files

import numpy as np

from helpers.arguments import one_of
from helpers.arrays import Array

__all__ = ["load_digits"]


def load_digits(split: str) -> tuple[Array, Array]:
    """Images, uint8 (n, 8, 8) from 0 to 16, and int64 labels: 1,297 "train" or 500 "test"."""
    one_of("split", split, ("train", "test"))
    with files(__name__).joinpath("digits.npz").open("rb") as file, np.load(file) as data:
        return data[f"{split}_images"], data[f"{split}_labels"].astype(np.int64)
