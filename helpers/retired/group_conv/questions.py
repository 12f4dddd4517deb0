"""Questions of the second edition."""

from helpers.kit import Question

old_gradient = Question(
    "The old gradient operator had a loop over groups too, with the same offsets as the "
    "forward one. Read its constructor at stop 5, or guess if you have no network. What did a "
    "grouped layer get from it?",
    {
        "Wrong gradients, for a batch of two or more": "That is what the forward loop did, but a "
        "loop has to run to do harm. What does the constructor require of the group count?",
        "Right gradients, since it went image by image": "The constructor settles the matter "
        "before any image arrives. What does it require of the group count?",
        "Nothing: the operator refused the layer": "The constructor insisted on one group, so the "
        "grouped branch was dead code. The pull request removes both, so it lifts one limit as "
        "well as adding one.",
    },
    answer="Nothing: the operator refused the layer",
)
