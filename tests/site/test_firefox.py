"""The main paths in Firefox, through Selenium: Playwright drives only its own build of it."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.site import PREFIX, served
from tools.browser import PANEL

pytestmark = pytest.mark.site


class Firefox(webdriver.Firefox):
    def one(self, selector):
        return WebDriverWait(self, 120).until(lambda _: self.find_element("css selector", selector))

    def shows(self, selector, words, text="innerText"):
        script = f"return [...document.querySelectorAll(arguments[0])].map(e => e.{text}).join()"
        # While one page gives way to the next, a script gives nothing, or fails.
        wait = WebDriverWait(self, 180, ignored_exceptions=[WebDriverException])
        wait.until(lambda _: words in (self.execute_script(script, selector) or ""), repr(words))


@pytest.fixture
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    if not program or not driver:
        stop = pytest.fail if os.environ.get("FIVE_PRS_TEST_ALL") else pytest.skip
        stop("Firefox or geckodriver is missing: put both on the PATH.")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    for argument in ("-headless", "--width=1280", "--height=900"):
        options.add_argument(argument)
    options.set_preference("network.dns.disabled", True)  # so that only 127.0.0.1 is in reach
    options.set_preference("network.proxy.type", 0)
    with served() as origin, Firefox(options, webdriver.FirefoxService(driver)) as app:
        app.get(f"{origin}{PREFIX}/")
        yield app


def test_reading_searching_projecting_and_running(firefox):
    top = firefox.current_url
    firefox.one(".explorer input").send_keys(Keys.HOME)
    firefox.shows(".explorer figcaption", "the right answer")

    firefox.one("h3 a[href*='01_']").click()
    assert "So the layer takes" not in firefox.one(".page main").text
    for name in ("edit_first", "new_weights"):
        firefox.one(f"#{name} input").click()
    firefox.shows("#edit_first", "Not quite.")
    firefox.shows("main", "So the layer takes")

    firefox.one("[type=search]").send_keys("snapshot", Keys.ENTER)
    firefox.shows("#search-results", "Glossary")

    firefox.get(f"{top}slides/01_caching_pitfalls.html#/2")
    firefox.one(".ready section.present input").send_keys(Keys.END)
    firefox.shows("section.present figcaption", "Stride 3")
    firefox.switch_to.active_element.send_keys(Keys.PAGE_DOWN)
    firefox.shows("section.present", "Predict")

    firefox.get(f"{top}lab/index.html?path=00_start_here.ipynb")
    ready = f"return {PANEL}?.sessionContext?.isReady"
    WebDriverWait(firefox, 180).until(lambda _: firefox.execute_script(ready))
    firefox.execute_script("jupyterapp.commands.execute('notebook:run-all-cells')")
    firefox.shows(".jp-OutputArea", "Not attempted.", "textContent")  # it is off the screen
    slider = firefox.one(".five-prs-controls .noUi-handle")
    firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", slider)
    slider.send_keys(Keys.ARROW_RIGHT)
    firefox.shows(".five-prs-live", "Window 3 gives", "textContent")
