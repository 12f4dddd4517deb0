"""Make notebooks/*.ipynb from notebooks/source/: run each one, and keep outputs fit for reading.

python -m tools.build [01 02 ...]
"""

import base64
import html
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
import resvg_py
from nbclient import NotebookClient
from nbformat import NotebookNode

from helpers.kit.draw.figure import caption_html
from helpers.notebooks import SVG, WIDGET
from helpers.notebooks.stills import is_live
from tools import guide, manifest
from tools.sources import METADATA, SOURCES, built_path, chosen, digest, read_source


def execute(notebook: NotebookNode, torch: bool = False, **options: Any) -> NotebookNode:
    """Run every cell in a new kernel. An error in any of them is raised.

    PyTorch is hidden unless it is asked for, as most learners and readers are without it.
    """
    client = NotebookClient(
        notebook, timeout=300, record_timing=False, coalesce_streams=True, store_widget_state=False
    )
    client.extra_arguments = ["--Application.log_level=ERROR"]
    if not torch:
        client.extra_arguments.append(
            "--IPKernelApp.exec_lines=__import__('sys').modules['torch']=None"
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        return client.execute(**{"cwd": scratch, **options})  # away from anyone's progress file


def build(source: Path, stills: dict[str, str] | None = None) -> NotebookNode:
    """The notebook as it is committed: no widgets, and each figure a PNG with its caption."""
    notebook, stills = execute(read_source(source)), stills or committed_stills(source)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [part for output in cell.outputs for part in for_reading(output, stills)]
    notebook.metadata = nbformat.from_dict(METADATA)
    return notebook


def for_reading(output: NotebookNode, stills: dict[str, str]) -> list[NotebookNode]:
    """An untrusted notebook shows no SVG and no widget, but it does show PNG and plain HTML."""
    if is_live(output):
        return []
    data = output.get("data", {})
    data.pop(WIDGET, None)
    if SVG not in data:
        return [output]
    svg, caption = data[SVG], data["text/plain"]
    width = int(re.findall(r'width="(\d+)"', svg)[0])
    output.data = {"image/png": stills.get(digest(svg)) or render(svg), "text/plain": caption}
    output.metadata = {
        "image/png": {"width": width, "alt": alternative(svg) or caption},
        "drawing": digest(svg),
    }
    words = {"text/html": caption_html(caption), "text/plain": caption}
    return [output, nbformat.v4.new_output("display_data", words)]


def alternative(svg: str) -> str:
    """What a drawing shows, for those who cannot see it."""
    return html.unescape("".join(re.findall("<desc>(.*?)</desc>", svg, re.S)))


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


def write(source: Path, notebook: NotebookNode) -> None:
    built_path(source).write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def rebuild(source: Path) -> None:
    manifest.main()  # first, since the notebook's own checks read it
    write(source, build(source))
    print("built", built_path(source).name, flush=True)


def main() -> None:
    sources = chosen(sys.argv[1:])
    for source in sources:
        rebuild(source)
    if sources == SOURCES:
        guide.main()


if __name__ == "__main__":
    main()
