"""The check of a learner's review: an approval, or a test that the patch breaks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from helpers.kit import Shown, Verdict
from helpers.pull_request import showing
from helpers.pull_request.checking import (
    NEVER_CALLS,
    Attempt,
    ProjectExercise,
    Refused,
    is_written,
    prints,
)
from helpers.pull_request.files import edited, original
from helpers.pull_request.pulls import PULLS
from helpers.pull_request.runner import run_tests

APPROVE, REQUEST_CHANGES = "approve", "request changes"
STEPS = {
    APPROVE: ["The review has a comment.", "The patch is sound."],
    REQUEST_CHANGES: [
        "Your test passes before the patch.",
        "It fails after the patch.",
        "What it finds is a fault.",
        "The review has a comment.",
    ],
}


@dataclass(kw_only=True, eq=False, repr=False)
class Review(ProjectExercise):
    """A pull request to judge. The answer in the cell is a decision and a comment."""

    last_answer_counts = True  # or a learner could hand in both decisions

    @property
    def test_file(self) -> str:
        return f"reviews/test_pull_{self.number}.py"

    def checklist(self, answer: Any) -> Sequence[str]:
        return STEPS[_decision(answer)]

    def judge(self, answer: Any, attempt: Attempt) -> Verdict:
        decision = _decision(answer)
        if decision not in STEPS:
            blank = answer is ... or (isinstance(answer, dict) and answer.get("decision") is ...)
            sentence = f'Set `"decision"` to `"{APPROVE}"` or `"{REQUEST_CHANGES}"`.'
            if blank:
                return Verdict("not attempted", sentence, cause="blank")
            return Verdict("not yet", sentence, cause="wrong")
        evidence = self._try_their_test(attempt) if decision == REQUEST_CHANGES else []
        if not is_written(answer.get("comment")):
            sentence = 'Now write to the author: put your words in `"comment"`, as a string.'
            raise Refused(sentence, *evidence)
        if decision == APPROVE and PULLS[self.number].repair:
            attempt.steps_done = 1
            raise Refused("This patch breaks something that worked. Can you show it with a test?")
        steps = showing.steps(STEPS[decision], len(STEPS[decision]))
        return Verdict("passed", self.why, [steps, *evidence, self._model_comment()])

    def _try_their_test(self, attempt: Attempt) -> list[Shown]:
        pull, tests = PULLS[self.number], [self.test_file]
        before = attempt.require_passing(
            attempt.files,
            tests,
            "Your test fails on the untouched library too, so the patch is not to blame. It may "
            "have a slip in it, or have run into one of the open issues.",
        )
        if not before.passed:
            raise Refused(self.no_test_yet())
        attempt.steps_done += 1

        patched = edited(attempt.files, pull.patch)
        after = run_tests(patched, tests)
        if not after.failures:
            sentence = "Your test passes after the patch too, so it shows no difference."
            raise Refused(sentence, *prints(after))
        attempt.steps_done += 1

        repaired = run_tests(edited(patched, pull.repair), tests)
        exposing = [failed for failed in after.failures if failed.test in repaired.passed]
        if not exposing:
            raise Refused(
                "Your test tells the two versions apart, but by something that a right patch may "
                "change too, such as a private name. Test a result that users rely on.",
                showing.failure(after.failures[0]),
            )
        if not before.called_library:
            raise Refused(NEVER_CALLS)
        attempt.steps_done += 1
        return [showing.failure(exposing[0])]

    def _model_comment(self) -> Shown:
        comment = " ".join(self.reference["comment"].split())
        return showing.words(f"Compare your comment with ours: {comment}")

    def solution(self) -> Shown:
        """Our own decision, test and comment."""
        decision = showing.words(f'Our decision is `"{self.reference["decision"]}"`.')
        test = showing.diff(original(), self.our_answer())
        return showing.joined([decision, test, self._model_comment()])


def _decision(answer: Any) -> str:
    decision = answer.get("decision") if isinstance(answer, dict) else None
    return decision.strip().lower().replace("_", " ") if isinstance(decision, str) else ""
