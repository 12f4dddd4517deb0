"""MIOpen's search."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.algorithm_search import ALGORITHMS, ProfileResult, conv_layer, solutions
from helpers.algorithm_search.algorithms import Algorithm
from helpers.algorithm_search.parameters import ConvParameters
from helpers.kit import Exercise, Mistake, NotYet, Scenario


def cases() -> Iterator[Scenario]:
    layer = conv_layer(channels=1, size=(4, 4), filters=1, kernel=3)
    needs = {name: algorithm.scratch_size(layer) for name, algorithm in ALGORITHMS.items()}

    def run(find: Any, times: dict[str, float], available: int) -> Any:
        timed: set[str] = set()

        def time(algorithm: Algorithm) -> float:
            if not isinstance(algorithm, Algorithm):
                raise NotYet("`time` takes one of the candidates itself, and not its name.")
            if needs[algorithm.name] > available:
                raise NotYet(f"You timed {algorithm.name}, which does not fit.")
            if algorithm.name in timed:
                raise NotYet(
                    f"You timed {algorithm.name} twice. Each timing is a whole run, and two need "
                    "not agree. Keep the first, and sort by that."
                )
            timed.add(algorithm.name)
            return times[algorithm.name]

        results = find(layer, [ALGORITHMS[name] for name in times], available, time)
        if not isinstance(results, list | tuple) or not all(
            isinstance(result, ProfileResult) for result in results
        ):
            raise NotYet("Return a list of `ProfileResult`s, or an empty list if nothing fits.")
        if not all(isinstance(result.algorithm, str) for result in results):
            raise NotYet("A `ProfileResult` begins with the candidate's `.name`, a string.")
        return [tuple(result) for result in results]

    plans = [
        ({"gemm": 2.5}, 1000),
        ({"direct": 4.0, "gemm": 2.5}, 1000),
        ({"direct": 4.0, "gemm": 2.5}, needs["gemm"] - 1),
        ({"direct": 4.0, "gemm": 2.5}, needs["gemm"]),
        ({"direct": 4.0, "gemm": 2.5}, 0),
        ({"gemm": 2.5, "fft": 1.5}, 100),
        ({"fft": 0.5, "direct": 3.0, "gemm": 7.5, "winograd": 1.0}, 1000),
        ({"direct": 3.0, "gemm": 1.5, "fft": 12.0, "winograd": 2.0}, needs["fft"]),
    ]
    for times, available in plans:
        lines = [
            f"{name} needs {needs[name]} bytes and takes {ms} ms" for name, ms in times.items()
        ]
        label = "\n".join([*lines, f"available = {available}"])
        yield Scenario(label, partial(run, times=times, available=available))


def fitting(rule: Callable[[int, int], bool]) -> Callable[..., list[ProfileResult]]:
    def find(layer: ConvParameters, candidates: Any, available: int, time: Any) -> Any:
        kept = [each for each in candidates if rule(each.scratch_size(layer), available)]
        return solutions.find(layer, kept, 2**32, time)

    return find


def unsorted(layer: ConvParameters, candidates: Any, available: int, time: Any) -> Any:
    return [r for each in candidates for r in solutions.find(layer, [each], available, time)]


def sizes_for_times(*args: Any) -> Any:
    swapped: list[Any] = [(name, size, ms) for name, ms, size in unsorted(*args)]
    return sorted(map(ProfileResult._make, swapped), key=lambda result: result.elapsed_ms)


MISTAKES = [
    Mistake(
        fitting(lambda needed, available: True),
        "You timed an algorithm that does not fit. To time one is to run it, and it would write "
        "past the end of its buffer. Compare the sizes first.",
    ),
    Mistake(
        fitting(lambda needed, available: needed < available),
        "An algorithm that needs exactly the available bytes does fit. So does one that needs 0 "
        "when 0 are available.",
    ),
    Mistake(unsorted, "Those are the right results, in the candidates' order. Sort them by time."),
    Mistake(
        lambda *args: sorted(unsorted(*args)),
        "Tuples sort by their first field, which here is the name. Give `sorted` a `key`.",
    ),
    Mistake(lambda *args: solutions.find(*args)[::-1], "That puts the slowest first."),
    Mistake(
        lambda *args: solutions.find(*args)[:1],
        "That is the winner alone. Return a result for every candidate that fits.",
    ),
    Mistake(
        lambda *args: [r._replace(scratch_size=args[2]) for r in solutions.find(*args)],
        "A result reports what the algorithm needs, and not what was available.",
    ),
    Mistake(
        lambda *args: [r._replace(scratch_size=0) for r in solutions.find(*args)],
        "Your results leave `scratch_size` at its default of 0. It is the third field.",
    ),
    Mistake(
        sizes_for_times,
        "The time and the size have changed places. The order is name, milliseconds, bytes.",
    ),
    Mistake(
        lambda layer, candidates, available, time: [
            solutions.find(layer, candidates, available, time) for _ in range(2)
        ][0],
        "You time a candidate twice. Each timing is a whole run, and two need not agree. Keep "
        "the first, and sort by that.",
    ),
]


find = Exercise(
    name="find",
    title="Write Find",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "For each candidate, get its scratch size first. Time it only if that size fits.",
        "`sorted(results, key=lambda result: result.elapsed_ms)` puts the fastest first.",
    ],
    why="Filter, time, sort. Each result carries two things that a later run will need: the "
    "algorithm, and its scratch size.",
)
