import os
import shutil
import subprocess
import sys
from pathlib import Path

import ipywidgets
import numpy as np
import pytest
import tflite

import helpers
from helpers.notebooks import WIDGET
from helpers.start import check_setup
from tests.course import cell_of


def first_cell(folder, *flags):
    """What notebook 00's first cell prints, in a Python that looks in `folder` first."""
    code = "display = print\n" + cell_of("00", "check_setup").source
    env = {**os.environ, "PYTHONPATH": str(Path(helpers.__file__).parents[1])}
    command = [sys.executable, "-X", "utf8", *flags, "-c", code]
    return subprocess.check_output(command, cwd=folder, env=env, encoding="utf-8")


def test_a_good_kernel_gets_a_slider_with_a_note_that_is_true_once_saved(capsys):
    bundle = check_setup()._repr_mimebundle_()
    assert "has everything" in capsys.readouterr().out
    assert WIDGET in bundle
    assert "Run this cell" in bundle["text/html"] and "not showing" not in bundle["text/html"]


def test_the_note_is_an_output_of_its_own_that_outlives_the_slider(monkeypatch):
    shown = []
    monkeypatch.setattr("helpers.kit.live.display", lambda bundle, **_: shown.append(bundle))
    check_setup()._ipython_display_()
    slider, note = shown
    assert WIDGET in slider and WIDGET not in note and "Run this cell" in note["text/html"]


def test_missing_and_old_packages_are_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    monkeypatch.setattr(np, "__version__", "1.26.4")
    assert check_setup() is None
    printed = capsys.readouterr().out
    assert "ipywidgets is missing" in printed and "numpy is at 1.26.4" in printed
    assert '%pip install --upgrade "numpy>=2.0" "ipywidgets>=7.7"' in printed


def test_a_broken_package_is_not_called_missing(tmp_path, monkeypatch, capsys):
    (tmp_path / "tflite").mkdir()
    (tmp_path / "tflite" / "__init__.py").write_bytes(b"import its_other_half")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "tflite", raising=False)
    assert check_setup() is None
    assert "tflite is installed, but importing it fails with Mod" in capsys.readouterr().out


def test_ipywidgets_7_gets_the_slider_and_advice_for_a_hosted_notebook(monkeypatch):
    monkeypatch.setattr(ipywidgets, "__version__", "7.7.1")
    monkeypatch.delattr(ipywidgets.Widget, "_repr_mimebundle_")
    bundle = check_setup()._repr_mimebundle_()
    assert bundle[WIDGET]["model_id"]
    assert "stills" in bundle["text/plain"] and "run.py" not in bundle["text/plain"]


def test_a_hosted_notebook_is_not_sent_to_run_py(monkeypatch, capsys):
    monkeypatch.setenv("COLAB_RELEASE_TAG", "any")
    monkeypatch.setitem(sys.modules, "tflite", None)
    check_setup()
    printed = capsys.readouterr().out
    assert "%pip install" in printed and "run.py" not in printed


def test_the_first_cell_names_a_kernel_that_lacks_the_course(tmp_path):
    printed = first_cell(tmp_path, "-I", "-S")
    assert printed.startswith("Wrong kernel") and "python run.py" in printed


@pytest.mark.parametrize(
    "name",
    ["helpers.py", "helpers/__init__.py", "tflite.py", "numpy.py", "ipywidgets/__init__.py"],
)
def test_the_first_cell_names_a_file_that_hides_ours_and_does_not_run_it(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b"raise SystemExit('It was run.')")
    printed = first_cell(tmp_path)
    assert str(tmp_path / Path(name).parts[0]) in printed and "Rename it" in printed
    assert "Wrong kernel" not in printed and "pip install" not in printed


@pytest.mark.parametrize("name", ["tflite.py", "flatbuffers/__init__.py"])
def test_lesson_4_names_a_file_that_hides_its_reader(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b"raise SystemExit('It was run.')")
    env = {**os.environ, "PYTHONPATH": str(Path(helpers.__file__).parents[1])}
    command = [sys.executable, "-X", "utf8", "-c", cell_of("04", "plain = load_model").source]
    error = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True).stderr.decode()
    assert f"ImportError: {tmp_path / Path(name).parts[0]} hides" in error


def test_a_package_that_pip_put_beside_the_notebooks_hides_nothing(tmp_path):
    shutil.copytree(Path(tflite.__file__).parent, tmp_path / "tflite")
    (tmp_path / f"tflite-{tflite.__version__}.dist-info").mkdir()
    assert "has everything" in first_cell(tmp_path)


def test_a_folder_of_data_hides_nothing(tmp_path):
    for name in ("helpers", "tflite"):
        (tmp_path / name).mkdir()
    assert "has everything" in first_cell(tmp_path)
