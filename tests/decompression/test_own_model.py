"""The tools for a learner's own file: each is right, or says what it cannot tell."""

import re
import sys
from dataclasses import replace

import numpy as np
import pytest
import tflite

from helpers.decompression import figures, load_model
from helpers.decompression.device import CLASSIFIER, DIGITS_FILE, IMAGES, LABELS, RESNET_FILE
from helpers.decompression.own_model import compare, write_compressed
from helpers.decompression.runtime.network import Model
from helpers.decompression.tflite_file.graph import Graph, Node, Tensor
from tests.decompression.cases import HERE, cases_in, inputs_for
from tools.make_digits_recordings import micro_outputs

UNUSUAL = HERE / "models" / "unusual"
CAUSES = {
    "buffer_offset": "Buffer.offset",
    "external_buffer": "external_buffer",
    "intermediates": "intermediates",
    "string_tensor": "type string",
    "short_offline_plan": "one offset for each",
    "compressed_input": "does not decode",
    "int4_in_head": "int4",
    "offline_variable": "places a variable",
    "uncalled_subgraph": "only the main subgraph",
}


@pytest.mark.parametrize("case", cases_in(UNUSUAL / "recorded.json"), ids=lambda c: c["name"])
def test_an_unusual_file_gets_the_real_head_or_the_cause(case):
    model = load_model(UNUSUAL / f"{case['name']}.tflite")
    plan, said = model.plan(), figures.survey(model).text
    assert bool(plan.refusals) != case["same_outputs"]
    if case["name"] in CAUSES:
        assert CAUSES[case["name"]] in said and "a head of" not in said
    else:
        assert f"a head of {case['head']:,}." in said


def test_lent_memory_is_not_planned_for_decode():
    model = load_model(HERE / "models" / "mean_decode.tflite")
    assert not model.plan().notes
    assert "cannot be known. DECODE" in repr(model.plan(decompression_memory=[4096]))


def dense(*filters):
    """Float layers side by side, on one input."""
    x = Tensor((1, filters[0].shape[1]), "float32")
    ys = tuple(Tensor((1, w.shape[0]), "float32") for w in filters)
    nodes = tuple(Node("FULLY_CONNECTED", (x, w), (y,)) for w, y in zip(filters, ys))
    return Model(Graph((x, *filters, *ys), nodes, (x,), ys), 1000)


def constant(rows):
    return Tensor(np.shape(rows), "float32", None, np.float32(rows).tobytes())


def changes_in_flash(model, layer):
    (row,) = [r for r in figures.survey(model).text.splitlines() if r.startswith(layer)]
    return [int(cell.replace(",", "")) for cell in row.split(" | ")[3:]]


def test_the_survey_gives_the_change_in_the_recorded_files():
    plain, *others = cases_in(DIGITS_FILE.with_name("recorded.json"))
    for case in others[:3]:
        ((layer, width),) = case["widths"].items()
        real = case["file_bytes"] - plain["file_bytes"]
        assert abs(changes_in_flash(CLASSIFIER, layer)[width - 1] - real) <= 4


def test_a_filter_that_shares_its_buffer_saves_nothing():
    w = replace(constant(np.ones((40, 50))), data=memoryview(bytes(8000)))
    alone, shared = (changes_in_flash(m, "dense1") for m in (dense(w), dense(w, replace(w))))
    assert [b - a for a, b in zip(alone, shared)] == [8000] * 7


# At 1 bit the weights 1 and 2 both become 1.5, so the scores 1, -1, 1, 2 become 0, 0, 1.5, 1.5.
ONE_SCORE = dense(constant([[1, 2, 100]]))
X = np.array([[-1, 1, 0], [1, -1, 0], [1, 0, 0], [0, 1, 0]])


def column(shown, index):
    return [row.split(" | ")[index] for row in shown.text.splitlines()[1:3]]


def test_one_score_is_compared_with_a_threshold():
    for labels in ([1, 0, 1, 1], [[True], [False], [True], [True]], [1.0, 0.0, 1.0, 1.0]):
        shown = compare(ONE_SCORE, {"dense1": 1}, X, labels, threshold=0)
        assert column(shown, -1) == ["100.0%", "75.0%"]
    assert column(compare(ONE_SCORE, {"dense1": 1}, X), -1) == ["0", "1"]
    assert column(compare(ONE_SCORE, {}, X[0], [1], threshold=0), -1) == ["100.0%"] * 2


def test_the_comparison_agrees_with_the_recording():
    shown = compare(CLASSIFIER, {"dense1": 1}, IMAGES, LABELS)
    assert column(shown, -1) == [f"{494 / 500:.1%}", f"{489 / 500:.1%}"]
    assert column(shown, 2) == ["640", "12,592"]


@pytest.mark.parametrize(
    ("model", "x", "labels", "threshold", "words"),
    [
        (ONE_SCORE, X, [1, 0, 1, 1], None, "gives one score"),
        (ONE_SCORE, X, [1, -1, 1, 1], 0, "from 0 to 1, but one is -1"),
        (CLASSIFIER, IMAGES[:2], ["two", "eight"], None, "but one is 'two'"),
        (CLASSIFIER, IMAGES[:2], ["2", "8"], None, "but one is '2'"),
        (CLASSIFIER, IMAGES[:2], [2, 10], None, "from 0 to 9, but one is 10"),
        (CLASSIFIER, IMAGES[:2], np.eye(10)[:2], None, "one-hot"),
        (CLASSIFIER, IMAGES[:2], [2, 8], 0.5, "this one gives 10"),
        (dense(*[constant(np.eye(3)) for _ in range(2)]), X, [0] * 4, None, "has 2 outputs"),
        (load_model(UNUSUAL / "buffer_offset.tflite"), X, None, None, "Buffer.offset"),
        ("model.tflite", X, None, None, "load_model"),
    ],
)
def test_an_accuracy_that_cannot_be_told_is_refused(model, x, labels, threshold, words):
    with pytest.raises(ValueError, match=words):
        compare(model, {}, x, labels, threshold=threshold)


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float32"])
def test_the_advice_on_pixels_leads_to_a_valid_input(dtype):
    model = load_model(HERE / "models" / "dilated_int8.tflite")
    x = np.linspace(0, 255, 84).round().reshape(7, 6, 2).astype(dtype)
    with pytest.raises(ValueError, match="yours run from 0 to 255") as refusal:
        model.run(x)
    general, for_pixels = re.findall(r"np\.clip\(.*127\)|np\.int16\(x\) - 128", str(refusal.value))
    for formula in (general, for_pixels):
        assert model.run(eval(formula)).dtype == np.int8
    assert (eval(for_pixels).min(), eval(for_pixels).max()) == (-128, 127)


def test_writing_a_file_never_overwrites_and_names_what_it_needs(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tflite_micro", None)
    with pytest.raises(FileExistsError, match="Choose another name"):
        write_compressed(RESNET_FILE, {"conv4": 4}, RESNET_FILE)
    with pytest.raises(ValueError, match="offline memory plan"):
        write_compressed(UNUSUAL / "offline_plan.tflite", {"conv1": 4}, tmp_path / "new.tflite")
    with pytest.raises(ImportError, match="%pip install tflite-micro"):
        write_compressed(RESNET_FILE, {"conv4": 4}, tmp_path / "new.tflite")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("older", [False, True])
def test_the_real_file_gives_our_outputs_in_tflite_micro(tmp_path, older):
    pytest.importorskip("tflite_micro")
    raw = bytearray(RESNET_FILE.read_bytes())
    root = tflite.Model.GetRootAs(raw)
    for code in map(root.OperatorCodes, range(root.OperatorCodesLength()) if older else []):
        if at := code._tab.Offset(10):  # builtin_code, which older converters left at 0
            raw[code._tab.Pos + at] = 0
    old, new, widths = tmp_path / "old.tflite", tmp_path / "new.tflite", {"conv4": 4, "conv5": 3}
    old.write_bytes(raw)
    written, ours = write_compressed(old, widths, new), load_model(old).cluster(widths)
    kept = [node.op for node in written.graph.nodes if "DECODE" not in node.op]
    assert kept == [node.op for node in ours.graph.nodes]
    x = inputs_for(ours)
    np.testing.assert_array_equal(micro_outputs(new.read_bytes(), x), ours.run(x))


def test_a_file_with_block_wise_quantization_is_refused(monkeypatch):
    monkeypatch.setattr(tflite.QuantizationParameters, "DetailsType", lambda _: 2)
    said = figures.survey(load_model(DIGITS_FILE)).text
    assert "block-wise" in said and "a head of" not in said


def test_a_file_with_two_offline_plans_is_refused(monkeypatch):
    count, entry = tflite.Model.MetadataLength, tflite.Model.Metadata
    monkeypatch.setattr(tflite.Model, "MetadataLength", lambda root: 2 * count(root))
    monkeypatch.setattr(tflite.Model, "Metadata", lambda root, i: entry(root, i // 2))
    with pytest.raises(ValueError, match="OfflineMemoryAllocation is repeated"):
        load_model(UNUSUAL / "offline_plan.tflite")


def test_a_depthwise_filter_with_one_scale_loads_in_tflite_micro(tmp_path):
    pytest.importorskip("tflite_micro")
    old, new, widths = HERE / "models/persons_int8.tflite", tmp_path / "new", {"depthwise1": 2}
    write_compressed(old, widths, new)
    ours = load_model(old).cluster(widths)
    x = inputs_for(ours)
    np.testing.assert_array_equal(micro_outputs(new.read_bytes(), x), ours.run(x))


def test_estimates_of_flash_name_their_format():
    for shown in (figures.survey(ONE_SCORE), compare(ONE_SCORE, {"dense1": 1}, X)):
        assert "for the pull request's format" in shown.text
