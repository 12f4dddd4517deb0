"""Each way to install the course, in a new environment. These use the package registry."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from helpers.notebooks import originals
from helpers.notebooks.stills import is_live
from tests import ACCENTED
from tools import browser
from tools.build import execute
from tools.sources import chosen, read_source

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[1]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
NAMES = [path.name for path in originals()]
IMPORT_ALL = """
import helpers, importlib, pkgutil
for module in pkgutil.walk_packages(helpers.__path__, "helpers."):
    importlib.import_module(module.name)
"""


def run(*command, cwd, **env):
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": "", **env},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    return done.returncode, done.stdout + done.stderr


def succeed(*command, cwd, **env):
    status, printed = run(*command, cwd=cwd, **env)
    assert status == 0, printed
    return printed


@pytest.fixture
def checkout(tmp_path):
    """A git repository of the work tree as it stands, at a path with spaces."""
    folder = tmp_path / "my course"
    for name in succeed("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    succeed("git", "init", cwd=folder)
    succeed("git", "add", ".", cwd=folder)
    succeed(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "commit",
        "-m",
        "Copy",
        cwd=folder,
    )
    return folder


def notebooks_in(folder):
    return sorted(path.name for path in folder.glob("*.ipynb"))


def test_the_course_installs_from_a_wheel_and_from_git_and_runs(checkout, tmp_path):
    succeed(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    scripts = tmp_path / "env" / SCRIPTS
    pip, path = [scripts / "python", "-m", "pip"], f"{scripts}{os.pathsep}{os.environ['PATH']}"

    def outputs(folder, name, *options):
        succeed(scripts / "five-prs", folder, "--copy-only", *options, cwd=tmp_path)
        assert notebooks_in(folder) == NAMES
        succeed(scripts / "jupyter-execute", "--inplace", name, cwd=folder, PATH=path)
        cells = json.loads((folder / name).read_bytes())["cells"]
        return str([cell.get("outputs") for cell in cells])

    succeed(*pip, "wheel", "--no-deps", checkout, cwd=tmp_path)
    succeed(*pip, "install", "--no-compile", f"git+{checkout.as_uri()}", cwd=tmp_path)
    tracked = succeed("git", "ls-files", "helpers", cwd=checkout).splitlines()
    checkout.rename(tmp_path / "out of reach")
    shown = outputs(tmp_path / ACCENTED, NAMES[0])
    assert "has everything" in shown and "Not attempted." in shown

    (wheel,) = tmp_path.glob("five_pull_requests-*.whl")
    succeed(*pip, "install", "--force-reinstall", "--no-deps", wheel, cwd=tmp_path)
    # With every file and every import there, one lesson can stand for the rest.
    with zipfile.ZipFile(wheel) as files:
        assert tracked and set(tracked) <= set(files.namelist())
    succeed(scripts / "python", "-c", IMPORT_ALL, cwd=tmp_path)
    shown = outputs(tmp_path / "solved", NAMES[4], "--solved")
    assert "Passed." in shown and "Not attempted." not in shown
    with browser.server([str(scripts / "five-prs"), str(tmp_path / "solved")]) as (_, token):
        assert token


def test_run_py_survives_a_failed_install_a_move_and_pips_settings(checkout, tmp_path):
    command = [sys.executable, "run.py"]
    status, printed = run(*command, "--copy-only", cwd=checkout, PIP_NO_INDEX="1")
    assert status != 0 and "A package was not found" in printed and "Traceback" not in printed
    succeed(*command, "wheels", cwd=checkout, PIP_COMPILE="0")

    moved, astray = checkout.rename(tmp_path / ACCENTED), tmp_path / "astray"
    settings = [f"{name} = {astray}" for name in ("target", "prefix", "root")]
    settings = ["[global]", "user = true", "no-index = true", "compile = false", *settings]
    (tmp_path / "pip.conf").write_text("\n".join(settings), encoding="utf-8")
    offline = {"PIP_CONFIG_FILE": str(tmp_path / "pip.conf")}
    assert "another folder" in succeed(*command, "--copy-only", cwd=moved, **offline)
    assert "Setting up" not in succeed(*command, "--copy-only", cwd=moved, **offline)
    assert notebooks_in(moved / "my-lessons") == NAMES and not astray.exists()
    succeed(moved / ".venv" / SCRIPTS / "jupyter", "--paths", cwd=tmp_path)
    # Python 3.11 reads these in the locale's encoding, so only ASCII is safe.
    assert all(path.read_bytes().isascii() for path in moved.glob(".venv/**/site-packages/*.pth"))
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    succeed(*command, "answers", "--copy-only", cwd=moved, **ascii_locale)
    with browser.server([sys.executable, str(moved / "run.py"), str(moved / "my-lessons")]):
        assert succeed("git", "status", "--porcelain", cwd=moved) == ""


def test_questions_and_explorers_show_under_ipywidgets_7(tmp_path):
    """Hosted notebooks have shipped this version."""
    old = ["--target=old", "--no-deps", "ipywidgets==7.7.1", "ipython_genutils"]
    succeed(sys.executable, "-m", "pip", "install", *old, cwd=tmp_path)
    notebook = read_source(chosen(["01"])[0])
    notebook.cells[0] = nbformat.v4.new_code_cell(
        "import sys; sys.path.insert(0, 'old'); import ipywidgets; print(ipywidgets.__version__)"
    )
    cells = execute(notebook, cwd=tmp_path).cells
    assert cells[0].outputs[0].text == "7.7.1\n"
    for cell in cells:
        if cell.source.startswith(("questions.", "explorers.")):
            live, still = cell.outputs
            assert is_live(live) and "Run the cell" in still.data["text/html"]
