"""Files as people hand them in."""

import contextlib
import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from helpers.caching import questions
from helpers.marking import limits
from helpers.marking.handins import hand_ins
from helpers.marking.submission import Unreadable, submission
from helpers.notebooks import STAMP, text_of
from helpers.notebooks.manifest import latest_edition, outlines
from tests.marking.pupils import cell_of, code, copy_of, saved, solved_cell, vote

OPTIONS = list(questions.saving.options)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def with_a_vote(*chosen):
    notebook = copy_of()
    output = vote("saving", questions.saving, *chosen)
    notebook["cells"].append(code("questions.saving  # zoë\n", [output]))
    return notebook, output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings_and_line_ends_make_no_difference(encoding):
    plain = saved(with_a_vote(OPTIONS[1])[0])
    windows = plain.decode().replace("\n", "\r\n").replace('\\n"', '\\r\\n"')
    assert submission(windows.encode(encoding, "replace")) == submission(plain)


@given(
    st.lists(st.sampled_from(OPTIONS), min_size=1, max_size=3),
    st.sampled_from(["metadata", "data"]),
)
def test_the_first_vote_is_read_from_either_the_metadata_or_the_words(chosen, stripped):
    notebook, output = with_a_vote(*chosen)
    del output[stripped]
    assert submission(saved(notebook)).votes == {"saving": chosen[0]}


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["data", "metadata", "text/plain", STAMP, "first"]), inner
        )
    ),
    max_leaves=6,
)


@given(JSON)
def test_odd_cells_outputs_and_metadata_are_passed_over(odd):
    start = code("from helpers.caching import exercises as ex\nbegin(ex)", [odd])
    cells = [odd, start, {"cell_type": "code", "source": odd, "outputs": odd}]
    work = submission(saved({"cells": cells, "metadata": odd}))
    assert (work.lesson, work.votes, work.solved) == ("helpers.caching", {}, "")


@given(st.binary(max_size=30))
def test_any_bytes_get_a_reason(data):
    with pytest.raises(Unreadable):
        submission(data)


def test_the_lesson_and_edition_outlive_the_cell_of_imports():
    notebook = copy_of()
    notebook["cells"] = [cell for cell in notebook["cells"] if "begin(ex" not in text_of(cell)]
    assert submission(saved(notebook))[:2] == ("helpers.caching", latest_edition())


def test_a_solved_copy_is_known_after_an_edit_but_a_few_shared_answers_are_not_one():
    assert "7 of 8" in submission(saved(copy_of(solved=True, freeze="pass"))).solved
    short = {name: solved_cell(name) for name in ("sneaky", "review")}
    assert not submission(saved(copy_of(**short))).solved
    stamped = copy_of() | {"metadata": {STAMP: {"solved": True}}}
    assert submission(saved(stamped)).solved == "a --solved copy"


def test_a_file_in_a_windows_code_page_is_refused_with_the_cause():
    with pytest.raises(Unreadable, match=r"line \d+ is not in UTF-8. To mend it"):
        submission(saved(with_a_vote(OPTIONS[1])[0]).decode().encode("cp1252", "replace"))


def test_a_copy_with_only_the_cores_reference_answers_is_flagged():
    for lesson, outline in outlines().items():
        notebook = copy_of(outline.file[:2], solved=True)
        for step in outline.exercises:
            if step.optional:
                cell_of(notebook, step.name)["source"] = "pass"
        assert "looks like a --solved copy" in submission(saved(notebook)).solved, lesson


def test_a_notebook_of_a_later_edition_is_not_marked_on_this_ones_exercises():
    start = code("from helpers.caching import exercises as ex\nbegin(ex, edition=99)")
    with pytest.raises(Unreadable, match="edition 99"):
        submission(saved({"cells": [start]}))


def test_an_empty_zip_inside_the_zip_is_listed(tmp_path):
    (tmp_path / "all.zip").write_bytes(zipped({"empty.zip": zipped({})}))
    ((name, _, problem),) = hand_ins(tmp_path / "all.zip")
    assert name == "empty.zip" and "no notebook" in problem


def test_a_folder_and_its_zip_give_the_same_hand_ins(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "NOTEBOOK_BYTES", 100)
    notebook = b'{"cells": []}'
    files = {
        "week 1/zoë_1234_01_caching_pitfalls (1).IPYNB": notebook,
        "week 1/.ipynb_checkpoints/a-checkpoint.ipynb": notebook,
        "__MACOSX/week 1/._a.ipynb": b"\0",
        "five-prs-progress.jsonl": b"{}",
        "mailed.ipynb.txt": notebook,
        "own.zip": zipped({"inner/a.ipynb": notebook}),
        "syllabus.txt": b"Week 1",
        "01_caching_pitfalls.pdf": b"%PDF",
        "broken.zip": b"PK",
        "empty.ipynb": b"",
        "huge.ipynb": notebook + b" " * 100,
    }
    for name, content in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content)
    (tmp_path / "in.zip").write_bytes(zipped(files))
    found = sorted(hand_ins(tmp_path / "in"))
    assert found == sorted(hand_ins(tmp_path / "in.zip"))
    assert [name for name, data, _ in found if data == notebook] == [
        "mailed.ipynb.txt",
        "own.zip/inner/a.ipynb",
        "week 1/zoë_1234_01_caching_pitfalls (1).IPYNB",
    ]
    reasons = {name: problem for name, data, problem in found if not data}
    assert reasons.pop("syllabus.txt") == ""
    for reason, words in zip(
        reasons.values(), [".ipynb", "damaged", "empty", "limit"], strict=True
    ):
        assert words in reason


def test_a_zips_names_are_only_names(tmp_path):
    mac = zipped({"../up.ipynb": b"{}", "zoXXX.ipynb": b"{}"})
    (tmp_path / "in").mkdir()
    (tmp_path / "in/all.zip").write_bytes(mac.replace(b"zoXXX", "zoe\u0308".encode()))
    with contextlib.chdir(tmp_path / "in"):
        assert [each.name for each in hand_ins(Path("all.zip"))] == ["../up.ipynb", "zoë.ipynb"]
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "all.zip"]


def test_zips_within_zips_come_to_an_end(tmp_path):
    data = zipped({"a.ipynb": b"{}"})
    for _ in range(limits.ZIP_DEPTH):
        data = zipped({"more.zip": data})
    (tmp_path / "all.zip").write_bytes(data)
    assert ["deep" in each.problem for each in hand_ins(tmp_path / "all.zip")] == [True]
