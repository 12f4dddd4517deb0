"""The model against TFLite Micro's own test values and models, which this project does not ship."""

import hashlib
import json
from dataclasses import replace

import numpy as np
import pytest

from helpers.decompression import figures, load_model
from helpers.decompression.model.arena import Buffer, greedy_plan
from helpers.decompression.own_model import write_compressed
from helpers.decompression.runtime.network import Model, values_of
from tests.decompression.cases import (
    HERE,
    assert_same,
    cases_in,
    decoded,
    inputs_for,
    one_operator,
    values,
)
from tools.make_digits_recordings import micro_outputs

UPSTREAM = HERE.parents[2] / "shared" / "lessons" / "04_decompression" / "upstream"
if not UPSTREAM.is_dir():
    pytest.skip("TFLite Micro's own test data is not beside this checkout", allow_module_level=True)

EXPECTED = json.loads((UPSTREAM / "models" / "expected.json").read_text(encoding="utf-8"))
MODELS = EXPECTED["models"]


def test_decoding():
    for case in cases_in(UPSTREAM / "lut_vectors.json"):
        np.testing.assert_array_equal(decoded(case), values(case, "expected"), case["name"])


@pytest.mark.parametrize("case", cases_in(UPSTREAM / "op_vectors.json"), ids=lambda c: c["name"])
def test_operator(case):
    model, inputs = one_operator(case)
    if case["dtype"] == "int16" and case["op"] != "CONCATENATION":
        with pytest.raises(ValueError, match="all float32 or all int8, but they are int16"):
            model.run(*inputs)
    else:
        assert_same(model.run(*inputs), case["expected"], case["dtype"])


@pytest.mark.parametrize("name", [name for name in MODELS if "outputs" in MODELS[name]])
def test_outputs(name):
    model, expected = load_model(UPSTREAM / "models" / name), MODELS[name]
    inputs = EXPECTED["inputs"][expected["input_set"]]
    x = np.array(inputs["rows"], inputs["dtype"]).reshape(-1, *model.graph.inputs[0].shape)
    assert_same(model.run(x), expected["outputs"], model.graph.outputs[0].type)
    if "last_fully_connected_outputs" in expected:
        last = [node for node in model.graph.nodes if node.op == "FULLY_CONNECTED"][-1]
        shorter = Model(replace(model.graph, outputs=last.outputs), model.flash)
        assert_same(shorter.run(x), expected["last_fully_connected_outputs"], "int8")


@pytest.mark.parametrize("name", MODELS)
def test_arena(name):
    model = load_model(UPSTREAM / "models" / name)
    for key, lent in [("arena", []), ("arena_alt_memory_1MiB", [2**20])]:
        if key not in MODELS[name]:
            continue
        plan, expected = model.plan(decompression_memory=lent), MODELS[name][key]
        buffers = [Buffer(**entry) for entry in expected["plan"]]
        assert greedy_plan([Buffer(*buffer[:3]) for buffer in buffers]) == buffers
        recorded = expected["recorded"]["kCompressionData"]
        assert plan.recorded["kCompressionData"] == tuple(recorded.values())
        assert plan.known_tail < expected["tail"]
        if name == "keyword_scrambled.tflite":
            assert "We do not model SVDF" in repr(plan)
            assert [b[:3] for b in plan.buffers] == [b[:3] for b in buffers[: len(plan.buffers)]]
        else:
            assert (plan.head, plan.buffers) == (expected["head"], buffers)
            assert not plan.notes
        assert not plan.refusals


def test_an_int16_transposed_convolution():
    plan = load_model(UPSTREAM / "models" / "seanet_transpose_conv0.tflite").plan()
    assert (plan.head, plan.notes, plan.refusals) == (23_696, [], [])  # recorded


def test_person_detect():
    """The outputs are tflite-micro 0.dev20261023182759's, on our own inputs."""
    model = load_model(UPSTREAM / "models" / "person_detect.tflite")
    assert model.run(inputs_for(model)).tolist() == [[106, -106], [65, -65], [34, -34], [-2, 2]]


@pytest.mark.parametrize("name", [name for name in MODELS if "compressed_tensors" in MODELS[name]])
def test_compressed_tensors(name):
    tensors = load_model(UPSTREAM / "models" / name).graph.tensors
    found = {
        str(i): hashlib.sha256(values_of(t)).hexdigest() for i, t in enumerate(tensors) if t.lut
    }
    assert found == {i: t["decoded_sha256"] for i, t in MODELS[name]["compressed_tensors"].items()}


def test_a_small_filter_makes_the_file_grow():
    model = load_model(UPSTREAM / "models" / "hello_world_int8.tflite")
    (row,) = [row for row in figures.survey(model).text.splitlines() if row.startswith("dense2")]
    assert row.split(" | ")[6] == "+40"  # at 4 bits. Upstream's tool, which aligns, gave +48.


def test_a_real_file_from_one_with_only_the_deprecated_operator_codes(tmp_path):
    pytest.importorskip("tflite_micro")
    old, new, widths = UPSTREAM / "models/person_detect.tflite", tmp_path / "new", {"conv14": 4}
    write_compressed(old, widths, new)
    ours = load_model(old).cluster(widths)
    x = inputs_for(ours)
    np.testing.assert_array_equal(micro_outputs(new.read_bytes(), x), ours.run(x))
