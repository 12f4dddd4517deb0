"""The algorithms against PyTorch's recorded outputs, and the model against the sources' figures.

One test uses figures that others recorded on GPUs. The rest were worked out from the source of
MIOpen 1.8.1 and of TensorFlow at 5d9766b.
"""

import json
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest

from helpers.algorithm_search import (
    ALGORITHMS,
    AutoTuneMap,
    NotApplicable,
    Rocm,
    conv_layer,
    convolve,
)
from helpers.algorithm_search.model.errors import NoAlgorithm
from helpers.algorithm_search.model.library import Call
from helpers.recorded import recording

RECORDING = Path(__file__).parents[1] / "conv" / "conv_cases.json"
CASES = json.loads(RECORDING.read_text(encoding="utf-8"))["cases"]
FORWARD = [case for case in CASES if case["op"] == "conv"]


def array(case, name):
    return np.array(case[name]["data"], np.float64).reshape(case[name]["shape"])


@pytest.mark.parametrize(("algorithm", "expected"), [("direct", 51), ("gemm", 51), ("fft", 5)])
def test_each_algorithm_gives_pytorchs_output_wherever_it_applies(algorithm, expected):
    matched = 0
    for case in FORWARD:
        try:
            y = convolve(array(case, "x"), array(case, "w"), algorithm=algorithm, **case["params"])
        except NotApplicable:
            continue
        if case.get("bias"):
            y = y + array(case, "bias").reshape(-1, *[1] * (y.ndim - 2))
        np.testing.assert_allclose(y, array(case, "y"), atol=1e-9, strict=True)
        matched += 1
    assert matched == expected


def needs(algorithm, **layer):
    return ALGORITHMS[algorithm].scratch_size(conv_layer(**layer))


def test_the_worked_2d_layer():
    layer = {"batch": 16, "channels": 16, "size": (28, 28), "filters": 32}
    sizes = [needs(name, **layer, kernel=5, padding=2) for name in ("gemm", "fft", "direct")]
    assert sizes == [1_254_400, 7_798_784, 0]
    assert needs("winograd", **layer, kernel=3, padding=1) == 0


@pytest.mark.parametrize(
    ("channels", "size", "kernel", "expected"),
    [(128, (1, 128), (1, 7), 458_752), (4, (8, 8), 3, 9_216), (2, (8, 8, 8), 3, 110_592),
     (128, (1, 128), 7, 3_211_264), (32, (112, 112, 112), 3, 4_855_431_168)],
)  # fmt: skip
@pytest.mark.parametrize("batch", [1, 32])
def test_im2col_sizes_do_not_depend_on_the_batch(batch, channels, size, kernel, expected):
    layer = {"channels": channels, "size": size, "filters": 5, "kernel": kernel}
    assert needs("gemm", batch=batch, **layer, padding="same") == expected


@pytest.mark.parametrize(
    ("size", "stride", "expected"),
    [((15, 15), 1, 0), ((4, 4, 4), 1, 0), ((14, 14), 1, 4 * 3 * (5 + 7) * 14 * 14),
     ((20, 18), 2, 4 * 3 * (5 + 7) * 10 * 9), ((9, 9), 3, 4 * 5 * 3 * 3)],
)  # fmt: skip
def test_gemm_has_its_own_rules_for_1x1_kernels(size, stride, expected):
    layer = {"batch": 3, "channels": 5, "filters": 7, "kernel": 1}
    assert needs("gemm", **layer, size=size, stride=stride) == expected


@pytest.mark.parametrize(("side", "t"), [(7, 84), (14, 180), (27, 544), (28, 544)])
@pytest.mark.parametrize(("n", "c", "k"), [(16, 16, 32), (256, 4, 128)])
def test_counting_frequencies_gives_miopens_fft_constants(side, t, n, c, k):
    ours = needs("fft", batch=n, channels=c, size=(side, side), filters=k, kernel=5, padding=2)
    assert ours == 16 * t * max(n * c + k * c + 128, n * k + 64)


def test_the_large_3d_layer_has_no_algorithm_under_the_default_limit():
    layer = conv_layer(channels=32, size=(112, 112, 112), filters=32, kernel=3, padding=1)
    tf = Rocm()
    with pytest.raises(NoAlgorithm):
        tf.autotune(Call(layer))
    [refused] = [event.size for event in tf.log if event.step == "refused"]
    assert (round(refused / 2**30, 2), tf.limit) == (4.52, 2**32)


@pytest.mark.parametrize(
    ("threshold", "winners", "expected"),
    [(1, "AB", (1, "A")), (2, "ABBB", (4, "B")), (2, "AB", (41, "A")), (3, "AABAA", (5, "A"))],
)
def test_how_many_searches_settle_a_key(threshold, winners, expected):
    cache, winners = AutoTuneMap(threshold), cycle(winners)
    while cache.find("key") is None:
        cache.insert("key", next(winners))
    assert (cache.inserts, cache.find("key")) == expected


@pytest.mark.parametrize(("dtype", "large"), [("float16", 4096), ("float32", 1e8)])
def test_winograd_loses_small_values_beside_a_large_one(dtype, large):
    x, w = np.zeros((1, 1, 3, 4), dtype), np.zeros((1, 1, 3, 3), dtype)
    x[0, 0, 0], w[0, 0, 0, 0] = [1, 1, large, 1], 1
    assert convolve(x, w, algorithm="direct").ravel().tolist() == [1, 1]
    assert convolve(x, w, algorithm="winograd").ravel().tolist() == [0, 0]


def test_our_sizes_equal_those_of_real_gpus_but_for_the_two_differences_that_we_name():
    same, different = [], []
    for report in recording("algorithm_search", "gpu_reports")["reports"]:
        for name, _, size in report["results"]:
            if size is not None:
                found = same if needs(name, **report["layer"]) == size else different
                found.append((name, report["direction"]))
    assert different == [("fft", "backward_data"), ("direct", "forward")]
    assert {name for name, _ in same} == set(ALGORITHMS)
