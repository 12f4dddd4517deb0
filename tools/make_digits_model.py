"""Train and convert lesson 4's classifier: `python -m tools.make_digits_model`.

Needs TensorFlow. Another version or CPU may train other weights, so afterwards run
`python -m tools.make_digits_recordings` and the lesson's tests, which check its budgets.
"""

from pathlib import Path
from typing import Any

import numpy as np

from helpers.digits import load_digits

TARGET = Path(__file__).parents[1] / "helpers" / "decompression" / "data" / "digits.tflite"


def train(images: np.ndarray, labels: np.ndarray) -> Any:
    import keras

    keras.utils.set_random_seed(0)
    layers = keras.layers
    network = keras.Sequential(
        [
            keras.Input((8, 8, 1), batch_size=None),
            layers.Conv2D(8, 3, activation="relu"),
            layers.DepthwiseConv2D(4, depth_multiplier=4, activation="relu"),
            layers.Conv2D(64, 2, activation="relu"),
            layers.Flatten(),
            layers.Dense(48, activation="relu"),
            layers.Dense(10),
        ]
    )
    network.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    network.fit(images, labels, epochs=40, batch_size=32, verbose=0)
    # A fixed batch of one keeps the converter from adding operators that work out shapes.
    one = keras.Input((8, 8, 1), batch_size=1)
    return keras.Model(one, network(one))


def convert(network: Any, samples: np.ndarray) -> bytes:
    import tensorflow as tf

    converter = tf.lite.TFLiteConverter.from_keras_model(network)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([sample[None]] for sample in samples)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_output_type = tf.int8
    return converter.convert()


def main() -> None:
    images, labels = load_digits("train")
    pixels = images[..., None].astype(np.float32)  # 0 to 16, as the data set has them
    TARGET.write_bytes(convert(train(pixels, labels), pixels))


if __name__ == "__main__":
    main()
