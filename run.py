"""Set the course up in .venv, and then:

  python run.py [DIR] [--solved] [--copy-only]   copy the lessons out and open them
  python run.py test [PYTEST OPTIONS]            run the tests
  python run.py build [01 ...]                   make notebooks/*.ipynb from notebooks/source/
  python run.py bench [PART ...]                 measure speed and memory
  python run.py site                             build the browser edition in _site/
  python run.py wheels                           save what an install with no network needs

Other options, such as --no-browser and --port 8899, go to JupyterLab.
"""

from __future__ import annotations  # so that an old Python gets as far as the version check

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV, WHEELS = ROOT / ".venv", ROOT / "wheels"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"  # written last, so it is there only after a complete install
TASKS = {
    "test": ["pytest", "--numprocesses=auto", "--maxprocesses=4"],
    "build": ["tools.build"],
    "bench": ["tools.bench"],
    "site": ["tools.site"],
}


def main(args: list[str]) -> int:
    if tuple(sys.version_info) < (3, 11):
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    task = args[0] if args else ""
    if task in ("-h", "--help"):
        print(__doc__)
        return 0
    set_up("dev" if task in TASKS else "learner")
    if task == "wheels":
        return save_wheels()
    if task in TASKS:
        os.chdir(ROOT)
        return hand_over([*TASKS[task], *args[1:]])
    return hand_over(["helpers.cli", *args])


def set_up(role: str) -> None:
    """Install into .venv, unless it already holds what this role needs."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    key = hashlib.sha256(recipe).hexdigest()
    done = STAMP.read_text(encoding="utf-8") if STAMP.exists() and PYTHON.exists() else ""
    if done in (f"{key} dev", f"{key} {role}"):
        return
    print("Setting up in .venv. The first time takes a few minutes.", flush=True)
    # After a broken first install nothing in .venv can be trusted, so it starts again.
    if not done and subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)]):
        sys.exit(
            "Could not make .venv. Check that this folder is writable (on Debian and Ubuntu, "
            "also install python3-venv), and run the same command again."
        )
    offline = ["--no-index", "--find-links", "wheels"] * (role == "learner" and WHEELS.is_dir())
    if pip("install", *offline, "--editable", ".[dev]" if role == "dev" else "."):
        source = "that wheels/ was made for this system and Python" if offline else "the network"
        sys.exit(
            f"The install failed; the reason is above. Check {source} and the free disk space, "
            "and run the same command again. If it still fails, delete the .venv folder first."
        )
    STAMP.write_text(f"{key} {role}", encoding="utf-8")


def save_wheels() -> int:
    """Fill wheels/ with the dependencies, and with the tools that install the course itself."""
    import tomllib

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    needs = settings["project"]["dependencies"] + settings["build-system"]["requires"]
    draft = VENV / "wheels"  # a half-filled wheels/ would break the next install
    if pip("wheel", "--wheel-dir", str(draft), *needs):
        sys.exit("Could not fetch the wheels. Check the network, and run the same command again.")
    shutil.copytree(draft, WHEELS, dirs_exist_ok=True)
    shutil.rmtree(draft)
    print("Saved in wheels/. While that folder is there, python run.py installs from it alone.")
    return 0


def pip(*args: str) -> int:
    command = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", "--quiet", *args]
    return subprocess.call(command, cwd=ROOT)


def hand_over(module: list[str]) -> int:
    """Run a module with .venv's Python, which from here on owns Ctrl+C."""
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    command = [str(PYTHON), "-m", *module]
    if os.name != "nt":
        os.execv(PYTHON, command)
    child = subprocess.Popen(command)
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            continue


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command again to finish setting up.")
