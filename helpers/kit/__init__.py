"""Exercises, questions, explorers and figures. The kit knows no lesson."""

from helpers.kit.cases import Call, NotYet, Scenario, Seen
from helpers.kit.code import browse, diff, source
from helpers.kit.draw import Figure
from helpers.kit.exercise import Exercise, Mistake, Mistakes
from helpers.kit.explorer import Choice, Explorer, Slider
from helpers.kit.markup import Shown, table
from helpers.kit.pytorch import in_pytorch
from helpers.kit.question import Question
from helpers.kit.real.change import RealChange
from helpers.kit.real.find_line import FindLine
from helpers.kit.session import begin
from helpers.kit.standing import progress, start_afresh
from helpers.kit.verdict import Verdict

__all__ = [
    "Call",
    "Choice",
    "Exercise",
    "Explorer",
    "Figure",
    "FindLine",
    "Mistake",
    "Mistakes",
    "NotYet",
    "Question",
    "RealChange",
    "Scenario",
    "Seen",
    "Shown",
    "Slider",
    "Verdict",
    "begin",
    "browse",
    "diff",
    "in_pytorch",
    "progress",
    "source",
    "start_afresh",
    "table",
]
