"""Small untrained models with the operators and options that the digit classifier lacks.

`python -m tools.make_digits_companions` converts them for the reader's tests and records TFLite
Micro on each. Needs TensorFlow, and all that `tools.make_digits_recordings` needs.
"""

from importlib.metadata import version
from typing import Any

import numpy as np

from helpers.decompression import load_model
from tools.make_digits_recordings import (
    TEST_MODELS,
    allocations,
    micro_outputs,
    write_compressed,
    write_json,
)

SHAPE = (7, 6, 2)
# Network, type of the interface, batch size. With no batch size, Flatten and Conv2DTranspose
# bring operators that work out a shape.
MODELS = [
    ("strided", "float", None),
    ("strided", "int8", None),
    ("strided", "uint8", 1),
    ("dilated", "float", 1),
    ("dilated", "int8", 1),
    ("transposed", "float", 1),
    ("transposed", "int8", None),
    ("joined", "float", 1),
    ("joined", "float_io", 1),
    ("grouped", "int8", 1),
    ("foreign", "int8", 1),
]


def network(name: str, batch: int | None) -> Any:
    import keras
    from keras import layers as k

    keras.utils.set_random_seed(0)
    bias = {"bias_initializer": keras.initializers.RandomNormal(stddev=0.3)}
    steps = {
        "strided": [
            k.Conv2D(4, (3, 2), (2, 3), "same", activation="relu6", **bias),
            k.DepthwiseConv2D(2, 2, "same", depth_multiplier=3, **bias),
            k.Flatten(),
            k.Dense(5, "softmax", **bias),
        ],
        "dilated": [
            k.Conv2D(4, 3, padding="same", dilation_rate=(2, 1), use_bias=False),
            k.DepthwiseConv2D(2, dilation_rate=2, depth_multiplier=2, use_bias=False),
            k.MaxPool2D(3, 2, "same"),
            k.Flatten(),
            k.Dense(4, use_bias=False),
        ],
        "transposed": [
            k.Conv2DTranspose(3, 3, 2, "same", activation="relu", **bias),
            k.MaxPool2D((4, 5)),
            k.Conv2DTranspose(2, (2, 3), (3, 2), use_bias=False),
        ],
        "joined": [
            lambda x: k.Concatenate()([k.Conv2D(3, 1, activation="relu", **bias)(x), x]),
            k.Conv2D(2, 4, 2, **bias),
        ],
        "grouped": [k.Conv2D(6, 1, **bias), k.Conv2D(4, 5, groups=2, **bias), k.Dense(3, **bias)],
        "foreign": [k.Conv2D(4, 3, **bias), k.AveragePooling2D(2), k.Activation("sigmoid")],
    }[name]
    x = y = keras.Input(SHAPE, batch)
    for step in steps:
        y = step(y)
    return keras.Model(x, y)


def convert(model: Any, interface: str, samples: np.ndarray) -> bytes:
    import tensorflow as tf

    converter = tf.lite.TFLiteConverter.from_keras_model(model)
    if interface != "float":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = lambda: ([sample[None]] for sample in samples)
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    if "int8" in interface:
        converter.inference_input_type = converter.inference_output_type = getattr(tf, interface)
    return converter.convert()


def main() -> None:
    import tensorflow as tf

    random, cases = np.random.RandomState(0), []
    samples = random.normal(size=(20, *SHAPE)).round(2).astype(np.float32)
    for name, interface, batch in MODELS:
        path = TEST_MODELS / f"{name}_{interface}.tflite"
        file = convert(network(name, batch), interface, samples)
        path.write_bytes(file)
        x = samples[:3].astype(np.float64).round(2)
        if "int8" in interface:
            x = random.randint(256, size=x.shape).astype(interface)
        typed = x.astype(np.float32) if x.dtype.kind == "f" else x
        model = load_model(path)
        for width in (None, 2):
            widths = dict.fromkeys(model.filters, width)
            changed = write_compressed(file, model.cluster(widths).compress(widths))
            found = allocations(changed)
            outputs = micro_outputs(changed, typed).tolist()
            cases.append({"file": path.name, "width": width, **found, "outputs": outputs})
        cases[-2]["inputs"] = cases[-1]["inputs"] = x.tolist()
    method = (
        f"Converted by TensorFlow {tf.__version__} and run by tflite-micro "
        f"{version('tflite-micro')} (x86-64, reference kernels), as they are and with every "
        "filter clustered and encoded by our code at the given width."
    )
    write_json(TEST_MODELS / "recorded.json", method, cases)


if __name__ == "__main__":
    main()
