"""Lesson 5: a small TensorFlow.js, with manual memory management and a gradient tape.

Read in this order: tensors.py, backends.py, scopes.py, tape.py, ops.py. The pull request is the
difference between before.py and after.py.
"""

from helpers.saved_tensors.engine import Engine
from helpers.saved_tensors.scopes import op
from helpers.saved_tensors.tensors import DisposedError

__all__ = ["DisposedError", "Engine", "op"]
