import subprocess
import sys

import numpy as np

from helpers.start import check_setup
from tests.course import cell_of


def test_a_good_kernel_gets_a_slider_with_advice_behind_it(capsys):
    bundle = check_setup()._repr_mimebundle_()
    assert "has everything" in capsys.readouterr().out
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert "Widgets are not showing" in bundle["text/html"]


def test_missing_and_old_packages_are_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    monkeypatch.setattr(np, "__version__", "1.26.4")
    assert check_setup() is None
    printed = capsys.readouterr().out
    assert "ipywidgets is missing" in printed and "numpy is at 1.26.4" in printed


def test_the_first_cell_names_a_kernel_that_lacks_the_course(tmp_path):
    command = [sys.executable, "-I", "-S", "-c", cell_of("00", "check_setup").source]
    printed = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert printed.startswith("Wrong kernel") and "python run.py" in printed
