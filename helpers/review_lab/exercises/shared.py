"""A review as an exercise: approve the patch, or give calls on which the two versions differ.

Until a pass, a sound patch and a faulty one get the same words, unless the faulty one is approved.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os.path import commonprefix
from typing import Any

import numpy as np
from IPython.display import display

from helpers.kit import Exercise, Mistake, NotYet, Shown, Verdict, table
from helpers.kit.ledger import notebook_shell
from helpers.kit.values import text_of
from helpers.review_lab import after, before, solutions
from helpers.review_lab.inputs import Kind, is_short_list
from helpers.review_lab.quotes import APPROVALS
from helpers.review_lab.running import Step, parameters, run_both

IDEAS = {
    1: (
        "01_caching_pitfalls",
        "A stored value is right only while everything it came from is unchanged.",
    ),
    2: ("02_group_conv", "A pointer means nothing without its descriptor."),
    3: (
        "03_algorithm_search",
        "Cache the whole decision, including what cannot be asked for again.",
    ),
    4: ("04_decompression", "Compression buys flash with RAM."),
    5: ("05_saved_tensors", "What backward needs, forward must keep alive."),
}
MOST = 100  # calls in an answer
FORM = (
    f'An answer is `"approve"`, or a list of 1 to {MOST} calls like the one in the comment. '
    "To turn a patch down, give calls that show why."
)
AGREE = "The two versions agree on these calls. Try others, or approve the patch."
APPROVED_A_FAULT = "There are calls on which the two versions differ. Find some."
BLANK = "A `...` is still in your list. Replace it with a call, or delete it."
FOLLOW = "Follow the calls in the comment through the new code by hand."
ROWS = 8  # of the table below a verdict
ENDS = 80  # characters kept at each end of a long value in that table


@dataclass(kw_only=True, eq=False, repr=False)
class Review(Exercise):
    """It is judged apart from the kit's cases, whose verdicts would describe the reference."""

    last_answer_counts = True  # or "approve" would be a free guess

    entry: str  # "function" or "Class.method"
    takes: Sequence[Kind]
    example: list[Any]  # the calls in the notebook's comment

    def check(self, answer: Any) -> Verdict:
        """Try an answer, and say how it went."""
        verdict = self._verdict(answer)
        if answer is self.reference and not isinstance(answer, str):
            words = "This is the reference answer itself. Type calls of your own."
            verdict = Verdict(verdict.status, words, heading="Not counted", cause="reference")
        else:
            self._note(verdict.status, answer)
            verdict = verdict if verdict else replace(verdict, help=self._closed_hints())
        if notebook_shell():
            display(verdict)
        return verdict

    def _verdict(self, answer: Any) -> Verdict:
        if answer is ...:
            words = 'Put `"approve"` or a list of calls in place of `...`, and run the cell again.'
            return Verdict("not attempted", words, cause="blank")
        if isinstance(answer, str) and answer.strip(" .!").lower() in APPROVALS:
            if self.reference == "approve":
                return Verdict("passed", f"The patch is sound. {self.why}")
            return Verdict("not yet", APPROVED_A_FAULT, cause="known mistake")
        try:
            steps = self.run(answer)
        except NotYet as refusal:
            known = any(str(refusal) == mistake.message for mistake in self.mistakes)
            return Verdict("not yet", str(refusal), cause="known mistake" if known else "wrong")
        if any(step.differs for step in steps):
            return Verdict("passed", f"You have exposed it. {self.why}", [self._table(steps)])
        return Verdict("not yet", AGREE, [self._table(steps)], cause="known mistake")

    def run(self, answer: Any) -> list[Step]:
        """An answer's calls on both versions, up to the first on which they differ."""
        versions = getattr(before, self.name), getattr(after, self.name)
        steps = run_both(*versions, self.entry, self._calls(answer))
        for number, step in enumerate(steps, 1):
            if isinstance(step.old, Exception):
                raise NotYet(
                    f"The old code refuses call {number}, so it says nothing about the patch: "
                    f"`{_written(step.old)}`"
                )
            if step.differs:
                return steps[:number]
        return steps

    def _calls(self, answer: Any) -> list[tuple[Any, ...]]:
        if not is_short_list(answer):
            raise NotYet(FORM)
        if any(call is ... for call in answer):
            raise NotYet(BLANK)
        is_one_call = not self._objection(answer)  # the outer brackets were left off
        calls = [answer] if is_one_call else answer
        if len(calls) > MOST:
            raise NotYet(f"That is {len(calls):,} calls, and the check takes {MOST} at most.")
        for number, call in enumerate(calls, 1):
            if objection := self._objection(call):
                raise NotYet(f"In call {number}, {objection}.")
        return [
            tuple(kind.prepare(value) for kind, value in zip(self.takes, self._arguments(call)))
            for call in calls
        ]

    def _arguments(self, call: Any) -> Sequence[Any]:
        """A lone argument may stand bare, or in a tuple or list of one."""
        if not is_short_list(call):
            return [call]
        if len(self.takes) > 1 or (len(call) == 1 and self.takes[0].fits(call[0])):
            return call
        return [call]

    def _objection(self, call: Any) -> str:
        names, values = parameters(getattr(before, self.name), self.entry), self._arguments(call)
        if len(values) != len(names):
            return f"the arguments should be `({', '.join(names)})`"
        for name, kind, value in zip(names, self.takes, values):
            if not kind.fits(value):
                return f"`{name}` should be {kind.description}"
        return ""

    def _table(self, steps: list[Step]) -> Shown:
        method = self.entry.rpartition(".")[2]
        rows = [
            (
                str(number),
                f"`{method}({', '.join(map(_written, step.arguments))})`",
                *(f"`{text}`" for text in _side_by_side(step)),
                "different" if step.differs else "same",
            )
            for number, step in enumerate(steps, 1)
        ]
        return table(["", "Call", "Old code", "New code", ""], rows[-ROWS:])


def _side_by_side(step: Step) -> list[str]:
    """Both results, shortened so that the place where they part still shows."""
    texts = [_whole(step.old), _whole(step.new)]
    shared = len(commonprefix(texts))
    if step.differs and shared > ENDS // 2 and max(map(len, texts)) > 2 * ENDS:
        texts = [f"... {text[shared - ENDS // 2 :]}" for text in texts]
    return list(map(_shortened, texts))


def _written(value: Any) -> str:
    return _shortened(_whole(value))


def _whole(value: Any) -> str:
    if isinstance(value, np.ndarray):  # not as a list, on which the code may do something else
        items = text_of(value)
        return f"np.array({items})" if value.flags.c_contiguous else f"<view {items}>"
    if isinstance(value, Exception):
        return f"{type(value).__name__}: {value}"
    return repr(value)


def _shortened(text: str) -> str:
    return f"{text[:ENDS]} ... {text[-ENDS:]}" if len(text) > 2 * ENDS else text


def review(
    *,
    name: str,
    example: list[Any],
    hint: str = FOLLOW,
    line: str,
    lesson: int,
    why: str,
    **fields: Any,
) -> Review:
    """`hint` says what to trace, in words that would suit a sound patch and a faulty one alike.

    `line` is the changed line that the second hint points to, and `lesson` the one that explains.
    """
    notebook, idea = IDEAS[lesson]
    mistakes = [Mistake(example, AGREE), Mistake("reject", FORM), Mistake([...], BLANK)]
    if getattr(solutions, name) != "approve":
        mistakes.append(Mistake("approve", APPROVED_A_FAULT))
    return Review(
        name=name,
        solutions=solutions,
        cases=list,
        example=example,
        mistakes=mistakes,
        hints=[
            hint,
            f"Look at `{line}` and the lines that go with it. Say what must be true for them to "
            "do as the old code did. If you can make that false, you have your calls. If you can "
            "say why nobody could, approve.",
        ],
        why=f"{why} The idea is that of [lesson {lesson}]({notebook}.ipynb): {idea}",
        **fields,
    )
