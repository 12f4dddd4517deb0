"""The explorers of lesson 3."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np

from helpers.algorithm_search import AutoTuneMap, CostModel, MIOpen, example
from helpers.algorithm_search.figures import MB
from helpers.algorithm_search.forecasts import forecast, key_without
from helpers.algorithm_search.measured import LAYERS, candidates, recorded_clock
from helpers.algorithm_search.model import autotune, miopen
from helpers.algorithm_search.model.library import Call
from helpers.aliases import forward
from helpers.conv.forward import windows
from helpers.kit import Choice, Explorer, Figure, Slider, draw

__getattr__ = forward(__name__)


def unrolling() -> Explorer:
    """A small image beside its im2col matrix."""

    def picture(window: int, kernel: int, stride: int, channels: int) -> Figure:
        layer = example(
            batch=1, channels=channels, size=(4, 5), kernel=kernel, stride=stride, padding=0
        )
        x = np.arange(1, 20 * channels + 1).reshape(layer.shapes[0])
        matrix = windows(x, layer.geometry).reshape(channels * kernel**2, -1)
        chosen = matrix[:, window - 1 : window]  # empty if there is no such window
        finding = f"Window {window} of {matrix.shape[1]} becomes column {window}."
        if not chosen.size:
            finding = (
                f"These settings make only {matrix.shape[1]} windows, so none is number {window}."
            )

        def plane(values: Any, title: str) -> draw.Drawing:
            def tone(i: int, j: int) -> str:
                return "focus" if values[i, j] in chosen else "blue"

            return draw.grid(values, title, tone=tone, cell=22, min_width=26)

        image = draw.column(*(plane(p, f"Channel {i}") for i, p in enumerate(x[0], 1)))
        columns = draw.grid(
            matrix,
            "The im2col matrix",
            tone=lambda i, j: "focus" if j == window - 1 else "plain",
            columns=range(1, matrix.shape[1] + 1),
            cell=20,
            min_width=26,
        )
        return Figure(
            draw.row(image, columns, gap=48),
            f"{finding} The image has {x.size} values, and the matrix "
            f"{len(matrix)}×{matrix.shape[1]} = {matrix.size}.",
        )

    return Explorer(
        picture,
        window=Slider("Window", range(1, 13), 1),
        kernel=Slider("Kernel", range(2, 4), 2),
        stride=Slider("Stride", range(1, 3), 1),
        channels=Slider("Channels", range(1, 3), 1),
    )


def room(find: miopen.Find = miopen.find) -> Explorer:
    """What Find makes of a buffer of each size, by our recorded times."""

    def picture(available: int, name: str) -> Figure:
        layer = LAYERS[name]
        able = candidates(layer)
        results = find(layer, able, available, partial(recorded_clock, layer=layer))
        times = {result.algorithm: result.elapsed_ms for result in results}
        winner = results[0].algorithm
        tones = {each.name: "blue" if each.name in times else "empty" for each in able}
        tones[winner] = "good"
        needs = draw.bars(
            {each.name: each.scratch_size(layer) / MB for each in able},
            "What each candidate needs",
            unit="MB",
            tone=tones,
            limit=(available / MB, "available"),
            maximum=24,
            length=220,
        )
        slowest = max(recorded_clock(each, layer) for each in able)
        found = draw.bars(
            times, "What Find returns", unit="ms", tone=tones, maximum=slowest, length=200
        )
        caption = f"With {available / MB:g} MB available, {winner} wins on {name}."
        if skipped := [each.name for each in able if each.name not in times]:
            caption += f" No room for {' or '.join(skipped)}."
        return Figure(draw.row(needs, found), caption)

    return Explorer(
        picture,
        available=Slider("Available", {f"{n} MB": n * MB for n in range(0, 25, 2)}, 24 * MB),
        name=Choice("Layer", list(LAYERS), "blur"),
    )


def short_key() -> Explorer:
    """Two layers that differ only in a field that the key has lost."""
    others: dict[str, Any] = {
        "batch": 1,
        "channels": 8,
        "size": (14, 14),
        "stride": 2,
        "dtype": "float64",
    }

    def picture(field: str, ours_first: bool) -> Figure:
        tf, pair = key_without(field), [example(), example(**{field: others[field]})]
        columns: list[list[draw.Box | None]] = [[], [], []]
        for i, layer in enumerate(pair if ours_first else pair[::-1]):
            name, given, needed = forecast(tf, layer)
            best = key_without("").plan(layer)[0]
            if needed is None:
                finding, tone = f"{name} does not apply", "bad"
            elif given < needed:
                finding, tone = f"too little scratch:\nit needs {needed / MB:.2f} MB", "bad"
            elif name != best:
                finding, tone = f"right, but slower\nthan {best}", "focus"
            elif given > needed:
                finding, tone = f"right, but\n{(given - needed) / MB:.2f} MB go unused", "focus"
            else:
                finding, tone = "right", "good"
            config = f"{'hit' if i else 'miss'}: {name}\nwith {given / MB:.2f} MB"
            columns[0].append(draw.Box(f"{field} = {getattr(layer, field)}", "blue", f"x{i}"))
            columns[1].append(draw.Box(config, "plain", f"config{i}"))
            columns[2].append(draw.Box(finding, tone, f"y{i}"))
        arrows = [pair for i in "01" for pair in [(f"x{i}", f"config{i}"), (f"config{i}", f"y{i}")]]
        return Figure(
            draw.boxes(columns, arrows, headings=["Call", "The config it gets", "Result"]),
            f"With no {field} in the key, the second call gets the first one's config. Result: "
            + finding.replace("\n", " ")
            + ".",
        )

    return Explorer(
        picture,
        field=Choice("Drop from the key", list(others), "channels"),
        ours_first=Choice(
            "Order of the two calls", {"one way": False, "the other way": True}, False
        ),
    )


def close_race(vote: Any = autotune.vote) -> Explorer:
    """Which algorithm many separate processes settle on, when timings are noisy."""
    layer, processes = example(batch=2), 200
    costs = {each.name: CostModel()(each, layer) for each in MIOpen().candidates(Call(layer))}
    names, fastest = list(costs), min(costs, key=costs.__getitem__)
    jitter = np.random.default_rng(0).standard_normal((processes, 50, len(costs)))

    def picture(noise: float, threshold: int) -> Figure:
        times = np.log(list(costs.values())) + noise * jitter  # as CostModel(noise) gives them
        settled, searches = Counter(dict.fromkeys(names, 0)), 0
        for winners in times.argmin(-1).tolist():
            cache = AutoTuneMap(threshold, vote)
            while cache.find("layer") is None:
                cache.insert("layer", names[winners[cache.inserts % len(winners)]])
            settled[cache.find("layer")] += 1
            searches += cache.inserts
        labels = {name: f"{name} ({costs[name]:.2f} ms)" for name in names}
        chart = draw.bars(
            {labels[name]: settled[name] for name in names},
            f"What {processes} processes settle on",
            unit="",
            tone={labels[name]: "good" if name == fastest else "focus" for name in names},
            maximum=processes,
        )
        return Figure(
            chart,
            f"{processes - settled[fastest]} of {processes} settle on a slower algorithm. Searches "
            f"per process: {searches / processes:.1f}.",
        )

    return Explorer(
        picture,
        noise=Slider("Timing noise", {f"{n}%": n / 100 for n in (0, 5, 10, 20, 30)}, 0.2),
        threshold=Slider("Threshold", range(1, 4), 1),
    )
