"""Review a patch: dictation."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import words

b5 = review(
    name="b5",
    title="Dictation",
    entry="Note.hear",
    takes=[words],
    example=["buy", "milk", "undo", "tea"],
    hint="After each word, write down `self.words` and what is in `self.history`. When does each"
    " `lambda` run, and what does it read then?",
    line="self.history.append(lambda: self.words[:-1])",
    lesson=5,
    why="Each `lambda` runs later than it is written, but finds what it needs. One keeps the "
    "cleared list alive, and nothing writes to that list meanwhile. The other runs only "
    "after every later step has been undone.",
)
