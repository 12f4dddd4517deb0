"""Plausible wrong answers for lesson 3, each with its diagnosis."""

from collections.abc import Callable
from itertools import accumulate
from math import prod
from typing import Any

from helpers.algorithm_search import ALGORITHMS, AlgorithmConfig, Entry, ProfileResult, solutions
from helpers.algorithm_search.parameters import ConvParameters
from helpers.algorithm_search.repairs import AssumeZero, SearchAgain, WorstCase
from helpers.algorithm_search.solutions import Config, Fixed, im2col_size
from helpers.kit import Mistake

IM2COL_SIZE = [
    Mistake(
        lambda p: im2col_size(p) // p.itemsize,
        "That counts values. Each of them takes `layer.itemsize` bytes.",
    ),
    Mistake(
        lambda p: im2col_size(p) * p.batch,
        "That is room for the whole batch. GEMM unrolls one image at a time into the same buffer.",
    ),
    Mistake(
        lambda p: im2col_size(p) // p.channels,
        "A window reaches through all the input channels, so a column holds values from each.",
    ),
    Mistake(
        lambda p: im2col_size(p) * p.filters,
        "Every filter reads the same columns, so more filters need no more scratch.",
    ),
    Mistake(
        lambda p: im2col_size(p) // p.channels * p.filters,
        "The columns are copied from the input, so count its channels, and not the filters.",
    ),
    Mistake(
        lambda p: im2col_size(p) // prod(p.output) * prod(p.size),
        "There is one column for each window. So count output positions, and not input positions.",
    ),
    Mistake(
        lambda p: p.channels * prod(p.kernel[:2]) * prod(p.output[:2]) * p.itemsize,
        "That is right in 2D, but this layer has a third axis. `math.prod` takes any number.",
    ),
    Mistake(
        lambda p: im2col_size(p) // prod(p.kernel) * p.kernel[0] ** len(p.kernel),
        "A kernel need not be square. Multiply all the entries of `layer.kernel`.",
    ),
    Mistake(
        lambda p: im2col_size(p) // p.itemsize * 4,
        "Not every layer is float32. Use `layer.itemsize` in place of 4.",
    ),
]


def refusing(rule: Callable[[list[int], int], Any]) -> Callable[..., list[str]]:
    def too_big(layers: dict[str, ConvParameters], limit: int) -> list[str]:
        sizes = [im2col_size(layer) for layer in layers.values()]
        return [name for name, refused in zip(layers, rule(sizes, limit)) if refused]

    return too_big


TOO_BIG = [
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
        "You add the sizes up. Each layer gives its scratch back before the next one runs, so "
        "compare each size alone with the limit.",
    ),
    Mistake(
        lambda layers, limit: solutions.too_big(layers, limit)[:1],
        "You stop at the first layer that is too big. There may be more.",
    ),
    Mistake(
        lambda layers, limit: solutions.too_big(layers, 2**32),
        "You find nothing too big. Compare with the argument `limit`, which is small here.",
    ),
    Mistake(
        lambda layers, limit: [n for n, p in layers.items() if p.batch * im2col_size(p) > limit],
        "One buffer serves the whole batch, an image at a time, so the batch does not count.",
    ),
]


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


FIND = [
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


def comparing(view: Callable[[Any], object]) -> type:
    class Partial(Config):
        def __eq__(self, other: Any) -> bool:
            return view(self) == view(other)

    return Partial


class ZeroByDefault(Config):
    def __init__(self, scratch_size: int = 0, **fields: Any) -> None:
        super().__init__(scratch_size=scratch_size, **fields)


class AnyField(Config):
    def __eq__(self, other: Any) -> bool:
        return any(value == getattr(other, name) for name, value in vars(self).items())


class ComparesAsSets(solutions.Config):
    def __eq__(self, other: Any) -> bool:
        return set(vars(self).values()) == set(vars(other).values())


CONFIG = [
    Mistake(ComparesAsSets, "A set forgets which field holds which value. Compare field by field."),
    Mistake(AnyField, "One equal field is enough for your `__eq__`. Join the tests with `and`."),
    Mistake(
        comparing(lambda c: list(map(id, vars(c).values()))),
        "Equal configs come out unequal. Compare the fields with `==`: `is` asks whether two "
        "things are the very same object.",
    ),
    Mistake(
        comparing(lambda c: (c.algorithm, c.algorithm_no_scratch)),
        "The size is stored but not compared, so two different decisions count as the same one.",
    ),
    Mistake(
        comparing(lambda c: (c.algorithm, c.scratch_size)),
        "Your `__eq__` leaves out `algorithm_no_scratch`. All three fields count.",
    ),
    Mistake(
        comparing(lambda c: (c.algorithm, c.algorithm_no_scratch, c.scratch_size or 0)),
        "Your class treats unset and 0 alike. One means 'not known', the other 'needs none'.",
    ),
    Mistake(
        ZeroByDefault,
        "A size of 0 says that no scratch is needed. A size that nobody gave should be `None`.",
    ),
]


class OnSelf(Fixed):
    def remember(self, best: ProfileResult) -> Any:
        self.size = best.scratch_size
        return super().remember(best)

    def scratch_size(self, call: Any, config: Any) -> int:
        return self.size


class ByAlgorithm(Fixed):
    sizes: dict[str, int] = {}

    def remember(self, best: ProfileResult) -> Any:
        self.sizes[best.algorithm] = best.scratch_size
        return super().remember(best)

    def scratch_size(self, call: Any, config: Any) -> int:
        return self.sizes[config.algorithm]


class ByFormula(Fixed):
    def scratch_size(self, call: Any, config: Any) -> int:
        return ALGORITHMS[config.algorithm].scratch_size(call.layer)


class SizeUnset(Fixed):
    def remember(self, best: ProfileResult) -> Any:
        return AlgorithmConfig(best.algorithm)


class ZeroMeansUnset(Fixed):
    def scratch_size(self, call: Any, config: Any) -> int:
        return config.scratch_size or self.library.get_workspace_size(call)


class KeepsTheTime(Fixed):
    def remember(self, best: ProfileResult) -> Any:
        return best


class SizeAsFallback(AssumeZero):
    def remember(self, best: ProfileResult) -> Any:
        return solutions.Config(best.algorithm, best.scratch_size)  # type: ignore[arg-type]

    def scratch_size(self, call: Any, config: Any) -> int:
        return int(config.algorithm_no_scratch)


FIXED = [
    Mistake(
        SizeAsFallback,
        "The size sits in the second field, which is meant for an algorithm. Pass it by name: "
        "`scratch_size=...`.",
    ),
    Mistake(
        AssumeZero, "Every run still gets 0 bytes. Store `best.scratch_size`, and read it back."
    ),
    Mistake(WorstCase, "That is the worst case, which can be far more than the winner needs."),
    Mistake(SearchAgain, "The sizes are right, but every call searches. A hit should not."),
    Mistake(
        SizeUnset,
        "The size comes back as `None`. It is the config's third field, so pass it by name: "
        "`scratch_size=...`. Then return it from `scratch_size`.",
    ),
    Mistake(
        ZeroMeansUnset,
        "A winner that needs no scratch gets the worst case. A stored 0 is a real answer, though "
        "`or` and `if` take it for a missing one.",
    ),
    Mistake(
        OnSelf,
        "You keep one size, from the latest search. Each layer needs its own, so it belongs in "
        "the config.",
    ),
    Mistake(
        ByAlgorithm,
        "You keep one size for each algorithm. It depends on the layer too, so it belongs in the "
        "config.",
    ),
    Mistake(
        ByFormula,
        "You work the size out from a formula. That is the library's private business, and may "
        "change with any release. Use the size that Find reported.",
    ),
    Mistake(
        KeepsTheTime,
        "Your config includes the measured time, so no two searches ever agree. Keep the "
        "decision, and leave out the evidence for it.",
    ),
]

STRIDES = [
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

REVIEW = [
    Mistake(
        [["time_s", "2", "3"]],
        "The first chunk gets its layout straight from the search. Only later ones use the cache.",
    ),
    Mistake(
        [["time_ms", "2"], ["3"]],
        "The later chunk does use the cache, and the part that was not stored happens to equal "
        "its default. When does it not?",
    ),
    Mistake(
        [["time_s", "2"], ["0"]], "Zero is the same in any unit. Give a later line a real time."
    ),
]


def unless_erased(instead: Callable[[Entry, Any], Entry]) -> Callable[..., Entry]:
    return lambda entry, config: solutions.vote(entry, config) or instead(entry, config)


def never_demotes(entry: Entry | None, config: Any) -> Entry | None:
    if entry and config != entry.config:
        return entry._replace(searches=entry.searches + 1)
    return solutions.vote(entry, config)


def stores_the_challenger(entry: Entry | None, config: Any) -> Entry | None:
    after = solutions.vote(entry, config)
    return after and after._replace(config=config)


def by_identity(entry: Entry | None, config: Any) -> Entry | None:
    return solutions.vote(entry, object() if entry else config)


def never_counts(entry: Entry | None, config: Any) -> Entry | None:
    after = solutions.vote(entry, config)
    return after._replace(searches=entry.searches) if entry and after else after


def in_place(entry: Any, config: Any) -> Entry | None:
    if entry:
        entry.searches += 1
    return solutions.vote(entry, config)


VOTE = [
    Mistake(in_place, "An `Entry` cannot be changed. Return a new one."),
    Mistake(
        by_identity,
        "An equal config lowers your score. Each search makes a new object, so compare with `==`, "
        "and not with `is`.",
    ),
    Mistake(never_counts, "Every search adds 1 to `searches`, whichever config it chose."),
    Mistake(
        unless_erased(lambda entry, config: Entry(entry.config, 0, entry.searches + 1)),
        "At a score of 0 the entry is erased, so return `None`.",
    ),
    Mistake(
        unless_erased(lambda entry, config: Entry(config, 1, 1)),
        "The search that erases an entry does not store its own winner. The next search does.",
    ),
    Mistake(never_demotes, "A different winner takes 1 off the score."),
    Mistake(
        stores_the_challenger,
        "A different winner lowers the score, but the entry keeps its own config.",
    ),
]
