import pytest

from helpers.kit import Choice, Explorer, Figure, Question, Slider, diff, draw, table

QUESTION = Question("Which?", {"one": "Too few.", "two": "Indeed.", "six": "Too many."}, "two")


def test_a_question_reveals_nothing_until_an_option_is_chosen():
    _, choices, reply = QUESTION.widget().children
    assert choices.value is None and reply.value == ""
    assert not any(text in str(QUESTION._repr_mimebundle_()) for text in QUESTION.options.values())
    choices.value = "six"
    assert "Not quite." in reply.value and "Too many." in reply.value
    choices.value = "two"
    assert "Right." in reply.value and "Too many." not in reply.value


def test_a_question_needs_its_answer_among_its_options():
    with pytest.raises(ValueError, match="answer must be one of"):
        Question("Which?", {"one": "Yes."}, "two")


def test_an_explorer_says_why_a_setting_is_invalid_and_recovers():
    def picture(n, divisor):
        if n % divisor:
            raise ValueError(f"{n} does not divide by {divisor}.")
        return Figure(draw.grid([n // divisor]), f"The quotient is {n // divisor}.")

    explorer = Explorer(picture, n=Slider("n", range(1, 9), 4), divisor=Choice("by", {"two": 2}, 2))
    explorer.controls["n"].value = 5
    assert "5 does not divide by 2" in explorer.picture.value
    assert "5 does not divide" in explorer._repr_mimebundle_()["text/plain"]
    explorer.controls["n"].value = 6
    assert "<svg" in explorer.picture.value and "quotient is 3" in explorer.picture.value


def test_a_diff_marks_only_the_lines_that_changed():
    assert diff("a\nb\nc", "a\nB\nc").text == "  a\n- b\n+ B\n  c"


def test_a_table_escapes_its_cells():
    assert "<i>" not in table(["<i>"], [["<i>"]]).markup


def test_an_explorer_whose_drawing_fails_says_so_and_drops_the_old_picture():
    explorer = Explorer(lambda n: Figure(draw.grid([1 // n]), "Fine."), n=Slider("n", range(2), 1))
    explorer.controls["n"].value = 0
    assert "ZeroDivisionError" in explorer.picture.value and "<svg" not in explorer.picture.value


def test_options_are_lettered():
    assert repr(QUESTION).splitlines()[1:] == ["A. one", "B. two", "C. six"]
