"""The process that runs one notebook's cells, and writes a line of JSON for each thing it sees.

It is IPython without a kernel: nothing is drawn, and no progress file is read or written.
"""

import ast
import contextlib
import importlib
import json
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from helpers.kit import Exercise, Verdict
from helpers.kit.verdict import cause_of
from helpers.marking import limits
from helpers.marking.shell import MAGICS as MAGICS, quiet_shell
from helpers.marking.statements import borrows, draws, names_bound, seems_to_define
from helpers.notebooks.cells import checks_in
from helpers.notebooks.manifest import editions, latest_edition

MAX_WORDS = 600  # characters of a verdict that are passed on
MAX_ACCOUNT = 50_000  # and of a description with its diff
KINDS = {  # what the marks call each cause of a verdict; any other is "wrong"
    "known mistake": "known mistake",
    "error": "error",
    "missing name": "lacking",
    "missing resource": "lacking",
}


class Cell(NamedTuple):
    text: str
    file: str  # the name under which its lines can be looked up
    statements: list[ast.stmt]


class Replay:
    def __init__(self, job: dict[str, Any], tell: Callable[..., None]) -> None:
        self.tell, self.shell = tell, quiet_shell()
        self.module = importlib.import_module(f"{job['lesson']}.exercises")
        outline = editions()[job.get("edition", latest_edition())][job["lesson"]]
        self.exercises = {step.name: getattr(self.module, step.name) for step in outline.exercises}
        self.fatal = {tuple(place) for place in job["fatal"]}  # statements that never came back
        self.files = dict(enumerate(job.get("files", [])))
        self.ours = [ast.parse(text).body for text in outline.code]
        self.unchanged = {ast.dump(statement) for cell in self.ours for statement in cell}
        self.number = -1  # of the cell that is running
        self.last_answers: dict[str, int] = {}  # for each review, the lowest cell that answers it
        self.cells = [self.parse(text) for text in job["code"]]
        self.checked = {name for cell in self.cells for name in checks_in(cell.text)}
        self.origins: dict[str, ast.stmt] = {}
        self.passed: set[str] = set()
        self.statement: ast.stmt = ast.Pass()
        self.lacks_a_name = False
        self.unasked = False  # whether the statement is a check of ours, not one in the notebook

    def parse(self, text: str) -> Cell:
        try:
            python = self.shell.transform_cell(text)
            file = self.shell.compile.cache(python)
            return Cell(text, file, ast.parse(python).body)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            held = [x.name for x in self.exercises.values() if seems_to_define(text, x.defines)]
            for name in checks_in(text) or held:
                self.note(name, "not yet", "syntax error", f"{type(error).__name__}: {error}")
            return Cell(text, "", [])

    def run(self) -> None:
        """Run from the top. Cells may have been moved, so go back to those that lacked a name."""
        for exercise in self.exercises.values():
            self.watch(exercise)
        self.import_as_the_lesson_does()
        answers = [i for i, cell in enumerate(self.cells) if self.holds_an_answer(cell)]
        end = max(answers, default=-1) + 1
        waiting = self.run_cells(range(end))
        if waiting:  # the name may come from below the last answer
            self.run_cells(range(end, len(self.cells)))
        while waiting:
            still_waiting = self.run_cells(waiting)
            if still_waiting == waiting:
                break
            waiting = still_waiting

    def holds_an_answer(self, cell: Cell) -> bool:
        return bool(checks_in(cell.text) or self.unchecked(cell))

    def run_cells(self, numbers: Iterable[int]) -> list[int]:
        """Run these cells, and return those that lacked a name."""
        return [number for number in numbers if self.run_cell(number)]

    def import_as_the_lesson_does(self) -> None:
        """So that a slip in the cell of imports does not cost every exercise."""
        for cell in self.ours:
            imports: list[ast.stmt] = [
                s for s in cell if isinstance(s, ast.Import | ast.ImportFrom)
            ]
            exec(compile(ast.Module(imports, []), "imports", "exec"), self.shell.user_ns)
            if "ex" in self.shell.user_ns:
                return

    def run_cell(self, number: int) -> bool:
        """Run a cell, carrying on after any error. True if it lacked a name."""
        cell, extra = self.cells[number], self.unchecked(self.cells[number])
        self.number, self.lacks_a_name = number, False
        for name, files in self.files.get(number, {}).items():
            if name in self.exercises:
                self.exercises[name].handed_in = files
        spoilt = False  # a check would now be given whatever had the answer's name before
        for i, statement in enumerate([*cell.statements, *extra]):
            if (number, i) in self.fatal:
                spoilt = True
                continue
            is_check = bool(checks_in(ast.unparse(statement)))
            if spoilt and is_check:
                continue
            if not is_check and self.only_shows(statement, cell):
                continue
            self.tell(at=[number, i])
            self.statement, self.unasked = statement, statement in extra
            if not self.run_statement(statement, cell) and self.answered_by(statement, cell):
                spoilt = True
        return self.lacks_a_name

    def run_statement(self, statement: ast.stmt, cell: Cell) -> bool:
        """Run it, and note any error against its exercise. True if there was none."""
        text = ast.unparse(statement)
        if self.exercises.keys() & re.findall(r"\bex\.(\w+)", text):
            self.shell.user_ns["ex"] = self.module  # `except ... as ex` deletes the name
        try:
            code = self.shell.compile(ast.Module([statement], []), cell.file, "exec")
            exec(code, self.shell.user_ns)
        except BaseException as error:
            self.lacks_a_name |= isinstance(error, NameError)
            is_syntax = isinstance(error, SyntaxError)
            kind = "syntax error" if is_syntax else KINDS.get(cause_of(error), "error")
            for name in checks_in(text) or self.answered_by(statement, cell):
                self.note(name, "not yet", kind, f"{type(error).__name__}: {error}")
            return False
        self.origins |= dict.fromkeys(names_bound(statement), statement)
        return True

    def only_shows(self, statement: ast.stmt, cell: Cell) -> bool:
        """No answer depends on a picture, or on the value that one of our cells ends with."""
        last = isinstance(statement, ast.Expr) and statement is cell.statements[-1]
        return draws(statement) or (last and ast.dump(statement) in self.unchanged)

    def answered_by(self, statement: ast.stmt, cell: Cell) -> list[str]:
        checked = [self.exercises[name] for name in checks_in(cell.text) if name in self.exercises]
        return [each.name for each in checked if each.defines in names_bound(statement)]

    def unchecked(self, cell: Cell) -> list[ast.stmt]:
        """A check for each answer of the learner's own that this cell defines and leaves."""
        own = [s for s in cell.statements if ast.dump(s) not in self.unchanged]
        own = [
            s for s in own if not isinstance(s, ast.ImportFrom) and ".use()" not in ast.unparse(s)
        ]
        bound = {name for statement in own for name in names_bound(statement)}
        return [
            ast.parse(f"ex.{name}.check({exercise.defines})").body[0]
            for name, exercise in self.exercises.items()
            if exercise.defines in bound and name not in {*checks_in(cell.text), *self.passed}
        ]

    def watch(self, exercise: Exercise) -> None:
        check = exercise.check

        def watched(answer: Any) -> Verdict:
            verdict = check(answer)
            self.saw(exercise, verdict, exercise.account(answer))
            return verdict

        exercise.check = watched  # type: ignore[method-assign]

    def saw(self, exercise: Exercise, verdict: Verdict, account: str = "") -> None:
        name = exercise.name
        self.lacks_a_name |= verdict.cause == "missing name"
        borrowed = verdict and borrows(self.statement, self.origins, name, exercise.defines)
        if verdict.cause == "reference" or borrowed:
            self.note(name, "not attempted", "reference", "The reference itself was checked.")
        elif verdict:
            self.passed.add(name)
            self.note(name, "passed", account=account)
        elif self.unasked and name in self.checked:
            return  # perhaps no answer at all, but a variable that shares its name
        elif verdict.status == "not attempted" and verdict.cause != "missing name":
            self.note(name, "not attempted")
        else:
            kind = KINDS.get(verdict.cause, "wrong")
            self.note(name, "not yet", kind, verdict.sentence, account)

    def note(
        self, name: str, status: str, kind: str = "", words: str = "", account: str = ""
    ) -> None:
        last_counts = name in self.exercises and self.exercises[name].last_answer_counts
        replaces = last_counts and status != "not attempted"
        if replaces:
            if self.number < self.last_answers.get(name, -1):
                return  # a cell that lacked a name is run again after those below it
            self.last_answers[name] = self.number
        result = [status, kind, words[:MAX_WORDS], account[:MAX_ACCOUNT]]
        self.tell(exercise=name, result=result, replaces=replaces)


def limit_resources() -> None:
    if sys.platform == "win32":
        return
    import resource

    for kind, most in [
        (resource.RLIMIT_DATA, limits.MEMORY_BYTES),
        (resource.RLIMIT_FSIZE, limits.WRITTEN_FILE_BYTES),
        (resource.RLIMIT_CPU, limits.NOTEBOOK_SECONDS),  # in case the supervisor is killed
        (resource.RLIMIT_CORE, 0),
    ]:
        with contextlib.suppress(ValueError, OSError):  # a lower limit is already in force
            resource.setrlimit(kind, (most, most))


def main(job_file: str, events_file: str) -> None:
    limit_resources()
    sys.path.append(os.getcwd())  # for a module that the notebook writes
    with open(events_file, "a", encoding="utf-8") as events:

        def tell(**event: Any) -> None:
            print(json.dumps(event), file=events, flush=True)

        Replay(json.loads(Path(job_file).read_bytes()), tell).run()
        tell(done=True)
    os._exit(0)  # without waiting for a learner's threads


if __name__ == "__main__":
    main(*sys.argv[1:])
