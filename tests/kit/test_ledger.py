import json
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

from hypothesis import given, strategies as st

from helpers.kit.ledger import EVERY_LESSON, Ledger


def test_two_kernels_at_once_lose_nothing(tmp_path):
    def work(who):
        mine = Ledger(tmp_path / "file")
        for i in range(100):
            mine.add("lesson", "exercise", f"{who}{i}", "passed")

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, "ab"))
    assert len(Ledger(tmp_path / "file").history("lesson", "exercise")) == 200


@given(st.binary(max_size=40) | st.sampled_from([b"[" * 5000, b"7", b'{"version": 2}', b"{}"]))
def test_damage_is_left_in_place_and_costs_no_other_line(tmp_path_factory, damage):
    path = tmp_path_factory.mktemp("ledger") / "file"
    Ledger(path).add("lesson", "choice", "first", "Zoë's <b>")
    before = path.read_bytes() + damage
    path.write_bytes(before)
    Ledger(path).add("lesson", "choice", "second", "B")
    assert Ledger(path).history("lesson", "choice") == {"first": ["Zoë's <b>"], "second": ["B"]}
    assert path.read_bytes().startswith(before)


def test_a_file_saved_again_by_an_editor_still_reads(tmp_path):
    entry = {"version": 1, "lesson": "lesson", "kind": "exercise", "name": "a", "value": "passed"}
    (tmp_path / "file").write_text(json.dumps(entry) + "\r\n", encoding="utf-8-sig")
    assert Ledger(tmp_path / "file").latest("lesson", "exercise", "a") == "passed"


def test_what_cannot_be_written_is_held_and_written_later(tmp_path):
    path = tmp_path / "not yet" / "file"
    ledger = Ledger(path)
    ledger.add("lesson", "exercise", "a", "passed")
    assert "cannot be written" in ledger.trouble and ledger.latest("lesson", "exercise", "a")
    path.parent.mkdir()
    ledger.add("lesson", "exercise", "b", "passed")
    assert not ledger.trouble and list(Ledger(path).history("lesson", "exercise")) == ["a", "b"]


def test_a_fresh_start_covers_one_lesson_or_all():
    ledger = Ledger(None)
    for lesson in "ab":
        ledger.add(lesson, "exercise", "x", "passed")
    ledger.add("a", "afresh")
    assert not ledger.history("a", "exercise") and ledger.history("b", "exercise")
    ledger.add(EVERY_LESSON, "afresh")
    assert not ledger.history("b", "exercise")


def test_the_file_is_parsed_again_only_when_it_has_changed(tmp_path, monkeypatch):
    mine, other = Ledger(tmp_path / "file"), Ledger(tmp_path / "file")
    mine.add("lesson", "exercise", "a", "passed")
    parsed = Mock(wraps=json.loads)
    monkeypatch.setattr(json, "loads", parsed)
    for _ in range(5):
        assert mine.latest("lesson", "exercise", "a") == "passed"
    assert parsed.call_count == 1
    other.add("lesson", "exercise", "a", "not yet")
    assert mine.latest("lesson", "exercise", "a") == "not yet"


def test_a_folder_that_cannot_be_written_in_is_known_before_the_first_verdict(tmp_path):
    good, bad = Ledger(tmp_path / "file"), Ledger(tmp_path / "absent" / "file")
    good.try_writing()
    bad.try_writing()
    assert not good.trouble and not list(tmp_path.iterdir())
    assert "cannot be written" in bad.trouble
