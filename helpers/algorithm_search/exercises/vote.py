"""The score rule of TensorFlow's cache."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.algorithm_search import AlgorithmConfig, Entry, solutions
from helpers.kit import Exercise, Mistake, NotYet, Scenario


def cases() -> Iterator[Scenario]:
    def run(vote: Any, held: tuple[str, int, int] | None, winner: str) -> str:
        entry = held and Entry(AlgorithmConfig(held[0]), *held[1:])
        after = vote(entry, AlgorithmConfig(winner))
        if after is None:
            return "no entry"
        if not isinstance(after, Entry) or not isinstance(after.config, AlgorithmConfig):
            raise NotYet("Return an `Entry(config, score, searches)`, or `None` for no entry.")
        return f"{after.config.algorithm}, score {after.score}, searches {after.searches}"

    for held in [None, ("fft", 1, 1), ("fft", 2, 4), ("gemm", 3, 7)]:
        for winner in ("fft", "gemm"):
            before = "{}, score {}, searches {}".format(*held) if held else "None"
            label = f"entry: {before}\nconfig: {winner}"
            yield Scenario(label, partial(run, held=held, winner=winner))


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


MISTAKES = [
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


vote = Exercise(
    name="vote",
    title="The score rule (optional)",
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
