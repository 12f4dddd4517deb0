"""The set-up check: what the kernel has, and whether the browser can show widgets."""

import importlib
import os
import re
import sys
from dataclasses import dataclass
from typing import Any

from helpers.shadows import hidden

NEEDS = {"numpy": (2, 0), "ipywidgets": (7, 7), "flatbuffers": (24,), "tflite": (2, 18)}
REMEDY = "Or close JupyterLab, and start it with `python run.py`."
# A saved notebook shows this too, so it must be true whether or not widgets work.
_NO_SLIDER = "Run this cell, and a slider takes the place of this note. If the note stays, "
NO_WIDGETS = _NO_SLIDER + (
    "reload the page and run the cell again. If it still stays, this Jupyter cannot draw "
    "widgets: start it with `python run.py`."
)
_NO_WIDGETS_HOSTED = _NO_SLIDER + (
    "this service cannot draw the course's widgets. Explorers and questions then show as stills, "
    "and every exercise can still be done and checked."
)
_HOSTS = {"COLAB_RELEASE_TAG", "KAGGLE_KERNEL_RUN_TYPE", "JUPYTERHUB_USER"}


@dataclass(frozen=True, repr=False)
class WidgetTest:
    """A slider that answers back. A front end that cannot draw it shows the advice instead."""

    def __repr__(self) -> str:
        return _NO_WIDGETS_HOSTED if _hosted() else NO_WIDGETS

    # Imports are late here, so that a missing ipywidgets is named by the check and not a traceback.
    def _ipython_display_(self) -> None:
        from helpers.kit.live import show_live

        show_live(self._widget(), self._still())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from helpers.kit.live import view_of

        return {**view_of(self._widget()), **self._still()}

    def _widget(self) -> Any:
        import ipywidgets as widgets

        slider = widgets.IntSlider(0, 0, 10, description="Move me")
        reply = widgets.HTML("Widgets show. Move the slider to test the way back to Python.")

        def answer(change: Any) -> None:
            reply.value = f"Widgets work: Python says that {change.new} squared is {change.new**2}."

        slider.observe(answer, "value")
        return widgets.VBox([slider, reply])

    def _still(self) -> dict[str, Any]:
        from helpers.kit.markup import card, rich

        return {"text/html": card("grey", rich(repr(self))), "text/plain": repr(self)}


def problems() -> list[str]:
    """One sentence for each package that is hidden, missing, broken or too old in this kernel."""
    return [problem for name in NEEDS if (problem := hidden(name) or _unfit(name))]


def check_setup() -> WidgetTest | None:
    """Print what is wrong with the kernel, or else offer a test of the widgets."""
    # These come alone: a hidden numpy breaks tflite too, and no install would mend either.
    if clashes := [problem for name in NEEDS if (problem := hidden(name))]:
        print(*clashes, sep="\n")
        return None
    if unfit := {name: problem for name in NEEDS if (problem := _unfit(name))}:
        wanted = " ".join(f'"{name}>={_least(name)}"' for name in unfit)
        print(*unfit.values(), f"This kernel is {sys.executable}.", sep="\n")
        print(f"Run `%pip install --upgrade {wanted}` in a new cell, and restart the kernel.")
        if not _hosted():
            print(REMEDY)
        return None
    print("The kernel has everything that the course needs.")
    return WidgetTest()


def _unfit(name: str) -> str:
    wanted = f"the course needs {_least(name)} or newer."
    try:
        version = importlib.import_module(name).__version__
    except Exception as error:  # a broken package can raise anything
        bare_folder = isinstance(error, AttributeError) and error.name == "__version__"
        if bare_folder or (isinstance(error, ModuleNotFoundError) and error.name == name):
            return f"{name} is missing; {wanted}"
        return f"{name} is installed, but importing it fails with {type(error).__name__}: {error}"
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < NEEDS[name]:
        return f"{name} is at {version}; {wanted}"
    return ""


def _least(name: str) -> str:
    return ".".join(map(str, NEEDS[name]))


def _hosted() -> bool:
    """Whether somebody else starts Jupyter, so that `python run.py` is no advice."""
    old_widgets = getattr(sys.modules.get("ipywidgets"), "__version__", "").startswith("7.")
    in_browser = sys.platform == "emscripten"
    return (
        old_widgets or in_browser or "google.colab" in sys.modules or bool(_HOSTS & {*os.environ})
    )
