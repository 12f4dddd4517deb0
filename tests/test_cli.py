import json
import os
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
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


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
    (tmp_path / NAMES[0]).write_text(json.dumps(notebook), encoding="utf-8-sig")
    copy(tmp_path)
    assert "rename" not in capsys.readouterr().out
    notebook["metadata"][STAMP]["edition"] = "older"
    (tmp_path / NAMES[0]).write_text(json.dumps(notebook), encoding="utf-8")
    copy(tmp_path)
    assert capsys.readouterr().out.count("has since changed") == 1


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
    ],
)
def test_other_options_pass_through(words, folder, passed):
    args, options = cli.parse(words.split())
    assert (args.dir, options) == (folder, passed)


def test_a_misspelt_flag_is_caught(capsys):
    with pytest.raises(SystemExit):
        cli.parse(["--sovled"])
    assert "did you mean --solved" in capsys.readouterr().err


def test_an_option_replaces_our_default():
    arguments = cli.lab_arguments(Path("x"), ["--ip=localhost"])
    assert [a for a in arguments if "ip=" in a] == ["--ip=localhost"]


def test_an_accented_folder_on_an_ascii_console(tmp_path):
    env = {**os.environ, "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "helpers.cli", str(tmp_path / ACCENTED), "--copy-only"]
    assert subprocess.check_output(command, env=env).count(b"copied") == len(NAMES)


def test_jupyterlab_serves_the_folder_on_loopback_behind_its_token(tmp_path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with browser.lab(tmp_path) as (origin, token):
        with direct.open(f"{origin}/api/contents?token={token}") as reply:
            assert sorted(item["name"] for item in json.load(reply)["content"]) == NAMES
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(f"{origin}/api/contents")
