"""A prediction with options. Nothing is revealed until one is chosen."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import ipywidgets as widgets

from helpers.aliases import lesson_package
from helpers.kit.ledger import ledger
from helpers.kit.live import CARRY_ON, show_live, view_of
from helpers.kit.markup import card, paragraph, rgba, rich

# The stock radio buttons give each label one fixed line, so long options would overlap.
STYLE = f"""<style>
.five-prs-question {{ border-left: 4px solid {rgba("purple")}; padding: 2px 12px; }}
.five-prs-options, .five-prs-options .widget-radio-box {{ width: auto; height: auto; }}
.five-prs-options .widget-radio-box label {{
  height: auto; line-height: 1.5; white-space: normal; font-size: 1em; cursor: pointer;
  padding: 2px 0 2px 1.7em; position: relative; }}
.five-prs-options .widget-radio-box input {{
  position: absolute; left: 2px; top: 2px; height: 1.5em; margin: 0; }}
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
        return "\n".join([f"Predict. {self.prompt}", *map(self.lettered, self.options)])

    def is_right(self, option: str) -> bool:
        return option == self.answer

    def label(self, option: str) -> str:
        """An option's short name."""
        return ascii_uppercase[list(self.options).index(option)]

    def lettered(self, option: str) -> str:
        return f"{self.label(option)}. {option}"

    def reply(self, option: str) -> str:
        """HTML for what a learner is told on choosing an option."""
        colour, word = ("green", "Right.") if self.is_right(option) else ("orange", "Not quite.")
        return card(colour, f"<b>{word}</b> {rich(self.options[option])}")

    def note(self, option: str) -> None:
        """Keep a choice in the progress file."""
        lesson, name = self._home()
        if not self._chosen():
            ledger().add(lesson, "first guess", name, "right" if self.is_right(option) else "wrong")
        ledger().add(lesson, "choice", name, option)

    def widget(self, chosen: str | None = None) -> widgets.VBox:
        """A new copy of the question."""
        prompt = widgets.HTML(STYLE + self._heading())
        labelled = [(self.lettered(option), option) for option in self.options]
        choices = widgets.RadioButtons(options=labelled, value=None)
        choices.add_class("five-prs-options")
        reply = widgets.HTML()

        def answer(change: Any) -> None:
            reply.value = f'<div role="status">{self.reply(change.new)}</div>'

        choices.observe(answer, "value")
        choices.value = chosen
        return widgets.VBox([prompt, choices, reply]).add_class("five-prs-question")

    def _heading(self) -> str:
        return paragraph(f"<b>Predict.</b> {rich(self.prompt)}")

    def _unanswered(self) -> str:
        options = "".join(paragraph(rich(self.lettered(option))) for option in self.options)
        return card("purple", self._heading() + options)

    def _still(self, chosen: list[str]) -> dict[str, str]:
        """The question with no controls, and with the latest choice and its reply."""
        markup, text = self._unanswered(), repr(self)
        if chosen:
            words = f"You chose {self.lettered(chosen[-1])}"
            if chosen[0] != chosen[-1]:
                words += f" (at first, {self.label(chosen[0])})"
            markup += paragraph(rich(words)) + self.reply(chosen[-1])
            text += f"\n{words}\n{self.options[chosen[-1]]}"
        line = f"Run the cell to choose{' again' if chosen else ''}. {CARRY_ON}"
        return {"text/html": markup + paragraph(f"<i>{rich(line)}</i>"), "text/plain": text}

    def _chosen(self) -> list[str]:
        """The choices so far, in this kernel or an earlier one."""
        lesson, name = self._home()
        noted = ledger().history(lesson, "choice").get(name, [])
        return [option for option in noted if option in self.options]

    def _home(self) -> tuple[str, str]:
        """The lesson and the name that this question has in that lesson's `questions` module."""
        for path, module in list(sys.modules.items()):
            for name, value in vars(module).items() if path.endswith(".questions") else ():
                if value is self:
                    return lesson_package(path), name
        return "", self.prompt

    def _ipython_display_(self) -> None:
        """The question as it was last left, in this kernel or an earlier one."""

        def so_far() -> tuple[dict[str, str], dict[str, Any]]:
            chosen = self._chosen()
            first, latest = (chosen[0], chosen[-1]) if chosen else (None, None)
            facts = {"question": self._home()[1], "first": first, "latest": latest}
            return self._still(chosen), facts

        def keep(change: Any) -> None:
            self.note(change.new)
            replace_still(*so_far())

        still, facts = so_far()
        widget = self.widget(facts["latest"])
        replace_still = show_live(widget, still, facts)
        widget.children[1].observe(keep, "value")

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {**view_of(self.widget()), **self._still([])}
