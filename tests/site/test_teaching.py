"""Slides, handouts and the key."""

import io
import re
import unicodedata

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from helpers.kit.exercise import RetiredMistake
from helpers.kit.real.find_line import FindLine
from helpers.notebooks.outline import outline_of
from tests.course import committed, each_lesson, each_notebook, exercises, questions
from tests.site import SMALLEST, faults, plain
from tools.minutes import exercise_minutes
from tools.site import SITE
from tools.sources import SOURCES, is_point, read_source

pytestmark = pytest.mark.site
DECK = "slides/01_caching_pitfalls.html"
# Whatever leaves the screen or its own box, or lies over the caption.
CUT_OFF = """slide => {
    const seen = [...slide.querySelectorAll('.sheet :not(svg *, option)')];
    const [knobs, caption] = ['.knobs', 'figcaption'].map(s => slide.querySelector(s));
    return seen.filter(e => {
        const box = e.getBoundingClientRect();
        return box.left < 0 || box.top < 0 || box.right > 1280 || box.bottom > 720
            || (e.matches('pre, table') && e.scrollWidth > e.clientWidth + 1)
            || (e === knobs && box.bottom > caption?.getBoundingClientRect().top);
    }).map(e => e.outerHTML.slice(0, 80));
}"""


def printed(page, paper):
    sheets = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
    return [squeezed(sheet.extract_text()) for sheet in sheets]


def squeezed(text):
    return plain(unicodedata.normalize("NFKC", text)).replace(" ", "")


def go_to(page, selector):
    """Turn to the last slide that has such a thing."""
    page.wait_for_selector(".reveal.ready")
    at = page.evaluate("s => Reveal.getSlides().findLastIndex(e => e.querySelector(s))", selector)
    page.evaluate(f"Reveal.slide({at})")
    return at


def move_the_slider(page):
    picture = page.locator("section.present svg")
    before = picture.get_attribute("aria-label")
    page.locator("section.present .slider input").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("aria-label", before)


@each_notebook
def test_every_slide_is_legible_with_nothing_cut_off(source, visit):
    page = visit(f"slides/{source.stem}.html")
    page.wait_for_selector(".reveal.ready")
    slide, poor = page.locator("section.present"), []
    for i in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate(f"Reveal.slide({i})")
        words, labels = (slide.evaluate(SMALLEST, s) for s in (".sheet :not(text)", "text"))
        if (cut := slide.evaluate(CUT_OFF)) or words < 16 or labels < 12:
            poor.append((i + 1, cut, words, labels))
    assert poor == []


@each_lesson
def test_a_deck_has_the_whole_core_and_its_notes_have_the_mistakes(source, visit):
    page, outline = visit(f"slides/{source.stem}.html"), outline_of(committed(source), source.name)
    cells = committed(source).cells
    assert page.locator(".opening .output").count() and page.locator(".checklist ol").count() == 1
    asked = [questions(source)[step.name].prompt for step in outline.questions if not step.optional]
    prompts = page.locator(".content:has(.verdict) .prompt").all_text_contents()
    assert list(map(plain, prompts)) == list(map(plain, asked))
    assert page.locator(".content:has(.verdict):not(:has(.answer))").count() == 0
    points = [c.source for c in read_source(source, for_slides=True).cells if is_point(c)]
    points = [point for point in points if len(point.partition("---")[0].strip().splitlines()) > 1]
    titles = [plain(point.partition("\n")[0].removeprefix("### ")) for point in points]
    assert titles and list(map(plain, page.locator(".point h2").all_text_contents())) == titles
    notes = page.locator(".notes").all_text_contents()
    assert all(each.strip() and "Run All Above" not in each for each in notes)
    for each in page.locator("section:has(.shown, .point) .notes").all_text_contents():
        assert "Expect" in each, "Notes say what to ask, and what to expect."
    for step, exercise in zip(outline.exercises, exercises(source), strict=True):
        if not step.optional:
            slide = page.locator("section:has(.exercise)", has_text=plain(step.heading))
            stub = next(c.source for c in cells if f"ex.{step.name}.check(" in c.source)
            minutes = int(slide.locator(".badge").text_content().split()[0])
            assert 0 <= minutes - exercise_minutes(exercise, stub) <= 3  # and the task's words
            notes = plain(slide.locator(".notes").text_content())
            assert slide.locator(".notes pre").text_content() in exercise.solution().text
            for mistake in exercise.mistakes:
                assert (plain(mistake.message) in notes) != isinstance(mistake, RetiredMistake)


def test_a_talk_by_keyboard_with_the_notes_open(visit):
    page = visit(DECK)
    slide, at = page.locator("section.present"), go_to(page, ".slider")
    move_the_slider(page)
    assert faults(page) == []
    page.keyboard.press("PageDown")  # a clicker, while the slider has the focus
    assert page.evaluate("Reveal.getIndices().h") == at + 1
    go_to(page, ".hunk .answer")
    expect(slide.locator(".verdict")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(slide.locator(".verdict")).to_be_visible()
    assert faults(page) == []
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    notes = speaker.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("(right)")


def test_slides_work_from_a_folder_with_no_server(running):
    with running[0].new_page(offline=True) as page:
        page.goto((SITE / DECK).as_uri())
        go_to(page, ".slider")
        move_the_slider(page)


@each_lesson
def test_a_handout_prints_on_one_side(source, visit):
    page = visit(f"handouts/{source.stem}.html")
    assert page.locator("main").evaluate(SMALLEST, ":not(text)") >= 10
    assert page.locator("main").evaluate(SMALLEST, "text") >= 8
    assert page.locator("dt").count() >= 5
    closing = next(c.source for c in committed(source).cells if "## Take it to work" in c.source)
    wanted = re.findall(r"^(?:\d\. |\*\*)(.*)", closing.partition("## Take it to work")[2], re.M)
    for paper in ("A4", "Letter"):
        (text,) = printed(page, paper)
        assert all(squeezed(line.partition("**")[0]) in text for line in wanted) and len(wanted) > 3
        assert page.url.replace("handouts", "lessons") in text


def test_the_key_has_the_letter_or_the_lines_of_every_answer(visit):
    items = list(map(plain, visit("handouts/key.html").locator("main li").all_inner_texts()))
    asked = [question for source in SOURCES for question in questions(source).values()]
    assert len(items) == len(asked)
    for question in asked:
        (item,) = [item for item in items if item.startswith(plain(question.prompt))]
        if isinstance(question, FindLine):
            assert all(f"{name}: " in item for name in question.right)
        else:
            letter = "ABCDEFGH"[list(question.options).index(question.answer)]
            assert plain(f"{letter}. {question.answer}") in item
