"""Record the layers that lesson 3's PyTorch cell finds, for learners who lack PyTorch.

python -m tools.make_algorithm_search_data
"""

import json
from typing import Any

from helpers.algorithm_search import figures
from helpers.recorded import data_file
from tools.sources import chosen, read_source


def record() -> dict[str, Any]:
    import torch

    cells = read_source(chosen(["03"])[0]).cells
    [code] = [cell.source for cell in cells if "recorded_layers()" in cell.source]
    names: dict[str, Any] = {"figures": figures}
    exec(code, names)
    return {
        "method": "The notebook's own cell, which calls layers_of, run on a CPU.",
        "torch": torch.__version__.partition("+")[0],
        "layers": {name: layer._asdict() for name, layer in names["found"].items()},
    }


if __name__ == "__main__":
    text = json.dumps(record()).replace("}, ", "},\n") + "\n"
    data_file("algorithm_search", "recorded.json").write_text(text, encoding="utf-8")
