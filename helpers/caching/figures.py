"""The fixed figures and tables of lesson 1."""

from collections.abc import Mapping

from helpers.caching import VERSIONS, Conv1D, Edit, fresh, outcome, recordings
from helpers.caching.histories import History, ramp
from helpers.caching.ops import Convolution, pad, space_to_batch
from helpers.caching.pictures import against
from helpers.kit import Figure, draw, table
from helpers.kit.markup import Shown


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
        extra = Convolution(length, 1, "valid", 2).extra
        dealt = space_to_batch(pad(ramp(length), 0, extra), 2)
        title, rows = f"Length {length}, extra zeros: {extra}", ["strand 1", "strand 2"]
        return draw.grid(
            dealt, title, rows=rows, tone=lambda i, j: "blue" if dealt[i, j] else "focus"
        )

    return Figure(
        draw.row(deal(8), deal(9), gap=48),
        "With dilation 2, eight values make two equal strands; nine need one extra zero.",
    )


def shrinking(history: History, shortest: History) -> Figure:
    """A failing history, with the steps marked that shrinking kept."""
    left, steps = list(shortest), []
    for i, step in enumerate(history):
        kept = bool(left) and step is left[0]
        left = left[kept:]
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
    """What the snapshot saved in real Keras."""
    timing = recordings.load()["timing"]
    tiny = timing["eager layer call, tiny: input 1x8x8x1, 1 filter 3x3"]
    saved = timing["call() body only, convolution replaced by a no-op"][
        "paired_difference_us_median"
    ]
    values = {
        "a call with the snapshot": tiny["cached_us_median"],
        "a call without it": tiny["uncached_us_median"],
        "the saving, timed alone": saved,
    }
    tones = dict(zip(values, ["blue", "blue", "focus"]))
    return Figure(
        draw.bars(values, "Real Keras on a CPU: Conv2D on an 8 x 8 image", unit="µs", tone=tones),
        f"Recorded: the snapshot saved {saved} microseconds, "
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
        "The change that was undone in one day shipped in two steps a month later, with both "
        "names working in between (2021, Pacific time).",
    )


def recorded_edits() -> Shown:
    """Each recorded edit on three versions, real beside ours."""
    recorded, versions = recordings.load(), ["before", "after", "2.7"]
    rows: dict[str, list[str]] = {}
    for version in versions:
        for name, edit in recorded["runs"][recordings.RUNS[version][-1]]["results"][
            "edits"
        ].items():
            pairs = recordings.edit_pairs(version, edit, recorded["kernel"])
            both = zip(pairs["call_after_edit"], pairs["fresh_layer"])
            words = " / ".join("right" if got == want else "STALE" for got, want in both)
            rows.setdefault(name.replace("_", " "), []).append(words)
    header = ["Edit after a call", *(f"{version}: real / ours" for version in versions)]
    return table(header, [[name, *cells] for name, cells in rows.items()])


def recorded_totals() -> Shown:
    """How many recorded calls our model reproduces, value for value."""
    histories, rows = recordings.load("histories")["cases"], []
    for version in VERSIONS:
        pairs = [
            *recordings.experiment_pairs(version),
            *recordings.history_pairs(version, histories),
        ]
        rows.append([version, len(pairs), sum(real == ours for real, ours in pairs)])
    return table(["Version", "Calls recorded", "Calls that our model matches"], rows)
