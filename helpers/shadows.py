"""A learner's file that has the name of a package which the course imports."""

import importlib.util
from pathlib import Path


def hidden(name: str) -> str:
    """A sentence if `import name` finds a learner's file. The file is not run to find that out."""
    try:
        origin = getattr(importlib.util.find_spec(name), "origin", None)
    except ValueError:  # imported already, and from no file
        return ""
    if not origin:
        return ""
    path = Path(origin)
    if path.stem == "__init__":  # all that we need are packages, so a lone file is never the one
        path = path.parent
        if path.parent.resolve() != Path.cwd().resolve() or any(Path().glob(f"{name}-*.dist-info")):
            return ""
    return f"{path} hides the `{name}` that the course needs. Rename it, and restart the kernel."


def require_unhidden(*names: str) -> None:
    if problems := [problem for name in names if (problem := hidden(name))]:
        raise ImportError(" ".join(problems))
