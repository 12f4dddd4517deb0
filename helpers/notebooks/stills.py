"""Jupyter's pre-save hook. A widget dies with its kernel, so only its still is worth saving."""

import html
from typing import Any

from helpers.notebooks.reader import STAMP, SVG, WIDGET


def keep_stills(model: dict[str, Any], **_: object) -> None:
    """Take the course's widgets out of a notebook that is about to be saved."""
    cells = (model.get("content") or {}).get("cells", []) if model.get("type") == "notebook" else []
    for cell in cells:
        if "outputs" in cell:
            cell["outputs"] = [output for output in cell["outputs"] if not is_live(output)]
        # First-edition notebooks were saved with the widget and its still in one output.
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if WIDGET in data and (SVG in data or "text/html" in data):
                del data[WIDGET]
                if SVG in data:
                    caption = html.escape("".join(data["text/plain"]))
                    data["text/html"] = f"{''.join(data[SVG])}<p>{caption}</p>"


def is_live(output: dict[str, Any]) -> bool:
    """Whether this is one of the course's widgets, whose still is the next output."""
    return WIDGET in output.get("data", {}) and STAMP in output.get("metadata", {})
