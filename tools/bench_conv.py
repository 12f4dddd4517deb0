"""Time helpers.conv.conv on five layers, with PyTorch beside it where that is installed.

Run `python -m tools.bench_conv` from the project's root.
"""

import importlib.util
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from helpers.conv import conv

LAYERS = [  # batch, input channels, size, output channels, kernel, groups
    (1, 64, 56, 64, 3, 1),
    (1, 128, 56, 128, 3, 32),
    (1, 128, 56, 128, 3, 128),
    (1, 128, 56, 128, 1, 1),
    (8, 8, 8, 16, 3, 2),
]
TARGET = 1.6  # the geometric mean of our time over PyTorch's
ROUNDS, CALLS = 15, 10

THREAD_COUNTS = "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS"
# These override OpenBLAS's choice of kernels, which slows a current NumPy.
OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def main() -> None:
    """Print the table from a child process, since BLAS reads its settings only on import."""
    env = {name: value for name, value in os.environ.items() if name not in OVERRIDES}
    env |= dict.fromkeys(THREAD_COUNTS.split(), "1")
    command = [sys.executable, "-c", "from tools.bench_conv import report; report()"]
    root = Path(__file__).resolve().parents[1]
    child = subprocess.run(command, cwd=root, env=env, stdout=subprocess.PIPE, check=True)
    print(*child.stdout.decode("ascii").splitlines(), sep="\n")


def report() -> None:
    has_torch = importlib.util.find_spec("torch") is not None
    print(f"conv: float32, one thread, median of {ROUNDS * CALLS} calls")
    heading = f"{'batch, in, size, out, kernel, groups':38}{'ours ms':>9}"
    print(heading + (f"{'PyTorch ms':>12}{'ratio':>7}" if has_torch else ""))
    results = []
    for layer in LAYERS:
        ours, *theirs = median_ms(contenders(layer, has_torch))
        beside = f"{theirs[0]:12.3f}{ours / theirs[0]:7.2f}" if has_torch else ""
        print(f"{str(layer):38}{ours:9.3f}{beside}")
        results.append(ours / theirs[0] if has_torch else ours)
    mean = statistics.geometric_mean(results)
    if has_torch:
        print(f"Geometric mean: {mean:.2f} times PyTorch's time (target: at most {TARGET})")
    else:
        print(f"Geometric mean: {mean:.3f} ms. Install torch to see PyTorch's times beside ours.")


def contenders(layer: tuple[int, ...], has_torch: bool) -> list[Callable[[], object]]:
    """Our call for this layer, then PyTorch's, once it is known that they agree."""
    batch, channels, size, filters, kernel, groups = layer
    rng = np.random.default_rng(0)
    x = rng.standard_normal((batch, channels, size, size), np.float32)
    w = rng.standard_normal((filters, channels // groups, kernel, kernel), np.float32)
    ours = partial(conv, x, w, padding=kernel // 2, groups=groups)
    if not has_torch:
        return [ours]
    import torch

    torch.set_num_threads(1)
    tensors = torch.from_numpy(x), torch.from_numpy(w)
    theirs = partial(torch.nn.functional.conv2d, *tensors, padding=kernel // 2, groups=groups)
    np.testing.assert_allclose(ours(), theirs().numpy(), atol=1e-3)
    return [ours, theirs]


def median_ms(calls: list[Callable[[], object]]) -> list[float]:
    """Each call's median time. They take turns, so that a busy moment slows all of them alike."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(ROUNDS):
        for call, samples in zip(calls, times):
            call()  # refills the processor's caches after the other's turn
            for _ in range(CALLS):
                start = time.perf_counter()
                call()
                samples.append(time.perf_counter() - start)
    return [1000 * statistics.median(samples) for samples in times]


if __name__ == "__main__":
    main()
