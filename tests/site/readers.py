"""Chromium and Firefox behind the same few methods. Playwright drives only its own Firefox."""

import contextlib
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tools import browser

# For the scripts that the tests run.
HELPERS = """const one = s => document.querySelector(s);
const all = s => [...document.querySelectorAll(s)];
const inView = e => { const box = e?.getBoundingClientRect();
    return !!e?.checkVisibility() && box.bottom > 0 && box.top < innerHeight
        && box.right > 0 && box.left < innerWidth; };"""


class Chromium:
    def __init__(self, page, top):
        self.page, self.top = page, top

    def open(self, path):
        self.page.goto(f"{self.top}/{path}")

    def reload(self):
        self.page.reload()

    def ask(self, expression):
        return self.page.evaluate(f"() => {{ {HELPERS} return {expression}; }}")

    def until(self, expression, seconds=30):
        script = f"() => {{ {HELPERS} return {expression}; }}"
        self.page.wait_for_function(script, timeout=1000 * seconds)

    def click(self, selector):
        target = self.page.locator(selector).first
        target.tap() if self.page.evaluate("navigator.maxTouchPoints") else target.click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


class Firefox:
    KEYS = {"Space": Keys.SPACE, "End": Keys.END, "Home": Keys.HOME, "PageDown": Keys.PAGE_DOWN}
    KEYS |= {"ArrowDown": Keys.ARROW_DOWN, "ArrowRight": Keys.ARROW_RIGHT, "Enter": Keys.ENTER}

    def __init__(self, driver, top):
        self.driver, self.top = driver, top

    def open(self, path):
        self.driver.get(f"{self.top}/{path}")

    def reload(self):
        self.driver.refresh()

    def ask(self, expression):
        return self.driver.execute_script(f"{HELPERS} return {expression};")

    def until(self, expression, seconds=30):
        # While one page gives way to the next, a script gives nothing, or fails.
        wait = WebDriverWait(self.driver, seconds, 0.1, [WebDriverException])
        wait.until(lambda _: self.ask(f"!!({expression})"), expression)

    def click(self, selector):
        target = self.driver.find_element("css selector", selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", target)
        target.click()

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*map(self.KEYS.get, keys)).perform()


@contextlib.contextmanager
def chromium(top, viewport, theme):
    assert browser.find_chromium(), "Chromium is missing."
    options = {"executable_path": browser.find_chromium()}
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(**options, args=[*browser.QUIET, browser.RESOLVER]) as app,
    ):
        touch, errors = viewport["width"] < 500, []
        page = app.new_page(viewport=viewport, color_scheme=theme, has_touch=touch)
        page.on("pageerror", lambda error: errors.append(error))
        yield Chromium(page, top)
        assert errors == []


@contextlib.contextmanager
def firefox(top, viewport, theme):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    service = shutil.which("geckodriver")
    if not program or not service:
        stop = pytest.fail if os.environ.get("FIVE_PRS_TEST_ALL") else pytest.skip
        stop("Firefox or geckodriver is missing: put both on the PATH.")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # so that only 127.0.0.1 is in reach
    options.set_preference("network.proxy.type", 0)
    options.set_preference("layout.css.prefers-color-scheme.content-override", int(theme != "dark"))
    with webdriver.Firefox(options, webdriver.FirefoxService(service)) as driver:
        # A window cannot be made as narrow as a phone.
        driver.browsing_context.set_viewport(
            context=driver.current_window_handle, viewport=viewport
        )
        yield Firefox(driver, top)
