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
# An arrow key would choose each option that it passes. Let it move the focus, and Space choose.
ARROWS = """window.fivePrsArrows ??= !window.addEventListener('keydown', key => {
  const step = {ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1}[key.key];
  const question = step && key.target.type == 'radio' && key.target.closest('.five-prs-question');
  if (!question) return;
  key.preventDefault();
  const radios = [...question.querySelectorAll('[type=radio]')].filter(r => r.offsetParent);
  radios.at((radios.indexOf(key.target) + step) % radios.length).focus(); }, true)"""
# Once a notebook is loaded again, the kernel can no longer update its saved outputs. So a widget
# whose choices belong there is live only in the page that first drew it.
FIRST_PAGE_ONLY = """const page = (this.closest('.jp-Notebook') ?? document.body).dataset;
  page.fivePrs ??= Math.random();
  const [widget, drawnIn] = (localStorage['{still}'] ?? '').split(' ');
  if (widget != '{widget}') localStorage['{still}'] = '{widget} ' + page.fivePrs;
  else if (drawnIn != page.fivePrs) this.closest('.five-prs-live').dataset.reloaded = 1"""
# A widget that can no longer answer. ipywidgets sets this class when the kernel restarts.
DEAD = ".five-prs-live:is(.jupyter-widgets-disconnected, [data-reloaded])"
# These rules travel inside the widget, so they hide the still only while the widget works.
WHILE_LIVE = """
.five-prs-live {{ font-size: {size}; --jp-widgets-font-size: {size};
  --jp-widgets-inline-height: calc(2 * {size}); max-width: 62em; }}
.five-prs-live .widget-html-content {{ line-height: 1.5; min-width: 0; }}
:is(.{still}, .jp-OutputArea-child:has(.{still})):not(.jp-OutputArea:has(DEAD) *),
.jp-OutputArea-child:has(DEAD) {{ display: none; }}""".replace("DEAD", DEAD)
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
    frame = widgets.VBox().add_class("five-prs-live")
    scripts = [KEEP_KEYS, ARROWS]
    if facts:
        scripts.append(FIRST_PAGE_ONLY.format(still=name, widget=frame.model_id))
    style = f'<style onload="{";".join(scripts)}">{rules}</style>'
    frame.children = [widget, widgets.HTML(style, layout={"display": "none"})]
    live = {**view_of(frame), "text/plain": "Run this cell to get its controls."}
    display(live, raw=True, metadata={STAMP: "live"})

    def output(still: Mapping[str, str], facts: Mapping[str, Any] | None) -> dict[str, Any]:
        markup = f'<div class="five-prs-still {name}">{WHILE_STILL}{still["text/html"]}</div>'
        return {"obj": {**still, "text/html": markup}, "metadata": {STAMP: facts} if facts else {}}

    first = output(still, facts)
    handle = display(first["obj"], metadata=first["metadata"], raw=True, display_id=True)
    return lambda still, facts=None: handle.update(**output(still, facts), raw=True)
