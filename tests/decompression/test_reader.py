import contextlib
import struct
from dataclasses import replace

import numpy as np
import pytest
import tflite
from flatbuffers.table import Table
from hypothesis import given, settings, strategies as st

from helpers.decompression import load_model
from helpers.decompression.runtime.network import Model
from helpers.decompression.tflite_file.reader import _lut_tensors, _offline_plan
from tests.decompression.cases import HERE
from tools.make_digits_recordings import compression_metadata

FILES = {path.stem: path.read_bytes() for path in sorted((HERE / "models").glob("*.tflite"))}
PACKED = FILES["digits_3_bits"]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "a model.tflite"

    def load_bytes(raw):
        path.write_bytes(raw)
        return load_model(str(path))

    return load_bytes


def patched(raw, position, layout, value):
    raw = bytearray(raw)
    struct.pack_into(layout, raw, position, value)
    return raw


def vector(table, slot):
    """Where a vector's items begin. Its length is in the four bytes before."""
    return table._tab.Vector(table._tab.Offset(4 + 2 * slot))


def test_paths_that_hold_no_model(tmp_path):
    with pytest.raises(FileNotFoundError, match="nothing.tflite does not exist"):
        load_model(tmp_path / "nothing.tflite")
    with pytest.raises(FileNotFoundError, match="is not a file"):
        load_model(tmp_path)
    with pytest.raises(ValueError, match="path must be the path of a .tflite file, not a bytes"):
        load_model(PACKED)


ROOT = tflite.Model.GetRootAs(PACKED)
MAIN = ROOT.Subgraphs(0)
FILTER = MAIN.Tensors(MAIN.Operators(5).Inputs(1))
BIAS = MAIN.Tensors(MAIN.Operators(5).Inputs(2))
METADATA = ROOT.Buffers(ROOT.Metadata(ROOT.MetadataLength() - 1).Buffer())


def lut_field(entry, slot):
    """Where a field of the compression metadata is, for one of the compressed tensors."""
    start = vector(METADATA, 0)
    table = Table(PACKED, start + struct.unpack_from("<I", PACKED, start)[0])
    for field, item in [(1, 0), (0, entry)]:
        table = Table(PACKED, table.Indirect(table.Vector(table.Offset(4 + 2 * field)) + 4 * item))
    return table.Pos + table.Offset(4 + 2 * slot)


TABLE = ROOT.Buffers(PACKED[lut_field(0, 1)])
DAMAGE = {
    "from 1 to 7, but got 8": patched(PACKED, lut_field(0, 2), "<B", 8),
    "from 1 to 7, but got 0": patched(PACKED, lut_field(0, 2), "<B", 0),
    "twice": patched(PACKED, lut_field(0, 0), "<i", PACKED[lut_field(1, 0)]),
    "beyond a table of 4": patched(PACKED, vector(TABLE, 0) - 4, "<I", TABLE.DataLength() // 2),
    "the file is empty": b"",
    "not a .tflite file": b"PK\x03\x04 some other kind of file",
    "truncated": PACKED[:9000],
    "absurd shape": patched(PACKED, vector(MAIN.Tensors(0), 0), "<i", 2**31 - 1),
    "cannot be negative": patched(PACKED, vector(MAIN.Tensors(0), 0), "<i", -1),
    "absurd length for Tensors": patched(PACKED, vector(MAIN, 0) - 4, "<I", 2**31),
    "absurd size": patched(PACKED, vector(ROOT.Buffers(FILTER.Buffer()), 0) - 4, "<I", 2**31),
    "packed is too short": patched(PACKED, vector(ROOT.Buffers(FILTER.Buffer()), 0) - 4, "<I", 9),
    "buffer is short": patched(PACKED, vector(ROOT.Buffers(BIAS.Buffer()), 0) - 4, "<I", 9),
    "names tensor 99": patched(PACKED, vector(MAIN.Operators(1), 1), "<i", 99),
    "has 48 scales": patched(PACKED, vector(FILTER, 0), "<i", 47),
    "lacks an input": patched(PACKED, vector(MAIN.Operators(1), 1), "<i", -1),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_the_cause_is_named(load, cause):
    with pytest.raises(ValueError, match=f"Cannot load a model.tflite: .*{cause}"):
        load(DAMAGE[cause])


@given(st.sampled_from(list(FILES)), st.data())
def test_a_truncated_file_is_refused(load, name, data):
    raw = FILES[name]
    keep = data.draw(st.integers(8, len(raw) - 4) | st.integers(len(raw) - 64, len(raw) - 4))
    with pytest.raises(ValueError, match="truncated"):
        load(raw[:keep])


@settings(max_examples=250)
@given(st.sampled_from(list(FILES)), st.integers(0, 2**31))
def test_a_damaged_file_runs_or_raises_value_error(load, name, seed):
    random, raw = np.random.default_rng(seed), bytearray(FILES[name])
    for position in random.integers(len(raw), size=3):
        raw[position] = random.choice([0, 1, 127, 255, random.integers(256)])
    with contextlib.suppress(ValueError):
        model = load(raw)
        head = model.plan().head
        assert head % 16 == 0
        if head < 2**20:
            output = model.run(*(np.ones(t.shape, np.int8) for t in model.graph.inputs))
            assert np.size(output[0]) <= head


@pytest.mark.parametrize("second, in_doubt", [([], False), ([(0, 1, 2)], True)])
def test_compressed_tensors_in_another_subgraph_put_the_head_in_doubt(load, second, in_doubt):
    tables = _lut_tensors(METADATA.DataAsNumpy().data, MAIN.TensorsLength())
    listed = compression_metadata([(i, *table) for i, table in tables.items()], second)
    pointer = METADATA._tab.Pos + METADATA._tab.Offset(4)
    raw = patched(PACKED, pointer, "<I", len(PACKED) - pointer)  # to the end of the file
    plan = load(raw + struct.pack("<I", len(listed)) + listed).plan()
    assert ("Another subgraph has compressed tensors" in repr(plan)) == in_doubt


def test_offsets_fixed_by_the_file(load):
    graph = load(FILES["dilated_int8"]).graph
    fixed = [512 if tensor in graph.inputs else -1 for tensor in graph.tensors]
    metadata = np.array([1, 0, len(fixed), *fixed], "<i4").tobytes()
    plan = Model(replace(graph, offsets=_offline_plan(metadata, graph.tensors)), 0).plan()
    assert (plan.buffers[0].offset, plan.head) == (512, 512 + 96)
