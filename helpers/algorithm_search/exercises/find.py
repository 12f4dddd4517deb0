"""MIOpen's search."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, takewhile
from typing import Any

from helpers.algorithm_search import ALGORITHMS, ProfileResult, conv_layer, solutions
from helpers.algorithm_search.algorithms import Algorithm
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario

SMALL = conv_layer(channels=1, size=(4, 4), filters=1, kernel=3)  # GEMM needs 144 bytes
OTHER = conv_layer(batch=2, channels=3, size=(5, 7), filters=2, kernel=3)


def run(find: Any, layer: ConvParameters, times: dict[str, float], available: int) -> Any:
    timed: set[str] = set()

    def time(algorithm: Algorithm) -> float:
        if not isinstance(algorithm, Algorithm):
            raise NotYet("`time` takes one of the candidates itself, and not its name.")
        if algorithm.scratch_size(layer) > available:
            raise NotYet(f"You timed {algorithm.name}, which does not fit.")
        if algorithm.name in timed:
            raise NotYet(f"You timed {algorithm.name} twice. Keep the first time, and sort by it.")
        timed.add(algorithm.name)
        return times[algorithm.name]

    candidates = [ALGORITHMS[name] for name in times]
    results = find(layer, given := list(candidates), available, time)
    if results is None:
        return None  # which the known mistakes tell apart
    if not isinstance(results, list | tuple) or not all(
        isinstance(result, ProfileResult) for result in results
    ):
        raise NotYet("Return a list of `ProfileResult`s, or an empty list if nothing fits.")
    if not all(isinstance(result.algorithm, str) for result in results):
        raise NotYet("A `ProfileResult` begins with the candidate's `.name`, a string.")
    if any(isinstance(result.scratch_size, float) for result in results):
        raise NotYet("The fields are the name, the milliseconds, and a whole number of bytes.")
    if Counter(given) != Counter(candidates):
        raise NotYet("Your code changed `candidates`, which the caller still needs.")
    ties = groupby(results, lambda result: result.elapsed_ms)  # which may come in either order
    return [tuple(result) for _, tie in ties for result in sorted(tie)]


def cases() -> Iterator[Scenario]:
    plans = [
        (SMALL, {"gemm": 2.5}, 1000),
        *((SMALL, {"direct": 4.0, "gemm": 2.5}, size) for size in (1000, 143, 144, 0)),
        (SMALL, {"gemm": 2.5, "fft": 1.5}, 100),
        (SMALL, {"fft": 0.5, "direct": 3.0, "gemm": 7.5, "winograd": 1.0}, 1000),
        (
            OTHER,
            {"direct": 3.0417, "gemm": 3.0412, "fft": 12.0, "winograd": 0.0625},
            ALGORITHMS["fft"].scratch_size(OTHER),
        ),
        (OTHER, {"winograd": 2.0, "direct": 2.0, "gemm": 1.0}, 5000),
        (OTHER, {"gemm": 3.0, "fft": 2.0, "direct": 0.0}, 10**10),  # too quick for the clock
    ]
    for layer, times, available in plans:
        lines = [
            f"{name} needs {ALGORITHMS[name].scratch_size(layer)} bytes and takes {ms} ms"
            for name, ms in times.items()
        ]
        label = "\n".join([*lines, f"available = {available}"])
        yield Scenario(label, partial(run, layer=layer, times=times, available=available))


def fitting(rule: Callable[[int, int], bool]) -> Callable[..., list[ProfileResult]]:
    def find(layer: ConvParameters, candidates: Any, available: int, time: Any) -> Any:
        kept = [each for each in candidates if rule(each.scratch_size(layer), available)]
        return solutions.find(layer, kept, 2**32, time)

    return find


mistakes = Mistakes(
    [
        Mistake(
            fitting(lambda needed, available: True),
            "You timed an algorithm that does not fit. To time one is to run it, and it would "
            "write past the end of its buffer. Compare the sizes first.",
        ),
        Mistake(
            fitting(lambda needed, available: needed < available),
            "An algorithm that needs exactly the available bytes does fit. So does one that needs "
            "0 when 0 are available.",
        ),
        Mistake(
            lambda *args: solutions.find(*args)[::-1],
            "Your results come slowest first. Turn them round.",
        ),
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
            lambda *args: list({r.elapsed_ms: r for r in solutions.find(*args)}.values()),
            "Two candidates took the same time, and one of them is lost. Each needs its own "
            "result.",
        ),
        Mistake(
            lambda layer, candidates, available, time: [
                solutions.find(layer, candidates, available, time) for _ in range(2)
            ][0],
            "You time a candidate twice. Each timing is a whole run, and two need not agree. Keep "
            "the first, and sort by that.",
        ),
        Mistake(
            lambda *args: solutions.find(*args) or None,
            "When nothing fits, your code gives `None`. Return an empty list.",
        ),
        Mistake(
            fitting(lambda needed, available: 0 < needed <= available),
            "You leave out the candidates that need no scratch. Those always fit.",
        ),
        Mistake(
            lambda *args: sorted(solutions.find(*args), key=lambda result: result.scratch_size),
            "Your results are in order of size. Sort them by `elapsed_ms`.",
        ),
    ]
)


@mistakes.known("Those are the right results, in the candidates' order. Sort them by time.")
def unsorted(layer: ConvParameters, candidates: Any, available: int, time: Any) -> Any:
    results = []
    for each in candidates:
        results += solutions.find(layer, [each], available, time)
    return results


@mistakes.known(
    "Your function gives `None`, even when something fits. A missing `return` does that. So "
    "does `return results.sort(...)`, because `.sort` changes its list and returns nothing. "
    "`sorted(results, ...)` returns a list."
)
def sorts_in_place(*args: Any) -> None:
    return unsorted(*args).sort(key=lambda result: result.elapsed_ms)


@mistakes.known(
    "Only the first candidate that fits is in your results, as when a `return` is inside the "
    "loop. Go through them all."
)
def returns_in_the_loop(*args: Any) -> Any:
    return unsorted(*args)[:1]


@mistakes.known("Your results end at the first candidate that does not fit. A later one may.")
def gives_up(layer: ConvParameters, candidates: Any, available: int, time: Any) -> Any:
    kept = takewhile(lambda each: each.scratch_size(layer) <= available, candidates)
    return solutions.find(layer, list(kept), available, time)


@mistakes.known(
    "You leave out a candidate that fits alone, but not on top of the earlier ones. The "
    "candidates take turns in one buffer, so each may use all of it."
)
def uses_up(layer: ConvParameters, candidates: Any, available: int, time: Any) -> Any:
    results: list[ProfileResult] = []
    for each in candidates:
        left = available - sum(result.scratch_size for result in results)
        results += solutions.find(layer, [each], left, time)
    return sorted(results, key=lambda result: result.elapsed_ms)


@mistakes.known(
    "Your results are in order of name, which is how tuples sort: by their first field. To "
    "sort by time, give a `key`."
)
def sorts_with_no_key(*args: Any) -> Any:
    return sorted(unsorted(*args))


find = Exercise(
    name="find",
    title="Write Find",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "To time a candidate is to run it. So get its scratch size first, and time it only if "
        "that size fits.",
        "Start with an empty list, and append `ProfileResult(candidate.name, time(candidate), "
        "needed)` for each one that fits.",
        "`sorted(results, key=lambda result: result.elapsed_ms)` puts the fastest first.",
    ],
    why="Filter, time, sort. Every candidate that fits is run, the slow ones too, which is what "
    "makes a search costly.",
)
