"""Overflow a buffer through a key that has lost the stride."""

from collections.abc import Iterator
from typing import Any

from helpers.algorithm_search import example, solutions
from helpers.algorithm_search.forecasts import forecast, key_without
from helpers.kit import Exercise, Mistake, Scenario, Seen
from helpers.kit.cases import whole_numbers


def cases() -> Iterator[Scenario]:
    def run(strides: Any) -> Seen:
        strides = whole_numbers("strides", strides, 1, 100, most=20)
        tf, story = key_without("stride"), []
        seen = "only one stride" if len(set(strides)) == 1 else "equal sizes every time"
        for stride in strides:
            name, given, needed = forecast(tf, example(stride=stride))
            need = "cannot do this stride" if needed is None else f"needs {needed:,}"
            story.append(f"stride {stride}: {name} gets {given:,} bytes, and {need}")
            if needed is None or needed > given:
                seen = "a NotApplicable error" if needed is None else "a MemoryFault error"
                break
            if needed < given:
                seen = "scratch to spare"
        return Seen(seen, "\n".join(story))

    yield Scenario("", run)


MISTAKES = [
    Mistake([2, 2], "With a single stride, the stored config is the right one. Use two."),
    Mistake(
        [1, 2],
        "That does fail, but in another way: FFT wins at stride 1, and then declines the other "
        "stride. For a `MemoryFault`, GEMM has to win the search.",
    ),
    Mistake(
        [8, 7],
        "Those strides give the same number of windows, so they need the same scratch. Choose "
        "two that are further apart.",
    ),
    Mistake(
        [2, 3],
        "The later call gets a config that was not made for it, but the buffer is larger than it "
        "needs. Which way does the size go as the stride grows?",
    ),
]


strides = Exercise(
    name="strides",
    title="Overflow the buffer",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "The first call decides the size of the buffer for all the others.",
        "A larger stride gives fewer windows, and so a smaller im2col matrix.",
    ],
    why="The stored size is right only for the layer that it was found for. A value that holds "
    "more of the decision depends on more of the key.",
)
