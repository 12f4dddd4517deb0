"""Runs first in the browser's Python: look for a module among the libraries before the drive.

Each look at the drive is a round trip through a service worker, and starting makes hundreds.
"""

import sys
from importlib.machinery import ModuleSpec, PathFinder


class LibrariesFirst:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        libraries = [folder for folder in sys.path if folder.startswith("/lib/")]
        return PathFinder.find_spec(name, libraries) if path is None else None


sys.meta_path.insert(sys.meta_path.index(PathFinder), LibrariesFirst)
