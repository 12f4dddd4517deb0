"""Review a patch: the ticket gate."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import LONGEST, list_of, whole, words

b4 = review(
    name="b4",
    title="The ticket gate",
    entry="display",
    takes=[list_of(words), whole(0, LONGEST)],
    example=[(["go", "wait", "no entry", "try again", "closed"], 2)],
    hint="Write down `rom` for the messages in the comment, under both versions. What is handed "
    "to `load` in each?",
    line="page, place = divmod(number, 4)",
    lesson=4,
    why="The messages are stored compressed, but showing one now means decoding its whole page. "
    "The peak grows from one message to four, and the gate has no more memory than before.",
)
