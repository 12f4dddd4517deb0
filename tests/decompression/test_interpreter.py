import itertools
import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

from helpers.decompression import decode, load_model
from helpers.decompression.arithmetic.quantized import multiply_by_quantized_multiplier
from helpers.decompression.model import lut
from helpers.decompression.model.arena import Buffer, DecompressionMemory, first_gap, greedy_plan
from helpers.decompression.model.context import MicroContext
from helpers.decompression.model.interpreter import Interpreter
from helpers.decompression.model.tail import Tail
from helpers.decompression.runtime.kernels import AFTER, BEFORE
from helpers.decompression.runtime.network import Model
from helpers.decompression.tflite_file.graph import Graph, Node, Quantization, Tensor
from helpers.digits import load_digits
from tests.decompression.cases import HERE

MODEL = load_model(HERE / "models" / "digits_3_bits.tflite")
IMAGES = load_digits("test")[0][:5]


@given(st.integers(-(2**20), 2**20), st.floats(1e-12, 100))
def test_requantizing_agrees_with_exact_fractions(total, multiplier):
    def away(x):
        return int(math.copysign(math.floor(abs(x) + Fraction(1, 2)), x))

    fraction, shift = math.frexp(multiplier)
    m = away(Fraction(fraction) * 2**31)
    if m == 2**31:
        m, shift = 2**30, shift + 1
    high = math.floor(Fraction(total * 2 ** max(shift, 0) * m, 2**31) + Fraction(1, 2))
    expected = away(Fraction(high, 2 ** max(-shift, 0)))
    assert multiply_by_quantized_multiplier(np.array([total]), np.array([multiplier])) == expected


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(0, 4), st.integers(0, 3)), max_size=12))
def test_buffers_in_use_together_never_share_a_byte(requests):
    plan = greedy_plan([Buffer(16 * size, first, first + life) for size, first, life in requests])
    for a, b in itertools.combinations(plan, 2):
        if set(range(a.first, a.last + 1)) & set(range(b.first, b.last + 1)):
            assert a.offset + a.size <= b.offset or b.offset + b.size <= a.offset


def test_an_offset_from_the_file_is_kept():
    plan = greedy_plan([Buffer(16, 0, 1, offset=16), Buffer(32, 1, 2), Buffer(16, 0, 0)])
    assert [buffer.offset for buffer in plan] == [16, 32, 0]


def test_the_tail_rounds_its_address_down():
    tail = Tail()
    for size, alignment in [(72, 16), (4, 4), (8, 16), (64, 16)]:
        tail.allocate(size, alignment, "mine")
    assert (tail.used, tail.recorded["mine"]) == (160, (148, 160, 4))


def test_lent_memory_takes_the_first_region_with_room():
    memory = DecompressionMemory([20, 40])
    assert [memory.allocate(size) for size in (3, 5, 4, 25, 24)] == [True, True, True, False, True]
    assert memory.taken == [20, 40]


def test_what_does_not_fit_the_lent_memory_goes_to_the_arena():
    plan = MODEL.plan(decompression_memory=[8192])
    assert [b.size for b, label in zip(plan.buffers, plan.labels) if label == "scratch"] == [12288]
    assert np.array_equal(MODEL.run(IMAGES, decompression_memory=8192), MODEL.run(IMAGES))


def test_inference_runs_inside_the_planned_arena():
    assert not np.array_equal(MODEL.run(IMAGES, place=lambda new, placed: 0), MODEL.run(IMAGES))


@pytest.mark.parametrize("lent", [[], [8192]])
def test_the_model_alone_runs_one_inference_in_one_row_of_bytes(lent):
    interpreter = Interpreter(MODEL.graph, AFTER, MicroContext(lut.decode, lent))
    head = max(b.offset + b.size for b in interpreter.allocate_tensors(first_gap))
    x = IMAGES[0].reshape(1, 8, 8, 1)
    (y,) = interpreter.run(np.zeros(head, np.uint8), [x], MODEL.graph.nodes)
    np.testing.assert_array_equal(y, MODEL.run(x), strict=True)


def test_every_eval_decodes_afresh_and_planning_never_does():
    shapes = []

    def spy(packed, table, **options):
        shapes.append(options["shape"])
        return decode(packed, table, **options)

    MODEL.plan(decode=spy)
    MODEL.run(IMAGES[0], decode=spy)
    MODEL.run(IMAGES[0], decode=spy)
    assert shapes == [w.shape for w in MODEL.filters.values()] * 2


def test_older_kernels_ask_for_no_scratch():
    assert MODEL.plan(kernels=BEFORE).head == 640 < MODEL.plan().head


def test_one_input_may_come_in_any_plain_form():
    expected = MODEL.run(IMAGES)[:1]
    for x in (IMAGES[0], IMAGES[:1], IMAGES[0].ravel(), IMAGES[0].reshape(1, 8, 8, 1).tolist()):
        np.testing.assert_array_equal(MODEL.run(x), expected, strict=True)


def test_a_filter_may_be_an_input_and_outputs_may_be_many():
    x, w, y = Tensor((1, 3), "float32"), Tensor((2, 3), "float32"), Tensor((1, 2), "float32")
    model = Model(Graph((x, w, y), (Node("FULLY_CONNECTED", (x, w), (y,)),), (x, w), (y, x)), 0)
    xs, ws = np.arange(12).reshape(4, 3), np.arange(24).reshape(4, 2, 3)
    product, same = model.run(xs, ws)
    assert product.tolist() == np.einsum("ni,noi->no", xs, ws).tolist()
    assert same.tolist() == xs.tolist()


def test_concatenation_demands_the_outputs_quantization():
    a, y = (Tensor((n,), "int8", Quantization(np.float32([n]))) for n in (2, 4))
    model = Model(Graph((a, y), (Node("CONCATENATION", (a, a), (y,), {"axis": 0}),), (a,), (y,)), 0)
    with pytest.raises(ValueError, match=r"Step 1 \(CONCATENATION\).*output's scale"):
        model.run([1, 2])


def test_a_tensor_that_nothing_writes_is_refused():
    with pytest.raises(ValueError, match="has no data and no operator writes it"):
        Model(replace(MODEL.graph, nodes=MODEL.graph.nodes[1:]), 0).run(IMAGES)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MODEL.run(IMAGES[:, :7]), r"x must have shape \(1, 8, 8, 1\).*\(5, 7, 8\)"),
        (lambda: MODEL.run(IMAGES[:0]), "x must have shape"),
        (lambda: MODEL.run(), "takes 1 input"),
        (lambda: MODEL.run(IMAGES * np.nan), "NaN"),
        (lambda: MODEL.plan(arena_size=10240), "arena_size=10,240 is too small.*12,592"),
        (lambda: MODEL.plan(decompression_memory=[-1]), "decompression_memory must be"),
        (lambda: MODEL.compress({"dense": 3}), "one of 'conv1', .* but got 'dense'"),
        (lambda: MODEL.compress({"dense1": 2}), "Too many distinct values"),
        (lambda: MODEL.cluster({"dense1": 8}), "from 1 to 7"),
        (lambda: MODEL.cluster(3), "widths must be a dict"),
        (
            lambda: load_model(HERE / "models/dilated_int8.tflite").run(np.full((7, 6, 2), 0.5)),
            "x must hold int8 values.*but holds 0.5.*Quantize first",
        ),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_huge_model_plans_but_does_not_run():
    x, y = Tensor((2**26,), "int8"), Tensor((2**26,), "int8")
    model = Model(Graph((x, y), (Node("RESHAPE", (x,), (y,)),), (x,), (y,)), 0)
    assert model.plan().head == 2**27
    with pytest.raises(ValueError, match="limit for running is 67,108,864"):
        model.run([0])
