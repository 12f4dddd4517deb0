"""Measure the course's speed and memory. docs/benchmark.md has the method and the figures.

python -m tools.bench [notebooks] [checks] [browser] [site] [mark] [conv] [decode]
"""

import contextlib
import math
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import nbformat
import psutil

from helpers.kit import Exercise
from helpers.notebooks.copies import exercise_cells
from helpers.pull_request.checking import ProjectExercise
from tools import bench_conv, bench_decode, bench_mark, bench_site, browser, site
from tools.build import execute
from tools.sources import SOURCES, read_source


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time of an action."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def peak_megabytes(action: Callable[[], object]) -> float:
    """The most memory that any child process holds, sampled while an action runs."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(action)
        while not running.done():
            for child in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    peak = max(peak, child.memory_info().rss)
            time.sleep(0.005)
        running.result()
    return peak / 1e6


def notebooks() -> None:
    bare = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("import numpy, ipywidgets")])
    print("Run All, with the kernel's start, beside a bare notebook that only imports.")
    print(f"{'':22}{'seconds':>9}{'bare':>7}{'ratio (aim 3)':>15}{'MB (aim 400)':>14}")
    for source in SOURCES:
        run = partial(execute, read_source(source))
        # They take turns, because the machine's speed drifts.
        rounds = [(seconds(run), seconds(partial(execute, bare))) for _ in range(5)]
        took, baseline = map(statistics.median, zip(*rounds))
        print(f"{source.stem:22}{took:9.2f}{baseline:7.2f}", end="")
        print(f"{took / baseline:15.1f}{peak_megabytes(run):14.0f}")


def checks() -> None:
    print("The slowest check in ms, over the references and known mistakes (aim 300).")
    for source in SOURCES:
        exercises = [exercise for _, exercise in exercise_cells(read_source(source))]
        took, name = max((slowest_check(exercise), exercise.name) for exercise in exercises)
        print(f"{source.stem:22}{took * 1000:9.0f}  {name}")


def slowest_check(exercise: Exercise) -> float:
    answers = [exercise.reference, *(mistake.answer for mistake in exercise.mistakes)]
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(exercise, ProjectExercise):  # most of its answer is in files
            exercise = replace(exercise, home=Path(folder), handed_in=exercise.our_answer())
        return max(seconds(partial(exercise.check, answer), 3) for answer in answers)


def in_browser(origin: str, path: str) -> tuple[float, float]:
    """Run All in seconds, and the median slider-to-redraw in milliseconds."""
    with browser.tab(origin) as tab:
        tab.open(path)
        took = seconds(tab.run_all)
        tab.page.wait_for_timeout(3000)  # let the last outputs settle
        moves = [tab.nudge(handle) for handle in tab.sliders() for _ in range(5)]
        return took, statistics.median(moves or [math.nan])  # the review lab has no slider


def browsers() -> None:
    if not browser.find_chromium():
        print("Chromium is missing, so nothing was measured in a browser.")
        return
    built = site.SITE.is_dir()
    print("In Chromium: slider to redraw (aim 50 ms) and Run All (the site's aim: 5 times Lab's).")
    site_columns = f"{'site s':>8}{'ratio':>7}" if built else ""
    print(f"{'':22}{'slider ms':>10}{'Lab s':>8}{site_columns}")
    with browser.static_host(site.SITE) as host:
        for source in SOURCES:
            name = f"{source.stem}.ipynb"
            with tempfile.TemporaryDirectory() as root, browser.lab(Path(root)) as (origin, token):
                native, redraw = in_browser(origin, f"/lab/tree/{name}?token={token}")
            print(f"{source.stem:22}{redraw:10.0f}{native:8.1f}", end="" if built else "\n")
            if built:
                took, _ = in_browser(host, f"/lab/index.html?path={name}")
                print(f"{took:8.1f}{took / native:7.1f}")
        if not built:
            print("Run `python run.py site` first to measure the browser edition too.")


PARTS = {
    "notebooks": notebooks,
    "checks": checks,
    "browser": browsers,
    "site": bench_site.main,
    "mark": bench_mark.main,
    "conv": bench_conv.main,
    "decode": bench_decode.main,
}


def main() -> None:
    names = sys.argv[1:] or list(PARTS)
    if unknown := set(names) - set(PARTS):
        sys.exit(f"No benchmark is called {min(unknown)!r}. Choose from: {', '.join(PARTS)}.")
    for name in names:
        PARTS[name]()
        print(flush=True)


if __name__ == "__main__":
    main()
