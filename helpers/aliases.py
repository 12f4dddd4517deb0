"""Old module paths, kept working for the notebooks and programs that were written against them."""

import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

# Each old path under `helpers`, and the modules that now hold its names.
MOVED = {
    "notebooks": "notebooks.copies notebooks.stills",
    "copies": "notebooks.copies",
    "stills": "notebooks.stills",
    "outline": "notebooks.outline notebooks.manifest",
    "kit.code": "kit.definitions",
    "kit.exercise": "kit.standing",
    "conv.arguments": "arguments arrays",
    "caching.layer": "caching.model.layer caching.checks",
    "caching.ops": "caching.model.ops caching.checks",
    "caching.versions": "caching.model.versions",
    "caching.histories": "caching.model.histories",
    "group_conv.groups": "group_conv.model.groups",
    "group_conv.memory": "group_conv.model.memory",
    "group_conv.miopen": "group_conv.model.miopen",
    "group_conv.ops": "group_conv.model.base group_conv.model.before group_conv.model.after",
    "algorithm_search.autotune": "algorithm_search.model.autotune",
    "algorithm_search.scratch": "algorithm_search.model.scratch",
    "algorithm_search.errors": "algorithm_search.model.errors",
    "algorithm_search.libraries": (
        "algorithm_search.model.library algorithm_search.model.miopen algorithm_search.model.cuda"
    ),
    "algorithm_search.ops": (
        "algorithm_search.model.ops algorithm_search.model.rocm algorithm_search.model.cuda"
    ),
    "decompression.after": "decompression.model.after",
    "decompression.arena": (
        "decompression.model.arena decompression.model.tail decompression.runtime.interpreter"
    ),
    "decompression.before": "decompression.model.before",
    "decompression.clustering": "decompression.runtime.clustering",
    "decompression.context": "decompression.runtime.context decompression.model.context",
    "decompression.graph": "decompression.tflite_file.graph",
    "decompression.interpreter": (
        "decompression.runtime.interpreter decompression.model.interpreter decompression.model.tail"
    ),
    "decompression.kernels": "decompression.runtime.kernels decompression.model.interpreter",
    "decompression.lut": "decompression.runtime.codec decompression.model.lut",
    "decompression.model": "decompression.runtime.network",
    "decompression.ops": "decompression.arithmetic.ops",
    "decompression.quantized": "decompression.arithmetic.quantized",
    "decompression.reader": "decompression.tflite_file.reader",
    "saved_tensors.after": "saved_tensors.model.after",
    "saved_tensors.backends": "saved_tensors.model.backends",
    "saved_tensors.before": "saved_tensors.model.before",
    "saved_tensors.engine": "saved_tensors.model.engine",
    "saved_tensors.ops": "retired.saved_tensors.engine",
    "saved_tensors.retired": "retired.saved_tensors.engine",
    "saved_tensors.scopes": (
        "saved_tensors.model.scopes saved_tensors.model.engine retired.saved_tensors.engine"
    ),
    "saved_tensors.tape": "saved_tensors.model.tape retired.saved_tensors.engine",
    "saved_tensors.tensors": "saved_tensors.model.tensors",
}
RETIRED = Path(__file__).with_name("retired")


def retired_place(path: str) -> Path:
    """Where a module's retired twin would be, without its ending."""
    return RETIRED.joinpath(*path.split(".")[1:])


def homes(path: str) -> list[ModuleType]:
    """The modules that hold an old path's names: those in its row, and then its retired twin."""
    package, _, inner = path.partition(".")
    if package != "helpers":
        return []
    listed = MOVED.get(inner, "").split()
    place = retired_place(path)
    if place.with_suffix(".py").is_file() or (place / "__init__.py").is_file():
        listed.append(f"retired.{inner}")
    return [importlib.import_module(f"helpers.{home}") for home in listed]


def lesson_package(module: str) -> str:
    """The lesson that a module belongs to, even if the module is retired."""
    return module.replace("helpers.retired.", "helpers.").rpartition(".")[0]


def forward(path: str) -> Callable[[str], Any]:
    """A `__getattr__` for a module that names or submodules have moved out of."""

    def find(name: str) -> Any:
        if "__path__" in vars(sys.modules[path]) and find_spec(f"{path}.{name}"):  # a submodule
            return importlib.import_module(f"{path}.{name}")
        for home in [] if name.startswith("__") else homes(path):
            if hasattr(home, name):
                return getattr(home, name)
        raise AttributeError(f"module {path!r} has no attribute {name!r}")

    return find


class OldPaths:
    """Python asks this finder last, so it answers only for modules whose files are gone."""

    def find_spec(self, path: str, *_: Any) -> Any:
        return ModuleSpec(path, self) if homes(path) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        found = homes(module.__name__)
        if len(found) == 1:
            sys.modules[module.__name__] = found[0]
            return
        for home in reversed(found):
            vars(module).update({k: v for k, v in vars(home).items() if not k.startswith("__")})
        module.__file__ = found[0].__file__  # so that source(module) has something to show
