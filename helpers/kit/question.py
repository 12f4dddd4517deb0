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

    def lettered(self, option: str) -> str:
        return f"{ascii_uppercase[list(self.options).index(option)]}. {option}"

    def reply(self, option: str) -> str:
        """HTML for what a learner is told on choosing an option."""
        colour, word = ("green", "Right.") if option == self.answer else ("orange", "Not quite.")
        return card(colour, f"<b>{word}</b> {rich(self.options[option])}")

    def widget(self) -> widgets.VBox:
        """A new, unanswered copy of the question."""
        prompt = widgets.HTML(STYLE + self._heading())
        labelled = [(self.lettered(option), option) for option in self.options]
        choices = widgets.RadioButtons(options=labelled, value=None)
        choices.add_class("five-prs-options")
        reply = widgets.HTML()

        def answer(change: Any) -> None:
            reply.value = f'<div role="status">{self.reply(change.new)}</div>'

        choices.observe(answer, "value")
        return widgets.VBox([prompt, choices, reply]).add_class("five-prs-question")

    def _heading(self) -> str:
        return paragraph(f"<b>Predict.</b> {rich(self.prompt)}")

    def _still(self, chosen: list[str]) -> dict[str, str]:
        """The question with no controls, and with the latest choice and its reply."""
        options = "".join(paragraph(rich(self.lettered(option))) for option in self.options)
        markup, text = card("purple", self._heading() + options), repr(self)
        if chosen:
            words = f"You chose {self.lettered(chosen[-1])}"
            if chosen[0] != chosen[-1]:
                words += f" (at first, {self.lettered(chosen[0])[0]})"
            markup += paragraph(rich(words)) + self.reply(chosen[-1])
            text += f"\n{words}\n{self.options[chosen[-1]]}"
        line = f"Run the cell to choose{' again' if chosen else ''}. {CARRY_ON}"
        return {"text/html": markup + paragraph(f"<i>{rich(line)}</i>"), "text/plain": text}

    def _home(self) -> tuple[str, str]:
        """The lesson and the name that this question has in that lesson's `questions` module."""
        for path, module in list(sys.modules.items()):
            for name, value in vars(module).items() if path.endswith(".questions") else ():
                if value is self:
                    return lesson_package(path), name
        return "", self.prompt

    def _ipython_display_(self) -> None:
        """The question as it was last left, in this kernel or an earlier one."""
        lesson, name = self._home()

        def so_far() -> tuple[dict[str, str], dict[str, Any]]:
            noted = ledger().history(lesson, "choice").get(name, [])
            chosen = [option for option in noted if option in self.options]
            facts = {"question": name, "first": None, "latest": None}
            facts |= {"first": chosen[0], "latest": chosen[-1]} if chosen else {}
            return self._still(chosen), facts

        def keep(change: Any) -> None:
            if so_far()[1]["first"] is None:
                mark = "right" if change.new == self.answer else "wrong"
                ledger().add(lesson, "first guess", name, mark)
            ledger().add(lesson, "choice", name, change.new)
            replace_still(*so_far())

        widget, (still, facts) = self.widget(), so_far()
        choices = widget.children[1]
        choices.value = facts["latest"]
        replace_still = show_live(widget, still, facts)
        choices.observe(keep, "value")

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {**view_of(self.widget()), **self._still([])}
