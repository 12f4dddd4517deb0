"""Set the course up in .venv, and then:

  python run.py [DIR] [--solved] [--copy-only]   copy the lessons out and open them
  python run.py [DIR] --real-code                download the real pull requests' files
  python run.py --mark PATH [--out DIR]          mark a folder or zip of handed-in notebooks
  python run.py test [PYTEST OPTIONS]            run the tests
  python run.py build [01 ...]                   make notebooks/*.ipynb from notebooks/source/
  python run.py check 01                         check one lesson, as its author
  python run.py bench [PART ...]                 measure speed and memory
  python run.py site                             build the website in _site/
  python run.py wheels                           save what an install with no network needs

Other options, such as --no-browser and --port 8899, go to JupyterLab.
"""

from __future__ import annotations  # so that an old Python gets as far as the version check

import sys

# Python looks in this folder first, where somebody's random.py would hide the standard one.
if __name__ == "__main__" and not getattr(sys.flags, "safe_path", sys.flags.isolated):
    del sys.path[0]

import ast
import hashlib
import importlib.util
import itertools
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV, SPARE, WHEELS = ROOT / ".venv", ROOT / ".venv-course", ROOT / "wheels"
PYTHON = Path("Scripts/python.exe" if os.name == "nt" else "bin/python")  # within an environment
# Only an environment that holds this file is ours. Its words say where and for which Python the
# environment was made, and then what was installed. Each is written once it is true.
STAMP = "made-by-run-py.txt"
# The course is installed as a .pth file, which Python skips if it is hidden, and macOS hides such
# files in iCloud folders (python/cpython#148121). This start-up module does that file's job. With
# the course itself on PYTHONPATH, a stray random.py beside run.py would hide the standard one.
STARTUP = """\
# Written by run.py: it lets this environment's Python find the course.
import os, sys

here = os.path.dirname(__file__)
venv = os.path.dirname(here)
course = os.path.dirname(venv)
if os.path.realpath(sys.prefix) == os.path.realpath(venv) and course not in sys.path:
    sys.path.append(course)

# Homebrew's Python and Debian's have a module of this name too, which must still run.
sys.path.remove(here)
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = ours
"""
MODULES = ["helpers", "jupyterlab", "ipykernel", "ipywidgets", "numpy", "tflite", "flatbuffers"]
TASKS = {
    "test": ["pytest", "--numprocesses=auto", "--maxprocesses=4"],
    "build": ["tools.build"],
    "check": ["tools.check"],
    "bench": ["tools.bench"],
    "site": ["tools.site"],
}
# The pip settings that send an install elsewhere, or leave part of it out.
DIVERSIONS = {"user", "target", "prefix", "root", "python", "no-deps", "no-dependencies", "dry-run"}
# What pip says, and what to do about it. The first that fits is the cause.
CAUSES = {
    r"No space left|not enough space|quota exceeded": "The disk is full: free about 1 GB",
    r"Long Path|name too long": "A path is too long: move this folder nearer the top of the disk",
    r"Permission denied|Access is denied|WinError 32|Read-only": (
        "A file is read-only or in use: close Jupyter, check this folder's permissions"
    ),
    r"CERTIFICATE_VERIFY|CA certificate": "A certificate was refused: check pip's `cert` setting",
    r"ProxyError": "The proxy did not let pip through: check your proxy settings",
    r"connection broken|ConnectionError|timed out": "pip got no answer: check the network",
    r"Configuration file|during configuration|--require-hashes|ResolutionImpossible": (
        "One of pip's own settings is in the way: see `pip config debug`, change it"
    ),
    r"No matching distribution": "A package was not found: check {source}",
}


def main(args: list[str]) -> int:
    if tuple(sys.version_info) < (3, 11):
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    task = args[0] if args else ""
    if task in ("-h", "--help"):
        print(__doc__)
        return 0
    venv = set_up("dev" if task in TASKS else "learner")
    if task == "wheels":
        return save_wheels(venv)
    if task == "site":  # it runs pip too
        env = pip_environment(venv)
        os.environ.clear()
        os.environ.update(env)
    if task in TASKS:
        os.chdir(ROOT)
        return hand_over(venv, [*TASKS[task], *args[1:]])
    return hand_over(venv, ["helpers.cli", *args])


def set_up(role: str) -> Path:
    """An environment of our own that holds what this role needs. Nothing is ever deleted."""
    venv, place = choose(), digest(os.fsencode(ROOT))
    recipe = digest((ROOT / "pyproject.toml").read_bytes())
    stamp, (python, missing) = read_stamp(venv), inspect(venv)
    made, installed = stamp[:2], stamp[2:]
    if made and made[0] != place:
        set_aside(venv, "was made in another folder")
    elif made and made[1:] != [python]:
        set_aside(venv, "no longer works with its Python")
    elif installed in ([recipe, "dev"], [recipe, role]) and not missing:
        return venv
    print(f"Setting up in {venv.name}. The first time takes a few minutes.", flush=True)
    if not read_stamp(venv):
        create(venv)
        write_stamp(venv, place, inspect(venv)[0])
    offline = ["--no-index", "--find-links", "wheels"] if role == "learner" and has_wheels() else []
    pip(venv, "install", *offline, "--editable", ".[dev]" if role == "dev" else ".")
    python, missing = inspect(venv)
    if missing and read_stamp(venv)[2:]:  # it once worked, and pip cannot see what is wrong
        set_aside(venv, f"has lost {', '.join(missing)}")
        return set_up(role)
    if missing:
        sys.exit(
            f"pip reported success, but {venv.name} lacks {', '.join(missing)}. "
            f"Rename {venv.name}, and run the same command again."
        )
    write_stamp(venv, place, python, recipe, role)
    return venv


def choose() -> Path:
    """Where our environment is or can go: .venv, unless somebody else has taken that name."""
    for venv in (VENV, SPARE):
        adopt(venv)
        if (venv / STAMP).is_file():
            return venv
    if not os.path.lexists(VENV):
        return VENV
    if os.path.lexists(SPARE):
        sys.exit(f"run.py made neither {VENV.name} nor {SPARE.name}. Rename one, and run it again.")
    print(f"run.py did not make {VENV.name}, and leaves it as it is.")
    return SPARE


def adopt(venv: Path) -> None:
    """Stamp an environment that release 0.1 made. It left a file of another form."""
    old, settings = venv / "installed.txt", venv / "pyvenv.cfg"
    if (venv / STAMP).exists() or not (old.is_file() and settings.is_file()):
        return
    if re.fullmatch(rb"[0-9a-f]{64} (dev|learner)", old.read_bytes()):
        text = settings.read_text(encoding="utf-8", errors="replace")
        place = digest(os.fsencode(ROOT)) if f" {venv}\n" in text else "elsewhere"
        python = "".join(re.findall(r"^version = (\d+\.\d+)", text, re.M))
        write_stamp(venv, place, python, "0.1", "learner")


def read_stamp(venv: Path) -> list[str]:
    stamp = venv / STAMP
    return stamp.read_text(encoding="utf-8", errors="replace").split() if stamp.exists() else []


def write_stamp(venv: Path, *words: str) -> None:
    (venv / STAMP).write_text(" ".join(words), encoding="utf-8")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def inspect(venv: Path) -> tuple[str, list[str]]:
    """The version of the environment's Python, if that runs and has pip, and what it lacks."""
    code = (
        "import pip, sys, importlib.util as u; sys.path.append(sys.argv[1]); "  # as STARTUP does
        "print('\\n%d.%d' % sys.version_info[:2], "
        "*[name for name in sys.argv[2:] if not getattr(u.find_spec(name), 'origin', None)])"
    )
    command = [str(venv / PYTHON), "-I", "-c", code, str(ROOT), *MODULES]
    try:
        printed = subprocess.check_output(command, stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return "none", MODULES
    version, *missing = printed.splitlines()[-1].decode().split()
    return version, missing


def set_aside(venv: Path, why: str) -> None:
    """Rename a stale environment. It may hold a learner's own packages, so it is not deleted."""
    names = (ROOT / f".venv-old-{number}" for number in itertools.count(1))
    old = venv.rename(next(name for name in names if not os.path.lexists(name)))
    print(f"{venv.name} {why}, so a new one takes its place.")
    print(f"The old one is now {old.name}. Delete it, unless you keep something of yours in it.")


def create(venv: Path) -> None:
    if not importlib.util.find_spec("ensurepip"):
        sys.exit(
            "This Python cannot make environments. On Debian and Ubuntu, install python3-venv, "
            "and run the same command again."
        )
    venv.mkdir(exist_ok=True)
    write_stamp(venv)  # first, so that a half-made environment is still known to be ours
    # The base Python, since this one may be in the environment that was just set aside.
    base = getattr(sys, "_base_executable", sys.executable)
    if subprocess.call([base, "-P", "-m", "venv", str(venv)], env=plain_environment()):
        sys.exit(f"Could not make {venv.name}; the reason is above.")


def plain_environment() -> dict[str, str]:
    """The variables for installing: with PYTHONPATH, pip would count other packages as ours."""
    env = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "PYTHONHOME")}
    if re.search("[\udc80-\udcff]", str(ROOT)):  # a name that the locale cannot spell
        env["PYTHONUTF8"] = "1"
    return {**env, "PYTHONIOENCODING": "utf-8"}


def pip_environment(venv: Path) -> dict[str, str]:
    """The user's pip settings, such as index and proxy, without those that divert an install.

    Flags cannot undo them all, as pip starts other pips. So the rest go on as variables.
    """
    env = plain_environment()
    env = {k: v for k, v in env.items() if k not in map(pip_variable, DIVERSIONS)}
    command = [str(venv / PYTHON), "-P", "-m", "pip", "config", "list"]
    # The listing obeys these settings too: with `user`, it would show one file of several.
    whole = {**env, "PIP_USER": "0", "PIP_QUIET": "0", "PIP_PYTHON": command[0]}
    listed = subprocess.run(command, env=whole, capture_output=True, encoding="utf-8").stdout
    found = re.findall(r"^(global|install)\.([\w-]+)=(['\"].*)$", listed, re.M)
    settings = {name: ast.literal_eval(value) for _, name, value in sorted(found)}
    if not DIVERSIONS & set(settings):
        return env
    kept = {pip_variable(name): settings[name] for name in set(settings) - DIVERSIONS}
    return {**kept, **env, "PIP_CONFIG_FILE": os.devnull}


def pip_variable(setting: str) -> str:
    return "PIP_" + setting.upper().replace("-", "_")


def pip(venv: Path, *args: str) -> None:
    """Run pip. If it fails, stop with the cause."""
    command = [str(venv / PYTHON), "-P", "-m", "pip", "--disable-pip-version-check", "--quiet"]
    said = ""
    with subprocess.Popen(
        [*command, *args],
        cwd=ROOT,
        env=pip_environment(venv),
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stderr or []:
            sys.stderr.write(line)
            said += line
    if process.returncode:
        sys.exit(f"The install failed. {cause(said, '--no-index' in args)}")


def cause(said: str, offline: bool) -> str:
    source = "the network and pip's index settings"
    if offline:
        source = "that wheels/ was made for this system and Python (or rename it, to go online)"
    fits = (advice for pattern, advice in CAUSES.items() if re.search(pattern, said))
    advice = next(fits, "Mend what the error names").format(source=source)
    return f"{advice}, and run the same command again."


def has_wheels() -> bool:
    """Whether wheels/ can stand in for the network. One of somebody else's cannot."""
    return any(WHEELS.glob("hatchling-*.whl"))


def save_wheels(venv: Path) -> int:
    """Fill wheels/ with the dependencies, and with the tools that install the course itself."""
    import tomllib

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    needs = settings["project"]["dependencies"] + settings["build-system"]["requires"]
    with tempfile.TemporaryDirectory(dir=venv) as draft:
        pip(venv, "wheel", "--wheel-dir", draft, *needs)
        WHEELS.mkdir(exist_ok=True)
        # hatchling goes last: has_wheels() then never takes a half-filled folder for a whole one.
        for wheel in sorted(Path(draft).iterdir(), key=lambda path: "hatchling" in path.name):
            if not os.path.lexists(WHEELS / wheel.name):
                shutil.move(wheel, WHEELS)
    print("Saved in wheels/. While that folder is there, python run.py installs from it alone.")
    return 0


def startup_folder(venv: Path) -> Path:
    """A folder that holds STARTUP, under the name that Python runs as it starts."""
    file = venv / "startup" / "sitecustomize.py"
    if not file.is_file() or file.read_bytes() != STARTUP.encode():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(STARTUP.encode())
    return file.parent


def hand_over(venv: Path, module: list[str]) -> int:
    """Run a module with the environment's Python, which from here on owns Ctrl+C."""
    python = venv / PYTHON
    os.environ["PATH"] = f"{python.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    os.environ.pop("PYTHONHOME", None)
    path = [str(startup_folder(venv))]
    if theirs := os.environ.get("PYTHONPATH"):  # still searched, but after the course's packages
        ours = [*venv.glob("Lib/site-packages"), *venv.glob("lib/python*/site-packages"), ROOT]
        path += [*map(str, ours), theirs]
    os.environ["PYTHONPATH"] = os.pathsep.join(path)
    command = [str(python), "-P", "-m", *module]  # -P: a helpers.py in this folder is not ours
    if os.name != "nt":
        sys.stdout.flush()
        os.execv(python, command)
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
    except OSError as error:
        sys.exit(f"Could not set up in {ROOT}. {cause(str(error), False)}\n{error}")
