"""`in_pytorch`, with a stand-in for the version so that every path runs on any machine."""

import inspect

import pytest

from helpers.caching import exercises as ex
from helpers.kit import in_pytorch, pytorch
from helpers.notebooks.cells import fingerprint


def demonstration():
    print("<b>", 1 // DIVISOR)


DIVISOR = 1


@pytest.fixture
def shown(monkeypatch):
    def run(version, printed="<b> 1", edited=False):
        code = "other" if edited else fingerprint(inspect.getsource(demonstration))
        held = {"demonstration": {"version": "2.13.0", "code": code, "printed": printed}}
        monkeypatch.setattr(pytorch, "recording", lambda *_: {"demonstrations": held})
        monkeypatch.setattr(pytorch, "torch_version", lambda: version)
        return in_pytorch(ex, demonstration)

    return run


def test_without_pytorch_it_shows_the_recording_and_its_version(shown):
    assert "recording of this code, on PyTorch 2.13.0.\nrecorded" in shown("", "recorded").text
    assert "without your edits" in shown("", edited=True).text


def test_with_pytorch_it_runs(shown):
    assert shown("2.14.0").text == "Run just now, on your PyTorch 2.14.0.\n<b> 1"
    assert "<b>" not in shown("2.14.0").markup
    assert "differently" not in shown("2.14.0", "recorded", edited=True).text


def test_a_later_pytorch_that_refuses_is_reported_beside_the_recording(shown, monkeypatch):
    monkeypatch.setitem(globals(), "DIVISOR", 0)
    text = shown("3.0.0").text
    assert "3.0.0 behaves differently" in text and "ZeroDivisionError" in text
    assert text.endswith("made on PyTorch 2.13.0.\n<b> 1")
