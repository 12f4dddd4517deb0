"""Lesson 5: a small TensorFlow.js, with manual memory management and a gradient tape."""

from helpers.aliases import MOVED, forward as _forward
from helpers.saved_tensors.model.engine import Engine
from helpers.saved_tensors.model.scopes import op
from helpers.saved_tensors.model.tensors import DisposedError

__all__ = ["DisposedError", "Engine", "op"]
__getattr__ = _forward(__name__)

MOVED.update(
    {
        "saved_tensors.after": "saved_tensors.model.after",
        "saved_tensors.backends": "saved_tensors.model.backends",
        "saved_tensors.before": "saved_tensors.model.before",
        "saved_tensors.engine": "saved_tensors.model.engine saved_tensors.retired",
        "saved_tensors.ops": "saved_tensors.retired",
        "saved_tensors.scopes": "saved_tensors.model.scopes saved_tensors.model.engine "
        "saved_tensors.retired",
        "saved_tensors.tape": "saved_tensors.model.tape saved_tensors.retired",
        "saved_tensors.tensors": "saved_tensors.model.tensors",
    }
)
