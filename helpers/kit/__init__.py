"""Exercises, questions, explorers and figures. The kit knows no lesson."""

from helpers.kit.cases import Call, NotYet, Scenario, Seen
from helpers.kit.code import browse, diff, source
from helpers.kit.draw import Figure
from helpers.kit.exercise import Exercise, Mistake, Mistakes
from helpers.kit.explorer import Choice, Explorer, Slider
from helpers.kit.markup import Shown, table
from helpers.kit.question import Question
from helpers.kit.session import begin
from helpers.kit.standing import progress, start_afresh
from helpers.kit.verdict import Verdict

__all__ = [
    "Call",
    "Choice",
    "Exercise",
    "Explorer",
    "Figure",
    "Mistake",
    "Mistakes",
    "NotYet",
    "Question",
    "Scenario",
    "Seen",
    "Shown",
    "Slider",
    "Verdict",
    "begin",
    "browse",
    "diff",
    "progress",
    "source",
    "start_afresh",
    "table",
]
