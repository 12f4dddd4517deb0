"""The predictions of lesson 1, and its lines to find."""

from helpers.aliases import forward
from helpers.caching.real import change
from helpers.kit import Question

__getattr__ = forward(__name__)

edit_first = Question(
    "You make a layer, set `layer.strides = 2`, and only then call it for the first time. "
    "How many outputs come back?",
    {
        "6: the edit is ignored again": "That would follow if the stride were fixed when the "
        "layer is made. It is fixed later than that.",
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
        "3: it follows the saved settings": "A file holds settings and weights, and no stored op.",
        "6: loading gives back the same layer": "We would hope so. But a file holds only settings "
        "and weights, and the loaded layer stores a new op at its own first call.",
        "None: saving notices the conflict": "Saving reads the current settings and never looks at "
        "the stored op, so it sees no conflict.",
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
    "In real Keras on our CPU, a very small convolution took about 70 microseconds a call. How "
    "much of that did the stored op save?",
    {
        "Under 1%": "It spared the layer a few attribute reads, and no arithmetic.",
        "About 10%": "Less than that. Look again at what was stored: three settings, and none of "
        "the arithmetic.",
        "About half": "That would need a cache of something costly, such as compiled code. "
        "This one held three settings.",
    },
    answer="Under 1%",
)

what_next = Question(
    "The change is correct, the code is shorter, and the cost is too small to matter. "
    "How long did it stay in Keras?",
    {
        "Hours": "It landed at 11:05 and was undone at 14:55.",
        "Months": "It never reached a release in this form.",
        "Years": "The idea has lasted that long, but this commit did not.",
    },
    answer="Hours",
)

flag_first = Question(
    'You make a layer with valid padding, set `layer.padding = "causal"`, and only then call it '
    "for the first time, on 8 inputs. A causal layer should give 8 outputs. How many come back?",
    {
        "8: an edit before the first call counts": "That was true of the stride, which only "
        "`build` reads. Which method stores the flag, and when does that method run?",
        "6: the edit is ignored": "The flag was stored before the edit, so no zeros are added.",
        "None: the op rejects causal padding": "It would, but it never sees that word: "
        "`op_padding()` hands it valid.",
    },
    answer="6: the edit is ignored",
)

old_stride = change.find_line(
    "In the old code, a stride that you set after the first call is ignored. Which statement took "
    "the copy that then goes stale?",
    hunks="BC",
    side="before",
    right={
        228: "This line reads the setting, and it is in `build`, so it runs only once. Lines "
        "234-240 then store its copy inside the op. Nothing in `call` reads the setting again.",
        234: "This is your `freeze`. It stores the copy that line 228 took, and both are in "
        "`build`, so they run only once. Nothing in `call` reads the setting again.",
    },
    wrong={
        227: "That takes a copy of another setting, which goes stale in the same way. Look for "
        "the stride.",
        246: "That uses the other stored value, the flag, which has nothing to do with the stride.",
        249: "This is where the stale stride takes effect, but the copy was taken earlier. This "
        "line never looks at the setting.",
    },
)

new_stride = change.find_line(
    "In the new code, that same edit takes effect. Which statement sees the new stride?",
    hunks="C",
    side="after",
    right={
        236: "It reads the stride from the layer and hands it straight to TensorFlow. It is in "
        "`call`, so it does that for every input, and there is no copy to go stale.",
    },
    wrong={
        219: "Being inside this method is what makes the statement run every time. But which "
        "statement in it reads the stride?",
        223: "This reads a current setting, where the old code read the flag. But that setting is "
        "the padding.",
        225: "The number of zeros depends on the kernel and the dilation, and not on the stride.",
    },
)

new_weights_line = change.find_line(
    "In the old code, new weights do take effect after the first call. Which statement explains "
    "that?",
    hunks="BC",
    side="before",
    right={
        249: "The kernel is read from the layer and handed to the stored function at every call, "
        "so the current weights are always the ones used.",
    },
    wrong={
        234: "The kernel is not among the arguments that are filled in here, so it cannot go "
        "stale. But where does the op get it from?",
    },
)

stale_comment = change.find_line(
    "One comment made sense while its line was in `build`, and is now misleading. Which?",
    hunks="C",
    side="after",
    right={
        226: "It sends the reader to `call` for the causal zeros. But it is now inside `call`, one "
        "line below them.",
    },
    wrong={224: "This comment moved too, but it still describes the line below it."},
)

tracing = Question(
    "You trace a layer on length 8, set its stride to 2, then call the traced function on "
    "lengths 8, 9 and 8. Which calls use the new stride?",
    {
        "All three": "The layer stores nothing now, but each graph holds a copy of its settings.",
        "Only the call on length 9": "A new length is a miss, and only a miss reads the settings.",
        "The last two": "Tracing length 9 adds a graph. It does not replace the one for length 8.",
        "None of them": "There is no graph for length 9 yet, so that call has to make one.",
    },
    answer="Only the call on length 9",
)
