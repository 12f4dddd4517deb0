"""A prediction with options. Nothing is revealed until one is chosen."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from helpers.kit.markup import card, paragraph, rgba, rich

# The stock radio buttons give each label one fixed line, so long options would overlap.
STYLE = """<style>
.five-prs-options, .five-prs-options .widget-radio-box { width: auto; height: auto; }
.five-prs-options .widget-radio-box label {
  height: auto; line-height: 1.5; white-space: normal; font-size: 14px; cursor: pointer;
  padding: 2px 0 2px 24px; position: relative; }
.five-prs-options .widget-radio-box input { position: absolute; left: 2px; top: 2px; margin: 0; }
</style>"""


@dataclass(frozen=True, repr=False)
class Question:
    """`options` maps each option, in plain text, to its reply; `answer` is the right option."""

    prompt: str
    options: Mapping[str, str]
    answer: str

    def __post_init__(self) -> None:
        if self.answer not in self.options:
            raise ValueError(f"answer must be one of {list(self.options)}, not {self.answer!r}.")

    def __repr__(self) -> str:
        return "\n".join([f"Predict. {self.prompt}", *(f"( ) {text}" for text in self.options)])

    def reply(self, option: str) -> str:
        """HTML for what a learner is told on choosing an option."""
        colour, word = ("green", "Right.") if option == self.answer else ("orange", "Not quite.")
        return card(colour, f"<b>{word}</b> {rich(self.options[option])}")

    def widget(self) -> widgets.VBox:
        """A new, unanswered copy of the question."""
        prompt = widgets.HTML(STYLE + _prose(self._heading()))
        choices = widgets.RadioButtons(options=list(self.options), value=None)
        choices.add_class("five-prs-options")
        reply = widgets.HTML()

        def answer(change: Any) -> None:
            reply.value = f'<div role="status">{_prose(self.reply(change.new))}</div>'

        choices.observe(answer, "value")
        frame = {"border_left": f"4px solid {rgba('purple')}", "padding": "2px 12px"}
        return widgets.VBox([prompt, choices, reply], layout={**frame, "max_width": "810px"})

    def _heading(self) -> str:
        return paragraph(f"<b>Predict.</b> {rich(self.prompt)}")

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        items = "".join(f"<li>{rich(text)}</li>" for text in self.options)
        still = card("purple", f"{self._heading()}<ul>{items}</ul>")
        live = self.widget()._repr_mimebundle_(**kwargs)
        return {**live, "text/html": still, "text/plain": repr(self)}


def _prose(markup: str) -> str:
    return f'<div style="line-height:1.5;font-size:14px">{markup}</div>'
