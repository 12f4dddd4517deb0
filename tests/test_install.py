"""Each way to install the course, in a new environment. These use the package registry."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from helpers.notebooks import originals
from tests import ACCENTED
from tools import browser

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[1]
NAMES = [path.name for path in originals()]


def run(*command, cwd, **env):
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **env},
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


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_course_copies_out_and_runs(checkout, tmp_path, origin):
    succeed(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip, package = [scripts / "python", "-m", "pip"], f"git+{checkout.as_uri()}"
    if origin == "wheel":
        succeed(*pip, "wheel", "--no-deps", checkout, cwd=tmp_path)
        (package,) = tmp_path.glob("five_pull_requests-*.whl")
    succeed(*pip, "install", package, cwd=tmp_path)
    checkout.rename(tmp_path / "out of reach")
    path = f"{scripts}{os.pathsep}{os.environ['PATH']}"
    for folder, options in [(ACCENTED, []), ("solved", ["--solved"])]:
        succeed(scripts / "five-prs", folder, "--copy-only", *options, cwd=tmp_path)
        assert sorted(os.listdir(tmp_path / folder)) == NAMES
        succeed(scripts / "jupyter-execute", "--inplace", *NAMES, cwd=tmp_path / folder, PATH=path)
        for name in NAMES:
            text = (tmp_path / folder / name).read_text(encoding="utf-8")
            assert ("Not attempted." in text, "Passed." in text) == (not options, bool(options))
    with browser.server([str(scripts / "five-prs"), str(tmp_path / "solved")]) as (_, token):
        assert token


def test_run_py_recovers_from_a_failed_install_and_later_needs_no_network(checkout):
    command = [sys.executable, "run.py"]
    status, printed = run(*command, "--copy-only", cwd=checkout, PIP_NO_INDEX="1")
    assert status != 0 and "run the same command again" in printed and "Traceback" not in printed
    succeed(*command, "wheels", cwd=checkout)
    shutil.rmtree(checkout / ".venv")
    assert "Setting up" in succeed(*command, "--copy-only", cwd=checkout, PIP_NO_INDEX="1")
    assert "Setting up" not in succeed(*command, "--copy-only", cwd=checkout, PIP_NO_INDEX="1")
    assert sorted(os.listdir(checkout / "my-lessons")) == NAMES
    with browser.server([sys.executable, str(checkout / "run.py"), str(checkout / "my-lessons")]):
        assert succeed("git", "status", "--porcelain", cwd=checkout) == ""
