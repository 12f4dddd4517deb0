"""Two steps for a model of your own: measure what compression does to it, and write a real file."""

import os
import reprlib
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.decompression.arithmetic.quantized import dequantize
from helpers.decompression.runtime.network import Model, Widths
from helpers.decompression.survey import OLDER_FORMAT
from helpers.decompression.tflite_file.reader import load_model
from helpers.kit import Shown, table
from helpers.kit.markup import paragraph, rich


def compare(
    model: Model,
    widths: Widths,
    examples: Any,
    labels: ArrayLike | None = None,
    *,
    threshold: float | None = None,
) -> Shown:
    """Flash, head and answers, before and after clustering and compressing at these widths.

    `examples` is a stack of inputs, or a list of stacks if the model takes several. `labels` are
    class numbers. A model with a single score answers 1 where that score is above `threshold`.
    """
    if not isinstance(model, Model):
        raise ValueError(f"model must come from load_model(path), not be a {type(model).__name__}.")
    if refusals := model.plan().refusals:
        raise ValueError(" ".join(["TFLite Micro cannot run this model.", *refusals]))
    versions = {"before": model, "after": model.cluster(widths).compress(widths)}
    outputs = {name: _real_outputs(version, examples) for name, version in versions.items()}
    rows = []
    for name, version in versions.items():
        plan = version.plan()
        head = "cannot be known" if plan.notes or plan.refusals else f"{plan.head:,}"
        moved = max(np.abs(new - old).max() for new, old in zip(outputs[name], outputs["before"]))
        rows.append([name, f"{version.flash:,}", head, f"{moved:.3g}"])
        if labels is not None:
            rows[-1].append(f"{_accuracy(outputs[name], labels, threshold):.1%}")
    header = ["", "Flash", "Head", "Largest change in an output"]
    found = table(header if labels is None else [*header, "Accuracy"], rows)
    return Shown(f"{found.text}\n{OLDER_FORMAT}", found.markup + paragraph(rich(OLDER_FORMAT)))


def _real_outputs(model: Model, examples: Any) -> list[Array]:
    """Each output as the real numbers that it stands for, with one example in each row."""
    found = model.run(*examples) if len(model.graph.inputs) > 1 else model.run(examples)
    real = []
    for y, tensor in zip(found if isinstance(found, tuple) else [found], model.graph.outputs):
        values = dequantize(y, tensor) if tensor.quantization and y.dtype.kind != "f" else y
        real.append(values.astype(np.float64).reshape(-1, *tensor.shape))
    return real


def _accuracy(outputs: list[Array], labels: ArrayLike, threshold: float | None) -> float:
    if len(outputs) > 1:
        raise ValueError(
            f"This model has {len(outputs)} outputs, so we cannot tell which one names the class. "
            "Leave the labels out to see how far the outputs move."
        )
    scores = outputs[0] if outputs[0].ndim > 1 else outputs[0][:, np.newaxis]
    classes = scores.shape[-1]
    if classes > 1 and threshold is not None:
        raise ValueError(f"threshold is for a model with one score, but this one gives {classes}.")
    if classes > 1:
        guesses = scores.argmax(axis=-1)
    elif threshold is None:
        raise ValueError(
            "This model gives one score, so there is no largest to pick. If it answers yes or no, "
            "say where yes begins: threshold=0 for a logit, or threshold=0.5 for a probability. "
            "If it predicts a quantity, leave the labels out."
        )
    else:
        guesses, classes = scores > threshold, 2
    return float(np.mean(guesses.ravel() == _class_numbers(labels, guesses.size, classes)))


def _class_numbers(labels: ArrayLike, count: int, classes: int) -> Array:
    found = np.asarray(labels).ravel()
    if found.size != count:
        raise ValueError(
            f"labels must hold one class number for each of the model's {count:,} answers, but "
            f"holds {found.size:,} values. For one-hot rows, pass labels.argmax(axis=-1)."
        )
    for label in found.tolist():
        if label not in range(classes):
            raise ValueError(
                f"labels must be class numbers from 0 to {classes - 1}, but one is "
                f"{reprlib.repr(label)}. The file does not hold the names of its classes: with "
                "yours in the model's order, pass [names.index(label) for label in labels]."
            )
    return found


def write_compressed(
    path: str | os.PathLike[str], widths: Widths, new_path: str | os.PathLike[str]
) -> Model:
    """Cluster a file's filters, and have TFLite Micro's own tool compress them into a new file."""
    model, target = load_model(path), Path(new_path).expanduser()
    if refusals := model.plan().refusals:
        raise ValueError(" ".join(["TFLite Micro cannot run this model.", *refusals]))
    if model.graph.offsets or any(tensor.lut for tensor in model.graph.tensors):
        raise ValueError(
            "This file is already compressed, or has an offline memory plan that the tool's new "
            "tensors would spoil. Start from the file that the converter wrote."
        )
    if target.exists():
        raise FileExistsError(f"{target.absolute()} exists already. Choose another name.")
    lossy = model.cluster(widths)
    try:
        from tflite_micro import compression
        from tflite_micro.tensorflow.lite.micro.python import schema_py_generated as schema
    except ImportError as error:
        raise ImportError(
            f"This needs TFLite Micro's tool ({error}). Run `%pip install tflite-micro` in a cell."
        ) from None

    file = schema.ModelT.InitFromPackedBuf(Path(path).expanduser().read_bytes())
    for code in file.operatorCodes:
        # Older files set only the deprecated field, and the tool reads only the newer one.
        code.builtinCode = max(code.builtinCode, code.deprecatedBuiltinCode)
    spec = compression.SpecBuilder()
    chosen = {model.filters[layer]: layer for layer, width in widths.items() if width is not None}
    for w, layer in chosen.items():
        index = model.graph.tensors.index(w)
        _overwrite(file, schema, index, lossy.weights(layer))
        axis = w.channel_axis
        if axis is None and (scales := file.subgraphs[0].tensors[index].quantization):
            scales.quantizedDimension = 0  # DECODE refuses another, though one scale has no axis
        mode = compression.spec.PerTensor() if axis is None else compression.spec.PerChannel(axis)
        spec.add_tensor(0, index).with_lut(widths[layer], mode)
    builder = flatbuffers.Builder()
    builder.Finish(file.Pack(builder), b"TFL3")
    result = compression.compress(bytes(builder.Output()), spec.build())
    with target.open("xb") as output:
        output.write(result)
    return load_model(target)


def _overwrite(file: Any, schema: Any, index: int, weights: Array) -> None:
    """Give one tensor new values. Equal constants may share a buffer, and the others keep it."""
    tensor = file.subgraphs[0].tensors[index]
    if sum(t.buffer == tensor.buffer for graph in file.subgraphs for t in graph.tensors) > 1:
        tensor.buffer = len(file.buffers)
        file.buffers.append(schema.BufferT())
    file.buffers[tensor.buffer].data = np.frombuffer(weights.tobytes(), np.uint8)
