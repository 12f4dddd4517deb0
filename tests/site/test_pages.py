"""The pages in Chromium, at the size of a desktop and of a phone."""

import io
import json
import random
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from helpers.caching import questions as caching
from helpers.kit import Choice
from tests.course import committed, each_notebook, part, questions
from tests.site import DESKTOP, PHONE, SMALLEST, faults, pages_in, plain

pytestmark = pytest.mark.site
LESSON = "lessons/01_caching_pitfalls.html"
# A figure that is too small to read is not held to this, as long as it offers to be enlarged.
LEGIBLE = ":not(.shrunk text)"
UNFOLD = "document.querySelectorAll('main details').forEach(fold => fold.open = true)"
# Let the page notice which of its boxes now scroll.
SETTLE = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
# An inner section clips what it cannot hold, so the page's own width does not tell all.
TOO_WIDE = """[...document.querySelectorAll('html, section section')]
    .filter(box => box.scrollWidth > box.clientWidth).map(box => box.id || box.tagName)"""


def unfolded(page):
    page.evaluate(UNFOLD)
    page.evaluate(SETTLE)
    return page


@pytest.mark.parametrize("folder", ["", "lessons", "models", "docs", "handouts"])
def test_on_a_phone_nothing_scrolls_sideways_and_no_label_is_small(folder, visit):
    for path in pages_in(folder):
        page = unfolded(visit(path, PHONE))
        assert page.evaluate(TOO_WIDE) == [], path
        assert page.locator("body").evaluate(SMALLEST, LEGIBLE) >= 10, path
        page.close()


@each_notebook
def test_axe_finds_no_serious_fault_in_a_lesson(source, visit):
    page = visit(f"lessons/{source.stem}.html")
    page.evaluate("document.querySelectorAll('.fold, .hint').forEach(fold => fold.open = true)")
    page.evaluate("document.querySelectorAll('.question').forEach(q => q.elements[0].click())")
    page.evaluate(SETTLE)
    assert faults(page) == []


@pytest.mark.parametrize(("viewport", "theme"), [(DESKTOP, "light"), (PHONE, "dark")], ids=str)
def test_axe_finds_no_serious_fault_in_each_kind_of_page(viewport, theme, visit):
    kinds = ["index", "install", "materials", "credits", "docs/glossary", "docs/teaching"]
    kinds += ["models/caching", "handouts/01_caching_pitfalls", "handouts/key", "search"]
    lesson = [LESSON] if theme == "dark" else []
    for path in [*(f"{kind}.html?q=stale" for kind in kinds), *lesson]:
        page = unfolded(visit(path, viewport, color_scheme=theme))
        assert faults(page) == [], path
        page.close()


def test_the_front_page_has_its_ways_in_and_a_live_explorer_on_one_screen(visit):
    page = visit("")
    for name in ("Read", "Run in the browser", "Install"):
        expect(page.get_by_role("link", name=name, exact=True).first).to_be_in_viewport(ratio=1)
    expect(page.locator(".explorer")).to_be_in_viewport(ratio=1)
    caption = page.locator(".explorer figcaption")
    before = caption.inner_text()
    page.locator(".explorer input").first.press("Home")
    expect(caption).not_to_have_text(before)


@each_notebook
def test_each_question_replies_and_then_opens_what_follows(source, visit):
    page, asked = visit(f"lessons/{source.stem}.html"), questions(source)
    assert page.locator(".fold[open], .reply > div:visible").count() == 0
    names = page.locator(".question").evaluate_all("all => all.map(each => each.id)")
    assert sorted(names) == sorted(asked)
    for name in names:  # each is out of reach until those before it have been answered
        box, question = page.locator(f"fieldset#{name}"), asked[name]
        box.get_by_role("radio").first.focus()
        for option, reply in question.options.items():
            page.keyboard.press("Space")
            word = "Right." if question.is_right(option) else "Not quite."
            assert plain(box.locator(".reply > div:visible").inner_text()) == plain(
                f"{word} {reply}"
            )
            page.keyboard.press("ArrowDown")
    assert page.locator(".fold:not([open])").count() == 0


@pytest.mark.parametrize("scripts", [True, False])
def test_a_giveaway_stays_folded_until_it_is_skipped(scripts, visit):
    page = visit(LESSON, java_script_enabled=scripts)
    expect(page.locator(".explorer svg").first).to_be_visible()
    expect(page.locator(".question + .code").first).to_be_visible()
    giveaway = page.locator(".fold .output").first
    expect(giveaway).to_be_hidden()
    page.locator(".fold > summary").first.press("Enter")
    expect(giveaway).to_be_visible()
    for box in (page.locator(".question").first, page.locator(".find-line").first):
        answer = getattr(caching, box.get_attribute("id")).answer
        box.locator(f"label:has([value={json.dumps(answer, ensure_ascii=False)}])").click()
        expect(box.locator(".reply > div:visible")).to_contain_text("Right.")
    assert page.locator(".explorer input").first.is_enabled() == scripts


@pytest.mark.parametrize(
    "storage",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('refused'); }})",
        "Object.defineProperty(window, 'localStorage', {value: new Proxy({}, {get: () => '[7'})})",
    ],
    ids=["refused", "damaged"],
)
def test_a_browser_that_stores_nothing_still_works(storage, visit):
    page = visit("")
    page.add_init_script(storage)
    page.reload()
    page.locator(f"h3 a[href='{LESSON}']").click()
    page.locator(".question label").first.click()
    expect(page.locator(".reply > div:visible")).to_have_count(1)
    expect(page.locator(".fold[open]")).to_have_count(1)


@pytest.mark.parametrize(("viewport", "beside"), [(DESKTOP, True), (PHONE, False)], ids=str)
def test_before_stands_beside_after_if_there_is_room(viewport, beside, visit):
    page = unfolded(visit(LESSON, viewport))
    hunk = page.locator(".output.hunk:has(.five-prs-side + .five-prs-side)").first
    before, after = (side.bounding_box() for side in hunk.locator(".five-prs-side").all())
    assert (before["y"] == after["y"], before["x"] == after["x"]) == (beside, not beside)
    expect(hunk.locator(".offer")).to_contain_text(
        hunk.locator(".offer").get_attribute("data-host")
    )


@each_notebook
def test_an_explorer_shows_what_the_real_widget_shows(source, visit):
    page, chance = unfolded(visit(f"lessons/{source.stem}.html", PHONE)), random.Random(0)
    code = "\n".join(cell.source for cell in committed(source).cells if cell.cell_type == "code")
    calls = re.findall(r"\bexplorers\.(\w+)\((.?)", code)
    for box, (name, argument) in zip(page.locator(".explorer").all(), calls, strict=True):
        # One that is handed something from the notebook can only be seen to answer.
        real = getattr(part(source, "explorers"), name)() if argument == ")" else None
        for _ in range(2):
            labels = [move_at_random(c, chance) for c in box.locator("input, select").all()]
            expect(box.locator(".frame:not([aria-busy])")).not_to_contain_text("not be loaded")
            if real:
                set_by_label(real, labels)
                assert plain(box.locator(".frame").inner_text()).endswith(plain(real.sentence))
            page.evaluate(SETTLE)
            assert box.evaluate(SMALLEST, LEGIBLE) >= 10
    assert page.evaluate(TOO_WIDE) == []


def move_at_random(control, chance):
    if last := control.get_attribute("max"):
        control.fill(str(chance.randint(0, int(last))))
        return control.get_attribute("aria-valuetext")
    return control.select_option(index=chance.randrange(control.locator("option").count()))[0]


def set_by_label(explorer, labels):
    for (name, widget), label in zip(explorer.controls.items(), labels, strict=True):
        spec = explorer.specs[name]
        if isinstance(spec.options, range) and not isinstance(spec, Choice):
            widget.value = int(label)
        else:
            widget.label = label


def test_frames_come_when_needed_and_a_lost_file_never_leaves_an_old_picture(visit):
    page = visit(LESSON)
    assert page.evaluate("performance.getEntries().filter(e => /frames/.test(e.name)).length") <= 1
    page.route("**/frames/*", lambda route: route.abort())
    box = unfolded(page).locator(".explorer", has_text="Choices for each side")
    box.locator("input").press("End")
    expect(box).to_contain_text("could not be loaded")
    expect(box.locator("svg")).to_have_count(0)
    page.unroute("**/frames/*")
    box.locator("input").press("Home")
    expect(box).to_contain_text("With 1×1 possible sizes")


def test_by_keyboard_one_can_skip_the_menus_search_and_keep_a_theme(visit):
    page = visit(LESSON, PHONE)
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="Run in the browser")).to_be_focused()
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.get_by_role("button", name="Dark theme").press("Enter")
    page.get_by_role("searchbox").fill("stale")
    page.keyboard.press("Enter")
    results = page.locator("#search-results")
    expect(results.get_by_role("link", name="Glossary").first).to_be_visible()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    results.locator(f"a[href^='{LESSON}']").first.press("Enter")
    page.wait_for_url(f"**/{LESSON}*")
    expect(page.locator("mark").first).to_be_focused()
    page.locator("summary", has_text="Contents").press("Enter")
    page.get_by_role("link", name="Take it to work").press("Enter")
    expect(page.get_by_role("heading", name="Take it to work")).to_be_in_viewport()


def test_a_lesson_prints_with_its_questions_and_folds_but_no_menus(visit):
    page = visit(LESSON, color_scheme="dark")
    wanted = [page.locator(kind).first.text_content() for kind in (".options label", ".fold > p")]
    sheets = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    text = re.sub(r"\s", "", "".join(sheet.extract_text() for sheet in sheets))
    for words in wanted:
        assert "".join(words.split())[:20] in text
    assert "Glossary" not in text and "Skipthe" not in text
