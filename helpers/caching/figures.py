"""The fixed figures and tables of lesson 1."""

import itertools
from collections.abc import Mapping

from helpers.aliases import forward
from helpers.caching import VERSIONS, Call, Conv1D, Conv1DBefore, Edit, fresh, outcome, recordings
from helpers.caching.model.histories import DIGITS, History, ramp
from helpers.caching.model.ops import Convolution, pad, space_to_batch
from helpers.kit import Figure, Shown, draw, table

__getattr__ = forward(__name__)

Result = list[float] | str


def against(right: Result, results: Mapping[str, Result]) -> draw.Drawing:
    """Rows of outputs, with every value marked that differs from the right one."""
    rows = [[row] if isinstance(row, str) else row for row in results.values()]

    def tone(i: int, j: int) -> str:
        return "good" if j < len(right) and rows[i][j] == right[j] else "bad"

    key = draw.legend({"good": "as a fresh layer", "bad": "not as a fresh layer"})
    return draw.column(draw.grid(rows, rows=list(results), tone=tone), key, gap=6)


def stored_when() -> Figure:
    """Two settings over one layer's life, each above the stored value that comes from it."""
    layer = Conv1DBefore(DIGITS)
    steps, states = ["make the layer:\n__init__ runs"], [_state(layer)]
    for step in (Edit("padding", "causal"), Call(8), Edit("strides", 2), Call(8)):
        if isinstance(step, Edit):
            steps.append(f"set {step.setting}\nto {step.value!r}")
            setattr(layer, step.setting, step.value)
        else:
            steps.append(
                "second call:\nonly call runs" if layer.built else "first call:\nbuild runs"
            )
            outcome(layer, step.length)
        states.append(_state(layer))
    lanes, blocks = list(states[0]), []
    for place, lane in enumerate(lanes):
        first = 0
        for (label, tone), run in itertools.groupby(state[lane] for state in states):
            last = first + len(list(run)) - 1
            blocks.append(draw.Block(label, first, last, place, tone))
            first = last + 1
    key = draw.legend(
        {"blue": "a setting", "good": "stored, and right", "bad": "stored, and stale"}
    )
    return Figure(
        draw.column(draw.timeline(blocks, steps, lanes=lanes, min_step=112), key),
        "The flag is stored when the layer is made, and the op at its first call. Each goes stale "
        "when its setting is edited after that.",
    )


def _state(layer: Conv1DBefore) -> dict[str, tuple[str, str]]:
    """A label and a tone for each lane of `stored_when`."""

    def stored(value: object, right: object) -> tuple[str, str]:
        return (f"{value}", "good") if value == right else (f"still {value}", "bad")

    held = vars(layer)
    op = ("not stored yet", "empty")
    if layer.built:
        op = stored(held["_convolution_op"].keywords["strides"], layer.strides)
    return {
        "layer.padding": (repr(layer.padding), "blue"),
        "the flag _is_causal": stored(held["_is_causal"], layer.padding == "causal"),
        "layer.strides": (repr(layer.strides), "blue"),
        "the stride in the op": op,
    }


def ten_outputs() -> Figure:
    """A causal layer whose zeros follow a new dilation, while its op keeps the old one."""
    layer = Conv1DBefore(DIGITS, padding="causal")
    layer(ramp(8))
    layer.dilation_rate = 2
    padded, y = layer.pad_causal(ramp(8)).tolist(), layer(ramp(8)).tolist()
    right = len(outcome(fresh(layer), 8))
    rows = [padded, DIGITS, [None] * (len(y) - 1) + [*DIGITS], y]

    def tone(i: int, j: int) -> str:
        return ["blue" if padded[j] else "empty", "purple", "purple", "bad"][i]

    names = ["zeros for dilation 2, then the input", "first window, at dilation 1", "last window"]
    return Figure(
        draw.grid(rows, rows=[*names, "outputs"], tone=tone),
        f"{padded.count(0)} zeros and 8 inputs make {len(padded)} values, and the stale op's "
        f"window fits in {len(y)} places. A fresh layer gives {right} outputs.",
    )


def saved_and_loaded(layer: Conv1D) -> Figure:
    """A layer's output beside that of its saved copy."""
    held, loaded = outcome(layer, 8), outcome(fresh(layer), 8)
    return Figure(
        against(loaded, {"in memory": held, "saved and loaded": loaded}),
        f"The layer in memory gives {len(held)} outputs, and its saved copy gives {len(loaded)}.",
    )


def strands() -> Figure:
    """Lengths 8 and 9 dealt into two strands."""

    def deal(length: int) -> draw.Drawing:
        x = pad(ramp(length), 0, Convolution(length, 1, "valid", 2).extra)
        rows = [x, *space_to_batch(x, 2)]

        def tone(i: int, j: int) -> str:
            return "focus" if rows[i][j] in (1, 3, 5) else "blue" if rows[i][j] else "empty"

        return draw.grid(
            rows, f"Length {length}", rows=["input", "strand 1", "strand 2"], tone=tone
        )

    key = draw.legend({"focus": "the first window at dilation 2", "empty": "extra zero"})
    return Figure(
        draw.column(draw.row(deal(8), deal(9), gap=40), key),
        "Values two apart in the input are neighbours in a strand. Eight values make two equal "
        "strands, and nine need one extra zero.",
    )


def shrinking(history: History, shortest: History) -> Figure:
    """A failing history, with the steps marked that shrinking kept."""
    left, steps = list(shortest), []
    for i, step in enumerate(history):
        kept = bool(left) and step is left[0]
        left = left[1:] if kept else left
        words = (
            f"{step.setting}\n= {step.value!r}"
            if isinstance(step, Edit)
            else f"call on\n{step.length}"
        )
        steps.append([draw.Box(words, "focus" if kept else "empty", str(i))])
    key = draw.legend({"focus": "needed for the failure", "empty": "dropped"})
    return Figure(
        draw.column(draw.boxes(steps, gap=10), key),
        f"A failing history of {len(history)} steps shrinks to {len(shortest)}: `{shortest}`.",
    )


def timings(microseconds: Mapping[str, float]) -> Figure:
    """The time of one call of each layer, as measured by the notebook."""
    low, high = min(microseconds.values()), max(microseconds.values())
    return Figure(
        draw.bars(microseconds, "One call of our model, on this machine", unit="µs"),
        f"The fastest layer takes {low:.1f} microseconds a call, and the slowest {high:.1f}.",
    )


def recorded_saving() -> Figure:
    """What the stored op saved in real Keras."""
    timing = recordings.load()["timing"]
    tiny = timing["eager layer call, tiny: input 1x8x8x1, 1 filter 3x3"]
    saved = timing["call() body only, convolution replaced by a no-op"][
        "paired_difference_us_median"
    ]
    values = {
        "a call with the cache": tiny["cached_us_median"],
        "a call without it": tiny["uncached_us_median"],
        "the saving, timed alone": saved,
    }
    tones = dict(zip(values, ["blue", "blue", "focus"]))
    return Figure(
        draw.bars(values, "Real Keras on a CPU: one filter on an 8×8 image", unit="µs", tone=tones),
        f"Recorded: the cache saved {saved} microseconds, "
        f"{saved / tiny['uncached_us_median']:.1%} of a very small call.",
    )


def rollout() -> Figure:
    """What Keras's layer held after each commit of the summer of 2021."""
    steps = [
        "until\n2 July",
        "2 July, 11:05\nthe change",
        "2 July, 14:55\nundone",
        "29 July\nadd",
        "3 August\ndelete",
    ]
    lanes = [
        "call reads settings",
        "private _convolution_op",
        "public convolution_op",
        "_is_causal flag",
    ]
    blocks = [
        draw.Block("frozen", 0, 0, 0, "bad"),
        draw.Block("live", 1, 1, 0, "good"),
        draw.Block("frozen", 2, 2, 0, "bad"),
        draw.Block("live", 3, 4, 0, "good"),
        draw.Block("there", 0, 0, 1),
        draw.Block("back", 2, 3, 1),
        draw.Block("there", 3, 4, 2),
        draw.Block("there", 0, 0, 3),
        draw.Block("back, and never removed", 2, 4, 3),
    ]
    return Figure(
        draw.timeline(blocks, steps, lanes=lanes, min_step=100),
        "Both names existed for five days, between two releases: Keras 2.6 has only the private "
        "one, and 2.7 only the public one (2021, Pacific time).",
    )


def recorded_totals() -> Shown:
    """How many recorded calls our model reproduces, value for value."""
    histories, runs, rows = recordings.load("histories")["cases"], recordings.load()["runs"], []
    for version in VERSIONS:
        edits = runs[recordings.RUNS[version][-1]]["results"]["edits"].values()
        right = sum(edit["matches_fresh"] for edit in edits)
        pairs = [
            *recordings.experiment_pairs(version),
            *recordings.history_pairs(version, histories),
        ]
        matched = sum(real == ours for real, ours in pairs)
        rows.append([version, f"{right} of {len(edits)}", f"{matched} of {len(pairs)}"])
    return table(["Version", "Edits that real Keras got right", "Calls that we match"], rows)
