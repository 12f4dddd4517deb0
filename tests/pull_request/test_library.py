import os
import re
import subprocess
import sys

import pytest

from helpers.pull_request.files import DATA, edited, original, write
from helpers.pull_request.fixes import FIXES, our_test, solved
from helpers.pull_request.runner import run_tests


def python(folder, *arguments):
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, cwd=folder, env=environment, encoding="utf-8")


@pytest.mark.parametrize("files", [original(), solved()], ids=["original", "solved"])
def test_plain_pytest_passes(tmp_path, files):
    write(tmp_path, files)
    assert re.search(r"\d\d passed in", python(tmp_path, "-P", "-m", "pytest"))


def test_it_learns_the_digits_and_the_readme_runs(tmp_path):
    write(tmp_path, original())
    scores = re.findall(r"([\d.]+)%", python(tmp_path, "-m", "examples.digits"))
    assert len(scores) == 2 and min(map(float, scores)) > 93
    (example,) = re.findall(r"```python\n(.*?)```", original()["README.md"], re.S)
    assert float(python(tmp_path, "-c", example)) > 0.9


@pytest.mark.parametrize("number", FIXES)
def test_an_issue_is_still_there_when_the_other_four_are_mended(number):
    others = [edit for other, fix in FIXES.items() if other != number for edit in fix]
    further = (DATA / f"further/test_further_{number}.py").read_text(encoding="utf-8")
    tests = our_test(f"tests/test_issue_{number}.py") | {"test_further.py": further}
    for path in tests:
        run = run_tests(edited(original(), others) | tests, [path], first_failure_only=True)
        assert run.failures and run.failures[0].error.startswith("AssertionError")


def test_the_readme_lists_each_file_below_those_that_it_uses():
    files = original()
    listed = re.findall(r"^\| `(\w+)\.py`", files["README.md"], re.M)
    assert {f"sprig/{name}.py" for name in [*listed, "__init__"]} == {
        path for path in files if path.startswith("sprig/")
    }
    for place, name in enumerate(listed):
        assert set(re.findall(r"from sprig\.(\w+)", files[f"sprig/{name}.py"])) <= {*listed[:place]}
