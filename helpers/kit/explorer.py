"""Labelled controls, one figure, and one sentence on what is on screen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from helpers.kit.draw import Figure
from helpers.kit.markup import card, rich

STYLE = {"description_width": "initial"}  # or long labels are cut off
MARGIN = "2px 20px 2px 0"
# The stock readout is centred in a wide box, nearer to the next label than to its own slider.
READOUT = """<style>
.five-prs-controls .widget-readout { text-align: left; text-indent: 8px; font-weight: bold; }
</style>"""


@dataclass(frozen=True)
class Slider:
    """A slider over a range or a list of values, or over a mapping from labels to values."""

    label: str
    options: Sequence[Any] | Mapping[str, Any]
    value: Any

    def widget(self) -> widgets.ValueWidget:
        shared = {"description": self.label, "value": self.value, "style": STYLE}
        layout = {"width": f"{250 + 7 * len(self.label)}px", "margin": MARGIN}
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
        super().__init__([panel, self.picture, style], layout={"max_width": "860px"})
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
        else:
            self.sentence = self.figure.caption
            self.picture.value = self.figure.html()

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """The live widget, and a still for readers who have no kernel."""
        labels = ", ".join(spec.label for spec in self.specs.values())
        text = f"{self.sentence} (A still. Run the cell to get its controls: {labels}.)"
        still = {"image/svg+xml": self.figure.standalone()} if self.figure else {}
        return {**super()._repr_mimebundle_(**kwargs), **still, "text/plain": text}


def _listed(options: Sequence[Any] | Mapping[str, Any]) -> list[Any]:
    return list(options.items() if isinstance(options, Mapping) else options)
