"""How soon the website answers: its pages, and its browser edition."""

import statistics
import time
from pathlib import Path

from tools import browser, site

ROUNDS = 3
FETCHED = """() => performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0)"""
# Each slider, a stop each way. A move is timed from a frame's start to the end of its painting.
MOVES = """async () => {
    const times = [];
    for (const slider of document.querySelectorAll('.explorer input')) {
        slider.scrollIntoView();
        const ends = slider.value == slider.max ? [-1, 1] : [1, -1], taken = [];
        for (let i = 0; i < 8; i++) {
            await new Promise(requestAnimationFrame);
            const start = performance.now();
            const redrawn = new Promise(done => addEventListener('redrawn', done, {once: true}));
            slider.stepUp(ends[i % 2]);
            slider.dispatchEvent(new Event('input', {bubbles: true}));
            await redrawn;
            await new Promise(painted => {
                const channel = new MessageChannel();
                channel.port1.onmessage = painted;
                channel.port2.postMessage(0);
            });
            taken.push(performance.now() - start);
        }
        times.push(taken.slice(2));  // the first two may have waited for their frames
    }
    return times;
}"""


def first_result() -> float:
    """Seconds from opening the browser edition, with an empty cache, to its first cell's output."""
    with browser.static_host(site.SITE) as host, browser.tab(host) as tab:
        start = time.perf_counter()
        tab.open("/lab/index.html?path=00_start_here.ipynb")
        tab.cell("check_setup").locator(".cm-content").click()
        tab.command("notebook:run-cell")
        tab.page.locator(".jp-OutputArea-output", has_text="has everything").wait_for()
        return time.perf_counter() - start


def first_answer(page: Path) -> tuple[float, float, list[float]]:
    """Seconds and megabytes until the first explorer answers, then each slider's milliseconds."""
    with browser.static_host(site.SITE) as host, browser.tab(host) as tab:
        start = time.perf_counter()
        tab.page.goto(f"{host}/lessons/{page.name}")
        tab.page.evaluate("document.querySelectorAll('.fold').forEach(fold => fold.open = true)")
        tab.page.evaluate("addEventListener('redrawn', () => window.answered = true)")
        slider = tab.page.locator(".explorer input").first
        slider.press("End" if slider.input_value() == "0" else "Home")
        tab.page.wait_for_function("window.answered")
        took, fetched = time.perf_counter() - start, tab.page.evaluate(FETCHED) / 1e6
        return took, fetched, list(map(statistics.median, tab.page.evaluate(MOVES)))


def main() -> None:
    if not browser.find_chromium() or not (site.SITE / "lab").is_dir():
        print("The website was not measured: that needs Chromium, and `python run.py site` first.")
        return
    edition = statistics.median(first_result() for _ in range(ROUNDS))
    print(f"The site is {site.megabytes():.0f} MB (aim 100).")
    print(f"The browser edition's first result takes {edition:.1f} s.")
    print("A page until its first explorer answers (aims: 0.1 of that, 1.5 MB), and its sliders.")
    print(f"{'':22}{'seconds':>8}{'share':>7}{'MB':>6}{'slider ms':>11}{'slowest (aim 17)':>18}")
    for page in sorted((site.SITE / "lessons").glob("*.html")):
        if 'class="explorer"' in page.read_text(encoding="utf-8"):
            times, sizes, moves = zip(*(first_answer(page) for _ in range(ROUNDS)))
            took, sliders = statistics.median(times), list(map(statistics.median, zip(*moves)))
            print(f"{page.stem:22}{took:8.2f}{took / edition:7.2f}{max(sizes):6.2f}", end="")
            print(f"{statistics.median(sliders):11.1f}{max(sliders):18.1f}")
