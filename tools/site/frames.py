"""Draw an explorer at every setting, in the notebook's own kernel, for a page with no Python."""

import base64
import gzip
import itertools
import json
import math
from collections.abc import Mapping
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from helpers.kit import Choice, Explorer, Slider
from helpers.kit.markup import card, rich
from tools.site.figures import for_web

EXPLORER = "application/x-five-prs-explorer+json"
MOST_FRAMES = 5000  # each is drawn in every build
FRAMES_A_FILE = 100
Stop = tuple[str, Any]  # a label and its value


def install() -> None:
    """Make this kernel display each explorer as its frames."""

    def show(explorer: Explorer) -> None:
        display({EXPLORER: capture(explorer)}, raw=True)

    shell: Any = get_ipython()
    shell.display_formatter.ipython_display_formatter.for_type(Explorer, show)


def capture(explorer: Explorer) -> dict[str, Any]:
    """The controls, the first frame, and all frames in files. The first control turns fastest."""
    specs = explorer.specs
    stops = {name: stops_of(spec) for name, spec in specs.items()}
    if (count := math.prod(map(len, stops.values()))) > MOST_FRAMES:
        raise ValueError(f"{list(specs)} have {count} settings; the site draws {MOST_FRAMES}.")
    frames = [
        frame(explorer, {name: value for name, (_, value) in zip(specs, reversed(setting))})
        for setting in itertools.product(*reversed(stops.values()))
    ]
    controls = [
        {
            "label": spec.label,
            "menu": isinstance(spec, Choice),
            "stops": [label for label, _ in stops[name]],
            "start": [value for _, value in stops[name]].index(spec.value),
        }
        for name, spec in specs.items()
    ]
    return {
        "controls": controls,
        "first": for_web(explorer.picture.value),
        "files": [
            pack(frames[i : i + FRAMES_A_FILE]) for i in range(0, len(frames), FRAMES_A_FILE)
        ],
    }


def stops_of(spec: Slider) -> list[Stop]:
    if isinstance(spec.options, Mapping):
        return list(spec.options.items())
    return [(str(value), value) for value in spec.options]


def frame(explorer: Explorer, values: dict[str, Any]) -> str:
    try:
        return for_web(explorer.draw(**values).html())
    except ValueError as reason:
        return card("orange", rich(f"These settings do not work together. {reason}"))


def pack(frames: list[str]) -> str:
    """A script, which unlike a fetch loads from a folder too. It is small on any static host."""
    packed = base64.b64encode(gzip.compress(json.dumps(frames).encode(), 6, mtime=0))
    return f'document.currentScript.packed = "{packed.decode()}";\n'
