"""run.py's decisions. The environments here are real but empty, and the installs are pretended."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

import run

PIP_CONF = """
[global]
quiet = 2
user = true
target = /elsewhere
timeout = 11
index-url = file:///general
[install]
prefix = /elsewhere
root = /elsewhere
index-url = file:///for-installs
find-links =
    one
    two
"""


def packages(folder):
    return next(folder.glob("**/site-packages"))


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*.txt")}


class Checkout:
    def __init__(self, root, patch):
        self.patch, self.installs = patch, []
        root.mkdir()
        (root / "pyproject.toml").write_bytes(b"first")
        self.settle(root)
        patch.setattr(run, "create", self.create)
        patch.setattr(run, "pip", self.pip)

    def settle(self, root):
        self.root = root
        self.patch.setattr(run, "ROOT", root)
        for name in ("VENV", "SPARE", "WHEELS"):
            self.patch.setattr(run, name, root / getattr(run, name).name)

    def move(self):
        self.settle(self.root.rename(self.root.with_name("moved")))

    def create(self, folder):
        venv.create(folder, symlinks=os.name != "nt")
        (packages(folder) / "pip.py").touch()

    def pip(self, folder, *args):
        self.installs.append(args)
        for name in run.MODULES:
            (packages(folder) / f"{name}.py").touch()


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    return Checkout(tmp_path / "course", monkeypatch)


def test_it_installs_only_when_more_is_needed(checkout):
    for role in ("learner", "learner", "dev", "dev", "learner"):
        assert run.set_up(role) == checkout.root / ".venv"
    (checkout.root / "pyproject.toml").write_bytes(b"second")
    run.set_up("learner")
    assert [args[-1] for args in checkout.installs] == [".", ".[dev]", "."]
    assert sorted(os.listdir(checkout.root)) == [".venv", "pyproject.toml"]


@pytest.mark.parametrize("kind", ["environment", "folder", "file"])
def test_somebody_elses_venv_is_left_as_it_is(checkout, kind, capsys):
    if kind == "environment":
        checkout.create(run.VENV)
    elif kind == "folder":
        run.VENV.mkdir()
    (run.VENV if kind == "file" else run.VENV / "installed.txt").write_bytes(b"numpy==1.26")
    before = sorted(run.VENV.rglob("*")), contents(run.VENV)
    assert run.set_up("learner") == run.set_up("learner") == run.SPARE
    assert run.VENV.exists() and (sorted(run.VENV.rglob("*")), contents(run.VENV)) == before
    assert capsys.readouterr().out.count("did not make .venv") == 1


def test_with_both_names_taken_it_says_what_to_do(checkout):
    run.VENV.mkdir()
    run.SPARE.mkdir()
    with pytest.raises(SystemExit, match="Rename one"):
        run.set_up("learner")


def upgrade_python(checkout):
    place, _, *installed = run.read_stamp(run.VENV)
    run.write_stamp(run.VENV, place, "3.10", *installed)


STALE = {
    "moved": Checkout.move,
    "Python upgraded": upgrade_python,
    "Python gone": lambda _: (run.VENV / run.PYTHON).unlink(),
    "pip gone": lambda _: (packages(run.VENV) / "pip.py").unlink(),
}


@pytest.mark.parametrize("how", STALE)
def test_a_stale_environment_is_replaced_and_nothing_in_it_is_lost(checkout, how, capsys):
    for number, spoil in enumerate([STALE[how], upgrade_python], 1):
        (run.set_up("learner") / "mine.txt").write_bytes(b"mine")
        spoil(checkout)
        assert run.inspect(run.set_up("learner"))[1] == []
        assert (checkout.root / f".venv-old-{number}" / "mine.txt").read_bytes() == b"mine"
        assert f"is now .venv-old-{number}" in capsys.readouterr().out
    assert len(checkout.installs) == 3


def test_an_uninstalled_package_is_put_back_in_place(checkout):
    (packages(run.set_up("learner")) / "numpy.py").unlink()
    assert run.inspect(run.set_up("learner"))[1] == []
    assert not list(checkout.root.glob(".venv-*"))


def test_damage_that_pip_cannot_mend_gets_one_new_environment(checkout, monkeypatch):
    (packages(run.set_up("learner")) / "numpy.py").unlink()
    monkeypatch.setattr(run, "pip", lambda *_: None)
    for _ in range(2):
        with pytest.raises(SystemExit, match="lacks helpers"):
            run.set_up("learner")
    assert [path.name for path in checkout.root.glob(".venv-*")] == [".venv-old-1"]


def test_a_failed_install_carries_on_in_the_same_environment(checkout, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(run, "pip", lambda *_: sys.exit(1))
        run.set_up("learner")
    assert run.set_up("learner") == run.VENV and len(checkout.installs) == 1
    assert not list(checkout.root.glob(".venv-*"))


@pytest.mark.parametrize("moved", [False, True])
def test_an_environment_from_the_first_release_is_known_as_ours(checkout, moved):
    checkout.create(run.VENV)
    (run.VENV / "installed.txt").write_bytes(b"0" * 64 + b" learner")
    if moved:
        checkout.move()
    assert run.set_up("learner") == run.VENV
    assert (checkout.root / ".venv-old-1").exists() == moved


@pytest.mark.parametrize("name, offline", [("mine.whl", False), ("hatchling-1-py3.whl", True)])
def test_only_our_wheels_stand_in_for_the_network(checkout, name, offline):
    run.WHEELS.mkdir()
    (run.WHEELS / name).touch()
    run.set_up("learner")
    assert ("--no-index" in checkout.installs[0]) == offline


def test_pips_settings_apply_but_cannot_divert_the_install(tmp_path, monkeypatch):
    (tmp_path / "pip.conf").write_text(PIP_CONF, encoding="utf-8")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_USER", "1")
    monkeypatch.setenv("PIP_TIMEOUT", "22")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    for name in ("PIP_INDEX_URL", "PIP_FIND_LINKS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(run, "PYTHON", Path(sys.executable))
    env = run.pip_environment(tmp_path)
    assert not {"PIP_USER", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PYTHONPATH"} & set(env)
    assert (env["PIP_INDEX_URL"], env["PIP_TIMEOUT"]) == ("file:///for-installs", "22")
    assert env["PIP_FIND_LINKS"].split() == ["one", "two"]
    assert env["PIP_CONFIG_FILE"] == os.devnull


@pytest.mark.parametrize(
    "said, offline, named",
    [
        ("OSError: [Errno 28] No space left on device", False, "disk is full"),
        ("[WinError 5] Access is denied", False, "read-only or in use"),
        ("connection broken by SSLError(CERTIFICATE_VERIFY_FAILED)", False, "certificate"),
        ("connection broken by ProxyError()\nNo matching distribution", False, "proxy"),
        ("connection broken by NewConnectionError()\nNo matching distribution", False, "network"),
        ("No matching distribution found for numpy", True, "wheels/"),
        ("Configuration file could not be loaded.", False, "pip config debug"),
        ("Something new", False, "what the error names"),
    ],
)
def test_a_failure_is_put_down_to_its_cause(said, offline, named):
    advice = run.cause(said, offline)
    assert named in advice and ("network" in advice) == (named == "network")


@pytest.mark.parametrize(
    "args, role, module",
    [(["check", "01"], "dev", "tools.check"), (["mine", "--solved"], "learner", "helpers.cli")],
)
def test_arguments_reach_their_module(monkeypatch, tmp_path, args, role, module):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "set_up", lambda role: role)
    monkeypatch.setattr(run, "hand_over", lambda *handed: handed)
    assert run.main(args) == (role, [module, *args[role == "dev" :]])


def test_the_site_is_built_with_the_same_pip_settings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {"PIP_USER": "1"})
    monkeypatch.setattr(run, "set_up", lambda role: role)
    monkeypatch.setattr(run, "pip_environment", lambda _: {"PIP_TIMEOUT": "1"})
    monkeypatch.setattr(run, "hand_over", lambda *_: dict(os.environ))
    assert run.main(["site"]) == {"PIP_TIMEOUT": "1"}


def test_no_file_of_theirs_hides_one_of_ours(checkout, tmp_path):
    """Theirs are beside run.py, in the folder that it is started from, and on PYTHONPATH."""
    (packages(run.set_up("learner")) / "helpers.py").unlink()
    ours = packages(run.VENV) / "helpers"
    ours.mkdir()
    (ours / "__init__.py").touch()
    (ours / "cli.py").write_bytes(b"import numpy, mine; print('ours')")
    shutil.copy(run.__file__, checkout.root)
    (tmp_path / "path").mkdir()
    (tmp_path / "path" / "mine.py").touch()
    for theirs in ("course/tempfile.py", "helpers.py", "path/helpers.py", "path/numpy.py"):
        (tmp_path / theirs).write_bytes(b"raise SystemExit('theirs')")
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "path")}
    command = [sys.executable, str(checkout.root / "run.py")]
    assert subprocess.check_output(command, cwd=tmp_path, env=env).strip() == b"ours"


STARTS_A_KERNEL = """
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
manager.start_kernel()
try:
    client = manager.blocking_client()
    client.start_channels()
    client.wait_for_ready()
    client.execute_interactive("import helpers; print(helpers.WHOSE)")
finally:
    manager.shutdown_kernel(now=True)
"""


def test_kernels_find_the_course_when_python_skips_its_pth_file(checkout, tmp_path):
    """Only macOS and Windows can hide a file by a flag. Here it is absent, to the same effect."""
    site = packages(run.set_up("learner"))
    for name in run.MODULES:
        (site / f"{name}.py").unlink()
    (site / "jupyter.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    (checkout.root / "helpers").mkdir()
    (checkout.root / "helpers" / "__init__.py").write_bytes(b"WHOSE = 'ours'")
    (checkout.root / "helpers" / "cli.py").write_text(STARTS_A_KERNEL, encoding="utf-8")
    (checkout.root / "random.py").write_bytes(b"raise SystemExit('theirs')")
    shutil.copy(run.__file__, checkout.root)
    env = {**run.plain_environment(), "IPYTHONDIR": str(tmp_path / "ipython")}
    alone = [run.VENV / run.PYTHON, "-P", "-c", "import helpers"]
    assert subprocess.run(alone, env=env, capture_output=True).returncode
    assert run.inspect(run.VENV)[1] == []  # or run.py would set a sound environment aside
    command = [sys.executable, str(checkout.root / "run.py")]
    assert subprocess.check_output(command, cwd=tmp_path, env=env).strip() == b"ours"


def test_the_startup_module_leaves_other_pythons_as_they_were(checkout, tmp_path):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs" / "sitecustomize.py").write_bytes(b"print('their own start-up')")
    startup = run.startup_folder(run.set_up("learner"))

    def started_with(*path):
        env = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, path))}
        command = [sys.executable, "-c", "import sys; print(ascii(sys.path))"]
        return subprocess.check_output(command, env=env, stderr=subprocess.STDOUT)

    assert started_with(startup, tmp_path / "theirs") == started_with(tmp_path / "theirs")
    assert started_with(startup) == started_with()
