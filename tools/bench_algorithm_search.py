"""Time each algorithm on lesson 3's layers, and record the times that the lesson tells.

python -m tools.bench_algorithm_search

Use one BLAS thread (OMP_NUM_THREADS=1). Windows counts CPU time too coarsely for this.
"""

import json
import platform
import time
import timeit
from functools import partial

import numpy as np

from helpers.algorithm_search import convolve
from helpers.algorithm_search.measured import TIMED, candidates
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.recorded import data_file

RUNS = 200


def best_times(layer: ConvParameters) -> dict[str, float]:
    """The candidates take turns, so that a busy spell slows them all."""
    x, w = layer.sample()
    times: dict[str, list[float]] = {each.name: [] for each in candidates(layer)}
    for _ in range(RUNS):
        for name, seconds in times.items():
            run = partial(convolve, x, w, algorithm=name)
            seconds.append(timeit.timeit(run, timer=time.process_time, number=1))
    return {name: float(f"{1000 * min(seconds):.2g}") for name, seconds in times.items()}


def main() -> None:
    recorded = {
        "method": f"The least CPU time of {RUNS} runs of convolve, in milliseconds to two figures, "
        f"on one thread of a shared {platform.machine()} processor, with Python "
        f"{platform.python_version()} and NumPy {np.__version__}.",
        "ms": {name: best_times(layer) for name, layer in TIMED.items()},
    }
    text = json.dumps(recorded, indent=1) + "\n"
    data_file("algorithm_search", "times.json").write_text(text, encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
