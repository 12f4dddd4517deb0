"""What the check of a fix and the check of a review have in common."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from IPython.display import display

from helpers.kit import Exercise, Mistake, Shown, Verdict
from helpers.kit.ledger import FOLDER, notebook_shell
from helpers.notebooks import STAMP
from helpers.pull_request import showing
from helpers.pull_request.files import (
    PROJECT,
    Files,
    Unusable,
    changed,
    edited,
    original,
    read,
    unified_diff,
)
from helpers.pull_request.fixes import FIXES, our_test
from helpers.pull_request.runner import Run, Stopped, run_tests

FRESH_COPY = "`project.fresh_copy()` makes an untouched copy beside your folder, to take it from."
NEVER_CALLS = "Your test never calls the library. Test what the code does when it runs."


class Refused(Exception):
    """A step of a check does not hold. The arguments are a sentence, and then the evidence."""


@dataclass
class Attempt:
    """One check, as far as it has got."""

    files: Files  # the project, with the learner's changes that bear on this exercise
    steps_done: int = 0
    notes: list[Shown] = field(default_factory=list)

    def require_passing(self, files: Files, tests: Sequence[str], sentence: str) -> Run:
        run = run_tests(files, tests, first_failure_only=True)
        if run.failures:
            raise Refused(sentence, showing.failure(run.failures[0]), *prints(run))
        return run


@dataclass(kw_only=True, eq=False, repr=False)
class ProjectExercise(Exercise):
    """An exercise whose answer is partly in files. The cell holds only what is written in words."""

    number: int
    cases: Callable[[], Iterable[Any]] = tuple
    mistakes: Sequence[Mistake] = ()
    home: Path = FOLDER  # the folder that holds project/
    handed_in: Files | None = None  # for marking: changed files to use in place of that folder's

    @property
    def test_file(self) -> str:
        raise NotImplementedError

    def belongs(self, path: str) -> bool:
        """Whether a learner's change to this file is part of their answer."""
        shared_by_tests = path.startswith(self._test_folder) and "/test_" not in path
        return path == self.test_file or shared_by_tests

    def judge(self, answer: Any, attempt: Attempt) -> Verdict:
        raise NotImplementedError

    def checklist(self, answer: Any) -> Sequence[str]:
        raise NotImplementedError

    def check(self, answer: Any) -> Verdict:
        """Try the files as they are now saved, and say how it went."""
        attempt = Attempt(original())
        verdict = self._verdict(answer, attempt)
        self._note(verdict.status, answer)
        verdict = verdict if verdict else replace(verdict, help=self._closed_hints())
        if notebook_shell():
            display(verdict)
            for output in self._carrying(attempt.files):
                display(output["data"], metadata=output["metadata"], raw=True)
        return verdict

    def _verdict(self, answer: Any, attempt: Attempt) -> Verdict:
        try:
            self._load(attempt)
            verdict = self.judge(answer, attempt)
            return replace(verdict, evidence=[*verdict.evidence, *attempt.notes])
        except Unusable as error:
            return Verdict("not yet", str(error), cause="error")
        except Refused as refusal:
            sentence, *evidence = refusal.args
        except Stopped as stop:
            sentence, evidence = stopped_sentence(stop), [showing.failure(stop.args[0])]
        steps = showing.steps(self.checklist(answer), attempt.steps_done)
        return Verdict("not yet", sentence, [steps, *evidence, *attempt.notes], cause="wrong")

    def _load(self, attempt: Attempt) -> None:
        known, folder = original(), self.home / PROJECT
        theirs = read(folder, self._is_read) if self.handed_in is None else known | self.handed_in
        if not theirs and not folder.is_dir():
            raise Unusable(f"There is no project in `{folder}`. Run `project.start()` to get it.")
        if missing := [path for path in known if self.belongs(path) and path not in theirs]:
            raise Unusable(f"`{PROJECT}/{missing[0]}` is missing. {FRESH_COPY}")
        changes = changed(known, theirs)
        own = {path: text for path, text in changes.items() if self.belongs(path)}
        attempt.files |= own
        require_valid_python(own)
        if ignored := [path for path in changes if self._is_ignored_test(path)]:
            sentence = f"The check reads your tests from `{self.test_file}`, not `{ignored[0]}`."
            attempt.notes.append(showing.words(sentence))
        if self.handed_in is None:
            attempt.notes += _line_endings(folder, own)

    def _is_read(self, path: str) -> bool:
        return self.belongs(path) or self._is_ignored_test(path)

    def _is_ignored_test(self, path: str) -> bool:
        is_for_an_exercise = re.search(r"/test_(issue|pull)_\d\d\.py", path)
        return path.startswith(self._test_folder) and not (self.belongs(path) or is_for_an_exercise)

    @property
    def _test_folder(self) -> str:
        return self.test_file.partition("/")[0]

    def _carrying(self, project: Files) -> list[dict[str, Any]]:
        """The saved notebook is the one file to hand in, so an output carries any changes."""
        files = {f"{PROJECT}/{path}": text for path, text in changed(original(), project).items()}
        note = showing.words(f"Saved with this notebook: {', '.join(f'`{p}`' for p in files)}.")
        output = {
            "output_type": "display_data",
            "data": {"text/plain": note.text, "text/html": note.markup},
            "metadata": {STAMP: {"exercise": self.name, "files": files}},
        }
        return [output] if files else []

    def solved_outputs(self) -> list[dict[str, Any]]:
        """Our changed files, so that a --solved copy can be marked."""
        return self._carrying(self.our_answer())

    def our_answer(self) -> Files:
        """The project with our own test for this exercise, and our fix if it needs one."""
        return edited(original(), FIXES.get(self.number, [])) | our_test(self.test_file)

    def account(self, answer: Any) -> str:
        """What was handed in, as plain text for an instructor to read."""
        parts = answer.values() if isinstance(answer, dict) else [answer]
        written = [inspect.cleandoc(part) for part in parts if is_written(part)]
        difference = unified_diff(original(), self.handed_in or {})
        return "\n\n".join([*written, difference]).strip()

    def no_test_yet(self) -> str:
        return (
            f"`{PROJECT}/{self.test_file}` has no test that runs. Write a function there whose "
            "name starts with `test_`, and save the file."
        )


def require_valid_python(files: Files) -> None:
    for path, text in files.items():
        try:
            if path.endswith(".py"):
                compile(text, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            line = getattr(error, "lineno", None) or text.count("\n", 0, text.find("\0")) + 1
            reason = getattr(error, "msg", error)
            raise Unusable(
                f"`{PROJECT}/{path}` has a syntax error at line {line}: {reason}."
            ) from None


def stopped_sentence(stop: Stopped) -> str:
    place = stop.args[0].places[-1].partition(":")[0] if stop.args[0].places else ""
    where = f" in {PROJECT}/{place}" if place else ""
    return f"The tests were stopped{where}. Is there a loop that never ends, or a very large input?"


def prints(run: Run) -> list[Shown]:
    printed = run.printed.rstrip()
    return [showing.titled("Your code printed", printed)] if printed else []


def is_written(text: Any) -> bool:
    """Whether there are words here. What they say is for a person to judge."""
    return isinstance(text, str) and any(letter.isalpha() for letter in text)


def _line_endings(folder: Path, paths: Iterable[str]) -> list[Shown]:
    notes = []
    for path in paths:
        before, windows_ending, _ = (folder / path).read_bytes().partition(b"\r\n")
        if windows_ending:
            line = before.count(b"\n") + 1
            sentence = f"`{PROJECT}/{path}` has Windows line endings, from line {line}."
            notes.append(showing.words(f"{sentence} They are read as plain ones, and do no harm."))
    return notes
