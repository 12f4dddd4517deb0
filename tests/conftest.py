import importlib
import os

import pytest
from hypothesis import settings

# The tests fill every core already, and idle threads of NumPy and PyTorch would only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if "torch" in item.fixturenames:
            item.add_marker("torch")


@pytest.fixture(scope="session")
def torch():
    """PyTorch is optional for learners, but CI holds the tools and recordings to it."""
    if os.environ.get("FIVE_PRS_TEST_ALL"):
        return importlib.import_module("torch")
    return pytest.importorskip("torch")


@pytest.fixture(scope="session")
def chromium():
    from tools.browser import find_chromium

    if not find_chromium():
        stop = pytest.fail if os.environ.get("FIVE_PRS_TEST_ALL") else pytest.skip
        stop("Chromium is missing: put it on the PATH, or name it in the CHROMIUM variable.")


@pytest.fixture
def change(tmp_path, monkeypatch):
    """An invented pull request, whose real files would be kept in `tmp_path`."""
    from helpers.kit import RealChange
    from tests.kit.mirror import write_hunks

    hunks = write_hunks(tmp_path / "hunks")
    monkeypatch.setattr("helpers.kit.real.change.data_file", lambda *_: hunks)
    monkeypatch.setattr("helpers.kit.real.panel.FOLDER", tmp_path)
    return RealChange("made_up")
