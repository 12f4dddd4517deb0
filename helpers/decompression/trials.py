"""The cases that lesson 4's answers are tried on, smallest first."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from helpers.decompression import decode, lut
from helpers.decompression.arena import Buffer, first_gap
from helpers.decompression.device import ACCURACY, CLASSIFIER, FLASH, RAM, cost
from helpers.decompression.graph import Graph, Node, Tensor
from helpers.decompression.interpreter import MicroInterpreter
from helpers.decompression.model import compressed
from helpers.decompression.review import Column, CompactColumn
from helpers.kit import Call, NotYet, Scenario, Seen
from helpers.kit.compare import as_numbers, kind
from helpers.kit.values import text_of

BY_HAND = [6, 1, 4, 3]


def in_binary(packed: Any) -> str:
    """Bytes, in any of the forms that a learner may give them, as groups of eight bits."""
    if isinstance(packed, str) and re.fullmatch(r"[01]{8}( [01]{8})*", packed):
        raise NotYet(f"That is text. Make each byte a number, as in `int('{packed[:8]}', 2)`.")
    if isinstance(packed, list | tuple) and any(isinstance(item, str) for item in packed):
        raise NotYet('Your list holds text. A byte is a number: `0b101`, or `int("101", 2)`.')
    found = as_numbers(list(packed) if isinstance(packed, bytes | bytearray) else packed)
    if found is None or found.ndim != 1 or (found.size and found.dtype.kind not in "iu"):
        raise NotYet(f"The check needs bytes, or a list of whole numbers, but got {kind(packed)}.")
    if found.size and not 0 <= found.min() <= found.max() <= 255:
        raise NotYet(
            f"A byte is from 0 to 255, but you gave {text_of(found.tolist())}. Give one number for "
            "each eight bits, with its prefix, as in `0b11100001`."
        )
    return f"{len(found)} byte(s): " + " ".join(f"{byte:08b}" for byte in found.tolist())


def by_hand_cases() -> Iterator[Scenario]:
    def run(answer: Any) -> Seen:
        bits, right = in_binary(answer), in_binary(lut.pack(np.array(BY_HAND, np.uint8), 3))
        if bits == right:
            return Seen("bytes that hold 6, 1, 4, 3")
        stream = np.array([*answer, 0, 0], np.uint8)
        read = ", ".join(map(str, lut.unpack(stream, len(BY_HAND), 3)))
        if len(answer) != 2 or read == "6, 1, 4, 3":
            raise NotYet(f"Twelve bits make two bytes, ending in four zeros, but you have {bits}.")
        return Seen(f"bytes that hold {read}", f"You gave {bits}.")

    yield Scenario("Reading four 3-bit indices back from your bytes.", run)


def index_lists() -> Iterator[tuple[list[int], int]]:
    yield from [([6], 3), ([6, 1, 4], 3), ([1, 0, 2, 3], 2), ([3, 0, 0], 2), ([0, 19, 6], 5)]
    yield from [([1, 2, 3], 4), ([0, 0, 0, 0, 1], 2)]
    random = np.random.RandomState(4)
    for count, width in [(8, 3), (11, 1), (5, 4), (7, 6), (19, 7), (100, 3)]:
        yield random.randint(2**width, size=count).tolist(), width


def pack_cases() -> Iterator[Scenario]:
    def run(indices: list[int], width: int, answer: Any) -> str:
        return in_binary(Call(indices, width).run(answer))

    for indices, width in index_lists():
        yield Scenario(f"indices = {indices}\nbit_width = {width}", partial(run, indices, width))


def unpack_cases() -> Iterator[Scenario]:
    for indices, width in index_lists():
        packed = lut.pack(np.array(indices, np.uint8), width)
        label = f"packed = {in_binary(packed)}\ncount = {len(indices)}\nbit_width = {width}"
        yield Scenario(label, Call(packed, len(indices), width).run)


def look_up_cases() -> Iterator[Call]:
    tables = np.array([[-9, 4], [20, 70]], np.int8)
    yield Call(np.array([[0, 1, 1], [1, 0, 1]]), tables, 0)
    yield Call(np.array([[[[0, 1], [1, 1], [1, 0]]]]), tables, 3)
    random = np.random.RandomState(4)
    for shape, axis, entries in [
        ((3, 3), 0, 4),
        ((3, 2, 2, 3), 0, 4),
        ((1, 2, 3, 4), 3, 8),
        ((1, 3, 3, 3), 3, 2),
    ]:
        tables = random.randint(-128, 128, (shape[axis], entries)).astype(np.int8)
        yield Call(random.randint(entries, size=shape).astype(np.int64), tables, axis)


def dense_layer(kernel: Any, packed: str, **options: Any) -> MicroInterpreter:
    """One int8 layer from the classifier, cut down, with the named inputs compressed."""
    node = CLASSIFIER.graph.nodes[-1]
    old_x, old_w, old_bias = (t for t in node.inputs if t)
    assert old_w.quantization and old_bias.quantization
    q = old_w.quantization._replace(scales=old_w.quantization.scales[:1])
    weights = np.array([90, -70, 15, 120], np.int8)[
        np.random.RandomState(4).randint(4, size=(3, 8))
    ]
    w = Tensor((3, 8), "int8", q, weights.tobytes())
    bias = Tensor((3,), "int32", None, np.array([9000, -7000, 3000], np.int32).tobytes())
    x = Tensor((1, 8), "int8", old_x.quantization)
    y = Tensor((1, 3), "int8", node.outputs[0].quantization)
    w, bias = (compressed(t, 2) if n in packed else t for n, t in [("filter", w), ("bias", bias)])
    graph = Graph((x, w, bias, y), (Node("FULLY_CONNECTED", (x, w, bias), (y,)),), (x,), (y,))
    return MicroInterpreter(graph, kernels={"FULLY_CONNECTED": kernel}, **options)


def kernel_cases() -> Iterator[Scenario]:
    x = np.array([[[-120, -90, -128, -60, -100, -20, -128, -75]]], np.int8)

    def output(packed: str, kernel: Any) -> Any:
        return dense_layer(kernel, packed).invoke(x)[0].ravel()

    def two_layers(kernel: Any) -> Any:
        first, second = dense_layer(kernel, "filter"), dense_layer(kernel, "bias")
        return np.concatenate([first.invoke(x)[0].ravel(), second.invoke(x)[0].ravel()])

    def scratch(kernel: Any) -> list[int]:
        plan = dense_layer(kernel, "filter, bias").plan
        return sorted(b.size for b, name in zip(plan.buffers, plan.labels) if name == "scratch")

    def decodings(kernel: Any) -> str:
        calls = []

        def counting(*args: Any, **kwargs: Any) -> Any:
            calls.append(args)
            return decode(*args, **kwargs)

        interpreter = dense_layer(kernel, "filter", decode=counting)
        interpreter.invoke(x)
        first = len(calls)
        interpreter.invoke(x)
        return "decoded on the second inference" if len(calls) > first else "not decoded again"

    yield Scenario("The output of a layer with nothing compressed.", partial(output, ""))
    for packed in ("filter", "bias", "filter and bias"):
        yield Scenario(
            f"The output of a layer with its {packed} compressed.", partial(output, packed)
        )
    yield Scenario("Two layers, both prepared before either runs.", two_layers)
    yield Scenario("The sizes of scratch that prepare asks for, with both compressed.", scratch)
    yield Scenario("Two inferences in a row, with the filter compressed.", decodings)


def place_cases() -> Iterator[Scenario]:
    low, high = Buffer(32, 1, 2, 0), Buffer(48, 1, 3, 64)
    situations = [
        (Buffer(16, 1, 2), []),
        (Buffer(16, 1, 2), [low]),
        (Buffer(16, 3, 4), [low]),
        (Buffer(16, 2, 3), [low]),
        (Buffer(16, 0, 1), [low]),
        (Buffer(16, 0, 0), [low]),
        (Buffer(16, 0, 4), [low]),
        (Buffer(16, 2, 2), [Buffer(32, 0, 4, 0)]),
        (Buffer(64, 1, 1), [Buffer(16, 1, 1, 16)]),
        (Buffer(17, 1, 1), [Buffer(16, 1, 1, 16)]),
        (Buffer(16, 1, 1), [Buffer(1, 1, 1, 0)]),
        (Buffer(16, 1, 2), [Buffer(48, 0, 1, 0), Buffer(32, 2, 3, 32)]),
        (Buffer(16, 1, 2), [low, high]),
        (Buffer(32, 1, 2), [low, high]),
        (Buffer(48, 1, 2), [high, low]),
        (Buffer(16, 1, 2), [Buffer(96, 0, 1, 0), Buffer(16, 2, 3, 32)]),
    ]
    random = np.random.RandomState(4)
    for _ in range(3):
        placed: list[Buffer] = []
        for size, first, life in random.randint(0, [6, 5, 3], (9, 3)).tolist():
            new = Buffer(16 * (size + 1), first, first + life)
            situations.append((new, list(placed)))
            placed.append(new._replace(offset=first_gap(new, placed)))

    def run(new: Buffer, placed: list[Buffer], answer: Any) -> Any:
        return answer(new, list(placed))  # the planner hands over a copy, so sorting it is harmless

    for new, placed in situations:
        listed = ",\n          ".join(map(repr, placed))
        label = f"new = Buffer(size={new.size}, first={new.first}, last={new.last})"
        yield Scenario(f"{label}\nplaced = [{listed}]", partial(run, new, placed))


def widths_cases() -> Iterator[Scenario]:
    def run(widths: Any) -> Seen:
        layers = CLASSIFIER.filters
        if not isinstance(widths, Mapping) or not all(name in layers for name in widths):
            raise NotYet(f"Give a dict whose keys are among {', '.join(layers)}.")
        for name, width in widths.items():
            whole = isinstance(width, int | np.integer) and not isinstance(width, bool)
            if width is not None and not (whole and 1 <= width <= lut.MAX_BIT_WIDTH):
                raise NotYet(
                    f"A width is from 1 to 7, but `{name}` has {text_of(width)}. To leave a layer "
                    "as it is, leave it out."
                )
        found = cost({name: width and int(width) for name, width in widths.items()})
        missed = " and ".join(found.missed())
        return Seen(
            f"misses the budget for {missed}" if missed else "meets all three budgets",
            f"flash: {found.flash:,} bytes (at most {FLASH:,})\n"
            f"RAM for the head: {found.head:,} bytes (at most {RAM:,})\n"
            f"accuracy: {found.accuracy:.1%} (at least {ACCURACY:.0%})",
        )

    yield Scenario("The classifier, clustered and compressed at your widths.", run)


def growth_cases() -> Iterator[Call]:
    for sizes in [(16, 20, 1), (4, 12, 1), (16, 32, 1), (20, 36, 2), (64, 72, 5), (72, 80, 2)]:
        yield Call(*sizes)
    yield from (Call(15, 17, 3), Call(33, 97, 7), Call(48, 48, 4), Call(250, 1001, 2))


def review_cases() -> Iterator[Scenario]:
    def run(values: Any) -> Seen:
        found = as_numbers(values)
        if found is None or found.ndim != 1 or not 1 <= len(found) <= 10_000:
            raise NotYet("Give a list of 1 to 10,000 numbers, such as `[3, 1, 2]`.")
        if not np.isfinite(found).all():
            raise NotYet("Use ordinary numbers. The fault needs no NaN or infinity.")
        old, new = Column(found.tolist()), CompactColumn(found.tolist())
        if old.row_of_largest() != new.row_of_largest():
            return Seen("the two versions disagree")
        note = f"The new version stores {text_of(new.data)}."
        if not new.coded:
            return Seen("they agree, on a column that is not coded", note)
        many = len(new.distinct) > 1
        return Seen(f"they agree, on a coded column{'' if many else ' of one value'}", note)

    yield Scenario("Every method, on a Column and a CompactColumn of your values.", run)
