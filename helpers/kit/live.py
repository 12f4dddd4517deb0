"""A widget, and a still that takes its place wherever the widget cannot be drawn."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from helpers.kit.markup import TEXT_SIZE
from helpers.notebooks import STAMP, WIDGET

RUN_ABOVE = "Run > Run All Above Selected Cell"
CARRY_ON = f"After a restart, first choose {RUN_ABOVE}."

# Jupyter takes plain keys as commands, even in a control: `d d` deletes the cell. It leaves alone
# an element with this attribute, so we set that for each key but those that run or leave a cell.
KEEP_KEYS = """window.fivePrsKeys ??= !window.addEventListener('keydown', key =>
  key.target.closest?.('.five-prs-live') && key.target.toggleAttribute(
    'data-lm-suppress-shortcuts',
    !(key.ctrlKey || key.metaKey || key.altKey || key.key == 'Escape'
      || (key.key == 'Enter' && key.shiftKey))), true)"""
# These rules travel inside the widget, so they hide the still only while the widget is drawn.
WHILE_LIVE = """
.five-prs-live {{ font-size: {size}; --jp-widgets-font-size: {size};
  --jp-widgets-inline-height: calc(2 * {size}); max-width: 62em; }}
.five-prs-live .widget-html-content {{ line-height: 1.5; min-width: 0; }}
.{still}, .jp-OutputArea-child:has(.{still}) {{ display: none; }}"""
# And this one travels with the still, to hide "model not found" or "Loading widget...".
WHILE_STILL = """<style>.jp-OutputArea-child:not(:has(.five-prs-live)):has(
+ .jp-OutputArea-child .five-prs-still) { display: none; }</style>"""


def view_of(widget: widgets.Widget) -> dict[str, Any]:
    """What displays a widget. Written out, because ipywidgets 7 and 8 share no method for it."""
    return {WIDGET: {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}}


def show_live(
    widget: widgets.Widget, still: Mapping[str, str], facts: Mapping[str, Any] | None = None
) -> Callable[..., None]:
    """Display both, and return a function that replaces the still and the `facts` saved with it.

    `still` is a bundle with at least `text/html` and `text/plain`.
    """
    name = "five-prs-" + hashlib.sha256(still["text/plain"].encode()).hexdigest()[:8]
    rules = WHILE_LIVE.format(size=TEXT_SIZE, still=name)
    style = widgets.HTML(f'<style onload="{KEEP_KEYS}">{rules}</style>', layout={"display": "none"})
    frame = widgets.VBox([widget, style])
    frame.add_class("five-prs-live")
    live = {**view_of(frame), "text/plain": "Run this cell to get its controls."}
    display(live, raw=True, metadata={STAMP: "live"})

    def output(still: Mapping[str, str], facts: Mapping[str, Any] | None) -> dict[str, Any]:
        markup = f'<div class="five-prs-still {name}">{WHILE_STILL}{still["text/html"]}</div>'
        return {"obj": {**still, "text/html": markup}, "metadata": {STAMP: facts} if facts else {}}

    first = output(still, facts)
    handle = display(first["obj"], metadata=first["metadata"], raw=True, display_id=True)
    return lambda still, facts=None: handle.update(**output(still, facts), raw=True)
