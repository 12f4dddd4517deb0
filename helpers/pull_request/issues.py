"""The check of a learner's fix: what a project's CI and its maintainer would say of it."""

import ast
import inspect
import itertools
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from helpers.kit import Shown, Verdict
from helpers.kit.code import listing
from helpers.kit.definitions import line_range
from helpers.pull_request import showing
from helpers.pull_request.checking import (
    NEVER_CALLS,
    Attempt,
    ProjectExercise,
    Refused,
    is_written,
    prints,
)
from helpers.pull_request.files import DATA, Files, changed, edited, original, unified_diff
from helpers.pull_request.fixes import FIXES, HALF_FIXES, OTHER_FIXES
from helpers.pull_request.runner import run_tests

STEPS = [
    "Your test fails on the untouched library, and passes with our own fix.",
    "It passes with your change.",
    "The existing tests pass.",
    "The maintainer's further tests pass.",
    "The change has a description.",
]
FURTHER = "maintainer/test_further.py"


@dataclass(kw_only=True, eq=False, repr=False)
class Issue(ProjectExercise):
    """A fault to mend. The answer in the cell is the description of the change."""

    @property
    def test_file(self) -> str:
        return f"tests/test_issue_{self.number}.py"

    def belongs(self, path: str) -> bool:
        return super().belongs(path) or path.startswith("sprig/") or path.endswith(".md")

    def checklist(self, answer: Any) -> Sequence[str]:
        return STEPS

    def judge(self, answer: Any, attempt: Attempt) -> Verdict:
        known = original()
        if attempt.files[self.test_file] == known[self.test_file] and not is_written(answer):
            attempt.files, attempt.notes = known, []  # any changes are for other issues
            return Verdict("not attempted", self.no_test_yet(), cause="blank")
        regressions = self._try_their_test(attempt)
        attempt.steps_done = 1
        self._try_their_change(attempt, regressions)
        if not is_written(answer):
            raise Refused(
                f"The fix is good. Now describe it: put your words in `{self.defines}`, "
                "as a string."
            )
        self._leave_out_other_issues(attempt)
        evidence = [
            showing.steps(STEPS, len(STEPS)),
            showing.diff(known, attempt.files),
            self._write_patch(answer, attempt.files),
        ]
        return Verdict("passed", self.why, evidence)

    def _try_their_test(self, attempt: Attempt) -> set[str]:
        """The names of the learner's tests that our own fix turns from failing to passing."""
        tests = {path: text for path, text in attempt.files.items() if path.startswith("tests/")}
        untouched = original() | tests
        before = run_tests(untouched, [self.test_file])
        if not before.failures and not before.passed:
            raise Refused(self.no_test_yet())
        if not before.failures:
            raise Refused(
                "Your test passes on the untouched library, so it would not have caught this "
                "fault. It should assert what the user expected, in a case where that goes wrong.",
                *prints(before),
            )
        after = run_tests(edited(untouched, FIXES[self.number]), [self.test_file])
        if after.failures and self.number in OTHER_FIXES:
            after = run_tests(edited(untouched, OTHER_FIXES[self.number]), [self.test_file])
        if after.failures:
            raise Refused(
                "Your test fails even with our own fix, as shown below. So it has a slip in it, or "
                "tests something other than this issue, or relies on a detail of your own change. "
                "If it compares floats, allow for rounding.",
                showing.failure(after.failures[0]),
                *prints(after),
            )
        if not after.called_library:
            raise Refused(NEVER_CALLS)
        if private := _private_names(attempt.files[self.test_file]):
            raise Refused(
                f"Your test uses `{min(private)}`, a private name that another right fix could "
                "change. Test a result that users rely on, such as a prediction."
            )
        regressions = {failed.test for failed in before.failures} & set(after.passed)
        if not regressions:
            raise Refused(
                "Without our own fix, your file fails before any test has run. Move that code into "
                "a function whose name starts with `test_`.",
                showing.failure(before.failures[0]),
            )
        if self.number in HALF_FIXES:
            half = run_tests(edited(untouched, HALF_FIXES[self.number]), [self.test_file])
            if not half.failures:
                raise Refused(
                    "Your test passes with only half of our own fix, while the fault is still "
                    "there. Test a result that users rely on, such as a prediction."
                )
        return regressions

    def _try_their_change(self, attempt: Attempt, regressions: set[str]) -> None:
        files, known = attempt.files, original()
        if any(path.startswith("sprig/") for path in changed(known, files)):
            sentence = "Your test is good, but it still fails with your library as it is now saved."
        else:
            sentence = "Your test catches the fault. Now mend the library, and save the file."
        run = attempt.require_passing(files, [self.test_file], sentence)
        if not regressions & set(run.passed):
            raise Refused("With your change, the test that shows the fault is skipped.")
        attempt.steps_done += 1

        sentence = "Your change breaks something that used to work."
        attempt.require_passing(files, _existing_tests(), sentence)
        attempt.steps_done += 1

        run = run_tests(files | self._further(), [FURTHER], first_failure_only=True)
        if run.failures:
            failed = run.failures[0]
            comment = " ".join(failed.docstring.split()) or "My tests cannot import the library."
            source = _source_of(failed.test.partition("[")[0], self._further()[FURTHER])
            raise Refused(f"The maintainer writes: {comment}", showing.failure(failed), source)
        attempt.steps_done += 1

    def _further(self) -> Files:
        held = DATA / f"further/test_further_{self.number}.py"
        return {FURTHER: held.read_text(encoding="utf-8")}

    def _leave_out_other_issues(self, attempt: Attempt) -> None:
        """With no branches, one folder holds every fix. A patch should hold only its own."""
        known = original()
        elsewhere = {edit.path for n, fix in FIXES.items() if n != self.number for edit in fix}
        spare = sorted(elsewhere & changed(known, attempt.files).keys())
        tests = [self.test_file, *_existing_tests(), FURTHER]

        def leave_out(paths: list[str]) -> bool:
            smaller = attempt.files | {path: known[path] for path in paths}
            if run_tests(smaller | self._further(), tests, first_failure_only=True).failures:
                return False
            attempt.files = smaller
            return True

        if spare and not leave_out(spare):
            spare = [path for path in spare if len(spare) > 1 and leave_out([path])]
        if spare:
            names = ", ".join(f"`{path}`" for path in spare)
            sentence = f"Left out of the patch, as this fix does not need them: {names}."
            attempt.notes.append(showing.words(sentence))

    def _write_patch(self, description: str, files: Files) -> Shown:
        """A patch that differs from an earlier one gets a new name, so nothing is overwritten."""
        # Indented, no line of the description can be taken for a part of the diff.
        message = textwrap.indent(inspect.cleandoc(description), "    ")
        patch = f"{message}\n\n{unified_diff(original(), files)}".encode(errors="replace")
        versions = (f"-v{version}" if version > 1 else "" for version in itertools.count(1))
        paths = (self.home / f"patches/issue-{self.number}{v}.patch" for v in versions)
        try:
            path = next(path for path in paths if not path.exists() or path.read_bytes() == patch)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(patch)
        except OSError as error:
            return showing.words(f"The patch could not be written: {error.strerror}.")
        return showing.words(f"Your pull request is in `patches/{path.name}`.")

    def solution(self) -> Shown:
        """Our own change, test and description."""
        description = showing.titled("The description", inspect.cleandoc(self.reference))
        return showing.joined([showing.diff(original(), self.our_answer()), description])


def _existing_tests() -> list[str]:
    return [path for path in original() if path.startswith("tests/") and "_issue_" not in path]


def _private_names(test: str) -> set[str]:
    """Those of the library's private names that a test reaches for."""
    library = "\n".join(text for path, text in original().items() if path.startswith("sprig/"))
    nodes = list(ast.walk(ast.parse(test)))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    used |= {node.name for node in nodes if isinstance(node, ast.alias)}
    return used & set(re.findall(r"\b_[A-Za-z]\w*", library))


def _source_of(test: str, module: str) -> Shown:
    """One of the maintainer's tests, below the helpers that the file defines."""
    tree, lines = ast.parse(module), module.split("\n")
    for node in tree.body:
        if (
            isinstance(node, ast.FunctionDef)
            and node.name.startswith("test_")
            and node.name != test
        ):
            span = line_range(node)
            lines[span] = [""] * len(lines[span])
    code = re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines[1:]).strip())
    return showing.folded("The maintainer's test", Shown(code, listing(code)))
