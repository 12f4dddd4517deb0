"""The real change: our reading, the lines to find, and the download."""

from pathlib import Path

import pytest

from helpers import cli
from helpers.kit.real import change as change_module, download
from helpers.kit.real.panel import Panel
from helpers.launch import real_code
from tests.kit.mirror import NEW, OLD, TEXTS, serving


@pytest.fixture
def host(monkeypatch):
    with serving() as host:
        monkeypatch.setenv("FIVE_PRS_MIRROR", host.address + "/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield host


def panel_of(change):
    return Panel(change.shelf, set(change.shelf.files), change.hunk("A").html)


def kept(folder):
    return {path.parts[-3] for path in folder.glob("real-code/**/*") if path.is_file()}


def test_a_hunk_marks_its_rows_in_words_and_links_to_its_lines(change):
    markup = change.hunk("A").html()
    assert 'aria-label="removed"' in markup and 'aria-label="added"' in markup
    assert f"https://github.com/made/up/blob/{NEW}/src/sums.py#L1-L3" in markup
    assert markup.count("<details") == 2 and "None is skipped now." in markup
    assert "3 -   Skips one. (ours: add)" in repr(change.hunk("A"))


def test_nothing_is_asked_for_until_the_button_which_names_the_host(change, host):
    first, second = panel_of(change), panel_of(change)
    assert not host.asked and host.address[7:] in first.offer.children[1].value
    first.button.click()
    assert host.asked == [f"/made/up/{commit}/src/sums.py" for commit in (OLD, NEW)]
    for shown in (first, second, panel_of(change)):
        assert "return sum(xs[1:])" in shown.rows.value and shown.offer.layout.display == "none"
        assert "&lt;b&gt;café" in shown.rows.value and "$1$" not in shown.rows.value
        assert "from made/up, under the Apache-2.0 licence.</div>" in shown.rows.value
    assert len(host.asked) == 2


def test_no_still_holds_the_real_text(change, host, monkeypatch):
    panel_of(change).button.click()
    stills = []
    monkeypatch.setattr(change_module, "show_live", lambda _, still: stills.append(still))
    change.hunk("A")._ipython_display_()
    task = change.find_line("Which?", hunks="A", side="before", right={3: "Yes."}, wrong={})
    assert "Skips one." in str(stills) and "sum(xs" not in str([stills, task._still(["line 3"])])


@pytest.mark.parametrize(
    "fault, words",
    [
        (404, "has no such file"),
        (429, "too many requests"),
        (500, "refused the request (500)"),
        (302, "sign-in page"),
        (b"<html>Sign in to our wifi</html>" * 100_000, "sign-in page"),
        (TEXTS[OLD][:-5], "damaged copy"),
        ("silent", "did not answer"),
        ("hang up", "cannot be reached"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_failure_gets_one_sentence_and_the_other_file_arrives(
    change, host, tmp_path, monkeypatch, fault, words
):
    monkeypatch.setattr(download, "SECONDS", 2 if fault == "silent" else 30)
    host.faults[OLD] = fault
    shown = panel_of(change)
    shown.button.click()
    assert shown.status.value.count("No real text") == 1 and words in shown.status.value
    assert kept(tmp_path) == {NEW} and len(host.asked) == 2
    assert "Skips one." in shown.rows.value and "return sum(xs)" in shown.rows.value


def test_reading_stops_at_the_known_size(change, host, tmp_path):
    host.faults[OLD] = TEXTS[OLD] + b"x" * 10_000_000
    assert download.download(tmp_path, change.shelf.files) == []
    assert (tmp_path / "real-code" / change.shelf.files[0].address).read_bytes() == TEXTS[OLD]


def test_with_no_network_all_the_files_share_a_sentence(change, tmp_path, monkeypatch):
    with serving() as stopped:
        monkeypatch.setenv("FIVE_PRS_MIRROR", stopped.address)
    (sentence,) = download.download(tmp_path, change.shelf.files)
    assert "offline" in sentence and sentence.count("sums.py") == 2


def test_a_mirror_that_is_no_address_is_named(change, tmp_path, monkeypatch):
    monkeypatch.setenv("FIVE_PRS_MIRROR", "my mirror")
    assert "must begin with http" in download.download(tmp_path, change.shelf.files)[0]


def test_an_edited_copy_is_neither_shown_nor_replaced(change, host, tmp_path):
    download.download(tmp_path, change.shelf.files)
    path = tmp_path / "real-code" / change.shelf.files[0].address
    path.write_bytes(b"my notes")
    shown = panel_of(change)
    shown.button.click()
    assert "damaged or edited" in shown.status.value and "my notes" not in shown.rows.value
    assert path.read_bytes() == b"my notes"


def test_a_read_only_folder_is_named(change, host, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "mkdir", refuse)
    (sentence,) = download.download(tmp_path, change.shelf.files)
    assert "cannot be written in (Permission denied)" in sentence


def test_the_command_downloads_only_when_asked(change, host, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(real_code, "course_files", lambda: change.shelf.files)
    cli.main([str(tmp_path), "--copy-only"])
    assert not host.asked
    host.faults[OLD] = 429
    with pytest.raises(SystemExit, match="429"):
        cli.main([str(tmp_path), "--real-code"])
    host.faults.clear()
    cli.main([str(tmp_path), "--real-code"])
    assert kept(tmp_path) == {OLD, NEW} and len(host.asked) == 3
    said = capsys.readouterr().out
    assert f"Asking {host.address[7:]}" in said and "2 of 2: " in said


def test_each_open_row_is_an_option_with_its_reply(change):
    task = change.find_line("Which?", hunks="A", side="before", right={3: "It skips."}, wrong={})
    assert list(task.options) == ["line 1", "line 3"]
    assert "Right." in task.reply("line 3") and "Not quite." in task.reply("line 1")
    assert "It skips." not in str(task._still([])) and "None is skipped" not in str(task._still([]))
    with pytest.raises(ValueError, match="one open row"):
        change.find_line("Which?", hunks="A", side="before", right={2: "Folded."}, wrong={})


def test_every_real_file_of_the_course_is_pinned_by_commit_and_hash():
    files = change_module.course_files()
    assert files and len({file.address for file in files}) == len(files)
    assert {(len(file.commit), len(file.sha256)) for file in files} == {(40, 64)}
