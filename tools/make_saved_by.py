"""Record lesson 5's worked example of `saved_by`, for learners who have no PyTorch.

python -m tools.make_saved_by
"""

import json
from typing import Any

from helpers.recorded import data_file
from helpers.saved_tensors.pytorch.saved import blocks, kept
from tools.sources import chosen, read_source


def record() -> dict[str, Any]:
    import torch

    cells = read_source(chosen(["05"])[0]).cells
    code = next(cell.source for cell in cells if cell.source.startswith("def three_blocks"))
    names: dict[str, Any] = {}
    exec(code.rpartition("\n")[0], names)  # all but the line that draws
    model, *inputs = names["three_blocks"]()
    return {
        "method": "tools/make_saved_by.py ran the notebook's own cell, on a CPU.",
        "version": torch.__version__.partition("+")[0],
        "example": "three_blocks",
        "plain": kept(model, inputs),
        "checkpointed": kept(model, inputs, checkpoints=True),
        "blocks": len(blocks(model)),
    }


if __name__ == "__main__":
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record().items()]
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    data_file("saved_tensors", "saved_by.json").write_text(text, encoding="utf-8", newline="\n")
