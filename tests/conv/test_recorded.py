"""Convolution against PyTorch's recorded results. conv_cases.json says how they were made."""

import json
from pathlib import Path

import numpy as np
import pytest

from helpers.conv import conv, conv_backward, conv_transpose

CASES = json.loads(Path(__file__).with_name("conv_cases.json").read_text(encoding="utf-8"))["cases"]
FORWARD = [case for case in CASES if case["op"] == "conv"]
TRANSPOSED = [case for case in CASES if case["op"] == "conv_transpose"]

# Every recorded value is a small whole number, so each type must be exact.
each_type = pytest.mark.parametrize(
    ("given", "returned"), [("float64", "float64"), ("float32", "float32"), ("int8", "int64")]
)


def arrays(case, names, dtype):
    return [
        case.get(name) and np.array(case[name]["data"], dtype).reshape(case[name]["shape"])
        for name in names.split()
    ]


def test_no_case_is_left_out():
    assert (len(FORWARD), len(TRANSPOSED), len(CASES)) == (51, 9, 60)


@each_type
@pytest.mark.parametrize("case", CASES)
def test_output(case, given, returned):
    op = {"conv": conv, "conv_transpose": conv_transpose}[case["op"]]
    y = op(*arrays(case, "x w bias", given), **case["params"])
    np.testing.assert_array_equal(y, *arrays(case, "y", returned), strict=True)


@each_type
@pytest.mark.parametrize("case", FORWARD)
def test_gradients(case, given, returned):
    gradients = conv_backward(*arrays(case, "dy x w", given), **case["params"])
    for actual, expected in zip(gradients, arrays(case, "dx dw db", returned), strict=True):
        np.testing.assert_array_equal(actual, expected, strict=True)
