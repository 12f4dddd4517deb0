"""The fixed figures and tables of lesson 1."""

from collections.abc import Mapping

from helpers.caching import VERSIONS, Conv1D, Edit, fresh, outcome, recordings
from helpers.caching.model.histories import History, ramp
from helpers.caching.model.ops import Convolution, pad, space_to_batch
from helpers.kit import Figure, Shown, draw, table

Result = list[float] | str


def against(right: Result, results: Mapping[str, Result]) -> draw.Drawing:
    """Rows of outputs, with every value marked that differs from the right one."""
    rows = [[row] if isinstance(row, str) else row for row in results.values()]

    def tone(i: int, j: int) -> str:
        return "good" if j < len(right) and rows[i][j] == right[j] else "bad"

    key = draw.legend({"good": "as a fresh layer", "bad": "not as a fresh layer"})
    return draw.column(draw.grid(rows, rows=list(results), tone=tone), key, gap=6)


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
        draw.bars(values, "Real Keras on a CPU: Conv2D on an 8×8 image", unit="µs", tone=tones),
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
        "Both names existed for five days, between two releases: Keras 2.6 has only the private "
        "one, and 2.7 only the public one (2021, Pacific time).",
    )


def real_diff() -> Figure:
    """The pull request's one file, hunk by hunk."""
    roles = ["plain"] * 3 + ["empty"] + ["focus"] * 2 + ["empty"] * 5
    key = {
        "focus": "read: __init__, build and call",
        "plain": "skip: an import, comments",
        "empty": "skip: trailing spaces",
    }
    hunks = draw.grid(
        range(1, len(roles) + 1),
        "The hunks of keras/layers/convolutional.py",
        tone=lambda i, j: roles[j],
        cell=36,
        min_width=48,
    )
    lines = {"hunks 1 to 3, 5 and 6": 36, "the other six": 16}
    tones = dict(zip(lines, ["blue", "empty"]))
    sizes = draw.bars(lines, "Lines added or removed", unit="", tone=tones)
    return Figure(
        draw.column(hunks, draw.legend(key), sizes),
        f"The diff adds or removes {sum(lines.values())} lines in {len(roles)} hunks, and only "
        "hunks 5 and 6 change what the layer does.",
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
