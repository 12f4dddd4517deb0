"""The race, and what becomes of its result."""

from collections.abc import Mapping

import numpy as np

from helpers.algorithm_search import (
    ALGORITHMS,
    MIOpen,
    RocmBefore,
    outcome,
)
from helpers.algorithm_search.figures.scratch import MB
from helpers.algorithm_search.measured import (
    LAYERS,
    TIMED,
    recorded_clock,
    recorded_times,
    recorded_winner,
)
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.library import Call
from helpers.algorithm_search.model.ops import ConvOps, Event
from helpers.arrays import Array
from helpers.kit import Figure, Shown, draw, table
from helpers.kit.draw.shapes import LINE, rect, text, text_width


def outputs(results: Mapping[str, Array]) -> Figure:
    """The first few values of each output, with any NaN marked."""
    first = np.array([y.ravel()[:6] for y in results.values()])
    rows = [["NaN" if np.isnan(value) else f"{value:.2f}" for value in row] for row in first]
    grid = draw.grid(
        rows,
        "The first outputs of each layer",
        rows=list(results),
        tone=lambda i, j: "bad" if rows[i][j] == "NaN" else "good",
        cell=40,
        min_width=70,
    )
    starts = [f"{name} begins {', '.join(row[:3])}" for name, row in zip(results, rows)]
    return Figure(grid, f"The output of {'; that of '.join(starts)}.")


def winners(times: Mapping[str, Mapping[str, float]] | None = None) -> Figure:
    """Milliseconds by layer and algorithm. With no argument, the times that we recorded."""
    recorded = {name: recorded_times()[name] for name in LAYERS}
    charts, results = [], []
    for layer, ms in (recorded if times is None else times).items():
        if not ms:
            raise ValueError(f"times[{layer!r}] is empty. It should be {{algorithm: ms}}.")
        winner = min(ms, key=ms.__getitem__)
        tones = {name: "good" if name == winner else "blue" for name in ms}
        charts.append(draw.bars(ms, f"{layer}: {winner} wins", unit="ms", tone=tones, length=200))
        results.append(f"{winner} on {layer} ({ms[winner]:.2g} ms)")
    if not charts:
        raise ValueError("times is empty. It should be {layer: {algorithm: ms}}.")
    sides = [draw.column(*side) for side in (charts[::2], charts[1::2]) if side]
    whose = "Our recorded times" if times is None else "Timed where this cell last ran"
    return Figure(draw.row(*sides), f"{whose}. The fastest: {', '.join(results)}.")


def evidence() -> Shown:
    """Find's best result for each layer, and how the real run goes before the change."""
    words = {"right": "right", "NaN": "NaN", "MemoryFault": "crashes"}
    rows = []
    for name, layer in TIMED.items():
        best = recorded_winner(layer)
        finding = outcome(RocmBefore(clock=recorded_clock), layer).partition(":")[0]
        rows.append(
            [name, best.algorithm, best.elapsed_ms, f"{best.scratch_size:,}", words[finding]]
        )
    fields = [f"`best.{field}`" for field in best._fields]
    return table(["Layer", *fields, "The real run"], rows)


def _without_the_retry(events: list[Event]) -> list[Event]:
    """A search ends by allocating for its winner and timing it again, just before the store."""
    stores = [i for i, event in enumerate(events) if event.step == "store"]
    retries = {i - back for i in stores for back in (1, 2)}
    return [event for i, event in enumerate(events) if i not in retries]


def buffers(tf: ConvOps, layer: ConvParameters) -> Figure:
    """The buffer that is lent at each step of two calls on one layer."""
    return _timeline(_without_the_retry(_log_of_two_calls(tf, layer)), layer)


def two_calls(tf: ConvOps, layer: ConvParameters) -> Figure:
    """As `buffers`, with the winner's second timed run, which ends a search."""
    return _timeline(_log_of_two_calls(tf, layer), layer)


def _log_of_two_calls(tf: ConvOps, layer: ConvParameters) -> list[Event]:
    start = len(tf.log)
    tf.plan(layer)
    tf.plan(layer)
    return tf.log[start:]


def _timeline(events: list[Event], layer: ConvParameters) -> Figure:
    algorithm, given = events[-1].algorithm, events[-1].size
    needed = ALGORITHMS[algorithm].scratch_size(layer)
    steps: list[str] = []
    blocks: list[draw.Block] = []
    held: list[tuple[int, int]] = []  # each buffer's first step and size
    for event in events:
        if event.step == "allocate" and event.size:
            held.append((len(steps), event.size))
        elif event.step in ("miss", "hit"):
            during = "call 1, a miss" if event.step == "miss" else "call 2, a hit"
        elif event.step in ("time", "run"):
            what = "real run of" if event.step == "run" else "retry" if held[1:] else "Find tries"
            steps.append(f"{what} {event.algorithm}\n{during}")
        if event.step in ("store", "run"):  # the allocator goes, and its buffers with it
            low, now = 0.0, len(steps) - 1
            for first, size in held:
                place, tone = (low, low + size / MB), "good" if event.step == "run" else "blue"
                blocks.append(draw.Block(f"{size / MB:.1f} MB", first, now, place, tone))
                low = place[1]
            if event.step == "run" and event.size < needed:
                blocks.append(draw.Block("not given", now, now, (low, needed / MB), "bad"))
            held = []
    return Figure(
        draw.timeline(blocks, steps, y_label="scratch (MB)", height=150, min_step=92),
        f"The search chooses {algorithm}, which needs {needed:,} bytes. Real runs get {given:,}.",
    )


def dialogues() -> Figure:
    """What TensorFlow asks each vendor's library about the blur, and what it is told."""
    blur = LAYERS["blur"]
    best, worst_case = recorded_winner(blur), MIOpen().get_workspace_size(Call(blur))
    size = f"{best.scratch_size / MB:.1f} MB"
    how_much = "How much scratch does FFT need?"
    cudnn = draw.column(
        draw.note("With NVIDIA's cuDNN", bold=True),
        draw.note("The search, once:"),
        _exchange("How much scratch does each one need?", f"For FFT, {size}. For GEMM, ..."),
        _exchange("Run each one, while I time it.", "Done."),
        draw.note("Every real run:"),
        _exchange(how_much, size, "focus"),
        _exchange(f"Run FFT in this buffer of {size}.", "Done."),
        gap=8,
    )
    miopen = draw.column(
        draw.note("With AMD's MIOpen, in 2019", bold=True),
        draw.note("The search, once:"),
        _exchange("What is the most that any candidate needs?", f"{worst_case / MB:.1f} MB"),
        _exchange("Find the fastest, in this buffer.", f"FFT, and it needs {size}."),
        draw.note("Every real run:"),
        _exchange(how_much, "(There is no way to ask this.)", "bad"),
        _exchange("Run FFT in this buffer of 0 bytes.", "Done."),
        gap=8,
    )
    return Figure(
        draw.row(cudnn, miopen, gap=30),
        "TensorFlow speaks on the left of each column, and the library answers on the right. cuDNN "
        "gives FFT's size before every run. MIOpen gives it only in the result of Find.",
    )


def _exchange(question: str, answer: str, tone: str = "") -> draw.Drawing:
    """Two speech boxes, the answer below the question and to its right."""
    width, tall = 370, LINE + 6
    asked, told = text_width(question) + 12, text_width(answer) + 12
    body = rect(0, 0, asked, tall, tone or "blue") + text(6, tall / 2, question, "start")
    body += rect(width - told, tall + 4, told, tall, tone or "plain")
    body += text(width - 6, 1.5 * tall + 4, answer, "end")
    return draw.Drawing(width, 2 * tall + 4, body)
