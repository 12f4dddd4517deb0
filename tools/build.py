"""Make notebooks/*.ipynb from notebooks/source/: run each one, and keep outputs fit for reading.

python -m tools.build [01 02 ...]
"""

import base64
import hashlib
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import resvg_py
from nbclient import NotebookClient
from nbformat import NotebookNode

from helpers.kit.draw.figure import caption_html
from helpers.notebooks import SVG, WIDGET

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
SOURCES = sorted((NOTEBOOKS / "source").glob("*.py"))
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def read_source(path: Path) -> NotebookNode:
    """The unrun notebook. A cell's id comes from its text, so that ids survive a rebuild."""
    notebook = jupytext.reads(path.read_text(encoding="utf-8"), "py:percent")
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = digest(f"{seen[cell.source]} {cell.source}")
        cell.metadata = {key: cell.metadata[key] for key in ["tags"] if key in cell.metadata}
    notebook.metadata, notebook.nbformat_minor = METADATA, 5
    return nbformat.from_dict(notebook)


def execute(notebook: NotebookNode, **options: Any) -> NotebookNode:
    """Run every cell in a new kernel. An error in any of them is raised."""
    client = NotebookClient(
        notebook, timeout=300, record_timing=False, coalesce_streams=True, store_widget_state=False
    )
    client.extra_arguments = ["--Application.log_level=ERROR"]
    return client.execute(**options)


def build(source: Path) -> NotebookNode:
    """The notebook as it is committed: no widgets, and each figure a PNG with its caption."""
    notebook, stills = execute(read_source(source)), committed_stills(source)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [part for output in cell.outputs for part in for_reading(output, stills)]
    notebook.metadata = nbformat.from_dict(METADATA)
    return notebook


def for_reading(output: NotebookNode, stills: dict[str, str]) -> list[NotebookNode]:
    """An untrusted notebook shows no SVG and no widget, but it does show PNG and plain HTML."""
    data = output.get("data", {})
    data.pop(WIDGET, None)
    if SVG not in data:
        return [output]
    svg, caption = data[SVG], data["text/plain"]
    width = int(re.findall(r'width="(\d+)"', svg)[0])
    output.data = {"image/png": stills.get(digest(svg)) or render(svg), "text/plain": caption}
    output.metadata = {"image/png": {"width": width, "alt": caption}, "drawing": digest(svg)}
    words = {"text/html": caption_html(caption), "text/plain": caption}
    return [output, nbformat.v4.new_output("display_data", words)]


def committed_stills(source: Path) -> dict[str, str]:
    """The PNGs already made, by drawing. Reusing them keeps other fonts from changing a file."""
    if not built_path(source).exists():
        return {}
    cells = nbformat.read(built_path(source), 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return {
        o.metadata.drawing: o.data["image/png"]
        for o in outputs
        if "drawing" in o.get("metadata", {})
    }


def render(svg: str) -> str:
    fonts = 'font-family="DejaVu Sans, Verdana, Arial, sans-serif"'
    png = resvg_py.svg_to_bytes(svg_string=svg.replace('font-family="sans-serif"', fonts), zoom=2)
    return base64.b64encode(bytes(png)).decode("ascii")


def built_path(source: Path) -> Path:
    return NOTEBOOKS / f"{source.stem}.ipynb"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def chosen(prefixes: list[str]) -> list[Path]:
    """The sources whose names start with any of these, or all of them."""
    for prefix in prefixes:
        if not any(source.name.startswith(prefix) for source in SOURCES):
            sys.exit(f"No notebook starts with {prefix!r}: {', '.join(s.stem for s in SOURCES)}.")
    return [source for source in SOURCES if source.name.startswith(tuple(prefixes) or "")]


def main() -> None:
    for source in chosen(sys.argv[1:]):
        text = nbformat.writes(build(source)) + "\n"
        built_path(source).write_text(text, encoding="utf-8", newline="\n")
        print("built", built_path(source).name)


if __name__ == "__main__":
    main()
