"""The quick loop for one lesson: lint it, rebuild it, and run its tests that need no browser.

python -m tools.check 01
"""

import subprocess
import sys

from helpers.notebooks import lesson_of
from tools.sources import chosen, read_source


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("Name one notebook by its number, such as: python run.py check 01")
    source = chosen(sys.argv[1:])[0]
    lesson = lesson_of(read_source(source)).removeprefix("helpers.")
    files = [f"helpers/{lesson}", f"tests/{lesson}", str(source)]
    tests = [f"tests/{lesson}", "tests/course", "tests/test_released.py", "tests/test_surface.py"]
    select = ["-k", f"{lesson} or {source.stem}", "-m", "not browser and not torch and not site"]
    for command in [
        ["ruff", "check", *files],
        ["tools.build", source.stem],
        ["pytest", "-q", "--numprocesses=2", *tests, *select],
    ]:
        if status := subprocess.call([sys.executable, "-m", *command], cwd=source.parents[2]):
            sys.exit(status)


if __name__ == "__main__":
    main()
