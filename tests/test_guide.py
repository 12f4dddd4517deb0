"""The teaching guide agrees with the notebooks, and its plans add up."""

import re

import pytest

from helpers.notebooks import originals, read, text_of
from tools import guide
from tools.guide import Fixed, Plan, Talk, Work

TEXT = guide.GUIDE.read_text(encoding="utf-8")
PROSE = guide.BLOCK.sub("", TEXT)


def test_the_guide_is_up_to_date():
    assert guide.filled(TEXT) == TEXT, "Run: python -m tools.guide"


@pytest.mark.parametrize("name", guide.PLANS)
def test_a_printed_timetable_fills_its_slot(name):
    block = next(found[0] for found in guide.BLOCK.finditer(TEXT) if found[2] == name)
    clock = 0
    for hours, past, minutes in re.findall(r"^\| (\d+):(\d\d) \| (\d+) \|", block, re.M):
        assert 60 * int(hours) + int(past) == clock
        clock += int(minutes)
    assert clock == guide.PLANS[name].slot


def test_each_printed_meeting_fills_its_slot():
    meetings = re.findall(r"^\| \d+ \| (.*) \| (\d+) \|$", guide.series(), re.M)
    assert len(meetings) == len(guide.SERIES)
    for steps, slot in meetings:
        assert sum(map(int, re.findall(r"\((\d+)\)", steps))) == int(slot)


@pytest.mark.parametrize("lesson", guide.LESSONS)
def test_a_lesson_takes_what_its_notebook_tells_the_learner(lesson):
    notebook = read(next(path for path in originals() if path.name.startswith(lesson)))
    text = " ".join(" ".join(map(text_of, notebook["cells"])).split())
    assert f"about {guide.timed(Work(lesson)).minutes} minutes" in text


@pytest.mark.parametrize("lesson", guide.LESSONS)
def test_a_run_sheet_shows_each_cut_and_saves_its_minutes(lesson):
    cuts = guide.CUTS[lesson]
    for made in range(len(cuts) + 1):
        work = Work(lesson, skip=cuts[:made])
        steps = guide.by_section(work)
        words = " ".join(step.what for step in steps).lower()
        assert sum(step.minutes for step in steps) == guide.timed(work).minutes
        assert words.count("**skip**") == made
        assert words.count("if late") == len(cuts) - made


def test_no_plan_has_spent_all_of_a_lessons_cuts():
    for plan in guide.PLANS.values():
        for step in plan.steps:
            if isinstance(step, Work) and step.skip:
                assert set(guide.CUTS[step.notebook]) - set(step.skip)


def test_talk_takes_up_the_slack():
    plan = Plan(30, [Talk(), Fixed("Work", 19), Talk()])
    assert [step.minutes for step in guide.schedule(plan)] == [5, 19, 6]


def test_a_plan_with_no_time_to_talk_is_refused():
    with pytest.raises(ValueError, match="leaves 9 to talk"):
        guide.schedule(Plan(30, [Talk(), Fixed("Work", 21), Talk()]))


def test_the_prose_types_no_minutes_and_no_numbered_heading():
    assert not re.findall(r"\d+[ -]minute|(?:Exercise|Part)s? \d+", PROSE)


def test_every_title_in_italics_is_in_a_notebook():
    sections = [s for path in originals() for s in guide.sections(path.name[:2]).values()]
    titles = {guide.title_of(h) for s in sections for h in [s.heading, *s.exercises]}
    named = {" ".join(t.split()) for t in re.findall(r"(?<![*\[])\*(\w[^*]*)\*(?!\*)", PROSE)}
    assert named and not named - titles


def test_a_title_that_has_gone_is_named():
    with pytest.raises(ValueError, match="'Three fixes', which notebook 01 lacks"):
        guide.timed(Work("01", skip=("Three fixes",)))


def test_a_block_left_open_costs_no_prose():
    with pytest.raises(ValueError, match="'01' lacks its"):
        guide.filled("<!-- computed: 01 -->\nProse\n<!-- computed: 02 -->\n<!-- end -->")
