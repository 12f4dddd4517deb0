import json
import os
import re
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import nbformat
import pytest

from helpers import cli
from helpers.notebooks import STAMP, originals
from tests import ACCENTED
from tools import browser

NAMES = [path.name for path in originals()]


def copy(folder, *options):
    cli.main([str(folder), "--copy-only", *options])
    return contents(folder)


def contents(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir()) if path.is_file()}


def test_copies_are_valid_unsolved_and_free_of_outputs(tmp_path):
    files = copy(tmp_path / "new" / ACCENTED)
    assert list(files) == NAMES
    for data in files.values():
        notebook = nbformat.reads(data.decode(), 4)
        nbformat.validate(notebook)
        assert not any(
            cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells
        )
    assert b"return ..." in files[NAMES[0]]
    assert b"return ..." not in copy(tmp_path / "solved", "--solved")[NAMES[0]]


@pytest.mark.parametrize("work", [b"", b"my notes", b"[1]", b"\xff\xfe{", b'{"metadata": {}}'])
@pytest.mark.parametrize("options", [[], ["--solved"]])
def test_a_file_that_is_there_is_never_overwritten(tmp_path, work, options, capsys):
    (tmp_path / NAMES[1]).write_bytes(work)
    files = copy(tmp_path, *options)
    assert files[NAMES[1]] == work and list(files) == NAMES
    assert "rename or move yours" in capsys.readouterr().out


def test_a_learners_own_edits_raise_no_alarm_but_a_newer_course_does(tmp_path, capsys):
    notebook = json.loads(copy(tmp_path)[NAMES[0]])
    notebook["cells"].pop()
    (tmp_path / NAMES[0]).write_text(json.dumps(notebook), encoding="utf-8", newline="\r\n")
    copy(tmp_path)
    assert "rename" not in capsys.readouterr().out
    notebook["metadata"][STAMP]["edition"] = "older"
    (tmp_path / NAMES[0]).write_text(json.dumps(notebook), encoding="utf-8")
    copy(tmp_path)
    assert capsys.readouterr().out.count("has since changed") == 1


RESAVED = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "saved it as UTF-16": lambda text: text.encode("utf-16"),
    "saved it as UTF-32": lambda text: text.encode("utf-32-be"),
    "line 3 is not in UTF-8": lambda text: text.replace("{\n   ", '{"ë": 1,', 1).encode("cp1252"),
    "line 2 starts a merge conflict": lambda text: text.replace("\n", "\n<<<<<<< a\n", 1).encode(),
    "cut short at line 3": lambda text: "\n".join(text.splitlines()[:3]).encode(),
    "it is empty": lambda text: bytes(len(text)),
    "not a notebook": lambda text: text.replace('"cells"', '"sells"').encode(),
}


@pytest.mark.parametrize("words", RESAVED)
def test_a_notebook_that_jupyter_would_refuse_is_kept_and_explained(tmp_path, words, capsys):
    saved = RESAVED[words](copy(tmp_path)[NAMES[0]].decode().replace("\r", ""))
    (tmp_path / NAMES[0]).write_bytes(saved)
    assert copy(tmp_path)[NAMES[0]] == saved
    printed = capsys.readouterr().out
    assert words in printed and printed.count("Jupyter cannot open it") == 1
    assert ('the encoding "UTF-8"' in printed) == ("UTF" in words or "order mark" in words)


def test_a_spoilt_notebook_is_pointed_to_its_checkpoint(tmp_path, capsys):
    backup = tmp_path / ".ipynb_checkpoints" / NAMES[0].replace(".", "-checkpoint.")
    backup.parent.mkdir()
    backup.touch()
    (tmp_path / NAMES[0]).touch()
    cli.copy_lessons(tmp_path, solved=False)
    assert backup.name in capsys.readouterr().out


def test_a_file_with_the_name_of_a_package_is_named(tmp_path, capsys):
    for name in ("helpers.py", "tflite.py", "mine.py"):
        (tmp_path / name).touch()
    copy(tmp_path)
    assert re.findall(r"Rename (\S+):", capsys.readouterr().out) == ["helpers.py", "tflite.py"]


def test_solved_over_a_learners_folder_says_to_use_another(tmp_path, capsys):
    assert copy(tmp_path) == copy(tmp_path, "--solved")
    assert "name a new folder" in capsys.readouterr().out


@pytest.mark.parametrize("below", ["", "inside"])
def test_a_folder_that_is_a_file_is_named(tmp_path, below):
    (tmp_path / "notes").write_bytes(b"mine")
    with pytest.raises(SystemExit, match="notes is a file, not a folder"):
        copy(tmp_path / "notes" / below)
    assert contents(tmp_path) == {"notes": b"mine"}


@pytest.mark.parametrize(
    "error, words",
    [
        (KeyboardInterrupt(), "Interrupted"),
        (BrokenPipeError(), "nothing is reading"),
        (PermissionError(13, "Permission denied"), "Permission denied"),
        (OSError(28, "No space left on device"), "No space left"),
    ],
)
def test_a_failed_copy_leaves_nothing_half_written(tmp_path, monkeypatch, error, words):
    def half(path, text, encoding):
        path.write_bytes(text[:99].encode())
        raise error

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=words):
        patch.setattr(Path, "write_text", half)
        copy(tmp_path)
    assert contents(tmp_path) == {}
    assert list(copy(tmp_path)) == NAMES


@pytest.mark.parametrize("links", [True, False])
def test_a_file_that_appears_during_the_copy_survives(tmp_path, monkeypatch, links):
    def unsupported(*_):
        raise OSError("no links here")

    if not links:
        monkeypatch.setattr(os, "link", unsupported)
    assert cli.write_new(tmp_path / "a", {"first": 1})
    assert not cli.write_new(tmp_path / "a", {"second": 2})
    assert [json.loads(data) for data in contents(tmp_path).values()] == [{"first": 1}]


@pytest.mark.parametrize(
    "words, folder, passed",
    [
        ("", "my-lessons", []),
        ("--no-browser --port 8899", "my-lessons", ["--no-browser", "--port=8899"]),
        ("--port 8899 mine", "mine", ["--port=8899"]),
        ("--no-browser mine --solved", "mine", ["--no-browser"]),
        ("mine --ServerApp.port_retries 0", "mine", ["--ServerApp.port_retries=0"]),
        ("--collaborative mine", "mine", ["--collaborative"]),
        ("--expose-app-in-browser mine", "mine", ["--expose-app-in-browser"]),
        ("--log-level ERROR mine", "mine", ["--log-level=ERROR"]),
        ("--ServerApp.max_body_size -1", "my-lessons", ["--ServerApp.max_body_size=-1"]),
        ("--solved -- -odd", "-odd", []),
    ],
)
def test_other_options_pass_through(words, folder, passed):
    args, options = cli.parse(words.split())
    assert (args.dir, options) == (folder, passed)


@pytest.mark.parametrize(
    "words, said",
    [
        (["--sovled"], "did you mean --solved"),
        (["--copy", "mine"], "did you mean --copy-only"),
        (["--no-browzer", "mine"], "did you mean --no-browser"),
        (["--zzz", "mine"], "unknown option --zzz"),
        (["--solved=yes"], "takes no value"),
        (["--port", "--solved"], "--port needs a value"),
        (["\N{EN DASH}solved"], "long dash"),
        (["my", "lessons"], "put quotes round"),
        ([""], "name is empty"),
    ],
)
def test_bad_arguments_are_explained(words, said, capsys):
    with pytest.raises(SystemExit):
        cli.parse(words)
    assert said in capsys.readouterr().err


def test_a_tilde_is_the_home_folder_or_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path))
    with pytest.raises(SystemExit, match="write ~/lessons"):
        cli.main(["~lessons", "--copy-only"])
    cli.main(["~/lessons", "--copy-only"])
    assert list(contents(tmp_path / "lessons")) == NAMES


def test_an_option_replaces_our_default():
    arguments = cli.lab_arguments(Path("x"), ["--ip=localhost"])
    assert [a for a in arguments if "ip=" in a] == ["--ip=localhost"]


def test_an_accented_folder_on_an_ascii_console(tmp_path):
    env = {**os.environ, "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "helpers.cli", str(tmp_path / ACCENTED), "--copy-only"]
    assert subprocess.check_output(command, env=env).count(b"copied") == len(NAMES) + 1


def test_jupyterlab_serves_the_folder_on_loopback_behind_its_token(tmp_path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with browser.lab(tmp_path) as (origin, token):
        with direct.open(f"{origin}/api/contents?token={token}") as reply:
            assert sorted(item["name"] for item in json.load(reply)["content"]) == [
                *NAMES,
                "project",
            ]
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(f"{origin}/api/contents")


def front_page(folder):
    (address,) = [a for a in cli.lab_arguments(folder, []) if "default_url" in a]
    return address.partition("=/lab/tree/")[2]


def test_it_opens_on_the_notebook_that_was_left(tmp_path):
    files = copy(tmp_path)
    assert front_page(tmp_path) == NAMES[0]
    for age, name in enumerate([NAMES[2], NAMES[3]]):
        (tmp_path / name).write_bytes(files[name].replace(b'count": null', b'count": 1', 1))
        os.utime(tmp_path / name, (0, 2000 - 1000 * age))
    assert front_page(tmp_path) == NAMES[2]

    tabs = tmp_path / ".five-prs-tabs" / "default.jupyterlab-workspace"
    tabs.parent.mkdir()
    layout = {"layout-restorer:data": {"main": {"current": "notebook:my #1.ipynb"}}}
    tabs.write_text(json.dumps({"data": layout}), encoding="utf-8")
    assert front_page(tmp_path) == NAMES[2]  # that one has gone
    (tmp_path / "my #1.ipynb").touch()
    assert front_page(tmp_path) == "my%20%231.ipynb"
    for damaged in (b"", b"[]", b'{"data": {"layout-restorer:data": {"main": 1}}}'):
        tabs.write_bytes(damaged)
        assert front_page(tmp_path) == NAMES[2]


@pytest.mark.browser
@pytest.mark.usefixtures("chromium")
def test_a_learner_with_files_of_their_own_leaves_and_comes_back(tmp_path):
    for name in ("helpers", "numpy", "tflite", "pathlib"):
        (tmp_path / f"{name}.py").write_bytes(b"raise ImportError('theirs')")
    (tmp_path / "mine.py").write_bytes(b"word = 'mine'")
    cell = nbformat.v4.new_code_cell("import helpers.decompression, mine")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), tmp_path / "a b.ipynb")
    with browser.lab(tmp_path) as (origin, token), browser.tab(origin) as tab:
        tab.open(f"/lab/tree/a b.ipynb?token={token}")
        assert tab.run_all() == [] and tab.cells()[0]["execution_count"] == 1
        for _ in range(300):  # Jupyter notes its tabs a moment later
            if front_page(tmp_path) != NAMES[0]:
                break
            tab.page.wait_for_timeout(100)
    assert front_page(tmp_path) == "a%20b.ipynb"
