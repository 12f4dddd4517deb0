import _thread
import ast
import threading

import pytest

from helpers.aliases import retired_place
from helpers.kit import Exercise
from helpers.kit.definitions import definition, find_definition
from helpers.notebooks.copies import exercise_cells
from tests.course import LESSONS, answers, exercises, part
from tests.course.mutants import mutants
from tools.sources import read_source

each_exercise = pytest.mark.parametrize(
    "source, exercise",
    [
        pytest.param(source, exercise, id=f"{source.stem[:2]}-{lesson}-{exercise.name}")
        for source, lesson in LESSONS.items()
        if lesson != "pull_request"  # its answers are files, and its own tests try them
        for exercise in vars(part(source, "exercises")).values()  # retired ones too
        if isinstance(exercise, Exercise)
    ],
)


def defined(code, source, exercise):
    """What this code defines, in a notebook where the other exercises have been answered."""
    others = {each.defines: each.reference for each in exercises(source) if each is not exercise}
    namespace, name = {**others, "__name__": "learner"}, exercise.defines
    exec(code, namespace)
    return namespace[name]


def passes_in_time(exercise, answer):
    """A mutant may loop for ever, so it gets the interrupt that a learner would send."""
    timer = threading.Timer(5, _thread.interrupt_main)
    timer.start()
    try:
        return exercise.check(answer).passed
    finally:
        timer.cancel()


@each_exercise
def test_it_has_one_cell_with_a_stub_and_enough_help(source, exercise):
    assert getattr(part(source, "exercises"), exercise.name) is exercise
    cells = [cell for cell, found in exercise_cells(read_source(source)) if found is exercise]
    if (retired_place(f"helpers.{LESSONS[source]}.exercises") / f"{exercise.name}.py").exists():
        assert not cells
        return
    (cell,) = cells
    assert cell.source.endswith(f"ex.{exercise.name}.check({exercise.defines})")
    stub = ast.unparse(find_definition(ast.parse(cell.source), exercise.defines))
    assert "..." in stub or "raise NotImplementedError" in stub
    assert exercise.hints and exercise.why


@each_exercise
def test_the_reference_passes_and_so_does_its_printed_solution(source, exercise):
    assert exercise.check(exercise.reference).passed
    code = definition(exercise.solutions, exercise.defines)
    assert code in exercise.solution().text
    verdict = exercise.check(defined(code, source, exercise))
    assert verdict.passed, verdict


@each_exercise
def test_other_right_answers_pass(source, exercise):
    others = answers(source).RIGHT[exercise.name]
    assert others
    for answer in others:
        verdict = exercise.check(answer)
        assert verdict.passed, verdict


@each_exercise
def test_nearly_right_answers_are_refused_in_the_right_words(source, exercise):
    for answer, words in answers(source).WRONG.get(exercise.name, []):
        verdict = exercise.check(answer)
        assert verdict.status == "not yet" and words in verdict.message, verdict


@each_exercise
def test_each_known_mistake_gets_its_own_diagnosis(source, exercise):
    assert exercise.mistakes
    for answer, message in exercise.mistakes:
        verdict = exercise.check(answer)
        assert (verdict.status, verdict.sentence) == ("not yet", message)


@each_exercise
def test_a_reference_with_one_change_is_refused(source, exercise):
    survivors, count = set(), 0
    for line, code in mutants(exercise):
        count += 1
        try:
            answer = defined(code, source, exercise)
        except Exception:
            continue  # the learner's own cell would raise, before any check
        if passes_in_time(exercise, answer):
            survivors.add(line)
    assert count
    assert survivors == set(answers(source).SAME_MEANING.get(exercise.name, {}))


class Empty:
    pass


def crash(*args, **kwargs):
    return 1 / 0


@each_exercise
def test_nonsense_is_refused_with_a_sentence(source, exercise):
    bold = "<b id=mine>"
    values = [None, -7, bold, [], {}, [[bold]], {bold: None}, object(), Empty, crash]
    huge = [range(10**30), range(10**10), 10**5000, [10**5000]]
    values += huge
    values += [lambda *a, value=value, **k: value for value in (None, bold, [], object(), *huge)]
    for answer in values:
        verdict = exercise.check(answer)
        assert not verdict.passed, verdict
        assert verdict.sentence and "Traceback" not in verdict.message
        assert bold not in verdict._repr_html_()
    assert exercise.check(...).status == "not attempted"
