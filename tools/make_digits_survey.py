"""Models of the kinds that learners bring to the survey: `python -m tools.make_digits_survey`.

It trains the notebook's worked example, converts the others untrained, and records TFLite Micro on
each. With `--full` it writes nothing, and compares the two runtimes on networks with the layers
of MLPerf Tiny's at their real sizes. Needs all that `tools.make_digits_companions` needs.
"""

import importlib
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import tflite

from helpers.decompression import load_model
from helpers.digits import load_digits
from tools.make_digits_probes import attempt
from tools.make_digits_recordings import (
    PACKAGE,
    TEST_MODELS,
    micro_outputs,
    write_compressed,
    write_json,
)


def chain(shape: tuple[int, ...], steps: list[Any], batch: int | None = 1) -> Any:
    import keras

    x = y = keras.Input(shape, batch)
    for step in steps:
        y = step(y)
    return keras.Model(x, y)


def networks(full: bool) -> dict[str, Any]:
    import keras
    from keras import layers as k

    keras.utils.set_random_seed(0)
    start = {"bias_initializer": keras.initializers.RandomNormal(stddev=0.1)}
    relu = {"padding": "same", "activation": "relu", **start}
    he = {"kernel_initializer": "he_normal", **relu}

    def separable(width: int, stride: int = 1) -> list[Any]:
        depthwise = k.DepthwiseConv2D(3, stride, depthwise_initializer="he_normal", **relu)
        return [depthwise, k.Conv2D(width, 1, **he)]

    def block(width: int, stride: int) -> Any:
        def residual(x: Any) -> Any:
            y = k.Conv2D(width, 3, padding="same", **start)(k.Conv2D(width, 3, stride, **he)(x))
            shortcut = x if stride == 1 else k.Conv2D(width, 1, stride, **start)(x)
            return k.ReLU()(shortcut + y)

        return residual

    def end(pool: Any, classes: int) -> list[Any]:
        return [k.AveragePooling2D(pool), k.Flatten(), k.Dense(classes, "softmax", **start)]

    n, hidden = (16, 4) if full else (2, 1)
    widths = [(1, 1), (2, 2), (2, 1), (4, 2), (4, 1), (8, 2), *[(8, 1)] * 5, (16, 2), (16, 1)]
    mobile = [separable(n * times, stride) for times, stride in widths[: 13 if full else 2]]
    dense = [*[8 * n] * hidden, 8, *[8 * n] * hidden]
    found = {
        "keywords": chain(
            (49, 10, 1),
            [k.Conv2D(4 * n, (10, 4), 2, **he)]
            + [layer for _ in range(hidden) for layer in separable(4 * n)]
            + end((25, 5), 12),
        ),
        "images": chain(
            (32, 32, 3),
            [k.Conv2D(n, 3, **he), block(n, 1), block(2 * n, 2), block(4 * n, 2), *end(8, 10)],
        ),
        "persons": chain(
            (96, 96, 3) if full else (12, 12, 3),
            [k.Conv2D(n // 2, 3, 2, **he), *sum(mobile, []), *end(3, 2)],
        ),
        "anomalies": chain(
            (40 * n,), [*(k.Dense(size, "relu", **start) for size in dense), k.Dense(40 * n)]
        ),
    }
    if not full:
        found["pooled"] = chain(
            (7, 6, 2),
            [
                k.AveragePooling2D((3, 2), 2, "same"),
                lambda x: k.ReLU(6.0)(k.AveragePooling2D((4, 1))(x) + x),
                lambda x: x + np.array([0.3, -1.1], "f"),
            ],
        )
        found["upsampled"] = chain((7, 6, 2), [k.Conv2DTranspose(3, 3, 2, **relu)])
        found["mean"] = chain((7, 6, 2), [k.Conv2D(4, 3), k.GlobalAveragePooling2D()])
        found["wide"] = chain((128,), [k.Dense(16)])  # small filters are left in float32
        found["residual"] = chain(
            (8, 8, 1), [k.Conv2D(16, 3, **he), block(16, 1), block(32, 2), *end(4, 10)], batch=None
        )
    return found


def convert(converter: Any, kind: str, samples: np.ndarray) -> bytes:
    import tensorflow as tf

    sets = tf.lite.OpsSet
    if kind != "float":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
    if kind == "float16":
        converter.target_spec.supported_types = [tf.float16]
    if kind in ("int8", "int16", "float_io"):
        converter.representative_dataset = lambda: ([sample[None]] for sample in samples[:200])
        wide = sets.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8
        converter.target_spec.supported_ops = [
            wide if kind == "int16" else sets.TFLITE_BUILTINS_INT8
        ]
    if kind in ("int8", "int16"):
        converter.inference_input_type = converter.inference_output_type = getattr(tf, kind)
    return converter.convert()


def streaming() -> bytes:
    """A convolution over the last few frames, which a variable keeps between inferences."""
    import tensorflow as tf

    module, w = tf.Module(), np.random.RandomState(0).normal(size=(3, 1, 8, 4)).astype("f")
    module.frames = tf.Variable(tf.zeros((1, 2, 1, 8)))

    @tf.function(input_signature=[tf.TensorSpec((1, 1, 1, 8))])
    def step(x: Any) -> Any:
        frames = tf.concat([module.frames, x], 1)
        module.frames.assign(frames[:, 1:])
        return tf.sigmoid(tf.nn.conv2d(frames, w, 1, "VALID"))

    functions = [step.get_concrete_function()]
    return tf.lite.TFLiteConverter.from_concrete_functions(functions, module).convert()


def with_decode(file: bytes) -> bytes:
    """The first filter compressed by today's tool, which puts a DECODE operator in front of it."""
    from tflite_micro import compression

    w = tflite.Model.GetRootAs(file).Subgraphs(0).Operators(0).Inputs(1)
    spec = compression.SpecBuilder().add_tensor(subgraph=0, tensor=w)
    return bytes(
        compression.compress(file, spec.with_lut(5, compression.spec.PerChannel(0)).build())
    )


def files(full: bool) -> Iterator[tuple[str, bytes]]:
    import tensorflow as tf

    kinds = {
        "keywords": ["float", "int8"] if full else ["float", "int8", "int16", "float16"],
        "upsampled": ["int16"],
        "mean": ["float", "int8"],
        "wide": ["dynamic"],
        "residual": ["float_io"],
    }
    for name, network in networks(full).items():
        samples = np.random.RandomState(0).normal(size=(20, *network.input_shape[1:]))
        if name == "residual":
            images, labels = load_digits("train")
            samples = images[..., None]
            network.compile("adam", "sparse_categorical_crossentropy")
            network.fit(samples.astype("f"), labels, epochs=25, verbose=0)
            network = chain((8, 8, 1), [network])
        for kind in kinds.get(name, ["float", "int8"]):
            converter = tf.lite.TFLiteConverter.from_keras_model(network)
            file = convert(converter, kind, samples.astype("f"))
            yield f"{name}_{kind}.tflite", file
            if (name, kind) == ("mean", "int8"):
                yield "mean_decode.tflite", with_decode(file)
    if not full:
        yield "streaming_float.tflite", streaming()


def record(path: Path) -> Iterator[dict[str, Any]]:
    inputs_for = importlib.import_module("tests.decompression.cases").inputs_for
    model = load_model(path)
    for width in (None, 3):
        widths = dict.fromkeys(model.filters, width)
        file = write_compressed(path.read_bytes(), model.cluster(widths).compress(widths))
        head, said = attempt(file, model.graph.inputs)
        case: dict[str, Any] = {"file": path.name, "width": width, "head": head}
        if head is None:
            yield {**case, "said": said.splitlines()[0]}
            return
        yield {**case, "outputs": micro_outputs(file, inputs_for(model)).round(7).tolist()}


def compare(path: Path) -> None:
    inputs_for = importlib.import_module("tests.decompression.cases").inputs_for
    for case in record(path):
        model = load_model(path)
        widths = dict.fromkeys(model.filters, case["width"])
        model = model.cluster(widths).compress(widths)
        apart = np.abs(model.run(inputs_for(model)) - np.array(case["outputs"])).max()
        print(f"{path.name}, width {case['width']}: head {model.plan().head} / {case['head']};")
        print(f"  outputs differ by at most {apart:g}")


def main() -> None:
    if sys.argv[1:] == ["--full"]:
        with tempfile.TemporaryDirectory() as folder:
            for name, file in files(full=True):
                Path(folder, name).write_bytes(file)
                compare(Path(folder, name))
        return
    cases: list[dict[str, Any]] = []
    for name, file in files(full=False):
        path = (PACKAGE if name.startswith("residual") else TEST_MODELS) / name
        path.write_bytes(file)
        cases += record(path)
    method = (
        f"Converted by TensorFlow {importlib.import_module('tensorflow').__version__} and run by "
        f"tflite-micro {version('tflite-micro')} (x86-64, reference kernels) on the inputs of "
        "cases.inputs_for, as they are and with every filter compressed by our code. A head of "
        "null means that it refused the model."
    )
    write_json(TEST_MODELS / "survey.json", method, cases)


if __name__ == "__main__":
    main()
