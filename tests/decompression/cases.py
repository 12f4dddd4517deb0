"""Recorded cases as tensors and one-operator models."""

import json
from pathlib import Path

import numpy as np

from helpers.decompression import decode
from helpers.decompression.runtime.network import Model
from helpers.decompression.tflite_file.graph import Graph, LookupTable, Node, Quantization, Tensor

HERE = Path(__file__).parent


def cases_in(path):
    return json.loads(path.read_text(encoding="utf-8"))["cases"]


def values(entry, key):
    return np.array(entry[key], entry["dtype"]).reshape(entry["shape"])


def decoded(case):
    return decode(
        bytes.fromhex(case["packed_hex"]),
        np.array(case["value_table"], case["dtype"]),
        shape=case["shape"],
        bit_width=case["bit_width"],
        channel_axis=case["channel_axis"],
    )


def tensor(entry, constant):
    q, lut, data, table = entry["quant"], entry.get("lut"), None, None
    if q:
        q = Quantization(np.array(q["scales"], np.float32), q["zero_point"], q["axis"] or 0)
    if lut:
        data = bytes.fromhex(lut["packed_hex"])
        table = LookupTable(np.array(lut["value_table"], entry["dtype"]), lut["bit_width"])
    elif constant:
        data = values(entry, "data").tobytes()
    return Tensor(tuple(entry["shape"]), entry["dtype"], q, data, table)


def one_operator(case):
    """The case's model, and the inputs to run it on."""
    inputs = [tensor(entry, entry["role"] != "input") for entry in case["inputs"]]
    fed = [(t, values(e, "data")) for t, e in zip(inputs, case["inputs"]) if t.data is None]
    output = tensor(case["output"], constant=False)
    wired = [None, inputs[1], inputs[0], *inputs[2:]] if case["op"] == "TRANSPOSE_CONV" else inputs
    node = Node(case["op"], tuple(wired), (output,), case["params"])
    graph = Graph((*inputs, output), (node,), tuple(t for t, _ in fed), (output,))
    return Model(graph, flash=0), [x for _, x in fed]


def assert_same(actual, expected, dtype):
    expected = np.array(expected, dtype)
    assert actual.dtype == expected.dtype
    if expected.dtype.kind == "f":
        np.testing.assert_allclose(actual.ravel(), expected.ravel(), rtol=1e-5, atol=1e-5)
    else:
        np.testing.assert_array_equal(actual.ravel(), expected.ravel())


def inputs_for(model):
    """Four seeded inputs, from loud to quiet."""
    (x,) = model.graph.inputs
    loudness = np.array([1, 2, 4, 16]).reshape(4, *[1] * (len(x.shape) - 1))
    drawn = np.random.RandomState(1).randint(-128, 128, (4, *x.shape[1:])) // loudness
    return (drawn / 32 if x.type == "float32" else drawn).astype(x.type)
