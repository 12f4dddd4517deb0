"""What the detector found, in words and as a test."""

import contextlib
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from helpers.caching.detector.copying import copied, is_tensor
from helpers.caching.detector.sameness import as_array, parting, result, same, tolerance
from helpers.caching.detector.subject import (
    Edits,
    Step,
    Subject,
    afterwards,
    arguments,
    followed_by,
)

# How many items are shown on each side of a difference.
CONTEXT: dict[type, int] = {str: 20, bytes: 20, list: 2, tuple: 2}
MAX_ERROR = 200  # characters
NO_PROOF = """That is no proof. Other inputs, settings or actions may still show it.
A cache shared by the whole class, or a global one, is not seen: fresh objects use it too."""


class Difference(NamedTuple):
    steps: list[Step]
    edits: Edits
    got: Any
    want: Any


@dataclass(frozen=True, repr=False)
class Finding:
    """`steps` is the shortest failing history, and `test` replays it. Both are empty if none is."""

    message: str
    steps: list[Step]
    test: str = ""

    @property
    def found(self) -> bool:
        return bool(self.steps)

    def __repr__(self) -> str:
        return f"{self.message}\n\n{self.test}".strip()


def unsteady() -> Finding:
    words = (
        "Cannot tell: two fresh objects already disagree, so neither can judge a used one.\n"
        "Give each the same weights (set a seed inside `make`), and turn off any randomness in a "
        "call, such as dropout (`.eval()`) or added noise. An action must also do the same thing "
        "each time, and must not turn randomness on."
    )
    return Finding(words, [])


def acquit(subject: Subject) -> Finding:
    results = list(subject.known.values())
    if results and all(isinstance(each, Exception) for each in results):
        words = f"Cannot tell: every call raised an error, such as {results[0]!r}."
        return Finding(f"{words}\nEach item of `inputs` is passed as one argument.", [])
    headline = (
        "Nothing stale found: after each history tried, a used object agreed with a fresh one."
    )
    return Finding("\n".join([headline, _how_much(subject), *_left_out(subject), NO_PROOF]), [])


def _how_much(subject: Subject) -> str:
    effort = subject.effort
    if effort.ran_out:
        return (
            f"The time ran out after {effort.tried:,} of {effort.planned:,} histories. "
            f"To try more, raise `seconds` above {effort.seconds:g}, or use smaller inputs."
        )
    kinds = {"input": subject.calls, "edit": subject.edits, "action": subject.actions}
    counts = [f"{len(steps)} {kind}{'s' * (len(steps) != 1)}" for kind, steps in kinds.items()]
    return f"Tried {effort.tried:,} histories, made from {counts[0]}, {counts[1]} and {counts[2]}."


def _left_out(subject: Subject) -> list[str]:
    """The steps that had no part in any comparison of values."""
    compared = {step for key in subject.known for step in key}
    idle = [s for s in subject.calls + subject.edits + subject.actions if s not in compared]
    lines = [
        f"Not tried, as it was refused: {step} ({subject.refusals[step][:MAX_ERROR]})"
        for step in idle
        if step in subject.refusals
    ]
    for step in subject.calls + subject.edits + subject.actions:
        results = [each for key, each in subject.known.items() if step in key]
        if results and all(isinstance(each, Exception) for each in results):
            lines.append(f"Only errors were compared for {step}: {repr(results[0])[:MAX_ERROR]}")
    if subject.fixed:
        lines.append(f"Never edited, as only one value is listed: {', '.join(subject.fixed)}.")
    if unreached := [repr(step) for step in idle if step not in subject.refusals]:
        lines.append(f"Not tried: {', '.join(unreached)}.")
    return lines


def accuse(subject: Subject, found: Difference) -> Finding:
    way, got, want = parting(found.got, found.want)
    where = f"result{way} " if way else ""
    lines = [
        f"Stale after {len(found.steps)} steps: {'; '.join(map(repr, found.steps))}",
        f"  the used object: {where}{_brief(got, want)}",
        f"  a fresh object:  {where}{_brief(want, got)}",
    ]
    if len(set(found.steps)) == 1:
        lines.append(
            "One call gave two answers. That is no fault if it is meant to learn or count."
        )
    elif any(step.is_action for step in found.steps):
        lines.append("That is no fault if it is meant to learn from calls, as batch norm is.")
    if any(_edits_its_input(subject, found.edits, step) for step in found.steps if step.is_call):
        lines.append("It changes its input, so give each call in the test below a copy of its own.")
    if subject.effort.ran_out:
        lines.append(
            "The time ran out while checking this. A shorter history may fail too, and rare "
            "randomness is not ruled out. To be surer, raise `seconds`."
        )
    return Finding("\n".join(lines), found.steps, _test(subject, found, way, want))


def _edits_its_input(subject: Subject, edits: Edits, call: Step) -> bool:
    given, untouched = copied(call.value), copied(call.value)
    if not same(given, untouched):  # its copies cannot be compared
        return False
    with contextlib.suppress(Exception):
        subject.make(edits)(given)
    return not same(given, untouched)


def _brief(value: Any, other: Any) -> str:
    """A result in one line. An array is shown where it is furthest from the other."""
    if type(value) is type(other) and type(value) in CONTEXT and _is_cut_short(value, other):
        return _around_the_difference(value, other)
    if not all(is_tensor(x) or isinstance(x, np.ndarray) for x in (value, other)):
        return f"raises {value!r}" if isinstance(value, Exception) else reprlib.repr(value)
    words = f"{value.dtype} of shape {tuple(value.shape)}"
    a, b = (as_array(x) if is_tensor(x) else x for x in (value, other))
    if a.shape != b.shape or not a.size or {a.dtype.kind, b.dtype.kind} - set("biufc"):
        return words
    with np.errstate(invalid="ignore"):
        apart = np.abs(a.astype(complex) - b)
    gap = np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, apart)
    place = np.unravel_index(np.argmax(gap), a.shape)
    ours, theirs = (f"{each[place].item():.6g}" for each in (a, b))
    return f"{words}, with {a[place] if ours == theirs else ours} at {list(map(int, place))}"


def _is_cut_short(*values: Any) -> bool:
    return any(reprlib.repr(value) != repr(value) for value in values)


def _around_the_difference(value: Any, other: Any) -> str:
    """A long string or list, near the first place where the other is unlike it."""
    unlike = (i for i, (ours, theirs) in enumerate(zip(value, other)) if not same(ours, theirs))
    place = next(unlike, min(len(value), len(other)))
    context = CONTEXT[type(value)]
    start, stop = max(place - context, 0), min(place + context + 1, len(value))
    part = value[start:stop]
    shown = repr(part) if isinstance(part, str | bytes) else reprlib.repr(part)
    return f"length {len(value)}, first differs at [{place}]; [{start}:{stop}] is {shown}"


def _test(subject: Subject, found: Difference, way: str, want: Any) -> str:
    """`way` leads to the part of the result that differs, and `want` is that part when fresh."""
    name = getattr(subject.maker, "__name__", "")

    def made(edits: Edits) -> str:
        values = ", ".join(
            f"{attribute}={step.code}" for attribute, step in arguments(edits).items()
        )
        return f"{name if name.isidentifier() else 'make'}({values})"

    *earlier, last = found.steps
    lines, edits = [f"used = {made(subject.start)}"], subject.start
    for step in earlier:
        if not step.is_call:
            edits = followed_by(edits, step)
        refused = step.is_call and result(subject.make(edits), step.value)
        lines += _raising(step) if isinstance(refused, Exception) else [repr(step)]
    if isinstance(found.want, Exception):
        lines += _raising(last)
    else:
        calls = [f"used({last.code})", f"fresh({last.code})"]
        if _yields(subject.make(found.edits), last):
            calls = [f"list({call})" for call in calls]
        lines.append(f"fresh = {made(found.edits)}")
        lines += [step.line("fresh") for step in afterwards(found.edits)]
        lines.append(_assertion(want).format(", ".join(call + way for call in calls)))
    return "\n    ".join(["def test_a_used_object_agrees_with_a_fresh_one():", *lines])


def _raising(call: Step) -> list[str]:
    return ["with np.testing.assert_raises(Exception):", f"    {call}"]


def _yields(function: Any, call: Step) -> bool:
    with contextlib.suppress(Exception):
        return isinstance(function(copied(call.value)), Iterator)
    return False


def _assertion(want: Any) -> str:
    """A line that allows for as much rounding as the search did, and no more."""
    if is_tensor(want) and (want.is_floating_point() or want.is_complex()):
        close = _allowance(as_array(want), want.element_size())
        return f"torch.testing.assert_close({{}}, {close}, equal_nan=True)"
    if _holds_tensor(want):
        return "torch.testing.assert_close({}, equal_nan=True)"
    if isinstance(want, float | np.inexact | np.ndarray) and np.asarray(want).dtype.kind in "fc":
        close = _allowance(np.asarray(want), np.asarray(want).real.itemsize)
        return f"np.testing.assert_allclose({{}}, {close}, strict=True)"
    return "np.testing.assert_equal({})"


def _allowance(want: np.ndarray, size: int) -> str:
    return "rtol={:g}, atol={:.2g}".format(*tolerance(want, size))


def _holds_tensor(value: Any) -> bool:
    parts = list(value.values()) if isinstance(value, dict) else value
    return any(map(_holds_tensor, parts)) if isinstance(parts, list | tuple) else is_tensor(value)
