"""One lesson's pull request, ready to be shown and asked about."""

from collections.abc import Mapping
from dataclasses import dataclass

from helpers.arguments import one_of
from helpers.kit.live import show_live
from helpers.kit.real.find_line import FindLine
from helpers.kit.real.hunks import SIDES, Hunk, RealFile, files_of, read_hunks
from helpers.kit.real.panel import Panel, Shelf
from helpers.kit.real.table import Texts, as_text, noted, table
from helpers.notebooks.manifest import outlines
from helpers.recorded import data_file

FILE = "hunks.json"
ANOTHER_ROW = "That statement does something else. Read the question again, and try another row."


@dataclass(frozen=True, repr=False)
class HunkView:
    """Before beside after. It displays itself."""

    hunk: Hunk
    shelf: Shelf

    def __repr__(self) -> str:
        return f"{self.hunk.title}\n{as_text(list(self.hunk.sides.values()))}\n{self.hunk.note}"

    def html(self, texts: Texts | None = None) -> str:
        return noted(self.hunk.title, table(list(self.hunk.sides.values()), texts), self.hunk.note)

    def _ipython_display_(self) -> None:
        needed = {side.file for side in self.hunk.sides.values()}
        still = {"text/html": self.html(), "text/plain": repr(self)}
        show_live(Panel(self.shelf, needed, self.html), still)


class RealChange:
    """The hunks in `helpers/LESSON/data/hunks.json`."""

    def __init__(self, lesson: str) -> None:
        self.hunks = read_hunks(data_file(lesson, FILE))
        self.shelf = Shelf(files_of(self.hunks))

    def hunk(self, name: str) -> HunkView:
        """One hunk of the real change, by its letter."""
        return HunkView(self.hunks[one_of("name", name, self.hunks)], self.shelf)

    def find_line(
        self,
        prompt: str,
        *,
        hunks: str,
        side: str,
        right: Mapping[int, str],
        wrong: Mapping[int, str],
    ) -> FindLine:
        """A task on one side of some hunks, such as "BC". Replies go by a row's first line."""
        sides = [self.hunks[name].sides[one_of("side", side, SIDES)] for name in hunks]
        rows = [row for each in sides for row in each.rows if not row.fold]
        names = {row.first: row.name for row in rows}
        replies = {**wrong, **right}
        if len(names) < len(rows) or not replies.keys() <= names.keys():
            raise ValueError(f"Lines {list(replies)} must each begin one open row of {hunks}.")
        options = {name: replies.get(first, ANOTHER_ROW) for first, name in names.items()}
        answers = [names[first] for first in right]
        return FindLine(prompt, options, answers[0], frozenset(answers), sides, self.shelf)


def course_files() -> list[RealFile]:
    """The real files of every lesson."""
    paths = [data_file(lesson.removeprefix("helpers."), FILE) for lesson in outlines()]
    return [file for path in paths if path.exists() for file in files_of(read_hunks(path))]
