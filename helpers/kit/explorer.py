"""Labelled controls, one figure, and one sentence on what is on screen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from helpers.kit.draw import Figure
from helpers.kit.live import CARRY_ON, show_live, view_of
from helpers.kit.markup import card, paragraph, rich

STYLE = {"description_width": "initial"}  # or long labels are cut off
MARGIN = "2px 20px 2px 0"
# The stock readout is centred in a wide box, nearer to the next label than to its own slider.
# The stock arrow of a list is black in any theme. The browser's own has the colour of the text.
READOUT = """<style>
.five-prs-controls .widget-readout { text-align: left; text-indent: 8px; font-weight: bold;
  min-width: 5em; max-width: none; }
.five-prs-controls .widget-dropdown > select { appearance: auto; background-image: none;
  padding-right: 4px; }
</style>"""


@dataclass(frozen=True)
class Slider:
    """A slider over a range or a list of values, or over a mapping from labels to values."""

    label: str
    options: Sequence[Any] | Mapping[str, Any]
    value: Any

    def widget(self) -> widgets.ValueWidget:
        shared = {"description": self.label, "value": self.value, "style": STYLE}
        layout = {"width": f"{18 + len(self.label) / 2}em", "margin": MARGIN}
        if isinstance(self.options, range):
            low, high, step = self.options[0], self.options[-1], self.options.step
            return widgets.IntSlider(min=low, max=high, step=step, layout=layout, **shared)
        return widgets.SelectionSlider(options=_listed(self.options), layout=layout, **shared)


class Choice(Slider):
    """A drop-down list, for options that have no order."""

    def widget(self) -> widgets.ValueWidget:
        return widgets.Dropdown(
            options=_listed(self.options),
            value=self.value,
            description=self.label,
            style=STYLE,
            layout={"width": "max-content", "margin": MARGIN},
        )


class Explorer(widgets.VBox):
    """Shows `draw(**values)`, redrawn in place. If `draw` raises ValueError, it shows why."""

    def __init__(self, draw: Callable[..., Figure], /, **controls: Slider) -> None:
        self.draw, self.specs = draw, controls
        self.controls = {name: control.widget() for name, control in controls.items()}
        self.picture = widgets.HTML()
        panel = widgets.Box(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        panel.add_class("five-prs-controls")
        style = widgets.HTML(READOUT, layout={"display": "none"})
        super().__init__([panel, self.picture, style])
        for control in self.controls.values():
            control.observe(self._redraw, "value")
        self._redraw()

    def _redraw(self, _change: object = None) -> None:
        self.figure: Figure | None = None
        try:
            self.figure = self.draw(**{name: c.value for name, c in self.controls.items()})
        except ValueError as reason:
            self.sentence = f"These settings do not work together. {reason}"
            self.picture.value = card("orange", rich(self.sentence))
        except (Exception, KeyboardInterrupt) as error:  # or the old picture would stay
            self.sentence = (
                f"This could not be drawn: {error!r}. If the picture uses an answer of yours, "
                "look there first."
            )
            self.picture.value = card("red", rich(self.sentence))
        else:
            self.sentence = self.figure.caption
            self.picture.value = self.figure.html()

    def _still(self) -> dict[str, str]:
        labels = ", ".join(spec.label for spec in self.specs.values())
        line = f"A still. Run the cell to get its controls: {labels}. {CARRY_ON}"
        image = {"image/svg+xml": self.figure.standalone()} if self.figure else {}
        markup = self.picture.value + paragraph(f"<i>{rich(line)}</i>")
        return {**image, "text/html": markup, "text/plain": f"{self.sentence} ({line})"}

    def _ipython_display_(self, **_: Any) -> None:
        show_live(self, self._still())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {**view_of(self), **self._still()}


def _listed(options: Sequence[Any] | Mapping[str, Any]) -> list[Any]:
    return list(options.items() if isinstance(options, Mapping) else options)
