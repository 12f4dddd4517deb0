"""What searches cost when image sizes vary, in simulated time."""

from collections.abc import Callable, Sequence
from typing import Any

from helpers.algorithm_search.examples import BUDGET_MS, CROPS
from helpers.algorithm_search.forecasts import time_for, time_spent
from helpers.conv.geometry import Shape
from helpers.kit import Figure, draw


def running_time(runs: dict[str, Sequence[tuple[int, int]]]) -> Figure:
    """Simulated time, as the lesson's layer meets each list of image sizes."""
    series, counts = {}, []
    for name, sizes in runs.items():
        total, seen = [0.0], set()
        for size in map(tuple, sizes):
            searching, running = time_for(size)
            total.append(total[-1] + running + (0 if size in seen else searching))
            seen.add(size)
        series[name] = (range(len(total)), total)
        counts.append(f"{len(seen)} ({name})")
    chart = draw.lines(series, x_label="calls", y_label="simulated time so far (ms)")
    return Figure(chart, f"Searches run: {', '.join(counts)}.")


def padding(padded: Callable[[int, int], Sequence[int]]) -> Figure:
    """Where the time goes when every crop is padded by this rule, and when all are made 48x48."""
    largest: list[Shape] = [(48, 48)] * len(CROPS)
    runs = {"all 48×48": largest, "padded": [tuple(padded(*crop)) for crop in CROPS]}
    charts, counts = [], []
    for name, sizes in runs.items():
        searching, running = time_spent(sizes)
        times = {"searches": searching, "real runs": running, "in all": searching + running}
        tones = dict.fromkeys(times, "blue")
        tones["in all"] = "bad" if times["in all"] > BUDGET_MS else "good"
        options: Any = {"limit": (BUDGET_MS, "budget"), "maximum": 2000, "length": 200}
        charts.append(draw.bars(times, name.capitalize(), unit="ms", tone=tones, **options))
        counts.append(f"{len(set(sizes))} ({name})")
    return Figure(
        draw.row(*charts),
        f"Searches run: {', '.join(counts)}, where no padding makes {len(set(CROPS))}.",
    )
