"""Drive the course in Chromium, for tests, benchmarks and screenshots. Loopback only."""

import contextlib
import http.server
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, Route, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--no-first-run"]
# A name for loopback that Chromium does not trust, as it would not trust a teacher's laptop.
CLASSROOM = "classroom.test"
RESOLVER = f"--host-resolver-rules=MAP {CLASSROOM} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PANEL = "window.jupyterapp?.shell.currentWidget"


def find_chromium() -> str | None:
    """The browser named by $CHROMIUM, or else Chromium or Chrome in its usual place."""
    names = [
        os.environ.get("CHROMIUM", ""),
        "chromium",
        "google-chrome",
        "chromium-browser",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "C:/Program Files/Google/Chrome/Application/chrome.exe",
    ]
    return next(filter(None, map(shutil.which, names)), None)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def server(command: list[str], *, dark: bool = False) -> Iterator[tuple[str, str]]:
    """Run a command that starts Jupyter, with settings of its own. Yields (origin, token)."""
    settings = {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "apputils-extension/themes": {"theme": f"JupyterLab {'Dark' if dark else 'Light'}"},
        "docmanager-extension/plugin": {"autosave": False},
        "notebook-extension/tracker": {"windowingMode": "none"},  # draw off-screen cells too
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        for name, value in settings.items():
            path = Path(home, "JUPYTERLAB_SETTINGS_DIR/@jupyterlab", f"{name}.jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(value), encoding="utf-8")
        folders = ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR"]
        folders += ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"]
        env = {**os.environ, **{name: str(Path(home, name)) for name in folders}}
        log = Path(home, "log")
        with log.open("wb") as sink:
            process = subprocess.Popen(
                [*command, "--no-browser", f"--port={free_port()}"],
                env=env,
                stdout=sink,
                stderr=sink,
            )
        try:
            yield _printed_address(process, log)
        finally:
            process.terminate()
            process.wait(60)


def lab(folder: Path, *, dark: bool = False) -> contextlib.AbstractContextManager[tuple[str, str]]:
    """JupyterLab on a folder, started as a learner starts it."""
    command = [sys.executable, "-m", "helpers.cli", str(folder)]
    return server([*command, "--LabApp.expose_app_in_browser=True"], dark=dark)


def _printed_address(process: subprocess.Popen[bytes], log: Path) -> tuple[str, str]:
    deadline = time.monotonic() + 600  # the command may have to install first
    while process.poll() is None and time.monotonic() < deadline:
        printed = log.read_text(encoding="utf-8", errors="replace")
        if found := re.search(r"(http://127\.0\.0\.1:(\d+))\S*\?token=(\w+)\s", printed):
            # Jupyter prints its address a moment before it listens.
            with (
                contextlib.suppress(OSError),
                socket.create_connection(("127.0.0.1", int(found[2]))),
            ):
                return found[1], found[3]
        time.sleep(0.1)
    raise RuntimeError(
        "Jupyter did not start:\n" + log.read_text(encoding="utf-8", errors="replace")
    )


class Tab:
    """A page that can reach its own origin only. Whatever else it asks for goes in `blocked`."""

    def __init__(self, page: Page, origin: str) -> None:
        self.page, self.origin = page, origin
        self.blocked: list[str] = []
        self.allowed = [f"{origin}/", "blob:", "data:"]
        page.context.route(lambda url: not url.startswith(tuple(self.allowed)), self._refuse)
        page.set_default_timeout(120_000)

    def allow(self, origin: str) -> None:
        """Let it reach one more server on loopback."""
        self.allowed.append(f"{origin}/")

    def _refuse(self, route: Route) -> None:
        self.blocked.append(route.request.url)
        route.abort()

    def open(self, path: str) -> None:
        """Go to a notebook's address, and wait for its kernel."""
        self.page.goto(self.origin + path)
        self.wait_for_kernel()

    def switch_to(self, path: str, *, kernel: bool = True) -> None:
        """Close the open notebook unsaved, and open another. Loading the page again is slow."""
        self.page.evaluate(
            f"""async options => {{
                const old = {PANEL};
                await old.sessionContext.shutdown();
                old.dispose();
                const opened = await jupyterapp.commands.execute('docmanager:open', options);
                await opened.context.ready;
                await opened.revealed;
            }}""",
            {"path": path, "kernelPreference": {"shouldStart": kernel, "canStart": kernel}},
        )
        if kernel:
            self.wait_for_kernel()

    def wait_for_kernel(self) -> None:
        kernel = f"{PANEL}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(
            f"() => {PANEL}?.sessionContext?.isReady && {kernel}?.connectionStatus === 'connected'"
        )
        self.page.evaluate(f"async () => {{ await {kernel}.info; }}")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def command(self, name: str) -> None:
        """Run one of Jupyter's own commands to its end."""
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name); }", name)

    def run_all(self) -> list[str]:
        """Run every cell, wait for the widgets, and return any errors."""
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(
            """() => ![...document.querySelectorAll('.jp-OutputArea-output')].some(
                e => e.textContent.startsWith('Loading widget'))"""
        )
        outputs = [output for cell in self.cells() for output in cell.get("outputs", [])]
        return [f"{o['ename']}: {o['evalue']}" for o in outputs if o["output_type"] == "error"]

    def cells(self) -> list[dict[str, Any]]:
        """The open notebook's cells, as they would be saved."""
        return list(self.page.evaluate(f"() => {PANEL}.model.toJSON().cells"))

    def cell(self, containing: str) -> Locator:
        """The first code cell whose source holds this text."""
        index = next(
            i
            for i, cell in enumerate(self.cells())
            if cell["cell_type"] == "code" and containing in "".join(cell["source"])
        )
        return self.page.locator(".jp-Notebook:visible .jp-Cell").nth(index)

    def type_and_run(self, cell: Locator, code: str) -> None:
        """Replace a cell's code from the keyboard, and run it."""
        cell.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)
        self.command("notebook:run-cell")

    def nudge(self, handle: Locator) -> float:
        """Move a slider one step by keyboard. Returns the milliseconds until the redraw."""
        at_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        handle.evaluate(
            """handle => {
                const html = handle.closest('.jp-OutputArea-output').querySelector('.widget-html');
                let pressed;
                handle.addEventListener('keydown', e => pressed = e.timeStamp, {once: true});
                window.redrawn = new Promise((resolve, reject) => {
                    setTimeout(() => reject(new Error('The slider changed nothing.')), 30000);
                    new MutationObserver(() => resolve(performance.now() - pressed))
                        .observe(html, {childList: true, subtree: true});
                });
            }"""
        )
        handle.press("ArrowLeft" if at_end else "ArrowRight")
        return float(self.page.evaluate("() => window.redrawn"))

    def sliders(self) -> list[Locator]:
        return self.page.locator(".jp-Notebook:visible .noUi-handle").all()


@contextlib.contextmanager
def tab(origin: str, height: int = 900) -> Iterator[Tab]:
    """A new Chromium, 1280 pixels wide."""
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=find_chromium(), args=[*QUIET, RESOLVER]
        )
        try:
            yield Tab(chromium.new_page(viewport={"width": 1280, "height": height}), origin)
        finally:
            chromium.close()


@contextlib.contextmanager
def static_host(folder: Path, prefix: str = "") -> Iterator[str]:
    """Serve a folder under a sub-path, as a plain static host would. Yields the origin."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            inside = path.startswith(f"{prefix}/")
            return super().translate_path(path.removeprefix(prefix) if inside else "/absent")

        def log_message(self, *_: Any) -> None:
            """Requests are not worth a line each."""

    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(Handler, directory=folder)
    ) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}"
        finally:
            host.shutdown()
