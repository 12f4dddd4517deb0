"""Remake helpers/digits/digits.npz: `python -m tools.make_digits`. Needs scikit-learn."""

from pathlib import Path

import numpy as np

TARGET = Path(__file__).parents[1] / "helpers" / "digits" / "digits.npz"
HELD_OUT_PER_DIGIT = 50


def main() -> None:
    from sklearn.datasets import load_digits

    digits = load_digits()
    # RandomState, unlike Generator, promises the same stream in every NumPy release.
    order = np.random.RandomState(0).permutation(len(digits.target))
    images, labels = digits.images[order].astype(np.uint8), digits.target[order].astype(np.uint8)
    test = np.zeros(len(labels), bool)
    for digit in range(10):
        test[np.flatnonzero(labels == digit)[:HELD_OUT_PER_DIGIT]] = True
    np.savez_compressed(
        TARGET,
        train_images=images[~test],
        train_labels=labels[~test],
        test_images=images[test],
        test_labels=labels[test],
    )


if __name__ == "__main__":
    main()
