"""`decode` against a bare `table[indices]`: `python -m tools.bench_decode`."""

import statistics
import timeit
from collections.abc import Callable

import numpy as np

from helpers.decompression import decode
from helpers.decompression.runtime.codec import pack

WIDTHS, MILLION = (2, 3, 4, 7), 1_000_000


def best_ms(*calls: Callable[[], object], rounds: int) -> list[float]:
    """The best time of each call. They take turns, so that a busy moment hits all alike."""
    times = [[timeit.timeit(call, number=1) for call in calls] for _ in range(rounds)]
    return [1000 * min(column) for column in zip(*times)]


def measure(count: int, width: int, rounds: int) -> list[float]:
    """Milliseconds for the bare look-up, decode with one table, and decode with 100."""
    random = np.random.default_rng(width)
    indices = random.integers(2**width, size=count, dtype=np.intp)  # NumPy's fastest kind of index
    tables = random.integers(-128, 128, (100, 2**width), dtype=np.int8)
    packed, table, shape = pack(indices.astype(np.uint8), width), tables[0], (count // 100, 100)
    return best_ms(
        lambda: table[indices],
        lambda: decode(packed, table, shape=shape, bit_width=width),
        lambda: decode(packed, tables, shape=shape, bit_width=width, channel_axis=1),
        rounds=rounds,
    )


def main() -> None:
    print("decode, int8, best times in ms")
    print("bits  bare, 1M  decode, 1M  ratio  per channel, 1M  decode, 10M  10M / 1M")
    ratios = []
    for width in WIDTHS:
        bare, single, channels = measure(MILLION, width, rounds=25)
        large = measure(10 * MILLION, width, rounds=4)[1]
        ratios.append(single / bare)
        print(
            f"{width:4}  {bare:8.2f}  {single:10.2f}  {ratios[-1]:5.2f}  {channels:15.2f}  "
            f"{large:11.1f}  {large / single:8.1f}"
        )
    print(f"geometric mean of the ratios: {statistics.geometric_mean(ratios):.2f} (target: 4)")


if __name__ == "__main__":
    main()
