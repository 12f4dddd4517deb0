"""Finding notebooks, and what the build works out for them."""

import pytest

from helpers import notebooks
from tools.minutes import core_minutes, section_minutes
from tools.sources import SOURCES, built_path, read_source

SOURCE = f"""# %% [markdown]
# # About {{minutes}} minutes, ending in {{ex.last}}
#
# ## Part. One
#
# {"word " * 250}
#
# ### Exercise. First

# %%
ex.first.check(1)

# %%
explorers.one()

# %% [markdown]
# ## Optional: more
#
# ### Exercise. Last

# %%
ex.last.check(2)

# %%
questions.why
"""


def test_numbers_and_minutes_are_worked_out(tmp_path):
    (tmp_path / "07_x.py").write_text(SOURCE, encoding="utf-8")
    notebook = read_source(tmp_path / "07_x.py")
    assert section_minutes(notebook) == {"Opening": 0, "Part 1. One": 8, "Optional: more": 5}
    assert core_minutes(notebook) == 8
    opening = "# About 8 minutes, ending in Exercise 2\n\n## Part 1. One (8 minutes)"
    assert notebook.cells[0].source.startswith(opening)


def test_a_mention_of_an_absent_exercise_stops_the_build(tmp_path):
    (tmp_path / "07_x.py").write_text(SOURCE.replace("ex.last}", "ex.lost}"), encoding="utf-8")
    with pytest.raises(ValueError, match="ex.lost"):
        read_source(tmp_path / "07_x.py")


def test_the_notebooks_are_those_that_have_sources():
    assert notebooks.originals() == list(map(built_path, SOURCES))
