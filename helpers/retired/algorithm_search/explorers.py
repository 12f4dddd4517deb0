"""Explorers of earlier editions of lesson 3, all in simulated time."""

from helpers.algorithm_search import ALGORITHMS, CostModel, MIOpen, RocmBefore, example
from helpers.algorithm_search.figures import MB
from helpers.algorithm_search.forecasts import forecast
from helpers.algorithm_search.model import miopen
from helpers.algorithm_search.model.errors import ScratchRefused
from helpers.algorithm_search.model.library import Call
from helpers.algorithm_search.repairs import AssumeZero, SearchAgain, WorstCase
from helpers.kit import Choice, Explorer, Figure, Slider, draw

LIMITS = {f"{half / 2:g} MB": half * MB // 2 for half in range(21)}


def race() -> Explorer:
    """The time and the scratch of each algorithm, as the layer changes."""

    def picture(kernel: int, stride: int, batch: int, filters: int) -> Figure:
        layer = example(kernel=kernel, stride=stride, batch=batch, filters=filters)
        able = MIOpen().candidates(Call(layer))
        times = {each.name: CostModel()(each, layer) for each in able}
        sizes = {each.name: each.scratch_size(layer) / MB for each in able}
        fastest, hungriest = min(times, key=times.__getitem__), max(sizes, key=sizes.__getitem__)
        charts = [
            draw.bars(
                values,
                title,
                unit=unit,
                tone={name: tone if name == marked else "blue" for name in values},
                length=210,
            )
            for values, title, unit, marked, tone in [
                (times, "Simulated time", "ms", fastest, "good"),
                (sizes, "Scratch", "MB", hungriest, "focus"),
            ]
        ]
        caption = f"Fastest: {fastest}. Most scratch: {hungriest}."
        if absent := [name for name in ALGORITHMS if name not in times]:
            caption += f" Not applicable: {' and '.join(absent)}."
        return Figure(draw.row(*charts), caption)

    return Explorer(
        picture,
        kernel=Slider("Kernel", [3, 5, 7, 9], 5),
        stride=Slider("Stride", range(1, 3), 1),
        batch=Slider("Batch", [1, 2, 4, 8, 16, 32], 16),
        filters=Slider("Filters", [4, 8, 16, 32, 64], 32),
    )


def limit(find: miopen.Find = miopen.find) -> Explorer:
    """Time against scratch, and what Find makes of each amount of memory."""
    layers = {"our 5×5 layer": example(), "a small 3D layer": example(size=(16, 16, 16), kernel=3)}

    def picture(available: int, name: str) -> Figure:
        layer, clock = layers[name], CostModel()
        able = MIOpen().candidates(Call(layer))
        results = find(layer, able, available, lambda algorithm: clock(algorithm, layer))
        tones = {each.name: "empty" for each in able}
        tones |= {r.algorithm: "blue" if i else "good" for i, r in enumerate(results)}
        words = {"empty": "{} (no room)", "blue": "{}", "good": "{} (wins)"}
        labels = {key: words[tone].format(key) for key, tone in tones.items()}
        points = {labels[a.name]: (a.scratch_size(layer) / MB, clock(a, layer)) for a in able}
        chart = draw.scatter(
            points,
            x_label="scratch needed (MB)",
            y_label="simulated time (ms)",
            tone={labels[key]: tone for key, tone in tones.items()},
            corner=(11, 1.1 * max(time for _, time in points.values())),
            x_limit=(available / MB, "available"),
        )
        finding = "nothing fits, so the layer cannot run"
        if results:
            finding = f"{results[0].algorithm} wins, in {results[0].elapsed_ms:.1f} ms"
        return Figure(chart, f"With {available / MB:g} MB available, {finding}.")

    return Explorer(
        picture,
        available=Slider("Available", LIMITS, 10 * MB),
        name=Choice("Layer", list(layers), "our 5×5 layer"),
    )


def evidence() -> Explorer:
    """What Find reported for a layer, and how the real run went, before the change."""

    def picture(kernel: int, stride: int, batch: int) -> Figure:
        layer = example(kernel=kernel, stride=stride, batch=batch)
        best = RocmBefore().search(Call(layer))
        name, given, needed = forecast(RocmBefore(), layer)
        result = "right" if given >= (needed or 0) else "NaN" if name == "fft" else "a crash"
        fields = best._replace(elapsed_ms=round(best.elapsed_ms, 3))._asdict()
        report = "\n".join(f"{field} = {value!r}" for field, value in fields.items())
        steps = [
            draw.Box(report, "blue", "find"),
            draw.Box("?", "empty"),
            draw.Box(result, "good" if result == "right" else "bad", "run"),
        ]
        headings = ["The best result of Find", "The config", "The real run"]
        return Figure(
            draw.boxes(
                [[step] for step in steps], [("find", "?"), ("?", "run")], headings=headings
            ),
            f"With a {kernel}×{kernel} kernel, stride {stride} and a batch of {batch}, {name} "
            f"wins, and the result is {result}.",
        )

    return Explorer(
        picture,
        kernel=Slider("Kernel", [1, 3, 5, 7], 5),
        stride=Slider("Stride", range(1, 3), 1),
        batch=Slider("Batch", [1, 4, 16], 16),
    )


def repairs() -> Explorer:
    """What each way of doing without a stored size costs over five calls."""
    classes = {"assume 0": AssumeZero, "worst case": WorstCase, "search again": SearchAgain}

    def picture(batch: int, limit: int) -> Figure:
        layer, tones = example(batch=batch), []
        rows: list[list[object]] = []
        for cls in classes.values():
            tf = cls(limit=limit)
            try:
                for _ in range(5):
                    name, given, needed = forecast(tf, layer)
            except ScratchRefused:
                rows.append([f"{tf.log[-1].size / MB:.2f} MB", "", "", "refused"])
                tones.append(["bad", "empty", "empty", "bad"])
                continue
            assert needed is not None
            ms = 5 * CostModel()(ALGORITHMS[name], layer) + sum(event.ms for event in tf.log)
            short = given < needed
            harm = "NaN" if name == "fft" else "memory fault"
            time = "" if short else f"{ms:.1f} ms"
            searches = f"1 + {tf.searches - 1}" if tf.searches > 1 else "1"
            rows.append([f"{given / MB:.2f} MB", searches, time, harm if short else "right"])
            tones.append([
                "bad" if short else "focus" if given > needed else "plain",
                "focus" if tf.searches > 1 else "plain",
                "empty" if short else "focus" if tf.searches > 1 else "plain",
                "bad" if short else "good",
            ])  # fmt: skip
        grid = draw.grid(
            rows,
            rows=list(classes),
            columns=["scratch asked for", "searches", "simulated time", "result"],
            tone=lambda i, j: tones[i][j],
            min_width=130,
            cell=32,
        )
        return Figure(
            draw.column(grid, draw.legend({"focus": "wasteful", "bad": "fails"})),
            f"Five calls on our layer with a batch of {batch} and a limit of {limit / MB:g} MB. "
            f"The winner is {name}, which needs {(needed or 0) / MB:.2f} MB. Each way searches "
            "once to choose it, and the last searches again in every call, for the size.",
        )

    return Explorer(
        picture,
        batch=Slider("Batch", [1, 2, 4, 8, 16], 16),
        limit=Slider("Limit", {f"{n} MB": n * MB for n in (0, 4, 8)}, 8 * MB),
    )
