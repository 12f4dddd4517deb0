"""Record what each `in_pytorch` cell of a notebook prints. This needs PyTorch.

python -m tools.record_pytorch [01 02 ...]
"""

import ast
import json
import re
import sys
from pathlib import Path
from typing import Any

from helpers.kit.definitions import find_definition, line_range
from helpers.kit.pytorch import RECORDINGS, printed_by, torch_version
from helpers.notebooks.cells import code_cells, fingerprint, lesson_of, text_of
from helpers.recorded import data_file
from tools.sources import chosen, read_source

METHOD = "What each function of the notebook printed, on a CPU. Made by tools/record_pytorch.py."


def demonstrations(source: Path) -> dict[str, str]:
    """The code of each function that a notebook hands to `in_pytorch`."""
    found = {}
    for text in map(text_of, code_cells(read_source(source))):
        for name in re.findall(r"\bin_pytorch\(ex, (\w+)\)", text):
            lines = line_range(find_definition(ast.parse(text), name))
            found[name] = "\n".join(text.split("\n")[lines])
    return found


def record(name: str, code: str) -> dict[str, str]:
    """It runs alone, so it cannot lean on another cell."""
    version = torch_version()
    namespace: dict[str, Any] = {}
    exec(code, namespace)
    return {"version": version, "code": fingerprint(code), "printed": printed_by(namespace[name])}


def main() -> None:
    if not torch_version():
        sys.exit("PyTorch is not installed.")
    for source in chosen(sys.argv[1:]):
        if found := {name: record(name, code) for name, code in demonstrations(source).items()}:
            lesson = lesson_of(read_source(source)).removeprefix("helpers.")
            text = json.dumps({"method": METHOD, "demonstrations": found}, indent=1) + "\n"
            data_file(lesson, f"{RECORDINGS}.json").write_text(text, "utf-8", newline="\n")
            print(*(each["printed"] for each in found.values()), sep="\n")


if __name__ == "__main__":
    main()
