"""Heads, refusals and outputs for the models that learners bring, against TFLite Micro's."""

import re
from dataclasses import replace

import numpy as np
import pytest
import tflite
from hypothesis import given, strategies as st

from helpers.decompression import figures, load_model
from helpers.decompression.arithmetic import fixed_point
from helpers.decompression.device import CLASSIFIER, RESNET_FILE
from helpers.decompression.runtime import real_kernels
from helpers.decompression.runtime.network import Model
from helpers.decompression.tflite_file.graph import Graph, Node, Tensor
from tests.decompression import probes
from tests.decompression.cases import HERE, assert_same, cases_in, inputs_for

PROBED = {case["op"]: case for case in cases_in(HERE / "models/probes.json")}
CONVERTED = cases_in(HERE / "models/survey.json")


def loaded(name):
    return load_model(RESNET_FILE if name == RESNET_FILE.name else HERE / "models" / name)


def one_operator(op, *inputs):
    y = Tensor((1,), "float32")
    return Model(Graph((*inputs, y), (Node(op, inputs, (y,)),), inputs, (y,)), 0)


@pytest.mark.parametrize("op", probes.PROBES)
def test_each_mix_of_types_has_the_real_head_or_a_named_fault(op):
    heads, accepted = PROBED[op]["heads"], []
    assert PROBED[op]["tried"] == len(probes.mixes(op))
    for mix in probes.mixes(op):
        graph = probes.graph_of(op, mix)
        if not real_kernels.refusals(graph):
            plan = Model(graph, 0).plan()
            assert (plan.head, plan.notes) == (heads.get(" ".join(mix)), []), mix
            accepted.append(mix)
    # Some kernels run mixed types unchecked, and misread them. One type throughout is always meant.
    alike = [mix for mix in map(str.split, heads) if len(set(mix)) == 1 and "LOGICAL" not in op]
    is_comparison = accepted[0][-1] == "bool"
    assert is_comparison or op in probes.WEIGHTED or {*map(tuple, alike)} <= {*accepted}
    if "takes_int64_indices" in PROBED[op]:
        wide = probes.graph_of(op, accepted[0], "int64")
        assert PROBED[op]["takes_int64_indices"] != bool(real_kernels.refusals(wide))


def test_an_operator_with_no_kernel_is_named():
    for op, case in PROBED.items():
        if "has_kernel" in case and op != "CUSTOM":
            plan = one_operator(op, Tensor((1,), "float32")).plan()
            assert plan.refusals == (
                [] if case["has_kernel"] else [f"{op} (step 1) has no kernel."]
            )


@pytest.mark.parametrize("case", CONVERTED, ids=lambda case: f"{case['file']}-{case['width']}")
def test_converted_model(case):
    model = loaded(case["file"])
    widths = dict.fromkeys(model.filters, case["width"])
    model = model.cluster(widths).compress(widths)
    plan = model.plan()
    assert (None if plan.refusals else plan.head, plan.notes) == (case["head"], [])
    if plan.refusals:
        return
    if case["file"].startswith(("mean", "streaming")) or "int16" in case["file"]:
        with pytest.raises(ValueError, match="no kernel for|all float32 or all int8"):
            model.run(inputs_for(model))
    else:
        assert_same(model.run(inputs_for(model)), case["outputs"], model.graph.outputs[0].type)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("keywords_float16", "is float16 to float32, but .* float16 quantization"),
        ("wide_dynamic", r"FULLY_CONNECTED \(step 1\) is float32 with int8 to .* dynamic-range"),
    ],
)
def test_a_refused_model_gets_its_cause_and_no_head(name, words):
    model = loaded(f"{name}.tflite")
    for text in (figures.survey(model).text.replace("\n", " "), repr(model.plan())):
        assert re.search(f"cannot run this model.*{words}", text) and "head of" not in text


def test_what_is_not_modelled_is_said_and_stays_text():
    shown = figures.survey(one_operator("CUSTOM <b>x", Tensor((1,), "float32")))
    assert "cannot be known. We do not model CUSTOM <b>x" in shown.text
    assert "<b>" not in shown.markup and "None of its 0 bytes" in shown.text
    looping = Model(replace(CLASSIFIER.graph, other_subgraphs=2), 0)
    assert "2 more may need room" in figures.survey(looping).text
    with pytest.raises(ValueError, match=r"try survey\(load_model"):
        figures.survey("model.tflite")


def test_a_concatenation_of_eleven_is_refused():
    plan = one_operator("CONCATENATION", *[Tensor((1,), "float32")] * 11).plan()
    assert "takes at most 10" in repr(plan)


@pytest.mark.parametrize("name", ["streaming_float", "images_int8", "transposed_int8"])
def test_the_constants_left_out_agree_with_the_files_buffers(name):
    root = tflite.Model.GetRootAs((HERE / f"models/{name}.tflite").read_bytes())
    metadata = {root.Metadata(i).Buffer() for i in range(root.MetadataLength())}
    total = sum(root.Buffers(i).DataLength() for i in {*range(root.BuffersLength())} - metadata)
    model = loaded(f"{name}.tflite")
    left_out = total - sum(model.weights(layer).nbytes for layer in model.filters)
    assert f"leaves out {left_out:,} of the file's {total:,} bytes" in figures.survey(model).text


@pytest.mark.parametrize("name", ["transposed_int8", "dilated_float", "keywords_int16"])
def test_the_survey_agrees_with_really_compressing(name):
    model = loaded(f"{name}.tflite")
    rows = figures.survey(model).text.splitlines()[4:]
    for row, (layer, w) in zip(rows, model.filters.items(), strict=True):
        real = model.cluster({layer: 2}).compress({layer: 2})
        cells = row.split(" | ")
        assert cells[:3] == [layer, f"{w.nbytes:,}", f"{real.plan().head:,}"]
        assert cells[4] == f"{real.flash - model.flash:+,}"


@given(st.integers(0, 2**31), st.floats(1e-4, 20), st.integers(1, 300))
def test_the_int8_softmax_rounds_the_float_one(seed, scale, count):
    x = np.random.default_rng(seed).integers(-128, 128, (3, count), np.int8)
    powers = np.exp((x - x.max(1, keepdims=True).astype(float)) * scale)
    exact = 256 * powers / powers.sum(1, keepdims=True)
    assert np.abs(fixed_point.softmax(x, scale, 8) - exact).max() < 0.51


def test_a_filter_behind_decode_does_not_renumber_the_later_layers():
    model = load_model(RESNET_FILE)
    packed = model.filters["conv4"]
    decoded = replace(packed, data=None)
    graph = model.with_tensors({packed: decoded}).graph
    decode = replace(graph.nodes[0], op=real_kernels.DECODE, inputs=(packed,), outputs=(decoded,))
    after = Model(replace(graph, nodes=(decode, *graph.nodes)), model.flash)
    assert after.filters == {name: w for name, w in model.filters.items() if name != "conv4"}
