"""The predictions of notebook 00."""

from helpers.kit import Question

stride_two = Question(
    "A kernel of 3 weights slides along 7 values, two places at a time. How many outputs?",
    {
        "3": "The windows start at the first, third and fifth values.",
        "4": "A fourth window would start at the seventh value and run off the end.",
        "5": "That is the count for one place at a time. Every second one of those is skipped.",
    },
    answer="3",
)

which_hunk = Question(
    "Which hunk makes the test `assert count_windows(7, 3) == 5` pass?",
    {
        "The first, in describe": "That one mends the spelling of a comment. Python ignores "
        "comments, so the code does just what it did.",
        "The second, in count_windows": "The windows start at 0, 1, 2, 3 and 4. The last start is "
        "4, but counting from 0 makes that five windows.",
        "It needs both": "The test never calls `describe`, and that hunk changes only a comment.",
    },
    answer="The second, in count_windows",
)
