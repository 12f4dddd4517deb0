"""Hunt for a history after which a used object differs from a fresh one."""

import itertools
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from helpers.caching.detector.finding import Difference, Finding, accuse, acquit, unsteady
from helpers.caching.detector.sameness import copied, result, same
from helpers.caching.detector.subject import Step, Subject
from helpers.caching.model.histories import shrink

SHORT, LONG = 1500, 100  # how many histories of each kind are tried


def find_stale(
    make: Callable[..., Any],
    inputs: Sequence[Any],
    settings: Mapping[str, Sequence[Any]] | None = None,
) -> Finding:
    """The shortest history that we can find on which a used object differs from a fresh one.

    `make(**values)` builds a new callable object, and each of `inputs` is one argument for it.
    `settings` gives the values that each attribute may be set to, beginning with its first.
    """
    subject = Subject(make, inputs, settings)
    if not all(subject.is_steady(subject.start, call, repeats=2) for call in subject.calls):
        return unsteady()
    for history in histories(subject):
        if found := play(subject, history):
            if not subject.is_steady(found.edits, found.steps[-1]):
                return unsteady()
            shortest = shrink(found.steps, lambda steps: bool(play(subject, steps)))
            return accuse(subject, play(subject, shortest) or found)
    return acquit(subject)


def play(subject: Subject, history: list[Step]) -> Difference | None:
    """Your `agrees`, for any object: the first call at which it differs from a fresh one."""
    used, edits = subject.make(subject.start), dict(subject.start)
    for i, step in enumerate(history):
        try:
            if step.attribute:
                setattr(used, step.attribute, copied(step.value))
                edits[step.attribute] = step
                continue
            got, want = result(used, step.value), subject.fresh_result(edits, step)
        except Exception:
            return None  # the object refuses these settings, and a refusal is not staleness
        if not same(got, want):
            return Difference(history[: i + 1], edits, got, want)
    return None


def histories(subject: Subject) -> Iterator[list[Step]]:
    """Every short history, shortest first, and then some long random ones."""
    steps, rng = subject.calls + subject.edits, random.Random(0)
    starts = (start for n in (1, 2, 3) for start in itertools.product(steps, repeat=n))
    short = ([*start, call] for start in starts for call in subject.calls)
    yield from itertools.islice(short, SHORT)
    yield from (rng.choices(steps, k=20) for _ in range(LONG))
