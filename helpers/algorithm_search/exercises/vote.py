"""The score rule of TensorFlow's cache."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

from helpers.algorithm_search import AlgorithmConfig, Entry, solutions
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario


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
        *product([Entry(gemm, 12, 40)], [fft, gemm]),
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


WHOLE = (
    "Your code fails on a config that is a plain string. Compare configs whole, with `==`: every "
    "field counts, and a config may be any value."
)
mistakes = Mistakes(
    [
        Mistake(
            judging(lambda held, new: held is new),
            "An equal config lowers your score. Compare `config` with `entry.config`, and use "
            "`==`: each search makes a new object, so `is` never holds.",
        ),
        Mistake(judging(lambda held, new: held.algorithm == new.algorithm), WHOLE),
        Mistake(judging(lambda held, new: vars(held) == vars(new)), WHOLE),
        Mistake(
            unless_erased(lambda entry, config: Entry(entry.config, 0, entry.searches + 1)),
            "At a score of 0 the entry is erased, so return `None`.",
        ),
        Mistake(
            unless_erased(lambda entry, config: Entry(config, 1, 1)),
            "The search that erases an entry does not store its own winner. The next search does.",
        ),
    ]
)


@mistakes.known("An `Entry` cannot be changed. Return a new one.")
def in_place(entry: Any, config: Any) -> Entry | None:
    if entry:
        entry.searches += 1
    return solutions.vote(entry, config)


@mistakes.known(
    "Your new entry counts no search, but one has just run. It starts with a score of 1, and 1 "
    "search."
)
def starts_from_nothing(entry: Entry | None, config: Any) -> Entry | None:
    return solutions.vote(entry, config) if entry else Entry(config, 1, 0)


@mistakes.known("Your `searches` never grows. Every search adds 1, whichever config it chose.")
def never_counts(entry: Entry | None, config: Any) -> Entry | None:
    after = solutions.vote(entry, config)
    return after._replace(searches=entry.searches) if entry and after else after


@mistakes.known("A different winner takes 1 off the score.")
def never_demotes(entry: Entry | None, config: Any) -> Entry | None:
    if entry and config != entry.config:
        return entry._replace(searches=entry.searches + 1)
    return solutions.vote(entry, config)


@mistakes.known("A different winner lowers the score, but the entry keeps its own config.")
def stores_the_challenger(entry: Entry | None, config: Any) -> Entry | None:
    after = solutions.vote(entry, config)
    return after and after._replace(config=config)


@mistakes.known("A search that chose another config adds 1 to `searches` too.")
def counts_only_wins(entry: Entry | None, config: Any) -> Entry | None:
    return (never_counts if entry and config != entry.config else solutions.vote)(entry, config)


@mistakes.known("The order is `Entry(config, score, searches)`. You swap the last two.")
def swaps_the_numbers(entry: Entry | None, config: Any) -> Entry | None:
    after = solutions.vote(entry, config)
    return after and Entry(after.config, after.searches, after.score)


@mistakes.known("You erase an entry whose score has fallen to 1. It stays until 0.")
def erases_early(entry: Entry | None, config: Any) -> Entry | None:
    after = solutions.vote(entry, config)
    return None if entry and after and after.score == 1 else after


@mistakes.known("One loss erases your entry. It should only take 1 off the score.")
def erases_at_any_loss(entry: Entry | None, config: Any) -> Entry | None:
    return None if entry and config != entry.config else solutions.vote(entry, config)


vote = Exercise(
    name="vote",
    title="The score rule",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Deal with `entry is None` first. Otherwise work out the new score, comparing with `==`.",
        "If the new score is 0, return `None`. If not, return an `Entry` with the old config, "
        "the new score and one more search.",
    ],
    why="A config settles only by winning more often than it loses, so one lucky timing is no "
    "longer enough.",
)
