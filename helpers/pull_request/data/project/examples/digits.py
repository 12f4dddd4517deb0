"""Train a small network on handwritten digits, and then store its last layers in four bits.

In the folder that holds README.md, run: python -m examples.digits
"""

from helpers.digits import load_digits
from sprig import AvgPool2d, Conv2d, Flatten, Linear, ReLU, Sequential, accuracy, fit, quantize


def main() -> None:
    images, labels = load_digits("train")
    test_images, test_labels = load_digits("test")
    # One channel, with pixels from 0 to 1.
    images, test_images = images[:, None] / 16, test_images[:, None] / 16

    features = Sequential(Conv2d(1, 16, 3), ReLU(), AvgPool2d(2), Flatten())
    model = Sequential(features, Linear(144, 32), ReLU(), Linear(32, 10))
    fit(model, images, labels, epochs=10)
    print(f"float32:   {accuracy(model, test_images, test_labels):.1%} right")
    print(f"four bits: {accuracy(quantize(model), test_images, test_labels):.1%} right")


if __name__ == "__main__":
    main()
