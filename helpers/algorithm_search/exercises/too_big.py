"""The layers whose scratch would be refused."""

from collections.abc import Callable, Iterator, Set
from functools import partial
from itertools import accumulate, islice
from typing import Any

import numpy as np

from helpers.algorithm_search import NETWORK, conv_layer, solutions
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.solutions import im2col_size as right
from helpers.kit import Exercise, Mistake, NotYet, Scenario

LAYERS = {
    "stem": conv_layer(channels=2, size=(5, 5), filters=9, kernel=3),
    "head": conv_layer(channels=1, size=(4, 4), filters=2, kernel=3),
    "scan": conv_layer(batch=8, channels=1, size=(3, 5, 3), filters=1, kernel=3),
    "half": conv_layer(
        channels=7, size=(9, 12), filters=3, kernel=(2, 3), stride=2, dtype="float16"
    ),
    "twin": conv_layer(channels=2, size=(5, 5), filters=9, kernel=3),  # the same as "stem"
}


def run(too_big: Any, layers: dict[str, ConvParameters], limit: int) -> list[str]:
    given = dict(layers)
    names = too_big(given, limit)
    if isinstance(names, np.ndarray):
        names = names.tolist()
    if isinstance(names, list | tuple | Set | Iterator):
        names = list(islice(names, 100))
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise NotYet("Return a list of names, which are the keys of `layers`.")
    if given != layers:
        raise NotYet("Your code changed `layers`, which the caller still needs. Build a new list.")
    return sorted(map(str, names))


def cases() -> Iterator[Scenario]:
    for count, limit in [
        (2, 500),
        (2, 648),
        (2, 647),
        (3, 700),
        (3, 200),
        (4, 600),
        (4, 2000),
        (4, 0),
        (5, 600),
    ]:
        layers = dict(islice(LAYERS.items(), count))
        needs = [f"{name!r} (batch {p.batch}) needs {right(p)} bytes" for name, p in layers.items()]
        label = "\n".join([*needs, f"limit = {limit}"])
        yield Scenario(label, partial(run, layers=layers, limit=limit))


def refusing(rule: Callable[[list[int], int], Any]) -> Callable[..., list[str]]:
    def too_big(layers: dict[str, ConvParameters], limit: int) -> list[str]:
        sizes = [right(layer) for layer in layers.values()]
        return [name for name, refused in zip(layers, rule(sizes, limit)) if refused]

    return too_big


MISTAKES = [
    Mistake(
        refusing(lambda sizes, limit: [size >= limit for size in sizes]),
        "A request for exactly the limit is granted. Only a larger one is refused.",
    ),
    Mistake(
        refusing(lambda sizes, limit: [size <= limit for size in sizes]),
        "Those are the layers that fit. We want the others.",
    ),
    Mistake(
        refusing(lambda sizes, limit: [total > limit for total in accumulate(sizes)]),
        "You name each layer at which the running total is over the limit. Each layer gives its "
        "scratch back before the next one runs, so compare each size alone with the limit.",
    ),
    Mistake(
        lambda layers, limit: solutions.too_big(layers, limit)[:1],
        "You name only the first layer that is too big. There may be more.",
    ),
    Mistake(
        lambda layers, limit: list("".join(solutions.too_big(layers, limit))),
        "Your list holds the names' single letters, as `names += name` would give. "
        "`names.append(name)` adds the whole name.",
    ),
    Mistake(
        lambda layers, limit: solutions.too_big(layers, 2**32),
        "You find nothing too big in any case. Compare `im2col_size(layer)` with the argument "
        "`limit`, which is small here.",
    ),
    Mistake(
        lambda layers, limit: solutions.too_big(NETWORK, limit),
        "Those names come from `NETWORK`. Go through the argument `layers`.",
    ),
    Mistake(
        lambda layers, limit: [n for n, p in layers.items() if p.batch * right(p) > limit],
        "One buffer serves the whole batch, an image at a time, so the batch does not count.",
    ),
    Mistake(
        lambda layers, limit: solutions.too_big(layers, limit) or None,
        "When every layer fits, your code gives `None`. Return an empty list.",
    ),
]


too_big = Exercise(
    name="too_big",
    title="Which layer will not run?",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "`layers.items()` gives each name with its layer.",
        "Keep a name if `im2col_size(layer)` is greater than the limit.",
    ],
    why="The limit applies to each request alone, so one layer can stop a whole network.",
)
