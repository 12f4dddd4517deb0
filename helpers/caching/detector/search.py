"""Hunt for a history after which a used object differs from a fresh one."""

import itertools
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from helpers.caching.detector.effort import Effort
from helpers.caching.detector.finding import Difference, Finding, accuse, acquit, unsteady
from helpers.caching.detector.sameness import result, same
from helpers.caching.detector.subject import Step, Subject, followed_by
from helpers.caching.model.histories import shrink

SHORT, LONG = 1500, 100  # how many histories of each kind are tried


def find_stale(
    make: Callable[..., Any],
    inputs: Sequence[Any],
    settings: Mapping[str, Sequence[Any]] | None = None,
    *,
    actions: Mapping[str, Callable[[Any], object]] | None = None,
    seconds: float = 10,
) -> Finding:
    """The shortest history that we can find on which a used object differs from a fresh one.

    `make(**values)` builds a new callable object, and each of `inputs` is one argument for it.
    `settings` gives the values that each attribute may be set to, beginning with its first.
    `actions` names other changes, each a function of the object, such as loading weights.
    The search stops after about `seconds`.
    """
    with Effort(seconds) as effort:
        subject = Subject(make, inputs, settings, actions, effort)
        for history in effort.while_time_lasts(histories(subject)):
            if found := play(subject, history):
                if not is_due_to_its_past(subject, found):
                    return unsteady()  # the object is random, so a difference proves nothing
                return accuse(subject, shortened(subject, found))
        return acquit(subject)


def play(subject: Subject, history: list[Step]) -> Difference | None:
    """Your `agrees`, for any object: the first call at which it differs from a fresh one."""
    used, edits = subject.make(subject.start), subject.start
    for i, step in enumerate(history):
        try:
            if step.is_call:
                got, want = result(used, step.value), subject.fresh_result(edits, step)
            else:
                step.apply_to(used)
                edits = followed_by(edits, step)  # a fresh object gets these, and no calls
        except Exception as error:
            subject.note_refusal(history[: i + 1], error)
            return None  # the object refuses a change, and a refusal is not staleness
        if step.is_call and not same(got, want):
            return Difference(history[: i + 1], edits, got, want)
    return None


def histories(subject: Subject) -> Iterator[list[Step]]:
    """Every short history, shortest first, and then some long random ones."""
    steps, rng = subject.calls + subject.edits + subject.actions, random.Random(0)
    starts = (start for n in (1, 2, 3) for start in itertools.product(steps, repeat=n))
    short = ([*start, call] for start in starts for call in subject.calls)
    yield from itertools.islice(short, SHORT)
    yield from (rng.choices(steps, k=20) for _ in range(LONG))


def is_due_to_its_past(subject: Subject, found: Difference) -> bool:
    """Whether the used object has a past at all, and objects without one agree with each other."""
    *past, call = found.steps
    return bool(past) and subject.is_steady(found.edits, call)


def shortened(subject: Subject, found: Difference) -> Difference:
    """The same failure, without the steps that it does not need."""

    def fails(steps: list[Step]) -> bool:
        return subject.effort.has_time("Shortening a history") and bool(play(subject, steps))

    return play(subject, shrink(found.steps, fails)) or found
