"""Put a learner's function in the place of one of an engine's methods."""

from collections.abc import Callable
from types import MethodType
from typing import Any

from helpers.saved_tensors.checks import require_function
from helpers.saved_tensors.model.scopes import op
from helpers.saved_tensors.model.tensors import TF


def patch(tf: TF, **functions: Callable[..., Any]) -> TF:
    """This engine, with methods replaced by functions that take it as their first argument."""
    for name, function in functions.items():
        method = getattr(type(tf), name, None)
        if not callable(method):
            raise ValueError(f"patch takes methods such as tile or save, but got {name!r}.")
        require_function(name, function)
        is_op = hasattr(method, "__wrapped__")
        setattr(tf, name, MethodType(op(function, name) if is_op else function, tf))
    return tf
