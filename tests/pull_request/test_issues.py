import shutil
import subprocess
import sys

import pytest

from helpers.pull_request import runner
from helpers.pull_request.files import edited, original, read, write
from helpers.pull_request.fixes import FIXES, our_test, solved
from tests.pull_request.answers import FIXES_THAT_FAIL, FIXES_THAT_PASS, KEY, LAYERS, LOADS, MODULE

WORDS = "Mend it"
HEAD = "import numpy as np, pytest\nfrom sprig import *\n"
STALE = f"""{HEAD}
def stale(weights=((4, 3),)):
    layer = NormalizedLinear(2, 1)
    predict(layer, [[1, 0]])
    layer.load_state({{"weight": weights, "bias": [0]}})
    return predict(layer, [[1, 0]]).item()
"""
RIGHT = "assert stale() == pytest.approx(0.8)"


def each(table):
    rows = [(name, label, value) for name in table for label, value in table[name].items()]
    return [pytest.param(name, value, id=f"{name}-{label}") for name, label, value in rows]


@pytest.mark.parametrize("name, edits", each(FIXES_THAT_PASS))
def test_any_right_fix_passes(attempt, name, edits):
    verdict = attempt(name, edits).check(WORDS)
    assert verdict.passed, verdict


@pytest.mark.parametrize("name, case", each(FIXES_THAT_FAIL))
def test_a_shallow_fix_is_told_why(attempt, name, case):
    edits, words = case
    verdict = attempt(name, edits).check(WORDS)
    assert verdict.status == "not yet" and words in verdict.sentence, verdict


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("number", FIXES)
def test_with_everything_mended_each_patch_holds_its_own_fix(attempt, tmp_path, number):
    exercise = attempt(f"issue_{number}")
    write(tmp_path / "project", solved())
    verdict = exercise.check(exercise.reference + "--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@")
    assert verdict.passed, verdict
    # Inside a checkout, as the default folder of lessons is.
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    write(tmp_path / "fresh", original())
    patch = tmp_path / f"patches/issue-{number}.patch"
    subprocess.run(["git", "apply", patch], cwd=tmp_path / "fresh", check=True)
    expected = edited(original(), FIXES[number]) | our_test(exercise.test_file)
    assert read(tmp_path / "fresh") == expected
    assert exercise.reference.partition("\n")[0] in patch.read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_patch_holds_new_files_and_odd_text_and_replaces_no_other(attempt, tmp_path):
    extra = [("sprig/more.py", "", "# Zoë\f\nx = 1"), ("README.md", "", "No line ending")]
    exercise = attempt("issue_42", [*FIXES[42], *extra])
    for description in ("First", "Second", "First"):
        assert exercise.check(description)
    patches = sorted((tmp_path / "patches").iterdir())
    assert [path.name for path in patches] == ["issue-42-v2.patch", "issue-42.patch"]
    write(tmp_path / "fresh", original())
    subprocess.run(["git", "apply", patches[0]], cwd=tmp_path / "fresh", check=True)
    assert read(tmp_path / "fresh") == read(tmp_path / "project")


def test_a_fix_in_another_issues_file_keeps_that_file_and_no_other(attempt, tmp_path):
    packed = ("sprig/conv.py", "import add_windows, windows", "import add_windows, windows as old")
    own = (
        "sprig/conv.py",
        "",
        "windows = lambda x, *a, **k: old(np.ascontiguousarray(x), *a, **k)",
    )
    assert attempt("issue_34", [packed, own, *FIXES[42]]).check(WORDS)
    patch = (tmp_path / "patches/issue-34.patch").read_text(encoding="utf-8")
    assert "sprig/conv.py" in patch and "sprig/module.py" not in patch


def test_a_test_of_exact_equality_passes_with_a_fix_that_gives_it(attempt):
    test = """def test_it():
    x = np.random.default_rng(0).random((1, 8, 8, 3), np.float32).transpose(0, 3, 1, 2)
    assert np.array_equal(predict(AvgPool2d(2), x), predict(AvgPool2d(2), x.copy()))"""
    edits = FIXES_THAT_PASS["issue_34"]["ravels in C order"]
    assert attempt("issue_34", edits, HEAD + test).check(WORDS)


def test_a_failure_has_no_colour_codes_though_the_kernel_asks_for_them(attempt, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    verdict = attempt("issue_42", test="def test_it(): assert [1] == [2]").check(WORDS)
    assert "At index 0" in verdict.message and "\x1b" not in verdict.message


@pytest.mark.parametrize(
    "test",
    [
        "@pytest.mark.parametrize('w, y', [([[4, 3]], .8), ([[0, 1]], 0)])\n"
        "def test_it(w, y): assert stale(w) == pytest.approx(y)",
        f"class TestIt:\n    def test_it(self, tmp_path, monkeypatch, capsys): {RIGHT}",
        f"def test_it():\n    with pytest.raises(ValueError): stale([[1]])\n    {RIGHT}",
        f"import unittest\nclass It(unittest.TestCase):\n    def test_it(self): {RIGHT}",
        f"def test_other(): pass\ndef test_it(): {RIGHT}",
    ],
)
def test_a_test_may_use_all_of_pytest(attempt, test):
    verdict = attempt("issue_42", FIXES[42], STALE + test).check(WORDS)
    assert verdict.passed, verdict


@pytest.mark.parametrize(
    "test, words",
    [
        ("", "has no test that runs"),
        (f"def check_it(): {RIGHT}", "has no test that runs"),
        (f"@pytest.mark.skip\ndef test_it(): {RIGHT}", "has no test that runs"),
        (f"@pytest.mark.xfail\ndef test_it(): {RIGHT}", "has no test that runs"),
        (RIGHT, "starts with `test_`"),
        ("def test_it(): pass", "passes on the untouched"),
        ("def test_it(): return stale() == pytest.approx(0.8)", "passes on the untouched"),
        ("def test_it(): assert False", "fails even with our own fix"),
        ("def test_it(): assert stale() == 7", "test_issue_42.py, line 9"),
        (
            "import inspect\ndef test_it(): assert 'assign' in inspect.getsource(Module)",
            "never calls the library",
        ),
        (f"def test_it():\n    NormalizedLinear(1, 1)._cache_key\n    {RIGHT}", "a private name"),
        ("def test_it(missing): pass", "missing"),
        ("from sprig import Absent", "cannot import name 'Absent'"),
        ("import sys; sys.exit(0)", "fails even with our own fix"),
        ("def test_it(): pytest.exit('enough')", "fails even with our own fix"),
        (our_test("t/test_issue_34.py")["t/test_issue_34.py"], "fails even with our own fix"),
        ("def test_it():\n    print('<b>seen')\n    assert 0", "<b>seen"),
        ("def test_it(:", "test_issue_42.py` has a syntax error at line 9"),
    ],
)
def test_a_test_that_shows_nothing_does_not_count(attempt, test, words):
    verdict = attempt("issue_42", [*FIXES[42], *FIXES[34]], STALE + test).check(WORDS)
    assert verdict.status == "not yet" and words in verdict.message, verdict
    assert "<b>seen" not in verdict._repr_html_()


def test_a_cache_that_is_keyed_on_an_id_is_refused(attempt):
    # Which step catches it depends on when the allocator uses an address again.
    reasons = ("still fails with your library", "used to work", "The maintainer writes")
    verdict = attempt("issue_42", [(LAYERS, KEY, "key = id(self.weight.data)")]).check(WORDS)
    assert verdict.status == "not yet", verdict
    assert any(reason in verdict.sentence for reason in reasons), verdict


def test_a_test_of_the_file_that_never_loads_it_does_not_count(attempt):
    test = """def test_it(tmp_path):
    save(quantize(Linear(4, 4)), tmp_path / "layer.npz")
    with np.load(tmp_path / "layer.npz") as arrays:
        assert len(arrays) == 4"""
    verdict = attempt("issue_45", FIXES[45], HEAD + test).check(WORDS)
    assert verdict.status == "not yet" and "only half" in verdict.sentence, verdict


@pytest.mark.parametrize("description", [..., "", " ... ", None, 7])
def test_a_description_is_asked_for_last(attempt, tmp_path, description):
    verdict = attempt("issue_42", FIXES[42]).check(description)
    assert verdict.status == "not yet" and "Now describe it" in verdict.sentence
    assert not (tmp_path / "patches").exists()


def test_weakening_an_existing_test_does_not_help(attempt):
    edits, words = FIXES_THAT_FAIL["issue_42"]["takes no copy"]
    weaker = ("tests/test_layers.py", 'state["weight"][...] = 0', "pass")
    verdict = attempt("issue_42", [*edits, weaker]).check(WORDS)
    assert words in verdict.sentence and "not `tests/test_layers.py`" in verdict.message


def test_each_check_sees_the_files_as_they_are_and_leaves_python_as_it_was(attempt, tmp_path):
    untouched = original()["tests/test_issue_42.py"]
    assert attempt("issue_42", test=untouched).check(...).status == "not attempted"
    path, trace = list(sys.path), sys.gettrace()
    exercise = attempt("issue_42", FIXES[42])
    assert exercise.check(WORDS)
    write(tmp_path / "project", {MODULE: original()[MODULE]})
    assert not exercise.check(WORDS)
    assert (sys.path, sys.gettrace()) == (path, trace)
    assert not {"sprig", "test_issue_42", "test_further"} & set(sys.modules)


@pytest.mark.parametrize(
    "edit, line",
    [
        ((MODULE, LOADS, "while True: pass"), 50),
        ((MODULE, "import numpy as np", "while True: pass"), 5),
        (("tests/conftest.py", "", "while True: pass"), 1),
        ((MODULE, LOADS, "raise KeyboardInterrupt"), 50),
        ((MODULE, LOADS, "parameter.data ="), 50),
        ((MODULE, LOADS, "\0"), 50),
    ],
)
def test_an_endless_loop_or_a_syntax_error_gets_its_file_and_line(attempt, monkeypatch, edit, line):
    monkeypatch.setattr(runner, "SECONDS", 1)
    verdict = attempt("issue_42", [edit]).check(WORDS)
    assert verdict.status == "not yet"
    assert f"project/{edit[0]}" in verdict.sentence and f"line {line}" in verdict.sentence


def test_a_missing_file_another_encoding_and_windows_line_endings(attempt, tmp_path):
    exercise, path = attempt("issue_42", FIXES[42]), tmp_path / "project" / MODULE
    data = path.read_bytes()
    path.write_bytes(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))
    verdict = exercise.check(WORDS)
    assert verdict and "module.py` has Windows line endings, from line 1" in verdict.message
    assert b"\r" not in (tmp_path / "patches/issue-42.patch").read_bytes()
    path.write_bytes(data + b"# caf\xe9\n")
    assert "module.py` is not in UTF-8, at line 51" in exercise.check(WORDS).sentence
    path.unlink()
    assert "`project/sprig/module.py` is missing" in exercise.check(WORDS).sentence


def test_a_test_of_what_a_fix_happens_to_call_things_does_not_count(attempt):
    test = """import numpy as np
from sprig import Linear, quantize, save
def test_it(tmp_path):
    save(quantize(Linear(2, 2)), tmp_path / "file.npz")
    assert "axis" in np.load(tmp_path / "file.npz")
"""
    edits = [(path, old, new.replace("scales_along", "axis")) for path, old, new in FIXES[45]]
    assert "a detail of your own change" in attempt("issue_45", edits, test).check(WORDS).sentence
