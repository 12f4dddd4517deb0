"""Lesson 5: a small TensorFlow.js, with manual memory management and a gradient tape."""

from helpers.aliases import forward as _forward
from helpers.saved_tensors.model.engine import Engine
from helpers.saved_tensors.model.scopes import op
from helpers.saved_tensors.model.tensors import DisposedError

__all__ = ["DisposedError", "Engine", "op"]
__getattr__ = _forward(__name__)
