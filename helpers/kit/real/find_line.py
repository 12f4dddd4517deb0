"""A question that is answered by picking a row of the real change."""

from dataclasses import dataclass

import ipywidgets as widgets

from helpers.kit.markup import card, paragraph, rich
from helpers.kit.question import Question
from helpers.kit.real.hunks import Row, Side
from helpers.kit.real.panel import Panel, Shelf
from helpers.kit.real.table import Texts, as_text, table

# A widget's label cannot hold a table. So each row has a radio button of its own, which passes
# the choice to the hidden widget that tells Python.
PASS_ON = "this.closest('.five-prs-question').querySelectorAll('.five-prs-options input')"
RADIO = "flex:0 0 auto;margin:0.35em 8px 0 0;align-self:flex-start"


@dataclass(frozen=True, repr=False)
class FindLine(Question):
    """Its options are the rows' names, such as "line 228". More than one may be right."""

    right: frozenset[str]
    sides: list[Side]
    shelf: Shelf

    def __repr__(self) -> str:
        return f"Find the line. {self.prompt}\n{as_text(self.sides)}"

    def is_right(self, option: str) -> bool:
        return option in self.right

    def label(self, option: str) -> str:
        return option

    def lettered(self, option: str) -> str:
        return option

    def widget(self, chosen: str | None = None) -> widgets.VBox:
        box = super().widget(chosen)
        prompt, choices, reply = box.children
        choices.layout.display = "none"

        def radio(row: Row) -> str:
            onchange = f"{PASS_ON}[{list(self.options).index(row.name)}].click()"
            checked = " checked" if row.name == choices.value else ""
            return (
                f'<input type="radio" name="{box.model_id}" style="{RADIO}" '
                f'onchange="{onchange}"{checked}>'
            )

        def draw(texts: Texts) -> str:
            return table(self.sides, texts, radio)

        panel = Panel(self.shelf, {side.file for side in self.sides}, draw)
        box.children = [prompt, choices, panel.rows, reply, panel.offer, panel.status]
        return box

    def _heading(self) -> str:
        return paragraph(f"<b>Find the line.</b> {rich(self.prompt)}")

    def _unanswered(self) -> str:
        return card("purple", self._heading() + table(self.sides))
