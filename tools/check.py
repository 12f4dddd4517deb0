"""The quick loop for one lesson: lint it, rebuild it, and run its tests that need no browser.

python -m tools.check 01
"""

import subprocess
import sys

from helpers.notebooks import lesson_of
from tools.build import rebuild
from tools.sources import NOTEBOOKS, chosen, read_source


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("Name one notebook by its number, such as: python run.py check 01")
    source = chosen(sys.argv[1:])[0]
    lesson = lesson_of(read_source(source)).removeprefix("helpers.")
    files = [f"helpers/{lesson}", f"tests/{lesson}", str(source)]
    tests = [f"tests/{lesson}", "tests/course", "tests/test_released.py", "tests/test_surface.py"]
    names = f"({lesson} or {source.stem}) and not what_its_source_builds"  # it is built just before
    select = ["-k", names, "-m", "not browser and not torch and not site"]
    run("ruff", "check", *files)
    rebuild(source)
    run("pytest", "-q", "--numprocesses=2", *tests, *select)


def run(*command: str) -> None:
    if status := subprocess.call([sys.executable, "-m", *command], cwd=NOTEBOOKS.parent):
        sys.exit(status)


if __name__ == "__main__":
    main()
