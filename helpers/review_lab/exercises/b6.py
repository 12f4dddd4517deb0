"""Review a patch: recent files."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import words

b6 = review(
    name="b6",
    title="Recent files",
    entry="Menu.open",
    takes=[words],
    example=["map", "notes", "map", "budget"],
    hint="List the ways in which opening one file can change the names in the menu. Follow the "
    "width through each of them, in both versions.",
    line="if len(name) > self.width:",
    lesson=1,
    why="The stored width comes from every name in the menu, but the `if` notices only a name "
    "that arrives. When the longest one drops out, the width goes stale.",
)
