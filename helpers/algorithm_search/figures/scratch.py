"""Who lends scratch, and how much the algorithms need."""

from collections.abc import Iterable

from helpers.algorithm_search import (
    ALGORITHMS,
    NETWORK,
    CostModel,
    Rocm,
    conv_layer,
)
from helpers.algorithm_search.measured import LAYERS, candidates, recorded_winner
from helpers.kit import Figure, Shown, draw, table
from helpers.recorded import recording

MB, GIB = 10**6, 2**30


def lending() -> Figure:
    """TensorFlow's memory before, during and after one convolution."""
    held = ["weights", "input", "output"]
    rows = [[*held, "free", "free"], [*held, "scratch", "free"], [*held, "free", "free"]]
    tones = {"weights": "purple", "input": "blue", "output": "good", "scratch": "focus"}
    grid = draw.grid(
        rows,
        "The GPU's memory, which TensorFlow manages",
        rows=["before the convolution", "while the library runs it", "afterwards"],
        tone=lambda i, j: tones.get(rows[i][j], "empty"),
        min_width=90,
        cell=32,
    )
    return Figure(grid, "TensorFlow lends a free block as scratch for one run, and takes it back.")


def needs() -> Figure:
    """The scratch of each algorithm on each of the four layers."""
    rows, winners = [], []
    for layer in LAYERS.values():
        sizes = {each.name: f"{each.scratch_size(layer):,}" for each in candidates(layer)}
        rows.append([sizes.get(name) for name in ALGORITHMS])
        winners.append(list(ALGORITHMS).index(recorded_winner(layer).algorithm))
    for row, winner in zip(rows, winners):
        row[winner] = f"{row[winner]} (wins)"
    grid = draw.grid(
        rows,
        "Bytes of scratch",
        rows=list(LAYERS),
        columns=list(ALGORITHMS),
        tone=lambda i, j: "good" if j == winners[i] else "plain",
    )
    sizes_of_winners = (f"{recorded_winner(p).scratch_size:,} for {n}" for n, p in LAYERS.items())
    return Figure(grid, f"The fastest algorithm needs {', '.join(sizes_of_winners)}.")


def network(refused: Iterable[str]) -> Figure:
    """The scratch of each layer in the 3D network, with the named layers marked."""
    refused = sorted(map(str, refused))
    names = {
        name: f"{name}: {p.size[0]}³, channels {p.channels} → {p.filters}"
        for name, p in NETWORK.items()
    }
    sizes = {name: ALGORITHMS["gemm"].scratch_size(p) / GIB for name, p in NETWORK.items()}
    chart = draw.bars(
        {names[name]: size for name, size in sizes.items()},
        "Scratch for GEMM",
        unit="GiB",
        tone={names[name]: "bad" if name in refused else "blue" for name in NETWORK},
        limit=(Rocm().limit / GIB, "the limit"),
        label="{:.2f}".format,
    )
    over = ", ".join(f"{name!r}, at {sizes[name]:.2f} GiB" for name in refused)
    return Figure(chart, f"Over the limit: {over or 'nothing'}.")


def against_real_gpus() -> Shown:
    """What MIOpen's Find reported on real GPUs, beside the model's sizes and times."""
    rows = []
    for report in recording("algorithm_search", "gpu_reports")["reports"]:
        layer = conv_layer(**report["layer"])
        for i, (name, ms, size) in enumerate(report["results"]):
            ours = ALGORITHMS[name].scratch_size(layer)
            rows.append([
                "" if i else report["name"],
                name,
                "not seen" if size is None else f"{size:,}",
                "the same" if ours == size else f"{ours:,}",
                f"{ms:.2f}",
                f"{CostModel()(ALGORITHMS[name], layer):.1f}",
            ])  # fmt: skip
    return table(["Layer", "Algorithm", "Real scratch", "Ours", "Real ms", "Simulated ms"], rows)
