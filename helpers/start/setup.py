"""The set-up check: what the kernel has, and whether the browser can show widgets."""

import importlib
import re
import sys
from dataclasses import dataclass
from typing import Any

NEEDS = {"numpy": (2, 0), "ipywidgets": (8, 1), "flatbuffers": (24,), "tflite": (2, 18)}
REMEDY = (
    "Close JupyterLab and start it with `python run.py`, or run "
    "`pip install -r requirements.txt` for this kernel's Python and restart the kernel."
)
NO_WIDGETS = (
    "Widgets are not showing: a slider should stand here. If you are only reading, all is well. "
    "If you have run this cell, reload the page and run it again. If that does not help, Jupyter "
    "was started from an environment without ipywidgets: start it with `python run.py`."
)


@dataclass(frozen=True, repr=False)
class WidgetTest:
    """A slider that answers back. A front end that cannot draw it shows the advice instead."""

    def __repr__(self) -> str:
        return NO_WIDGETS

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        # Imported late, so that a missing ipywidgets is named by the check and not a traceback.
        import ipywidgets as widgets

        from helpers.kit.markup import card, rich

        slider = widgets.IntSlider(0, 0, 10, description="Move me")
        reply = widgets.HTML("Widgets show. Move the slider to test the way back to Python.")

        def answer(change: Any) -> None:
            reply.value = f"Widgets work: Python says that {change.new} squared is {change.new**2}."

        slider.observe(answer, "value")
        live = widgets.VBox([slider, reply])._repr_mimebundle_(**kwargs)
        return {**live, "text/html": card("grey", rich(NO_WIDGETS)), "text/plain": NO_WIDGETS}


def problems() -> list[str]:
    """One sentence for each package that this kernel lacks, or has in too old a version."""
    found = []
    for name, least in NEEDS.items():
        wanted = f"the course needs {'.'.join(map(str, least))} or newer."
        try:
            version = importlib.import_module(name).__version__
        except ImportError:
            found.append(f"{name} is missing; {wanted}")
            continue
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < least:
            found.append(f"{name} is at {version}; {wanted}")
    return found


def check_setup() -> WidgetTest | None:
    """Print what is wrong with the kernel, or else offer a test of the widgets."""
    if found := problems():
        print(*found, f"This kernel is {sys.executable}.", REMEDY, sep="\n")
        return None
    print("The kernel has everything that the course needs.")
    return WidgetTest()
