"""Time the marking of a small class and a large one, beside a Run All of the same notebooks.

python -m tools.bench_mark [SIZE ...]
"""

import contextlib
import io
import json
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import nbformat

from helpers.marking.command import cores, mark
from helpers.notebooks import originals
from helpers.notebooks.copies import learner_copy
from tools.build import execute


def run_all_seconds(text: str) -> float:
    notebook, start = nbformat.reads(text, 4), time.perf_counter()
    execute(notebook)
    return time.perf_counter() - start


def marking_seconds(texts: Sequence[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for i, text in enumerate(texts):
            Path(folder, f"{i}.ipynb").write_text(text, encoding="utf-8")
        start = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            mark(Path(folder), Path(folder, "marks"))
        return time.perf_counter() - start


def main(sizes: Sequence[int] = (8, 80)) -> None:
    # Every class repeats the same eight: the notebooks after 00 in turn, solved and then blank.
    kinds = [(path, solved) for solved in (True, False) for path in originals()[1:]]
    texts = [json.dumps(learner_copy(*kind)) for kind in kinds[: min(8, *sizes)]]
    run_all = sum(map(run_all_seconds, texts)) / len(texts)
    print(f"Marking, on {cores()} cores. One Run All of these notebooks takes {run_all:.2f} s.")
    print(f"{'notebooks':>9}{'seconds':>9}{'each':>7}{'each x cores / Run All (aim 1)':>32}")
    for size in sizes:
        took = marking_seconds([texts[i % len(texts)] for i in range(size)])
        cost = took / size * min(cores(), size) / run_all
        print(f"{size:9}{took:9.1f}{took / size:7.2f}{cost:32.2f}")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or (8, 80))
