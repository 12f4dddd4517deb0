"""The predictions of lesson 1."""

from helpers.kit import Question

edit_first = Question(
    "You make a layer, set `layer.strides = 2`, and only then call it for the first time. "
    "How many outputs come back?",
    {
        "6: the edit is ignored again": "That would follow if the stride were fixed in the "
        "constructor. Run the next cell to see when it is fixed.",
        "3: this time the edit counts": "Something happens at the first call.",
        "None: it raises an error": "Assigning to an attribute is ordinary Python, and Keras "
        "does not object to it at any time.",
    },
    answer="3: this time the edit counts",
)

new_weights = Question(
    "You call a layer, double its weights, and call it again on the same input. What comes back?",
    {
        "The same numbers as before": "That would follow if the layer stored its outputs or its "
        "weights. But training changes the weights at every step, and training works.",
        "An error": "Training assigns new weights at every step, so this has to be allowed.",
        "Doubled numbers": "The weights are read at every call, or no model could ever learn.",
    },
    answer="Doubled numbers",
)

saved_model = Question(
    "Our first layer says that its stride is 2, yet gives 6 outputs. You save it and load it "
    "again. How many outputs does the loaded layer give?",
    {
        "3: it follows the saved settings": "A file holds settings and weights, not the snapshot.",
        "6: loading gives back the same layer": "We would hope so. But a file holds only settings "
        "and weights, and the loaded layer takes a new snapshot at its own first call.",
        "None: saving notices the conflict": "Saving reads the live settings and never looks at "
        "the snapshot, so it sees no conflict.",
    },
    answer="3: it follows the saved settings",
)

which_call = Question(
    "A TensorFlow 2.2 layer with dilation 2 is called on lengths 8, 9 and 8. Which call fails?",
    {
        "None of them": "That was the intention. Look for the line that updates `_build_length`.",
        "The second, on length 9": "That is how 2.0 fails. In 2.2, 9 differs from 8, so this call "
        "gets a new op.",
        "The third, on length 8 again": "The second call replaced the op, but `_build_length` "
        "still says 8.",
    },
    answer="The third, on length 8 again",
)

saving = Question(
    "In real Keras, a very small convolution took about 70 microseconds a call. How much of that "
    "did the snapshot save?",
    {
        "Under 1%": "It spared the layer a few attribute reads, and no arithmetic.",
        "About 10%": "Less than that. Look again at what was stored: three settings, and none of "
        "the arithmetic.",
        "About half": "That would need a cache of something costly, such as a compiled kernel. "
        "This one held three settings.",
    },
    answer="Under 1%",
)

what_next = Question(
    "The change is correct, the code is shorter, and the cost is too small to matter. "
    "How long did it stay in Keras?",
    {
        "Hours": "It landed at 11:05 and was undone at 14:55.",
        "Months": "It never reached a release in this form. Read on.",
        "Years": "The idea has lasted that long, but this commit did not. Read on.",
    },
    answer="Hours",
)

still_stored = Question(
    "Read the end of the new `call` (stop 4). Which argument of the op still comes from a stored "
    "copy of a setting?",
    {
        "The strides": "Those are read from `self.strides` at each call. Making a list of them "
        "changes only their type.",
        "The data format": "Line 242 passes `_tf_data_format`, which `__init__` works out once, "
        "on lines 160 and 161. The pull request removed two stored values, and not all of them.",
        "The padding": "`tf_padding` is a local variable, worked out from `self.padding` a few "
        "lines above. Look for a name that begins with `self._`.",
        "None of them": "That is true of our model. The real op takes two more arguments: look "
        "at the last of its lines for a name that begins with `self._`.",
    },
    answer="The data format",
)

tracing = Question(
    "You trace a layer on length 8, set its stride to 2, then call the traced function on "
    "lengths 8, 9 and 8. Which calls use the new stride?",
    {
        "All three": "The layer has no snapshot now, but each graph is one.",
        "Only the call on length 9": "A new length is a miss, and only a miss reads the settings.",
        "The last two": "Tracing length 9 adds a graph. It does not replace the one for length 8.",
        "None of them": "There is no graph for length 9 yet, so that call has to make one.",
    },
    answer="Only the call on length 9",
)
