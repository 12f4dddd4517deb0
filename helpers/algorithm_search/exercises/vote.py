"""The score rule of TensorFlow's cache."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

from helpers.algorithm_search import AlgorithmConfig, Entry, solutions
from helpers.kit import Exercise, Mistake, NotYet, Scenario


def run(vote: Any, entry: Entry | None, config: Any) -> str:
    # Pickling makes new objects, even of strings, so that `is` cannot pass by luck.
    given = pickle.loads(pickle.dumps(entry))
    after = vote(given, pickle.loads(pickle.dumps(config)))
    if after is None:
        return "no entry"
    if not isinstance(after, Entry):
        raise NotYet("Return an `Entry(config, score, searches)`, or `None` for no entry.")
    return f"{after.config!r}, score {after.score}, searches {after.searches}"


def cases() -> Iterator[Scenario]:
    fft, gemm = AlgorithmConfig("fft", None, 900), AlgorithmConfig("gemm", None, 900)
    entries = [None, Entry(fft, 1, 1), Entry(fft, 2, 4), Entry(gemm, 3, 7), Entry(gemm, 1, 5)]
    pairs: list[tuple[Entry | None, Any]] = [
        *product(entries, [fft, gemm]),
        (Entry(fft, 2, 2), AlgorithmConfig("fft", None, 700)),
        (Entry(fft, 2, 2), AlgorithmConfig("fft", "direct", 900)),
        *product([None, Entry("fft", 2, 2)], ["fft", "gemm"]),
    ]
    for entry, config in pairs:
        label = f"entry = {entry}\nconfig = {config!r}"
        yield Scenario(label, partial(run, entry=entry, config=config))


def judging(agree: Callable[[Any, Any], bool]) -> Callable[..., Entry | None]:
    def vote(entry: Entry | None, config: Any) -> Entry | None:
        if entry:
            config = entry.config if agree(entry.config, config) else object()
        return solutions.vote(entry, config)

    return vote


def unless_erased(instead: Callable[[Entry, Any], Entry]) -> Callable[..., Entry]:
    return lambda entry, config: solutions.vote(entry, config) or instead(entry, config)


def never_demotes(entry: Entry | None, config: Any) -> Entry | None:
    if entry and config != entry.config:
        return entry._replace(searches=entry.searches + 1)
    return solutions.vote(entry, config)


def stores_the_challenger(entry: Entry | None, config: Any) -> Entry | None:
    after = solutions.vote(entry, config)
    return after and after._replace(config=config)


def never_counts(entry: Entry | None, config: Any) -> Entry | None:
    after = solutions.vote(entry, config)
    return after._replace(searches=entry.searches) if entry and after else after


def counts_only_wins(entry: Entry | None, config: Any) -> Entry | None:
    return (never_counts if entry and config != entry.config else solutions.vote)(entry, config)


def swaps_the_numbers(entry: Entry | None, config: Any) -> Entry | None:
    after = solutions.vote(entry, config)
    return after and Entry(after.config, after.searches, after.score)


def erases_early(entry: Entry | None, config: Any) -> Entry | None:
    after = solutions.vote(entry, config)
    return None if entry and after and after.score == 1 else after


def erases_at_any_loss(entry: Entry | None, config: Any) -> Entry | None:
    return None if entry and config != entry.config else solutions.vote(entry, config)


def in_place(entry: Any, config: Any) -> Entry | None:
    if entry:
        entry.searches += 1
    return solutions.vote(entry, config)


WHOLE = (
    "You look inside the configs. Compare them whole, with `==`: every field counts, and a config "
    "may be any value."
)
MISTAKES = [
    Mistake(in_place, "An `Entry` cannot be changed. Return a new one."),
    Mistake(
        judging(lambda held, new: held is new),
        "An equal config lowers your score. Compare `config` with `entry.config`, and use `==`: "
        "each search makes a new object, so `is` never holds.",
    ),
    Mistake(judging(lambda held, new: held.algorithm == new.algorithm), WHOLE),
    Mistake(judging(lambda held, new: vars(held) == vars(new)), WHOLE),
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
    Mistake(counts_only_wins, "A search that chose another config adds 1 to `searches` too."),
    Mistake(
        swaps_the_numbers, "The order is `Entry(config, score, searches)`. You swap the last two."
    ),
    Mistake(erases_early, "You erase an entry whose score has fallen to 1. It stays until 0."),
    Mistake(erases_at_any_loss, "One loss erases your entry. It should only take 1 off the score."),
]


vote = Exercise(
    name="vote",
    title="The score rule",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Deal with `entry is None` first. Otherwise work out the new score, comparing with `==`.",
        "If the new score is 0, return `None`. If not, return an `Entry` with the old config, "
        "the new score and one more search.",
    ],
    why="A config settles only by winning more often than it loses, so one lucky timing is no "
    "longer enough.",
)
