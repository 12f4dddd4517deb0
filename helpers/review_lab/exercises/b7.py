"""Review a patch: the forgiving shell."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import words

b7 = review(
    name="b7",
    title="The forgiving shell",
    entry="Shell.enter",
    takes=[words],
    example=["lost", "mv", "lost"],
    hint="The same word can come twice. Follow each of its two calls through the new `enter`, "
    "and note where every part of the result comes from.",
    line="if word not in self.known:",
    lesson=3,
    why="The search finds a command and how far off it is, but the cache keeps only the "
    "command. On a hit, 0 stands in for the part that was dropped, so a wild guess is run.",
)
