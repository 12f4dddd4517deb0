"""The predictions of notebook 07."""

from helpers.kit import Question

no_first_prediction = Question(
    "We make the same layer and load the same new weights, but leave out the prediction before the "
    "load. What does the one remaining prediction give?",
    {
        "0.8, from the new weights": "The layer has to be used before the load for the fault to "
        "show.",
        "0.6, from the old weights": "That would mean that the load itself fails. But we "
        "have seen that the weights are [4, 3] after it.",
        "An error, since the layer has never been called": "A layer needs no first call. It has "
        "its weights from the moment that it is made.",
    },
    answer="0.8, from the new weights",
)

which_fix = Question(
    "Each of these changes would make our small case give 0.8. Which will the maintainer accept?",
    {
        "Take the cache out of the layer": "That is safe, and sometimes it is the right thing to "
        "propose. But Sprig's README promises that prediction does not repeat this work, so it "
        "would mend one promise by breaking another.",
        "Have load_state clear the cache of each layer that it loads": "Then `load_state` must "
        "know of every cache in every kind of layer. And if two layers share one parameter, "
        "loading one of them leaves the other stale.",
        "Have load_state count its change in the parameter's version": "Then `load_state` keeps "
        "the rule that the cache relies on. Every cache that watches `version` is mended at "
        "once, including those that nobody has written yet.",
    },
    answer="Have load_state count its change in the parameter's version",
)
