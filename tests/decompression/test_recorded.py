"""The model against recordings of TFLite Micro."""

import hashlib
from importlib.resources import files

import numpy as np
import pytest

from helpers.decompression import encode, load_model
from helpers.decompression.runtime.kernels import BEFORE
from helpers.digits import load_digits
from tests.decompression.cases import HERE, assert_same, cases_in, decoded, one_operator, values

PACKAGE = files("helpers.decompression") / "data"
TABLES, OPERATORS = cases_in(HERE / "lut_vectors.json"), cases_in(HERE / "op_vectors.json")
DIGITS, CONVERTED = cases_in(PACKAGE / "recorded.json"), cases_in(HERE / "models/recorded.json")


@pytest.mark.parametrize("case", TABLES, ids=lambda case: case["name"])
def test_decoding_and_encoding(case):
    expected = values(case, "expected")
    np.testing.assert_array_equal(decoded(case), expected, strict=True)
    packed, table = encode(expected, bit_width=case["bit_width"], channel_axis=case["channel_axis"])
    assert packed.hex() == case["packed_hex"]
    np.testing.assert_array_equal(table, np.array(case["value_table"], case["dtype"]), strict=True)


@pytest.mark.parametrize("case", OPERATORS, ids=lambda case: case["name"])
def test_operator(case):
    model, inputs = one_operator(case)
    for lent in ([], [2**16]):
        output = model.run(*inputs, decompression_memory=lent)
        assert list(output.shape) == case["output"]["shape"]
        assert_same(output, case["expected"], case["dtype"])


@pytest.mark.parametrize("op", sorted({case["op"] for case in OPERATORS}))
def test_each_older_kernel_runs_and_answers_wrongly(op):
    case = next(case for case in OPERATORS if (case["op"], case["dtype"]) == (op, "int8"))
    model, inputs = one_operator(case)
    assert model.run(*inputs, kernels=BEFORE).ravel().tolist() != case["expected"]


def assert_digits(model, case):
    images, labels = load_digits("test")
    outputs, plan = model.run(images), model.plan()
    assert hashlib.sha256(outputs.tobytes()).hexdigest() == case["outputs_sha256"]
    assert (outputs.argmax(1) == labels).sum() == case["correct"]
    assert plan.head == case["head"]
    assert plan.recorded["kCompressionData"].used == case["kCompressionData"]
    assert case["kCompressionData"] <= plan.known_tail < case["tail"]
    assert model.plan(decompression_memory=[2**14]).head == case["head_with_lent_memory"]
    assert abs(model.flash - case["file_bytes"]) <= 4


@pytest.mark.parametrize("case", DIGITS, ids=lambda case: str(case["widths"]))
def test_digit_classifier(case):
    model = load_model(PACKAGE / "digits.tflite")
    assert_digits(model.cluster(case["widths"]).compress(case["widths"]), case)


def test_a_compressed_file():
    case = next(case for case in DIGITS if list(case["widths"].values()) == [3] * 5)
    assert_digits(load_model(HERE / "models" / "digits_3_bits.tflite"), case)


@pytest.mark.parametrize("case", CONVERTED, ids=lambda case: f"{case['file']}-{case['width']}")
def test_converted_model(case):
    model = load_model(HERE / "models" / case["file"])
    widths = dict.fromkeys(model.filters, case["width"])
    model = model.cluster(widths).compress(widths)
    plan = model.plan()
    assert (plan.head, plan.recorded["kCompressionData"].used) == (
        case["head"],
        case["kCompressionData"],
    )
    assert not plan.notes and not plan.refusals
    if case["file"].startswith("foreign"):
        with pytest.raises(ValueError, match="no kernel for LOGISTIC"):
            model.run(case["inputs"])
        return
    together = model.run(case["inputs"])
    assert together.shape == np.shape(case["outputs"])
    assert_same(together, case["outputs"], model.graph.outputs[0].type)
    assert_same(model.run(case["inputs"][1]), case["outputs"][1], together.dtype)
