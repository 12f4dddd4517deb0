import numpy as np
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import array_shapes

from helpers.decompression import decode, encode
from helpers.decompression.model import lut
from helpers.decompression.runtime import codec
from helpers.decompression.runtime.clustering import cluster
from helpers.decompression.runtime.codec import BLOCK, TYPES, by_channel

widths, axes = st.integers(1, 7), st.sampled_from([None, 0, -1])
shapes, seeds = array_shapes(max_dims=4, max_side=5), st.integers(0, 2**31)


@given(st.binary(min_size=1, max_size=40), widths, st.data())
def test_the_fast_unpack_and_pack_agree_with_the_obvious_ones(packed, width, data):
    count = data.draw(st.integers(1, 8 * len(packed) // width))
    indices = codec.unpack(np.frombuffer(packed, np.uint8), count, width)
    assert indices.tolist() == lut.unpack(packed, count, width)
    assert codec.pack(indices, width) == lut.pack(indices.tolist(), width)


@given(shapes, widths, axes, st.sampled_from(TYPES), seeds)
def test_round_trip(shape, width, axis, dtype, seed):
    random = np.random.default_rng(seed)
    pool = random.integers(-(2**62), 2**62, 2**width) if dtype != "bool" else np.arange(2)
    tensor = random.choice(pool.astype(dtype), shape[::-1]).T  # not contiguous
    packed, table = encode(tensor, bit_width=width, channel_axis=axis)
    assert len(packed) == np.ceil(tensor.size * width / 8)
    for form in (table, table.reshape(-1, 2**width)):
        back = decode(packed, form, shape=shape, bit_width=width, channel_axis=axis)
        np.testing.assert_array_equal(back, tensor, strict=True)
    np.testing.assert_array_equal(lut.decode(packed, table, shape, width, axis), tensor)
    obvious = lut.encode(tensor, width, axis)
    assert (obvious.packed, obvious.table.tobytes()) == (packed, table.tobytes())


@pytest.mark.parametrize("axis", [None, 0, 1])
@pytest.mark.parametrize("width", [1, 3, 7])
def test_round_trip_across_blocks(width, axis):
    tensor = np.random.default_rng(0).integers(2**width, size=(7, BLOCK // 3), dtype=np.int32)
    tensor = tensor.reshape(-1, 7) if axis == 1 else tensor
    if axis is not None:
        tensor += 1000 * np.indices(tensor.shape, np.int32)[axis]
    packed, table = encode(tensor, bit_width=width, channel_axis=axis)
    back = decode(packed, table, shape=tensor.shape, bit_width=width, channel_axis=axis)
    assert np.array_equal(back, tensor)


def test_a_scalar_and_special_floats():
    packed, table = encode(np.int8(5), bit_width=1)
    assert decode(packed, table, shape=(), bit_width=1) == np.array(5)
    odd = np.array([np.nan, np.inf, 1, np.nan], np.float32)
    np.testing.assert_array_equal(decode(*encode(odd, bit_width=2), shape=[4], bit_width=2), odd)


CUBE = np.arange(24, dtype=np.int8).reshape(2, 3, 4)


@pytest.mark.parametrize(
    ("tensor", "options", "message"),
    [
        (CUBE, {"bit_width": 4}, "has 24, but bit_width=4 can index only 16.*bit_width=5"),
        (CUBE, {"bit_width": 2, "channel_axis": 0}, "distinct values: channel 0 of tensor has 12"),
        (np.arange(200), {"bit_width": 7}, "Cluster the values first.$"),
        (CUBE, {"bit_width": 0}, "bit_width must be a whole number from 1 to 7, but got 0"),
        (CUBE, {"bit_width": 8}, "from 1 to 7, but got 8"),
        (CUBE, {"bit_width": 5, "channel_axis": 1}, "but got 1. The format has no middle"),
        (CUBE, {"bit_width": 5, "channel_axis": "last"}, "channel_axis must be None"),
        (CUBE / 2, {"bit_width": 5}, "but got float64"),
        (CUBE[:0], {"bit_width": 5}, r"shape \(0, 3, 4\)"),
        ("abc", {"bit_width": 5}, "tensor must be a rectangular array"),
    ],
)
def test_encode_refuses(tensor, options, message):
    with pytest.raises(ValueError, match=message):
        encode(tensor, **options)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"packed": b"\x9d"}, "too short: 4 indices of 3 bits need 2 bytes, but it has 1"),
        ({"packed": "9d50"}, "packed must be bytes"),
        ({"table": np.arange(7)}, "index 7, which is beyond a table of 7"),
        ({"table": np.arange(8), "channel_axis": 0}, "index 7, which is beyond a table of 4"),
        ({"table": np.arange(9), "channel_axis": 1}, "each of the 2 channel"),
        ({"table": np.arange(16).reshape(2, 8)}, "each of the 1 channel"),
        ({"table": np.arange(0)}, "at least one"),
        ({"bit_width": 8}, "bit_width"),
        ({"shape": (2, -2)}, "but got -2"),
        ({"shape": (10**6, 10**6)}, "too large: the limit is 134,217,728"),
        ({"shape": (1, 4, 1), "channel_axis": 1}, "no middle channel axis"),
    ],
)
def test_decode_refuses(change, message):
    good = {"packed": b"\x9d\x50", "table": np.arange(8), "shape": (2, 2), "bit_width": 3}
    assert decode(**good).tolist() == [[4, 7], [2, 5]]
    with pytest.raises(ValueError, match=message):
        decode(**{**good, **change})


@given(shapes, widths, axes, st.sampled_from(["int8", "float32"]), seeds)
def test_clustering_stays_within_each_channel_and_can_be_encoded(shape, width, axis, dtype, seed):
    tensor = np.random.default_rng(seed).uniform(-128, 127, shape).astype(dtype)
    clustered = cluster(tensor, bit_width=width, channel_axis=axis)
    assert (clustered.shape, clustered.dtype) == (tensor.shape, tensor.dtype)
    for before, after in zip(by_channel(tensor, axis), by_channel(clustered, axis)):
        assert len(set(after)) <= 2**width
        assert before.min() - 1e-4 <= after.min() and after.max() <= before.max() + 1e-4
        if len(set(before)) <= 2**width:
            np.testing.assert_allclose(after, before, atol=1e-4)


def test_clustering_finds_the_obvious_groups():
    tensor = np.array([[-100, -98, 5, 6, 10, -99], [1, 2, 3, 120, 126, 2]], np.int8)
    expected = [[-99, -99, 7, 7, 7, -99], [2, 2, 2, 123, 123, 2]]
    assert cluster(tensor, bit_width=1, channel_axis=0).tolist() == expected
    with pytest.raises(ValueError, match="finite"):
        cluster(np.array([np.nan], np.float32), bit_width=1)
