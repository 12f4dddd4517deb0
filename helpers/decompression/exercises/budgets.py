"""Meet the budgets for flash, RAM and accuracy at once."""

from collections.abc import Iterator, Mapping
from typing import Any

from helpers.arguments import is_whole
from helpers.decompression import solutions
from helpers.decompression.device import ACCURACY, CLASSIFIER, FLASH, RAM, cost
from helpers.decompression.runtime import codec
from helpers.kit import Exercise, Mistake, NotYet, Scenario, Seen
from helpers.kit.values import text_of


def cases() -> Iterator[Scenario]:
    def run(widths: Any) -> Seen:
        layers = CLASSIFIER.filters
        if not isinstance(widths, Mapping) or not all(name in layers for name in widths):
            raise NotYet(f"Give a dict whose keys are among {', '.join(layers)}.")
        for name, width in widths.items():
            if width is not None and not (is_whole(width) and 1 <= width <= codec.MAX_BIT_WIDTH):
                raise NotYet(
                    f"A width is a whole number from 1 to 7, but `{name}` has {text_of(width)}. To "
                    "leave a layer as it is, leave it out."
                )
        found = cost({name: width and int(width) for name, width in widths.items()})
        missed = " and ".join(found.missed())
        if missed == "flash" and widths.get("conv2") == 2:
            missed += ", even with conv2 at 2 bits"
        return Seen(
            f"misses the budget for {missed}" if missed else "meets all three budgets",
            f"flash: {found.flash:,} bytes (at most {FLASH:,})\n"
            f"RAM: {found.head:,} bytes (at most {RAM:,})\n"
            f"accuracy: {found.accuracy:.1%} (at least {ACCURACY:.0%})",
        )

    yield Scenario("The classifier, clustered and compressed at your widths.", run)


MISTAKES = [
    Mistake(
        {"dense1": 3},
        "It fits the flash, but not the RAM. `dense1` needs its 12,288 bytes of scratch at every "
        "width, so the largest layer is the one that you cannot compress.",
    ),
    Mistake(
        {"conv2": 3},
        "RAM and accuracy are fine, but the file is too large. Of the layers that RAM allows, "
        "`conv2` has the most to give. How few bits can it bear?",
    ),
    Mistake(
        {"conv2": 2},
        "RAM and accuracy are fine, and `conv2` is as narrow as it can bear. The file is still "
        "too large, so the last bytes have to come from the small layers: compress another of "
        "them, or give them fewer bits.",
    ),
    Mistake(
        {"conv2": 1},
        "It fits, but it misreads too many digits. Every compressed layer costs some accuracy. "
        "Give one of them a bit more, or leave plain any that saves little flash.",
    ),
    Mistake(
        {"dense1": 7},
        "The file is too large, and so is the scratch. No width cures the second: `dense1` needs "
        "12,288 bytes of it whenever it is compressed.",
    ),
    Mistake(
        {"dense1": 1, "conv2": 1},
        "It fits the flash, but it needs too much RAM and misreads too many digits. Start with "
        "RAM: `dense1` needs 12,288 bytes of scratch at every width.",
    ),
    Mistake(
        {"depthwise1": 1},
        "RAM is fine, but the file is too large and accuracy is already too low. Take the bytes "
        "from a layer that has many, and be gentler with the small ones.",
    ),
    Mistake(
        {"dense1": 7, "conv1": 1, "depthwise1": 1},
        "That misses all three budgets. Start with RAM: `dense1` needs 12,288 bytes of scratch at "
        "every width.",
    ),
]


budgets = Exercise(
    name="budgets",
    title="Three budgets",
    solutions=solutions,
    defines="widths",
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Start with RAM, which depends on which layers you compress and not on their widths. It "
        "rules one layer out.",
        "Take `conv2` as low as the accuracy allows. Then find the last few hundred bytes in "
        "`depthwise1` and `dense2`.",
    ],
    why="RAM rules out `dense1`, whose decoded filter is larger than all the RAM there is. So "
    "`conv2` has to give most of the flash. It cannot go below 2 bits without misreading too many "
    "digits, and the last few hundred bytes come from the small layers.",
)
