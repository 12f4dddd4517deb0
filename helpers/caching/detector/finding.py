"""What the detector found, in words and as a test."""

import reprlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from helpers.caching.detector.sameness import is_tensor, result
from helpers.caching.detector.subject import Edits, Step, Subject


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
        "Give each the same weights (set a seed inside `make`), and turn off randomness such as "
        "dropout (`.eval()`)."
    )
    return Finding(words, [])


def acquit(subject: Subject) -> Finding:
    results = list(subject.known.values())
    if all(isinstance(each, Exception) for each in results):
        words = f"Cannot tell: every call raised an error, such as {results[0]!r}."
        return Finding(f"{words}\nEach item of `inputs` is passed as one argument.", [])
    words = "Nothing stale found: after each history tried, a used object agreed with a fresh one."
    if idle := [step for step in subject.edits if not any(step in key for key in subject.known)]:
        words += f"\nNot tried, or refused by the object: {', '.join(map(repr, idle))}."
    return Finding(f"{words}\nThat is no proof. Other inputs or settings may still show it.", [])


def accuse(subject: Subject, found: Difference) -> Finding:
    lines = [
        f"Stale after {len(found.steps)} steps: {'; '.join(map(repr, found.steps))}",
        f"  the used object: {_brief(found.got, found.want)}",
        f"  a fresh object:  {_brief(found.want, found.got)}",
    ]
    return Finding("\n".join(lines), found.steps, _test(subject, found))


def _brief(value: Any, other: Any) -> str:
    """A result in one line. An array is shown where it is furthest from the other."""
    if not all(is_tensor(x) or isinstance(x, np.ndarray) for x in (value, other)):
        return f"raises {value!r}" if isinstance(value, Exception) else reprlib.repr(value)
    words = f"{value.dtype} of shape {tuple(value.shape)}"
    a, b = np.array(value.tolist()), np.array(other.tolist())
    if a.shape != b.shape or not a.size or a.dtype.kind not in "if":
        return words
    with np.errstate(invalid="ignore"):
        gap = np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, np.abs(a - b))
    place = np.unravel_index(np.argmax(gap), a.shape)
    return f"{words}, with {a[place]:.6g} at {list(map(int, place))}"


def _test(subject: Subject, found: Difference) -> str:
    name = getattr(subject.maker, "__name__", "")

    def made(edits: Edits) -> str:
        values = ", ".join(f"{attribute}={step.code}" for attribute, step in edits.items())
        return f"{name if name.isidentifier() else 'make'}({values})"

    *earlier, last = found.steps
    lines, edits = [f"used = {made(subject.start)}"], dict(subject.start)
    for step in earlier:
        if step.attribute:
            edits[step.attribute] = step
        refused = not step.attribute and result(subject.make(edits), step.value)
        lines += _raising(step) if isinstance(refused, Exception) else [repr(step)]
    if isinstance(found.want, Exception):
        lines += _raising(last)
    else:
        lines.append(f"fresh = {made(found.edits)}")
        lines.append(_assertion(found.want).format(f"{last}, fresh({last.code})"))
    return "\n    ".join(["def test_a_used_object_agrees_with_a_fresh_one():", *lines])


def _raising(call: Step) -> list[str]:
    return ["with np.testing.assert_raises(Exception):", f"    {call}"]


def _assertion(want: Any) -> str:
    if _holds_tensor(want):
        return "torch.testing.assert_close({}, equal_nan=True)"
    if isinstance(want, float | np.ndarray) and np.asarray(want).dtype.kind in "fc":
        return "np.testing.assert_allclose({}, strict=True)"
    return "np.testing.assert_equal({})"


def _holds_tensor(value: Any) -> bool:
    parts = list(value.values()) if isinstance(value, dict) else value
    return any(map(_holds_tensor, parts)) if isinstance(parts, list | tuple) else is_tensor(value)
