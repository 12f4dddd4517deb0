"""Put an answer through an exercise's cases, and reach a verdict."""

import bdb
import inspect
from typing import TYPE_CHECKING, Any

from helpers.kit.cases import Case, Interrupted, Outcome, observe
from helpers.kit.compare import kind
from helpers.kit.reading import (
    assigned_beside,
    blanks,
    globals_read,
    is_started,
    is_unfinished,
    returns_a_value,
)
from helpers.kit.session import outline_in_use, skipped_cell
from helpers.kit.verdict import (
    INTERRUPTED,
    LEFT_DEBUGGER,
    Verdict,
    cause_of,
    evidence,
    prints,
    raised,
    shortfall,
    still_blank,
    stopped_at,
)

if TYPE_CHECKING:
    from helpers.kit.exercise import Exercise


def judge(exercise: "Exercise", answer: Any, lesson: str) -> Verdict:
    """An answer passes if it does as the reference does in every case."""
    if answer is ...:
        return _unfinished(exercise, answer, Outcome(), lesson)
    if problem := _wrong_kind(exercise, answer):
        return Verdict("not yet", problem, cause="wrong")
    try:
        return _try_cases(exercise, answer, lesson)
    except KeyboardInterrupt as stop:
        so_far = stop.args[0] if isinstance(stop, Interrupted) else Outcome()
        words = LEFT_DEBUGGER if isinstance(so_far.error, bdb.BdbQuit) else INTERRUPTED
        found = stopped_at(so_far.error) + prints([so_far])
        return Verdict("not yet", words, found, cause="interrupted")


def _try_cases(exercise: "Exercise", answer: Any, lesson: str) -> Verdict:
    cases = list(exercise.cases())
    outcomes: list[Outcome] = []
    for case in cases:
        expected, actual = _expected(exercise, case), observe(case, answer)
        outcomes.append(actual)
        sentence = shortfall(expected, actual, exercise.tolerance)
        if not sentence:
            continue
        if advice := skipped_cell(actual.error, lesson, exercise.name):
            return Verdict("not attempted", advice, heading="Not checked", cause="missing name")
        if is_unfinished(answer) or _raises_its_blank(actual) or actual.value is ...:
            return _unfinished(exercise, answer, actual, lesson)
        found = evidence(case.describe(exercise.reference), expected, actual, exercise.tolerance)
        if stray := _stray_variable(exercise, answer, lesson):
            # It may behave like a known mistake, but for another reason.
            sentence += f" {stray}"
        elif diagnosis := _diagnosis(exercise, answer, cases, outcomes):
            found = [*raised(actual.error), *found]
            return Verdict("not yet", diagnosis, found, cause="known mistake")
        elif _lacks_a_return(exercise, answer, actual):
            sentence = "Your function gives `None`. Is a `return` missing?"
        return Verdict("not yet", sentence, found, cause=cause_of(actual.error))
    return Verdict("passed", exercise.why, prints(outcomes))


def _expected(exercise: "Exercise", case: Case) -> Outcome:
    outcome = observe(case, exercise.reference)
    if not isinstance(outcome.error, case.raises or type(None)):
        raise RuntimeError(
            f"The exercise {exercise.name!r} is broken, and your answer is not at fault. Its "
            f"reference raised {outcome.error!r} where the case expects {case.raises}. "
            "If a restart of the kernel does not cure this, please report it."
        ) from outcome.error
    return outcome


def _raises_its_blank(actual: Outcome) -> bool:
    return isinstance(actual.error, NotImplementedError) and not actual.error.args


def _unfinished(exercise: "Exercise", answer: Any, actual: Outcome, lesson: str) -> Verdict:
    outline = outline_in_use(lesson)
    place = outline.cell_of(exercise.name) if outline else None
    if not is_started(answer, outline.code[place] if outline and place is not None else ""):
        words = f"Put your code in place of each blank in `{exercise.defines}`"
        words += ", and run the cell again."
        return Verdict("not attempted", words, prints([actual]), cause="blank")
    if _raises_its_blank(actual):
        words = (
            "Your code still reaches a `raise NotImplementedError`. That line marks a blank: "
            "fill the blank, or delete the line if you have done so."
        )
        return Verdict("not yet", words, stopped_at(actual.error) + prints([actual]), cause="blank")
    words = "You have made a start, but a `...` is still in your code. Replace it or delete it."
    return Verdict("not yet", words, still_blank(blanks(answer)) + prints([actual]), cause="blank")


def _wrong_kind(exercise: "Exercise", answer: Any) -> str:
    wanted, given = _callable_kind(exercise.reference), _callable_kind(answer)
    if wanted and (not given or (wanted == "a class" and given != wanted)):
        return (
            f"The check needs {wanted}, but got {given or kind(answer)}. Pass the name alone, "
            f"without calling it: `ex.{exercise.name}.check({exercise.defines})`."
        )
    if not wanted and (given or answer is None):
        return f"The check needs {kind(exercise.reference)}, but got {given or kind(answer)}."
    return ""


def _diagnosis(exercise: "Exercise", answer: Any, cases: list[Case], seen: list[Outcome]) -> str:
    """The message of a known mistake that the answer resembles in every case."""
    failed = len(seen) - 1
    suspects = list(exercise.mistakes)
    for i in [failed, *range(failed), *range(failed + 1, len(cases))]:
        actual = seen[i] if i <= failed else observe(cases[i], answer)
        suspects = [
            mistake
            for mistake in suspects
            if observe(cases[i], mistake.answer).resembles(actual, exercise.tolerance)
        ]
        if not suspects:
            break
    return suspects[0].message if suspects else ""


def _stray_variable(exercise: "Exercise", answer: Any, lesson: str) -> str:
    """A sentence if the answer reads a variable that one of the lesson's demonstrations left."""
    outline = outline_in_use(lesson)
    for name, value in sorted(globals_read(answer).items()):
        is_tool = inspect.isroutine(value) or inspect.isclass(value) or inspect.ismodule(value)
        if is_tool or name.isupper() or name in globals_read(exercise.reference):
            continue
        if outline and name in outline.variables() - assigned_beside(answer):
            return (
                f"Your code reads `{name}`, which is not one of its arguments but a variable that "
                "another cell left behind. It does not follow the check's inputs."
            )
    return ""


def _lacks_a_return(exercise: "Exercise", answer: Any, actual: Outcome) -> bool:
    silent = inspect.isfunction(answer) and not returns_a_value(answer)
    return silent and returns_a_value(exercise.reference) and not stopped_at(actual.error)


def _callable_kind(thing: Any) -> str:
    return "a class" if inspect.isclass(thing) else "a function" if callable(thing) else ""
