"""The lab gives nothing away, and says what the lessons say."""

import re

import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from helpers.kit import start_afresh
from helpers.notebooks import checked_in
from helpers.review_lab import exercises as ex, figures
from helpers.review_lab.exercises.shared import IDEAS
from helpers.review_lab.tally import tally
from tests.course import cell_of, committed, shown
from tests.review_lab.oracles import CALLS, LESSON
from tools.sources import NOTEBOOKS, chosen, prose, read_source

REVIEWS = [getattr(ex, name) for name in CALLS]
each_review = pytest.mark.parametrize("review", REVIEWS, ids=list(CALLS))
TELLING = r"lesson|sound|fault|stale|cache|descriptor|\bstrides?\b|compress(ed|ion)|alive|\bbug"


def text_of(source):
    return "\n\n".join(cell.source for cell in prose(read_source(source)))


def flat(text):
    return " ".join(text.split())


@each_review
def test_the_calls_in_the_comment_are_allowed_and_agree(review):
    comment = re.search(r"agree on (.*)\.\n", cell_of("06", f"ex.{review.name}.check").source)[1]
    calls = eval(comment, {"np": np})
    assert repr(calls) == repr(review.example)
    assert not any(step.differs for step in review.run(calls))


@pytest.mark.parametrize("answer", [..., None, True, len, "reject", "", [], [...], {}, 3])
def test_every_patch_answers_a_non_answer_in_the_same_words(answer):
    assert len({review.check(answer).message for review in REVIEWS}) == 1


def test_harmless_calls_and_second_hints_differ_only_in_the_code_that_they_quote():
    assert len({review.check(review.example).sentence for review in REVIEWS}) == 1
    assert len({re.sub("`.*`", "", review.hints[1]) for review in REVIEWS}) == 1


def test_each_patch_has_a_first_hint_of_its_own_that_gives_no_verdict():
    hints = [review.hints[0] for review in REVIEWS]
    assert len(set(hints)) == len(REVIEWS)
    assert not re.search(f"{TELLING}|approve|expose|wrong|safe|differ", " ".join(hints), re.I)


def test_a_tally_counts_the_last_answers_of_its_own_set():
    start_afresh(ex)
    ex.a1.check([(2, 3), (2, 3)])
    ex.a2.check("approve")
    ex.a3.check([("60\n80", 0)])
    ex.a3.check("approve")
    ex.b3.check("approve")
    assert tally("A").text.endswith("Set A: 2 of 7 passed. You exposed 1 and rightly approved 1.")
    assert "Grades | not yet" in tally("A").text
    assert "The chess ladder | not attempted" in tally("A").text
    assert tally("b").text.endswith("Set B: 1 of 7 passed. You exposed 0 and rightly approved 1.")
    with pytest.raises(ValueError, match="'C'"):
        tally("C")


@pytest.mark.parametrize(
    "cell, told", [("a1 = approve", True), ("a1 = Approved", True), ("a1 = boxes", False)]
)
def test_an_approval_with_no_quotes_gets_the_reason_in_any_edition(cell, told):
    cells = [new_code_cell("from helpers.review_lab import exercises as ex"), new_code_cell(cell)]
    notebook = NotebookClient(new_notebook(cells=cells), allow_errors=True).execute()
    outputs = notebook.cells[1].outputs
    assert outputs[0].ename == "NameError"
    assert ("in quotes" in str(outputs[1:])) == told


@each_review
def test_a_hint_quotes_a_line_that_the_patch_adds(review):
    added = [
        line[1:].strip()
        for line in shown(cell_of("06", f"after.{review.name})")).splitlines()
        if line.startswith("+")
    ]
    assert re.search("`(.*)`", review.hints[1])[1] in added


@each_review
def test_what_comes_before_a_pass_names_no_idea(review):
    cells = committed(chosen(["06"])[0]).cells
    at = next(i for i, cell in enumerate(cells) if checked_in(cell) == review.name)
    seen = [cells[at - 2].source.partition("###")[2], cells[at].source, shown(cells[at])]
    seen += [repr(review), review.check(review.example).message, review.check([None]).message]
    assert not re.search(TELLING, " ".join(seen), re.I)
    assert not re.search(r"lesson|stale|\bbug", shown(cells[at - 1]), re.I)


@pytest.mark.parametrize("name", sorted(LESSON))
def test_approving_a_fault_is_not_yet_and_exposing_it_names_the_lesson(name):
    review = getattr(ex, name)
    refusal = review.check("approve")
    assert refusal.status == "not yet" and not re.search(TELLING, refusal.message, re.I)
    verdict = review.check(list(review.reference))
    notebook, idea = IDEAS[LESSON[name]]
    assert verdict.passed and idea in verdict.sentence and review.why in verdict.sentence
    assert f'<a href="{notebook}.ipynb">' in verdict._repr_html_()
    assert verdict.message.endswith("different")


def test_the_reference_itself_earns_nothing():
    ex.a1.check(ex.a1.example)
    assert ex.a1.check(ex.a1.reference).heading == "Not counted"
    assert ex.a1.status == "not yet"


@pytest.mark.parametrize("number", IDEAS)
def test_each_checklist_and_idea_is_its_lessons_own(number):
    notebook, idea = IDEAS[number]
    ending = text_of(NOTEBOOKS / "source" / f"{notebook}.py").partition("## Take it to work")[2]
    checklist = re.search(r"\*\*.*?\n\n1\. .*?(?=\n\n)", ending, re.S)[0]
    assert flat(checklist).startswith(f"**{idea}**")
    page = prose(read_source(chosen(["06"])[0]))[-1].source
    copy = page.split("[Lesson ")[number]
    assert flat(copy) == flat(f"{number}]({notebook}.ipynb). {checklist}")


def test_the_practice_patch_does_what_the_opening_says():
    assert "differ on 0 of 2" in figures.old_and_new([2023, 2024]).caption
    assert "differ on 1 of 1" in figures.old_and_new([2100]).caption


def test_a_long_call_is_shown_by_its_two_ends():
    message = ex.a5.check([[1, 2] * 2000 + [7] * 9]).message
    assert len(message) < 1000 and "show([1, 2, 1," in message and "7, 7, 7])" in message
