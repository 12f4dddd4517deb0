"""The four algorithms against helpers.conv, and their use of the scratch buffer."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from helpers.algorithm_search import ALGORITHMS, NotApplicable, conv_layer, convolve
from helpers.algorithm_search.model.errors import MemoryFault, ScratchRefused
from helpers.algorithm_search.model.scratch import ScratchAllocator
from helpers.conv import conv

TOLERANCE = {"float16": 0.1, "float32": 1e-4, "float64": 1e-12}


@st.composite
def layers(draw, axes=(1, 2, 3), kernels=(1, 2, 3, 4), strides=(1, 2, 3), dilations=(1, 2), pad=3):
    n, groups = draw(st.sampled_from(axes)), draw(st.integers(1, 3))
    kernel, stride, dilation = (
        [draw(st.sampled_from(options)) for _ in range(n)]
        for options in (kernels, strides, dilations)
    )
    pairs = st.lists(st.tuples(st.integers(0, pad), st.integers(0, pad)), min_size=n, max_size=n)
    padding = draw(st.just("same") | pairs)
    slack = [99] * n if padding == "same" else map(sum, padding)
    least = [max(1, (k - 1) * d + 1 - p) for k, d, p in zip(kernel, dilation, slack)]
    return conv_layer(
        batch=draw(st.integers(0, 3)),
        channels=groups * draw(st.integers(1, 3)),
        size=[side + draw(st.integers(0, 18 if n < 3 else 4)) for side in least],
        filters=groups * draw(st.integers(1, 3)),
        kernel=kernel,
        stride=stride,
        padding=padding,
        dilation=dilation,
        groups=groups,
        dtype=draw(st.sampled_from(list(TOLERANCE))),
    )


RANGES = [
    ("direct", layers()),
    ("gemm", layers()),
    ("gemm", layers(kernels=[1], strides=[1], pad=0)),
    ("gemm", layers(kernels=[1], strides=[2], pad=0)),
    ("fft", layers(strides=[1])),
    ("winograd", layers(axes=[2], kernels=[3], strides=[1], dilations=[1])),
]


@pytest.mark.parametrize(("algorithm", "its_range"), RANGES)
@given(data=st.data())
def test_agrees_with_conv_throughout_its_range(algorithm, its_range, data):
    layer = data.draw(its_range)
    x, w = layer.sample()
    x.flags.writeable = w.flags.writeable = False
    y = convolve(x, w, algorithm=algorithm, **layer.settings)
    exact = conv(x.astype(float), w.astype(float), **layer.settings)
    assert (y.shape, y.dtype) == (exact.shape, x.dtype)
    np.testing.assert_allclose(y, exact, atol=TOLERANCE[layer.dtype])


@given(layers())
def test_gemm_needs_every_byte_that_it_asks_for(layer):
    size = ALGORITHMS["gemm"].scratch_size(layer)
    y = ALGORITHMS["gemm"].run(layer, *layer.sample(), scratch := np.empty(size, np.uint8))
    assert not np.shares_memory(y, scratch)
    if size:
        with pytest.raises(MemoryFault, match=f"buffer of {size - 1:,}"):
            ALGORITHMS["gemm"].run(layer, *layer.sample(), scratch[:-1])


def test_gemm_unrolls_the_windows_into_the_buffer_that_it_is_given():
    layer = conv_layer(channels=1, size=(5,), filters=1, kernel=3)
    x, scratch = np.float32([[[3, 1, 4, 1, 5]]]), np.zeros(36, np.uint8)
    ALGORITHMS["gemm"].run(layer, x, np.ones((1, 1, 3), np.float32), scratch)
    assert scratch.view(np.float32).tolist() == [3, 1, 4, 1, 4, 1, 4, 1, 5]


def test_fft_keeps_its_spectra_in_the_buffer():
    layer = conv_layer(channels=1, size=(6,), filters=1, kernel=3)
    x, w = layer.sample()
    scratch = np.zeros(ALGORITHMS["fft"].scratch_size(layer), np.uint8)
    ALGORITHMS["fft"].run(layer, x, w, scratch)
    np.testing.assert_allclose(scratch.view(np.complex64)[:4], np.fft.rfft(x[0, 0]), atol=1e-6)


def test_no_two_algorithms_round_alike():
    x, w = conv_layer(channels=8, size=(9, 9), filters=4, kernel=3).sample()
    assert len({convolve(x, w, algorithm=name).tobytes() for name in ALGORITHMS}) == 4


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_small_integers_do_not_overflow(algorithm):
    x, w = np.full((1, 1, 3, 3), 100, np.int8), np.full((1, 1, 3, 3), 100, np.int8)
    assert convolve(x, w.tolist(), algorithm=algorithm).item() == pytest.approx(90_000)
    assert convolve(x, w, algorithm=algorithm).item() == pytest.approx(90_000)


@pytest.mark.parametrize(
    ("algorithm", "kernel", "settings", "reason"),
    [
        ("fft", (3, 3), {"stride": (1, 2)}, r"stride 1, but the stride is \(1, 2\)"),
        ("winograd", (3, 5), {}, r"the kernel is \(3, 5\)"),
        ("winograd", (3,), {}, "2D"),
        ("winograd", (3, 3, 3), {}, "2D"),
        ("winograd", (3, 3), {"stride": 2}, r"the stride is \(2, 2\)"),
        ("winograd", (3, 3), {"dilation": 2}, r"the dilation is \(2, 2\)"),
    ],
)
def test_outside_its_range_an_algorithm_says_why(algorithm, kernel, settings, reason):
    x, w = np.ones((1, 1, *[7] * len(kernel))), np.ones((1, 1, *kernel))
    with pytest.raises(NotApplicable, match=reason):
        convolve(x, w, algorithm=algorithm, **settings)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"algorithm": "fast"}, "algorithm must be one of 'direct'.* but got 'fast'"),
        ({"stride": 0}, "stride must be .* but got 0"),
        ({"padding": "full"}, "padding must be .* but got 'full'"),
        ({"groups": 3}, "groups=3"),
        ({"x": "image"}, "x must be .* but got 'image'"),
        ({"w": np.ones((1, 2, 9, 9))}, "larger than the input"),
        ({"padding": 10**6}, "limit of 1 GiB"),
        ({"x": np.broadcast_to(1.0, (1, 2, 10**5, 10**5))}, "limit of 1 GiB"),
    ],
)
def test_a_bad_argument_is_named_and_not_blamed_on_the_algorithm(algorithm, change, message):
    good = {"x": np.ones((1, 2, 5, 5)), "w": np.ones((1, 2, 3, 3)), "algorithm": algorithm}
    with pytest.raises(ValueError, match=message) as raised:
        convolve(**good | change)
    assert not isinstance(raised.value, NotApplicable)


@pytest.mark.parametrize("algorithm", ["gemm", "fft"])
def test_scratch_that_would_exhaust_a_laptop_is_refused(algorithm):
    x, w = np.broadcast_to(1.0, (1, 64, 300, 300)), np.broadcast_to(1.0, (64, 64, 9, 9))
    with pytest.raises(ValueError, match=f"scratch for {algorithm}.*limit of 1 GiB"):
        convolve(x, w, algorithm=algorithm)


@pytest.mark.parametrize(
    "change",
    [{"size": 28}, {"size": (4, 0)}, {"batch": -1}, {"groups": 2}, {"dtype": "int8"},
     {"kernel": 2.5}, {"channels": None}, {"filters": 0}, {"dtype": np.int8},
     {"dtype": np.dtype("int8")}, {"dtype": np.floating}, {"dtype": None}],
)  # fmt: skip
def test_conv_layer_names_a_bad_argument(change):
    with pytest.raises(ValueError, match=f"^{next(iter(change))} must"):
        conv_layer(**{"channels": 4, "size": (8, 8), "filters": 3, "kernel": 3} | change)


@pytest.mark.parametrize(
    ("dtype", "name"),
    [(np.float16, "float16"), (np.float32, "float32"), (np.float64, "float64"),
     (np.dtype("float16"), "float16"), (float, "float64")],
)  # fmt: skip
def test_a_numpy_dtype_makes_the_same_key_as_its_name(dtype, name):
    layer = {"channels": 4, "size": (8, 8), "filters": 3, "kernel": 3}
    assert conv_layer(**layer, dtype=dtype) in {conv_layer(**layer, dtype=name)}


def test_work_that_would_take_hours_is_refused():
    x, w = np.broadcast_to(1.0, (1, 1, 2000, 2000)), np.broadcast_to(1.0, (1, 1, 1000, 1000))
    with pytest.raises(ValueError, match="direct would do .* over the limit of 20,000,000,000"):
        convolve(x, w, algorithm="direct")


def test_the_limit_is_for_each_request_and_free_memory_is_for_all():
    allocator = ScratchAllocator(limit=100, free=250)
    assert [allocator.allocate(100).nbytes for _ in range(2)] == [100, 100]
    with pytest.raises(ScratchRefused, match="over the limit of 100"):
        allocator.allocate(101)
    with pytest.raises(ScratchRefused, match="50 are free"):
        allocator.allocate(51)
    assert allocator.allocate(50).nbytes == 50
