"""TFLite Micro, as far as compression touches it. Read in this order:

1. lut.py: the format, done the obvious way.
2. before.py: five kernels. A `Node` is one operator, with its input and output tensors. A
   constant `Tensor` has `data`, and a compressed one has a `lut` too.
3. after.py: the same five after the pull request.
4. context.py: the two calls that they make, and where the decoded weights go.
5. arena.py: the planner, which gives each buffer a place in the head.
6. interpreter.py: prepare, plan, run.
7. tail.py: what lasts for ever, and the pull request's count of it.
"""

import importlib
from typing import Any


def __getattr__(name: str) -> Any:
    """Release 0.1 kept these names at this path."""
    old = "LAYER_NAMES Model Widths clustered compressed metadata_size stored_size values_of"
    if name in old.split():
        return getattr(importlib.import_module("helpers.decompression.runtime.network"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
