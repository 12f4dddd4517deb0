"""Exercises, questions, explorers and figures. The kit knows no lesson."""

from helpers.kit.cases import Call, NotYet, Scenario, Seen
from helpers.kit.code import diff, source
from helpers.kit.draw import Figure
from helpers.kit.exercise import Exercise, Mistake, progress
from helpers.kit.explorer import Choice, Explorer, Slider
from helpers.kit.markup import Shown, table
from helpers.kit.question import Question
from helpers.kit.verdict import Verdict

__all__ = [
    "Call",
    "Choice",
    "Exercise",
    "Explorer",
    "Figure",
    "Mistake",
    "NotYet",
    "Question",
    "Scenario",
    "Seen",
    "Shown",
    "Slider",
    "Verdict",
    "diff",
    "progress",
    "source",
    "table",
]
