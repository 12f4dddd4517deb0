"""A reader's ordinary jobs, in Chromium and Firefox, on a phone and a desktop, light and dark."""

import re
from urllib.parse import quote

import pytest

from tests.site import DESKTOP, PHONE, PREFIX, readers, served
from tools.site.search import PASSAGE

pytestmark = pytest.mark.site
LESSON = "lessons/04_decompression.html"
# The button that enlarges a picture comes a moment after it, so its label is left out.
STATE = """({
    chosen: all('.question :checked').map(radio => [radio.name, radio.value]),
    open: all('main details').map(fold => fold.open),
    knobs: all('.knobs :is(input, select)').map(knob => knob.value),
    frames: all('.frame').map(f => f.textContent.replaceAll('Enlarge the picture', ''))})"""
DRAWN = "!one('[aria-busy]')"
UNFOLD = "all('.fold').forEach(fold => fold.open = true)"
SETUPS = {
    "chromium-phone-dark": (readers.chromium, PHONE, "dark"),
    "chromium-desktop-light": (readers.chromium, DESKTOP, "light"),
    "firefox-phone-light": (readers.firefox, PHONE, "light"),
    "firefox-desktop-dark": (readers.firefox, DESKTOP, "dark"),
}


@pytest.fixture(scope="module", params=SETUPS)
def app(request):
    start, viewport, theme = SETUPS[request.param]
    with served() as origin, start(origin + PREFIX, viewport, theme) as app:
        app.open("credits.html")
        assert app.ask("innerWidth") == viewport["width"]
        assert app.ask(f"matchMedia('(prefers-color-scheme: {theme})').matches")
        yield app


@pytest.fixture
def reader(app):
    app.open("credits.html")
    app.ask("localStorage.clear()")
    return app


def test_a_reload_keeps_everything_and_the_front_page_leads_back(reader):
    reader.open(LESSON)
    fresh, names = reader.ask(STATE), reader.ask("all('.question').map(each => each.id)")[:3]
    for name in names:
        reader.click(f"#{name} label")
    reader.click("section > .exercise .hint summary, .fold[open] > .exercise .hint summary")
    reader.ask("window.knob = all('.knobs input').find(k => k.checkVisibility()), knob.focus()")
    reader.press("End" if reader.ask("knob.value != knob.max") else "Home")
    reader.until(DRAWN)
    reader.ask(f"one('#{names[-1]}').scrollIntoView()")
    section = reader.ask(f"one('#{names[-1]}').closest('main > section > section').id")
    reader.until(f'Object.values(localStorage).join().includes(\'"anchor":"{section}\')')
    before = reader.ask(STATE)
    assert all(before[part] != fresh[part] for part in fresh)

    reader.reload()
    reader.until(f"{DRAWN} && inView(one('#{names[-1]}'))")
    assert reader.ask(STATE) == before

    reader.open("index.html")
    reader.until("one('.so-far:not([hidden])')")
    (line,) = reader.ask("all('.so-far:not([hidden])').map(line => line.innerText.trim())")
    assert line.startswith("3 of ")
    reader.click(".so-far:not([hidden]) a")
    reader.until(f"document.readyState == 'complete' && one('.ways') && {DRAWN}")
    reader.until(f"inView(one('#{section}'))")
    assert reader.ask(STATE) == before

    reader.ask("window.confirm = () => true, window.old = true")
    reader.click(".afresh button")
    reader.until("!window.old && document.readyState == 'complete'")
    assert reader.ask(STATE) == fresh and reader.ask("one('.afresh').hidden")


def test_the_front_page_keeps_its_own_explorer_until_told_to_forget(reader):
    reader.open("index.html")
    reader.until(DRAWN)
    fresh = reader.ask(STATE)
    reader.ask("window.knob = one('.knobs :is(input, select)'), knob.focus()")
    reader.press("End" if reader.ask("knob.value != knob.max") else "Home")
    reader.until(f"{DRAWN} && !one('.afresh').hidden")
    moved = reader.ask(STATE)
    assert moved["knobs"] != fresh["knobs"]

    reader.open("index.html")
    reader.until(DRAWN)
    assert reader.ask(STATE) == moved

    reader.ask("window.confirm = () => true, window.old = true")
    reader.click(".afresh button")
    reader.until(f"!window.old && document.readyState == 'complete' && {DRAWN}")
    assert reader.ask(STATE) == fresh


@pytest.mark.parametrize("kind", [".question:not(.find-line)", ".find-line"])
def test_arrows_pass_over_options_and_space_chooses(kind, reader):
    reader.open(LESSON)
    reader.ask(UNFOLD)
    reader.ask(f"window.radios = one('{kind}').querySelectorAll('input'), radios[0].focus()")
    reader.press("ArrowDown", "ArrowDown")
    assert reader.ask("document.activeElement == radios[2] && !one('.question :checked')")
    assert reader.ask("Object.values(localStorage).every(v => v.includes('\"choices\":{}'))")
    reader.press("Space")
    assert reader.ask("radios[2].checked")
    assert reader.ask("all('.reply > div').filter(reply => reply.checkVisibility()).length") == 1


def search(reader, words):
    reader.open(f"search.html?q={quote(words)}")
    reader.until("one('#search-results [role=status]').textContent")


def follow(reader, link, word):
    reader.click(link)
    reader.until("!one('#search-results') && document.activeElement.matches('mark')")
    reader.until("inView(document.activeElement)")
    assert reader.ask("document.activeElement.textContent").lower() == word


@pytest.mark.parametrize("word", ["im2col", "14855"])
def test_a_search_lands_on_the_word(word, reader):
    search(reader, word)
    follow(reader, ".search a", word)


@pytest.mark.parametrize("name", ["tf.keep", "best_algo_found"])
def test_a_search_for_a_name_in_code_lands_on_the_whole_name(name, reader):
    from_the_mark = f"""(() => {{
        const range = new Range();
        range.selectNodeContents(document.activeElement.closest({PASSAGE!r}));
        range.setStartBefore(document.activeElement);
        return range.toString();
    }})()"""
    for place in (1, 2):
        search(reader, name)
        follow(reader, f".search li:nth-child({place}) a", re.split("[._]", name)[0])
        assert reader.ask(from_the_mark).startswith(name)


def test_a_fold_that_was_closed_again_stays_closed(reader):
    reader.open(LESSON)
    reader.click(".question label")
    reader.until("Object.values(localStorage).join().includes(':true')")
    reader.click(".fold[open] > summary")
    reader.until("Object.values(localStorage).join().includes(':false')")
    reader.reload()
    reader.until(DRAWN)
    assert reader.ask("!!one('.question :checked') && !one('.fold[open]')")


def test_a_search_opens_the_fold_and_quotes_nothing_from_it(reader):
    reader.open("search.html")
    folded = "PAGES.flatMap(page => page.passages).filter(p => p.folded && p.kind == 'p')"
    text = max(reader.ask(f"{folded}.map(passage => passage.text)")[:20], key=len)
    search(reader, text)
    assert "nothing is quoted" in reader.ask("one('.search .context').textContent")
    reader.click(".search a")
    reader.until("!one('#search-results') && inView(one('.fold[open] mark:focus'))")


def test_a_figure_is_whole_until_it_is_tapped(reader):
    reader.open("lessons/02_group_conv.html")
    reader.ask(UNFOLD)
    assert reader.ask("all('.scroll').every(box => box.scrollWidth <= box.clientWidth + 1)")
    if reader.ask("innerWidth") > PHONE["width"]:
        assert not reader.ask("all('.enlarge').some(button => button.checkVisibility())")
        return
    reader.until("one('.frame .shrunk')")
    reader.ask("window.frame = one('.frame:has(.shrunk)'), frame.id = 'tapped'")
    scale = "one('#tapped svg').getScreenCTM().a"
    reader.click("#tapped svg")
    assert reader.ask(scale) >= 1
    reader.ask("frame.dispatchEvent(new Event('input', {bubbles: true}))")  # it is drawn anew
    reader.until(f"{DRAWN} && one('#tapped .enlarge') && {scale} >= 1")
    assert reader.ask("document.documentElement.scrollWidth <= innerWidth")
    reader.click("#tapped .enlarge")
    assert reader.ask(scale) < 1


def test_on_a_slide_the_arrows_move_on_after_a_menu(reader):
    reader.open("slides/01_caching_pitfalls.html")
    reader.until("one('.reveal.ready')")
    at = reader.ask("all('.slides > section').findIndex(slide => slide.querySelector('select'))")
    reader.ask(f"Reveal.slide({at}), window.menu = one('section.present select'), menu.focus()")
    first = reader.ask("menu.selectedIndex")
    reader.press("ArrowDown", "ArrowRight")
    assert reader.ask("[Reveal.getIndices().h, menu.selectedIndex]") == [at + 1, first + 1]
