"""A picture of the memory that the learner's own array touches."""

import math
from typing import Any

from helpers.conv.geometry import Shape
from helpers.group_conv.strided import View, address, assumed_packed, bounds, touched, view_of
from helpers.kit import Figure, draw
from helpers.kit.draw.shapes import SMALL, label_of, rect, text

WIDTH = 820
SMALL_MEMORY = 96  # elements; a larger buffer is summarised
LONGEST_COUNT = 2**28  # elements; counting takes a bit for each
GAP = "…"


def layout(array: Any) -> Figure:
    """What a NumPy array or a CPU PyTorch tensor touches, and what packed strides would read."""
    view = view_of(array)
    heading = f"{view.source}, of shape {view.shape}."
    if not math.prod(view.shape):
        return Figure(_strides(view), f"{heading} It is empty, so it touches no memory.")
    memory, extent = _memory(view)
    guess = assumed_packed(view)
    pair = [
        _values(view, view, "The array"),
        _values(guess, view, "A reader that assumes packed strides"),
    ]
    beside = draw.row(*pair)
    key = draw.legend({"good": "the right element", "bad": "another one; ? is past the end"})
    parts = [_strides(view), memory, beside if beside.width <= WIDTH else draw.column(*pair), key]
    return Figure(draw.column(*parts), f"{heading} {extent} {_verdict(view)}")


def _moving(view: View) -> list[tuple[int, int]]:
    """(size, stride) of each axis that is ever stepped along."""
    return [(size, stride) for size, stride in zip(view.shape, view.strides) if size > 1]


def _verdict(view: View) -> str:
    guess = assumed_packed(view)
    if _moving(view) == _moving(guess):
        return "It is packed, so a reader that assumes so gets the right elements."
    strides = [stride for _, stride in _moving(view)]
    lengths = [abs(stride) for stride in strides if stride]
    low, high = bounds(view)
    stepped = math.prod(size for size, stride in _moving(view) if stride)
    traits = {
        "it leaves gaps": _has_gaps(view),
        "a stride of 0 repeats elements": 0 in strides,
        "it overlaps itself": stepped * view.itemsize > high - low,
        "a negative stride runs backwards": min(strides) < 0,
        "its axes lie in another order": lengths != sorted(lengths, reverse=True),
    }
    why = ", and ".join(words for words, holds in traits.items() if holds)
    beyond = bounds(guess)[1] - view.memory
    overrun = f", and runs {_count(beyond, 'byte')} past the end" if beyond > 0 else ""
    return (
        f"It is not packed{': ' if why else ''}{why}. A reader that assumes packed strides gets "
        f"other elements{overrun}."
    )


def _has_gaps(view: View) -> bool:
    covered = view.itemsize
    for stride, size in sorted((abs(stride), size) for size, stride in _moving(view)):
        if stride > covered:
            return True
        covered += (size - 1) * stride
    return False


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _strides(view: View) -> draw.Drawing:
    def elements(nbytes: int) -> str:
        whole = nbytes % view.itemsize == 0
        return f"{nbytes // view.itemsize:,}" if whole else f"{nbytes / view.itemsize:,.2f}"

    if not view.shape:
        return draw.note("No axes, so no strides.")
    rows = [
        [f"{size:,}", elements(stride), f"{stride:,}", elements(guess)]
        for size, stride, guess in zip(view.shape, view.strides, assumed_packed(view).strides)
    ]
    return draw.grid(
        rows,
        rows=[f"axis {axis}" for axis in range(len(rows))],
        columns=["size", "stride in elements", "stride in bytes", "elements, if packed"],
        tone=lambda _, j: "blue" if j in (1, 2) else "plain",
        cell=24,
    )


def _memory(view: View) -> tuple[draw.Drawing, str]:
    """The buffer with the touched part marked, and a sentence on how much that is."""
    # A field of a record may lie at distances that are not whole elements.
    aligned = not any(n % view.itemsize for n in (view.offset, *(s for _, s in _moving(view))))
    unit, noun = (view.itemsize, "element") if aligned else (1, "byte")
    (low, high), total = (end // unit for end in bounds(view)), view.memory // unit
    start = f"It starts at {noun} {view.offset // unit:,} of a buffer of {total:,}"
    if high - low > LONGEST_COUNT:
        words = f"{start}, and spans {_count(high - low, noun)}: too many to count one by one."
        return _band([(low, high, "blue")], total, noun, {"blue": "its span"}), words
    bits = touched(view, unit)
    words = f"{start}, and touches {bits.bit_count():,} of them."
    if aligned and total <= SMALL_MEMORY:
        return _cells(view, range(total), low, bits, "Memory"), words
    key = {"focus": "all touched", "blue": "partly touched", "plain": "not touched"}
    band = _band(_stretches(bits, low, high), total, noun, key)
    if not aligned:
        return band, words
    first = max(0, min(view.offset // unit - 8, total - 32))
    close_up = _cells(view, range(first, first + 32), low, bits, "Close up, at the pointer")
    return draw.column(band, close_up), words


def _stretches(bits: int, low: int, high: int) -> list[tuple[int, int, str]]:
    """The span in at most 64 stretches, each with a tone for how much of it is touched."""
    raw, step = bits.to_bytes(-(-(high - low) // 8), "little"), -(-(high - low) // 512)
    found = []
    for i in range(0, len(raw), step):
        first, end = low + 8 * i, min(low + 8 * (i + step), high)
        if count := int.from_bytes(raw[i : i + step], "little").bit_count():
            found.append((first, end, "focus" if count == end - first else "blue"))
    return found


def _band(
    stretches: list[tuple[int, int, str]], total: int, noun: str, key: dict[str, str]
) -> draw.Drawing:
    length, joined = 720, stretches[:1]
    for first, end, tone in stretches[1:]:
        if joined[-1][1:] == (first, tone):
            first = joined.pop()[0]
        joined.append((first, end, tone))
    body = rect(0, 0, length, 26) + text(0, 38, "0", "start", SMALL)
    body += text(length, 38, _count(total, noun), "end", SMALL)
    for first, end, tone in joined:
        body += rect(length * first / total, 0, length * (end - first) / total, 26, tone)
    return draw.column(
        draw.titled("Memory", draw.Drawing(length, 46, body)), draw.legend(key), gap=2
    )


def _cells(view: View, places: range, low: int, bits: int, title: str) -> draw.Drawing:
    """These elements of the buffer. `bits` tells which are touched, counting from `low`."""
    shift = places[0] - low
    near = (bits >> shift if shift >= 0 else bits << -shift) & (1 << len(places)) - 1
    labels = [_label(view, place * view.itemsize) for place in places]

    def wrapped(across: int) -> draw.Drawing:
        def tone(i: int, j: int) -> str:
            if places[i * across + j] * view.itemsize == view.offset:
                return "purple"
            return "focus" if near >> (i * across + j) & 1 else "plain"

        rows = [labels[i : i + across] for i in range(0, len(labels), across)]
        return draw.grid(rows, title, rows=[f"{place:,}:" for place in places[::across]], tone=tone)

    grid = next((grid for grid in map(wrapped, (16, 8)) if grid.width <= WIDTH), wrapped(4))
    key = {"purple": "the pointer: its first element", "focus": "touched", "plain": "not touched"}
    return draw.column(grid, draw.legend(key), gap=6)


def _label(view: View, at: int) -> str:
    if at + view.itemsize > view.memory:
        return "?"
    words = label_of(view.value_at(at))
    words = "".join(letter if letter.isprintable() else " " for letter in words)
    return words if len(words) <= 9 else words[:8] + GAP


def _ends(count: int, most: int) -> list[int | None]:
    """0 to count - 1, with None in place of the middle if there are too many."""
    return [*range(count)] if count <= most else [*range(most - 3), None, count - 2, count - 1]


def _values(reader: View, truth: View, title: str) -> draw.Drawing:
    """What `reader` gets, with a row for each index of the leading axes."""
    leading, last = truth.shape[:-1], truth.shape[-1] if truth.shape else 1
    starts: list[Shape | None] = [
        None if row is None else _unravel(row, leading) for row in _ends(math.prod(leading), 8)
    ]
    indices = [
        [None if start is None or j is None else (*start, j) for j in _ends(last, 6)]
        for start in starts
    ]

    def tone(i: int, j: int) -> str:
        if (index := indices[i][j]) is None:
            return "empty"
        if reader is truth:
            return "blue"
        return "good" if address(reader, index) == address(truth, index) else "bad"

    return draw.grid(
        [
            [GAP if at is None else _label(reader, address(reader, at)) for at in row]
            for row in indices
        ],
        title,
        rows=[str(list(start)) if start else "" for start in starts],
        tone=tone,
    )


def _unravel(row: int, shape: Shape) -> Shape:
    # Not np.unravel_index: a broadcast may have more rows than its integers can count.
    return tuple(row // math.prod(shape[axis + 1 :]) % size for axis, size in enumerate(shape))
