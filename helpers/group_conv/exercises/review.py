"""Expose a patch that guesses the strides."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from helpers.group_conv import solutions
from helpers.group_conv.review import patched_peaks, peaks
from helpers.kit import Exercise, Mistake, NotYet, Scenario, Seen


def require_clip(clip: Any) -> None:
    if not isinstance(clip, np.ndarray):
        reason = " A list has no strides." if isinstance(clip, list) else ""
        raise NotYet(f"`clip` should be a NumPy array, as both functions expect.{reason}")
    if isinstance(clip, np.matrix):
        raise NotYet("Neither function can read an `np.matrix`, which stays 2-D. Use `np.array`.")
    if clip.ndim != 2:
        raise NotYet(f"`clip` has shape {clip.shape}. It needs two axes: (frames, channels).")
    if not 0 < clip.size <= 10**6:
        raise NotYet(f"`clip` has {clip.size:,} samples. Give it from 1 to a million.")
    if clip.dtype.kind not in "biuf" or not np.isfinite(clip).all():
        raise NotYet("Every sample should be a real number, and neither `nan` nor infinite.")


def cases() -> Iterator[Scenario]:
    def run(clip: Any) -> Seen:
        require_clip(clip)
        old, new = peaks(clip), patched_peaks(clip)
        if old != new:
            finding = "a wrong peak"
        elif 1 in clip.shape:
            finding = "a single row or column"
        elif abs(clip.strides[0]) >= abs(clip.strides[1]) or 0 in clip.strides:
            finding = "a clip stored frame by frame"
        else:
            finding = "the right peaks, by luck"
        samples = clip.ravel(order="K")[:12].tolist()
        return Seen(
            finding, f"the patch's samples: {samples}\nold code: {old[:12]}\npatch:    {new[:12]}"
        )

    yield Scenario("", run)


MISTAKES = [
    Mistake(
        np.array([[1, 8], [2, 9]]),
        "That clip's frames lie one after another, as the patch assumes. Gaps and reversals do "
        "not fool it, because `ravel` allows for those. How could an array of this shape come to "
        "lie channel by channel?",
    ),
    Mistake(
        np.array([[1, 2, 3]]).T,
        "With one channel or one frame, both orders in memory are the same. That is how a batch "
        "of one hid the fault in the loop.",
    ),
    Mistake(
        np.ones((2, 3)).T,
        "The patch does read the wrong samples of that clip, but their peaks happen to be the "
        "same. Make one channel much louder than the other.",
    ),
]


review = Exercise(
    name="review",
    title="Expose the patch",
    solutions=solutions,
    defines="clip",
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "`samples[c::channels]` is a descriptor in disguise. What strides does it assume?",
        "Some audio libraries hand you (channels, frames). Make such an array, with a quiet "
        "channel and a loud one, and turn it round with `.T`.",
    ],
    why="That clip lies in memory channel by channel, as any transposed one does. The patch took "
    "the memory and the shape, and guessed the strides, as the old loop did.",
)
