"""Hunks in a notebook, with a button for the real text. That text is never in a saved output."""

import asyncio
from collections.abc import Callable

import ipywidgets as widgets

from helpers.kit.ledger import FOLDER, in_browser
from helpers.kit.markup import card, rich
from helpers.kit.real import download
from helpers.kit.real.hunks import RealFile
from helpers.kit.real.table import Texts

GO_ON = "Our reading is all that the lesson needs."
Listener = Callable[[Texts, list[str]], None]


class Shelf:
    """One lesson's real files, and the panels that show them."""

    def __init__(self, files: list[RealFile]) -> None:
        self.files = files
        self.listeners: list[Listener] = []
        self.task: object = None

    def look(self) -> tuple[Texts, list[str]]:
        """The files that are there and whole, and a sentence on any that are not whole."""
        texts, failed = {}, {}
        for file in self.files:
            try:
                if lines := download.kept_lines(FOLDER, file):
                    texts[file] = lines
            except download.Unavailable as reason:
                failed[file] = reason
        return texts, download.sentences(failed)

    def fill(self) -> None:
        if in_browser():
            self.task = asyncio.ensure_future(self._fill_in_browser())  # held, or it may be freed
        else:
            self._tell(download.download(FOLDER, self.files))

    async def _fill_in_browser(self) -> None:
        self._tell(await download.download_in_browser(FOLDER, self.files))

    def _tell(self, problems: list[str]) -> None:
        texts, _ = self.look()
        for listener in self.listeners:
            listener(texts, problems)


class Panel(widgets.VBox):
    """Shows `draw(texts)`, and offers the download while one of `needed` is missing."""

    def __init__(self, shelf: Shelf, needed: set[RealFile], draw: Callable[[Texts], str]) -> None:
        self.shelf, self.needed, self.draw = shelf, needed, draw
        self.rows, self.status = widgets.HTML(), widgets.HTML()
        self.button = widgets.Button(description="Show the real text", layout={"width": "12em"})
        self.button.on_click(self._ask)
        kilobytes = round(sum(file.size for file in shelf.files) / 1000)
        words = (
            f"Optional. This downloads the lesson's {len(shelf.files)} files ({kilobytes} kB) from "
            f"{download.host()} into `{download.FOLDER_NAME}`."
        )
        caption = widgets.HTML(f'<span style="font-size:0.88em">{rich(words)}</span>')
        layout = {"flex_flow": "row wrap", "align_items": "center"}
        self.offer = widgets.Box([self.button, caption], layout=layout)
        super().__init__([self.rows, self.offer, self.status])
        shelf.listeners.append(self._show)
        self._show(*shelf.look())

    def _ask(self, _button: object) -> None:
        self.status.value = f'<div role="status">Asking {rich(download.host())}...</div>'
        self.shelf.fill()

    def _show(self, texts: Texts, problems: list[str]) -> None:
        complete = self.needed <= texts.keys()
        self.rows.value = self.draw(texts)
        self.offer.layout.display = "none" if complete else None
        trouble = card("orange", rich(" ".join([*problems, GO_ON])))
        self.status.value = (
            f'<div role="status">{trouble}</div>' if problems and not complete else ""
        )
