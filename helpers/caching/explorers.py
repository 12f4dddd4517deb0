"""The explorers of lesson 1."""

import random

from helpers.caching import conv1d, fresh, outcome, recordings
from helpers.caching.checks import PADDINGS
from helpers.caching.figures import against
from helpers.caching.model.histories import DIGITS, ramp
from helpers.conv.geometry import same_padding, span
from helpers.kit import Choice, Explorer, Figure, Slider, draw


def windows() -> Explorer:
    """Which inputs each output reads."""

    def picture(strides: int, dilation_rate: int, padding: str) -> Figure:
        layer = conv1d(
            "after", DIGITS, strides=strides, padding=padding, dilation_rate=dilation_rate
        )
        y, reach = layer(ramp(8)).tolist(), span(len(DIGITS), dilation_rate)
        zeros = {
            "same": same_padding(8, len(DIGITS), strides, dilation_rate),
            "causal": (reach - 1, 0),
        }
        before, after = zeros.get(padding, (0, 0))
        x = [0] * before + ramp(8).tolist() + [0] * after
        rows: list[list[int | None]] = [x]
        for i, output in enumerate(y):
            taps = {i * strides + j * dilation_rate: weight for j, weight in enumerate(DIGITS)}
            rows.append([*map(taps.get, range(len(x))), None, output])

        def tone(i: int, j: int) -> str:
            return "good" if j > len(x) else "purple" if i else "blue" if x[j] else "empty"

        names = ["input", *(f"step {i + 1}" for i in range(len(y)))]
        key = {"blue": "input", "empty": "padding", "purple": "kernel", "good": "output"}
        return Figure(
            draw.column(draw.grid(rows, rows=names, tone=tone, cell=26), draw.legend(key)),
            f"Stride {strides}, dilation {dilation_rate} and {padding} padding give {len(y)} "
            f"outputs: {', '.join(map(str, y))}.",
        )

    return Explorer(
        picture,
        strides=Slider("strides", range(1, 4), 1),
        dilation_rate=Slider("dilation_rate", range(1, 4), 1),
        padding=Choice("padding", PADDINGS, "valid"),
    )


def snapshot() -> Explorer:
    """The live settings beside the frozen ones, after a call and some edits."""

    def picture(first: str, strides: int, dilation_rate: int, padding: str) -> Figure:
        layer = conv1d("before", DIGITS, padding=first)
        layer(ramp(8))
        layer.strides, layer.dilation_rate = strides, dilation_rate
        layer.padding = first if padding == "unchanged" else padding
        got, want = layer(ramp(8)).tolist(), fresh(layer)(ramp(8)).tolist()
        frozen, flag = vars(layer)["_convolution_op"].keywords, vars(layer)["_is_causal"]
        live, right = layer.get_config(), {**layer.get_config(), "padding": layer.op_padding()}
        order = ["strides", "dilation_rate", "padding"]
        stored = [(f"op: {n} = {frozen[n]!r}", n, frozen[n] == right[n]) for n in order]
        stored.append((f"_is_causal = {flag}", "padding", flag == (layer.padding == "causal")))
        panel = draw.boxes(
            [
                [draw.Box(f"{name} = {live[name]!r}", "blue", name) for name in order],
                [draw.Box(words, "good" if true else "bad") for words, _, true in stored],
            ],
            [(name, words, "", "good" if true else "bad") for words, name, true in stored],
            headings=["What the layer says", "What it stored"],
        )
        stale = sum(not true for _, _, true in stored)
        finding = (
            "the right answer"
            if got == want
            else f"{len(got)} outputs where a fresh layer gives {len(want)}"
            if len(got) != len(want)
            else "the right length but wrong values"
        )
        return Figure(
            draw.column(panel, against(want, {"second call": got, "fresh layer": want})),
            f"With {stale or 'none'} of the stored values stale (dashed), the second call gives "
            f"{finding}.",
        )

    return Explorer(
        picture,
        first=Choice("Make and call with padding", PADDINGS, "valid"),
        padding=Choice("then set padding", ["unchanged", *reversed(PADDINGS)], "unchanged"),
        strides=Slider("then set strides", range(1, 4), 2),
        dilation_rate=Slider("then set dilation_rate", range(1, 4), 1),
    )


def lengths() -> Explorer:
    """Three calls on the older, length-dependent op."""

    def picture(version: str, rate: int, second: int, third: int) -> Figure:
        layer = conv1d(version, DIGITS, dilation_rate=rate)
        columns: list[list[draw.Box | None]] = [[], [], []]
        arrows, failed = [], []
        for i, length in enumerate([8, second, third], 1):
            result = outcome(layer, length)
            op = vars(layer)["_convolution_op"]
            dealt = f"{length} + {op.extra} values into {rate} strands"
            if isinstance(result, str):
                failed.append(f"call {i}")
                verdict = draw.Box(f"{dealt}\nuneven: error", "bad", f"y{i}")
            else:
                verdict = draw.Box(f"{dealt}\neven: works", "good", f"y{i}")
            made = f"made for length {op.length}\nextra zeros: {op.extra}"
            columns[0].append(draw.Box(f"call {i}: length {length}", "blue", f"x{i}"))
            columns[1].append(draw.Box(made, "plain" if op.length == length else "focus", f"op{i}"))
            columns[2].append(verdict)
            arrows += [(f"x{i}", f"op{i}"), (f"op{i}", f"y{i}")]
        key = draw.legend({"focus": "an op made for another length"})
        return Figure(
            draw.column(
                draw.boxes(columns, arrows, headings=["Input", "The op it gets", "Result"]), key
            ),
            f"On TensorFlow {version} with dilation {rate}, lengths 8, {second}, {third}: "
            + (f"an error at {' and '.join(failed)}." if failed else "all three calls work."),
        )

    return Explorer(
        picture,
        second=Slider("Second length", range(8, 13), 9),
        third=Slider("Third length", range(8, 13), 8),
        rate=Slider("dilation_rate", range(2, 4), 2),
        version=Choice("TensorFlow", ["2.0", "2.2"], "2.2"),
    )


def recorded() -> Explorer:
    """One recorded edit: real Keras beside our model."""
    data = recordings.load()
    edits = {v: data["runs"][runs[-1]]["results"]["edits"] for v, runs in recordings.RUNS.items()}

    def picture(version: str, edit: str) -> Figure:
        pairs = recordings.edit_pairs(version, edits[version][edit], data["kernel"])
        (real, ours), right = pairs["call_after_edit"], pairs["fresh_layer"].real
        rows = {"real Keras": real, "our model": ours, "a fresh real layer": right}
        return Figure(
            against(right, rows),
            f"Version {version!r}, {edit.replace('_', ' ')}: real Keras is "
            f"{'right' if real == right else 'stale'}, and our model "
            f"{'does the same' if ours == real else 'differs'}.",
        )

    names = {name.replace("_", " "): name for name in edits["before"]}
    return Explorer(
        picture,
        edit=Choice("Edit after a call", names, "padding_causal_to_same"),
        version=Slider("Version", list(edits), "before"),
    )


def hit_rate() -> Explorer:
    """A cache keyed on an image's size, as the sizes grow more varied."""

    def picture(sides: int) -> Figure:
        rng = random.Random(0)
        sizes = [(rng.randrange(sides), rng.randrange(sides)) for _ in range(100)]
        misses = [len(set(sizes[:n])) for n in range(len(sizes) + 1)]
        counts = range(len(misses))
        chart = draw.lines(
            {"with the cache": (counts, misses), "with no cache": (counts, counts)},
            x_label="images seen",
            y_label="searches run",
        )
        return Figure(
            chart,
            f"With {sides}×{sides} possible sizes, the cache misses on {misses[-1]} of "
            f"{len(sizes)} images.",
        )

    return Explorer(picture, sides=Slider("Choices for each side", [1, 2, 3, 5, 10, 20, 200], 3))
