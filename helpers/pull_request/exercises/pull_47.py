"""Pull request 47: remember each module's parameters."""

from helpers.pull_request import solutions
from helpers.pull_request.reviews import Review

pull_47 = Review(
    name="pull_47",
    number=47,
    title="Remember each module's parameters",
    solutions=solutions,
    defines="review_47",
    hints=[
        "List everything that the result of `parameters()` depends on. Then list the ways in "
        "which a user can change each of those.",
        "Which of those changes go through this module's `__setattr__`, or its `append`? The "
        "README says what users may do.",
        "Call `parameters()`, and then replace a layer as you would to train on new classes. Or "
        "change a module that lies inside another.",
    ],
    why=(
        "The stored list depends on every module inside this one, and the patch hears of only "
        "some changes."
    ),
)
