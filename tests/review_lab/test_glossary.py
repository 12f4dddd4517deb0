import re
from collections import Counter

from tools.sources import NOTEBOOKS, chosen, prose, read_source

TEXT = (NOTEBOOKS.parent / "docs" / "glossary.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| \*\*(.+?)\*\* \| .+ \| ([\d, ]+) \|$", TEXT, re.M)


def test_each_term_occurs_in_the_notebooks_that_its_row_names():
    assert len(ROWS) == TEXT.count("\n| **") > 0
    missing = []
    for number in sorted({number for _, numbers in ROWS for number in numbers.split(", ")}):
        cells = prose(read_source(chosen([number])[0]))
        words = " ".join(word for cell in cells for word in cell.source.split())
        for term in [term for term, numbers in ROWS if number in numbers]:
            if not re.search(rf"\b{re.escape(term)}(s|es|ed|ing)?\b", words, re.I):
                missing.append((term, number))
    assert not missing


def test_words_with_several_meanings_come_first_and_the_rest_are_in_order():
    meanings = Counter(term for term, _ in ROWS)
    assert (meanings["kernel"], meanings["handle"], meanings["stride"]) == (3, 2, 2)
    single = [term for term in meanings if meanings[term] == 1]
    assert [term for term, _ in ROWS[-len(single) :]] == sorted(single, key=str.lower)
