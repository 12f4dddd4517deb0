"""The prediction of notebook 00."""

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
