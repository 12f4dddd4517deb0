import sys

import numpy as np
import pytest

from helpers.kit import Call, Exercise, Mistake, Mistakes, NotYet, Scenario, Seen, progress
from helpers.kit.cases import observe
from helpers.kit.definitions import definition
from helpers.kit.reading import blanks, is_started


def running_total(values):
    return np.cumsum(values)


LUCKY = 7


@pytest.fixture
def exercise():
    return Exercise(
        name="running_total",
        title="Running total",
        solutions=sys.modules[__name__],
        cases=lambda: [Call(np.array([3, 1])), Call(np.array([2, -5, 4]))],
        mistakes=[Mistake(np.cumprod, "That multiplies.")],
        hints=["First nudge.", "Second nudge."],
        why="It adds as it goes.",
    )


def returns_dots(values):
    return ...


def assigns_dots(values):
    total = ...
    return total + values


def only_a_docstring(values):
    """To do."""


def raises_it(values):
    raise NotImplementedError


@pytest.mark.parametrize("stub", [..., returns_dots, assigns_dots, only_a_docstring, raises_it])
def test_a_stub_is_not_attempted(exercise, stub):
    verdict = exercise.check(stub)
    assert verdict.passed is False and verdict.message.startswith("Not attempted.")


def test_numpy_dots_are_not_a_blank(exercise):
    assert exercise.check(lambda values: values[...]).status == "not yet"


def test_lists_floats_and_generators_are_right_answers_too(exercise):
    assert exercise.check(lambda v: np.cumsum(v).tolist()).passed is True
    assert exercise.check(lambda v: np.cumsum(v) * 1.0)
    assert exercise.check(lambda v: (sum(v[: i + 1]) for i in range(len(v))))


def test_the_smallest_failing_input_is_shown_with_both_results(exercise):
    message = exercise.check(lambda v: np.array([3, 4, 0][: len(v)])).message
    assert "values = [ 2, -5,  4]" in message
    assert "Expected: [ 2, -3,  1]" in message and "Yours:    [3, 4, 0]" in message


def test_shape_comes_before_values(exercise):
    assert "shape is (1, 2), but should be (2,)" in exercise.check(lambda v: [np.cumsum(v)]).message


def test_a_diagnosis_needs_the_mistake_in_every_case(exercise):
    assert exercise.check(lambda v: np.multiply.accumulate(v)).sentence == "That multiplies."
    assert "multiplies" not in exercise.check(lambda v: np.full(len(v), 3)).message


def test_errors_that_only_begin_alike_are_different_mistakes(exercise):
    exercise.mistakes = [Mistake(lambda v: v.tolist()[None], "That is None.")]
    assert exercise.check(lambda v: list(v)[None]).sentence == "That is None."
    assert "not float" in exercise.check(lambda v: v.tolist()[0.5]).sentence


def test_an_error_shows_the_learners_line_and_no_traceback(exercise):
    def answer(values):
        return np.reshape(values, 5)

    message = exercise.check(answer).message
    assert "raised ValueError" in message and "return np.reshape(values, 5)" in message
    assert "helpers" not in message and "Traceback" not in message


@pytest.mark.parametrize("stop, words", [(KeyboardInterrupt, "interrupted"), (SystemExit, "Exit")])
def test_an_interrupt_or_exit_ends_in_a_verdict(exercise, stop, words):
    def answer(values):
        raise stop

    message = exercise.check(answer).message
    assert words in message and "raise stop" in message


def test_a_missing_return_is_named(exercise):
    def answer(values):
        print(np.cumsum(values))

    message = exercise.check(answer).message
    assert "`return` missing" in message and "Your code printed:\n[3 4]" in message


def test_editing_the_input_is_refused_and_harms_no_later_check(exercise):
    assert "changed one of its arguments" in exercise.check(lambda v: np.cumsum(v, out=v)).message
    assert exercise.check(running_total)


def test_a_result_in_place_of_the_function_is_named(exercise):
    assert "without calling it" in exercise.check(running_total([1])).message


def test_learner_text_stays_text(exercise):
    markup = "<img src=x> $x$"

    def answer(values):
        print(markup)
        raise ValueError(markup)

    for attempt in (answer, lambda values: markup):
        shown = exercise.check(attempt)._repr_html_()
        assert "<img" not in shown and "$x$" not in shown and "&lt;img" in shown


def test_a_huge_or_endless_result_gives_a_short_verdict(exercise):
    for answer in (lambda v: np.zeros((900, 900)), lambda v: iter(int, 1), lambda v: "x" * 10**6):
        verdict = exercise.check(answer)
        assert not verdict and len(verdict._repr_html_()) < 5000


def test_hints_come_one_at_a_time(exercise):
    first, second, third = (exercise.hint().text for _ in range(3))
    assert "First" in first and "Second" not in first
    assert "Second" in second and "solution()" in second and third == second


def test_the_solution_is_the_real_source_with_its_imports_and_reason(exercise):
    assert exercise.solution().text == (
        "import numpy as np\n\n\ndef running_total(values):\n    return np.cumsum(values)\n\n"
        "It adds as it goes."
    )


def test_use_gives_the_learners_answer_only_while_it_passes(exercise, capsys):
    assert exercise.use() is running_total and "reference" in capsys.readouterr().out
    exercise.check(np.add.accumulate)
    assert exercise.use() == np.add.accumulate and "Using your" in capsys.readouterr().out
    exercise.check(np.cumprod)
    assert exercise.use() is running_total


def test_a_scenario_classifies_notes_and_refuses():
    def run(answer):
        if not isinstance(answer, int):
            raise NotYet("Give a whole number.")
        return Seen("an odd number" if answer % 2 else "an even number", f"you gave {answer}")

    odd = Exercise(
        name="LUCKY",
        title="Odd",
        solutions=sys.modules[__name__],
        cases=lambda: [Scenario("", run)],
        mistakes=[Mistake(2, "That is even.")],
        hints=[],
        why="",
    )
    assert odd.check(9) and odd.check("9").sentence == "Give a whole number."
    assert odd.check(4).sentence == "That is even." and "you gave 4" in odd.check(4).message


def test_progress_counts_what_has_passed(exercise):
    module = type(sys)("lesson")
    module.running_total = exercise
    assert "0 of 1 passed" in progress(module).text
    exercise.check(np.cumsum)
    assert progress(module).text == "Exercise | 1 of 1 passed\n1. Running total | passed"


def test_a_blank_left_in_a_started_answer_is_named(exercise):
    def forgot_the_raise(values):
        np.cumsum(values)
        raise NotImplementedError

    def half_done(values):
        first = values[0]
        rest = ...
        return [first, rest]

    for answer, line in [
        (forgot_the_raise, "raise NotImplementedError"),
        (half_done, "rest = ..."),
    ]:
        verdict = exercise.check(answer)
        assert verdict.status == "not yet" and f"    {line}" in verdict.message


def test_prints_are_capped_and_shown_after_an_interrupt(exercise):
    def answer(values):
        for _ in range(10_000):
            print("again")
        raise KeyboardInterrupt

    message = exercise.check(answer).message
    assert "again\nagain" in message and "59,300 more characters" in message and len(message) < 2000


def test_a_reference_that_raises_is_the_authors_error_unless_the_case_expects_it(exercise):
    ragged = Call([[1], [1, 2]])
    exercise.cases = lambda: [ragged]
    with pytest.raises(RuntimeError, match="is broken"):
        exercise.check(np.cumsum)
    ragged.raising(ValueError)
    assert exercise.check(np.cumsum) and "should raise" in exercise.check(len).sentence


def test_the_reference_is_never_credited(exercise):
    assert exercise.check(running_total) and exercise.status == "not attempted"
    assert not exercise.check(exercise.use()) and exercise.status == "not attempted"


def test_only_the_courses_own_words_can_hold_a_link(exercise):
    def answer(values):
        raise ValueError(exercise.why)

    exercise.why = "See [lesson 1](01_caching.ipynb)."
    assert '<a href="01_caching.ipynb">' in exercise.check(np.cumsum)._repr_html_()
    assert "<a " not in exercise.check(answer)._repr_html_()


class Annotated:
    limit: "int | None" = None

    def scale(self, é: np.ndarray, by: int = 2, *rest: int) -> list[int]:
        total: int = 0
        return é * by + total


def test_a_pasted_definition_has_no_annotations_and_so_needs_no_imports():
    assert definition(sys.modules[__name__], "Annotated") == (
        "class Annotated:\n    limit = None\n\n    def scale(self, é, by=2, *rest):\n"
        "        total = 0\n        return é * by + total"
    )


def test_an_array_reaches_a_case_with_its_own_strides():
    strides = Scenario("", lambda answer: answer.strides)
    assert observe(strides, np.broadcast_to(np.ones(2), (3, 2))).value == (0, 8)


def test_a_table_of_blanks_is_started_once_one_is_filled():
    stub = "needs = {'given': 1, 'a': ..., 'b': ...}"
    assert not is_started({"given": 1, "a": ..., "b": ...}, stub)
    assert is_started(half := {"given": 1, "a": 2, "b": ...}, stub) and blanks(half) == ["'b': ..."]


def test_a_diagnosis_never_hides_the_error(exercise):
    exercise.mistakes = [Mistake(lambda v: v.tolist()[None], "That is None.")]
    verdict = exercise.check(lambda v: list(v)[None])
    assert verdict.cause == "known mistake" and "TypeError: list indices" in verdict.message


def test_an_error_in_the_answer_is_not_a_mistake_whose_result_gives_the_same_error(exercise):
    def calls_a_number(values):
        return len(values)()

    exercise.cases = lambda: [Scenario("", lambda answer: answer(np.ones(2)).tolist())]
    number_for_a_method = type("Result", (), {"tolist": 2})
    exercise.mistakes = [Mistake(lambda v: number_for_a_method, "You put a number there.")]
    assert exercise.check(lambda v: number_for_a_method).cause == "known mistake"
    assert "'int' object is not callable" in exercise.check(calls_a_number).sentence


@pytest.mark.parametrize(
    "answer, cause",
    [
        (np.cumsum, ""),
        (returns_dots, "blank"),
        (running_total, "reference"),
        (np.cumprod, "known mistake"),
        (np.sort, "wrong"),
        (7, "wrong"),
        (lambda v: v[9], "error"),
        (lambda v: eval("absent"), "missing name"),
        (lambda v: __import__("absent"), "missing resource"),
    ],
)
def test_a_verdict_carries_its_cause(exercise, answer, cause):
    assert exercise.check(answer).cause == cause


def test_a_blank_with_no_source_is_still_a_blank(exercise):
    assert exercise.check(eval("lambda values: ...")).status == "not attempted"


def test_a_decorated_mistake_stands_beside_its_message(exercise):
    exercise.mistakes = Mistakes()

    @exercise.mistakes.known("That is backwards.")
    def backwards(values):
        return np.cumsum(values[::-1])

    assert exercise.check(backwards).sentence == "That is backwards."
