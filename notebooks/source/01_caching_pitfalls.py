# %% [markdown]
# # 1. Stale caches: the layer that ignored you
#
# Here is a convolution layer from Keras, the library for building neural networks on top of
# TensorFlow, as it behaved in June 2021. We call it, change its stride from 1 to 2, and call it
# again. A stride of 2 skips every second window, so it should halve the number of outputs.

# %%
import numpy as np

from helpers.caching import conv1d

DIGITS = [1, 10, 100]  # the kernel
x = np.arange(1, 9)

layer = conv1d("before", DIGITS)  # the layer as it was before the pull request
print("stride 1:", layer(x))
layer.strides = 2
print("stride 2:", layer(x))

# %% [markdown]
# Six outputs both times, and no error. The layer ignored us.
#
# To save time, a program often works something out once, stores it, and uses it again. The stored
# value is called a **cache**. The danger is that the program may go on using it after the things
# that it was worked out from have changed. The value is then **stale**, and nothing says so,
# because a stale value looks like any other. That is what happened here, and it is the whole idea
# of this lesson.
#
# We will re-live [keras-team/keras #14855](https://github.com/keras-team/keras/pull/14855), the
# pull request that took this cache out. In about {minutes} minutes you will be able to:
#
# - work out what a cache holds, from its behaviour alone;
# - write a test that finds stale values without being told where to look;
# - fix a stale cache in two ways, and choose between them;
# - find the fault and the fix in the real pull request.
#
# The layer above is not Keras itself. It is our **model** of it: a small imitation in NumPy, which
# we have checked against the real thing. The next cell imports the rest of what we need. (Coming
# back after a break? Select the cell that you reached, and choose
# *Run > Run All Above Selected Cell*. If an import fails, the first cell of notebook 00 says why.)

# %%
from helpers.caching import CachingConv1D, Call, Conv1D, Conv1DAfter, Conv1DBefore, Edit
from helpers.caching import VERSIONS, convolution, fresh, outcome, random_histories, shrink
from helpers.caching import exercises as ex, explorers, figures, questions, real
from helpers.kit import begin, browse, diff, in_pytorch, progress, source, table

begin(ex, edition=3)

# %% [markdown]
# ## Part. What should have come out?
#
# To spot a wrong answer we must be able to read a right one. That is why our kernel is
# `[1, 10, 100]`. The first window holds 1, 2 and 3, and gives 1×1 + 2×10 + 3×100 = 321. So the
# digits of an output, read from right to left, are the inputs that went into it.
#
# The layer has three **settings**, which decide where its windows fall. You met all three in
# notebook 00. `strides` is how far the window moves at each step. `dilation_rate` is how far apart
# the weights are. `padding` says where zeros are added to the input, and Keras gives it by name:
#
# - `"valid"` adds no zeros. Eight inputs have room for six windows.
# - `"same"` adds zeros at both ends. At stride 1, eight inputs then give eight outputs.
# - `"causal"` adds as many zeros, but puts them all in front.
#
# Why would anyone want them all in front? Suppose that the inputs are a week's temperatures, and
# each output is a forecast made on that day. It must not read tomorrow's temperature. With the zeros
# in front, each window *ends* on its own day, so it reads only that day and earlier ones.
#
# Set the stride to 2 below, to see the answer that we did not get. Then put it back, and try causal
# padding.

# %% [markdown] tags=["point"]
# ### A layer with three settings
#
# - The kernel `[1, 10, 100]` spells out its inputs: 1, 2, 3 gives **321**.
# - `strides` is the window's step. `dilation_rate` is the gap between weights.
# - `padding` adds zeros: none (`"valid"`), at both ends (`"same"`), or all in front (`"causal"`), so that no output reads the future.
#
# ---
# Ask what stride 2 should have given. Expect 321, 543, 765. Then show it on the next slide.

# %% [markdown] tags=["point"]
# ### What should have come out
#
# ---
# Set the stride to 2, and compare it with the six outputs that we got. Then ask what the first
# causal output will be, at stride 1. Expect 100, from two zeros and the 1.

# %% tags=["slide"]
explorers.windows()

# %% [markdown]
# ## Part. What did the layer keep?
#
# At stride 2 we should have had 321, 543 and 765. We got the answer for stride 1, so the layer has
# kept something from before our edit. What did it keep, and when did it store it? We can find out
# without reading its code, by two experiments. Choose an answer before you run each one.

# %% [markdown] tags=["point"]
# ### Two experiments
#
# - After a call, we set `layer.strides = 2`. We got 6 outputs, where 3 were right.
# - So the layer has stored something: a **cache**, which has gone **stale**.
# - *When* did it store it? And *what* did it store?
#
# ---
# Ask the room to design an experiment for each question before you show ours. Expect "edit before calling", and "change something else".

# %%
questions.edit_first

# %%
unused = conv1d("before", DIGITS)
unused.strides = 2
print(unused(x))

# %% [markdown]
# Three outputs: this time the edit counted. So the stride is not fixed when the layer is made. It is
# fixed at the first call. Now for the second experiment.

# %%
questions.new_weights

# %%
trained = conv1d("before", DIGITS)
print("first call: ", trained(x))
trained.kernel = 2 * trained.kernel
print("second call:", trained(x))

# %% [markdown] tags=["point"]
# ### The layer stores its settings, in an op
#
# - It notices new weights, and an edit before the first call. It misses a later edit.
# - It hands its arithmetic to a function, an **op**: `convolution(x, kernel, strides, padding,
#   dilation_rate)`.
# - The last three arguments seldom change. So it fills them in once, and stores the result.
#
# ---
# Ask why the weights are not filled in too. Expect "training changes them at every step".

# %% [markdown]
# The new weights counted too. So the layer has not stored its outputs, and it has not stored its
# weights. It has stored its stride, and as we shall see, its other settings too.
#
# Why would a layer do that? A Keras layer does no arithmetic itself. It hands the work to a plain
# function in TensorFlow, called an **op** (short for operation). Ours is
# `convolution(x, kernel, strides, padding, dilation_rate)`.
#
# Think of a training run, which calls the layer a million times. The input is new at every call,
# and so are the weights. But the last three arguments are the same each time, and the real layer
# has a little work to do to put them in the form that TensorFlow wants. It seems wasteful to repeat
# that. So the layer fills those three arguments in once, and stores the resulting function, which
# needs only `x` and `kernel`. Let us make such a function.
#
# ### Exercise. Take a snapshot
#
# Write `freeze(layer)`. It returns a function `op(x, kernel)` that runs `convolution` with the
# settings that `layer` had *when `freeze` was called*, whatever happens to the layer later. The padding will be
# `"valid"` or `"same"`. (About 3 lines.)


# %%
def freeze(layer):
    """A function op(x, kernel) with layer.strides, .padding and .dilation_rate frozen in.

    For a layer with strides=2, freeze(layer)([1, 2, 3, 4, 5], DIGITS) is [321, 543].
    """
    return ...


ex.freeze.check(freeze)

# %% [markdown]
# Where should the layer do its freezing? A Keras layer has two main methods. `call` runs for every
# input. `build` runs only once, just before the first `call`. It waits until then because its main
# job is to create the weights, and their shape depends on how many channels the input has.
#
# So `build` is the natural place for work that is done once. Below, `Conv1D` is a bare layer that
# holds the kernel and the settings, and runs these two methods at the right times. We put your
# `freeze` in `build`.

# %%
freeze = ex.freeze.use()


class MyConv1D(Conv1D):
    def build(self, length):  # the length of the first input, which we do not need
        self.op = freeze(self)

    def call(self, x):
        return self.op(x, self.kernel)


mine = MyConv1D(DIGITS)
print("stride 1:", mine(x))
mine.strides = 2
print("stride 2:", mine(x))

# %% [markdown]
# You have made the bug yourself, out of two reasonable steps. Here is how it comes about.
#
# At the first call, `build` runs. It reads `strides`, finds 1, and stores an op with that 1 inside
# it. There are now two copies of the stride: the layer's attribute, and the one inside the op.
#
# Then we assign `strides = 2`. That changes the attribute. Nothing tells the op, which still holds 1.
#
# At the second call, `build` does not run, because it has run before. Only `call` runs, and `call`
# never looks at the attribute. It uses the op, and so it convolves with a stride of 1.
#
# This explains both experiments as well. A stride that is set before the first call counts, because
# `build` has yet to read it. New weights count, because `call` reads `self.kernel` every time.

# %% [markdown] tags=["point"]
# ### Two copies of the stride
#
# - `build` runs once, at the first call. It stores an **op**: the convolution function, with the settings filled in.
# - `layer.strides = 2` changes the attribute. Nothing tells the op.
# - `call` uses the op, and never reads the attribute. It does read the weights.
#
# ---
# Ask someone to explain both experiments from these three lines. Expect "build had not run yet", and "the kernel is passed at each call".

# %% [markdown]
# ## Part. How wrong can it get?
#
# The layer from the first cell is yours with one addition: it supports causal padding. TensorFlow's
# op knows only `"valid"` and `"same"`. So for causal padding, the layer must do two things:
#
# 1. Put the zeros in front of the input itself. `pad_causal(x)` does that.
# 2. Tell the op `"valid"`, so that the op adds no more. `op_padding()` gives `"valid"` in place of
#    `"causal"`, and otherwise gives the padding unchanged.
#
# Here is its code. `partial(f, a=1)` is Python's way to make a copy of the function `f` with `a`
# filled in, so it does the job of your `freeze`. The words after colons and arrows, such as
# `: Array`, only name types. Look for the two lines that store something on `self`.

# %% [markdown] tags=["point"]
# ### Causal padding is the layer's own job
#
# - The op knows only `"valid"` and `"same"`.
# - For `"causal"`, the layer adds the zeros itself (`pad_causal`), and tells the op `"valid"` (`op_padding`).
# - On the next slide: which lines store something, and when does each run?
#
# ---
# Ask why the layer must not tell the op `"same"`. Expect "the op would add zeros of its own".

# %% [markdown] tags=["point"]
# ### Which lines store something?
#
# ---
# `partial` fills in arguments, as their `freeze` did. Ask for each line that assigns to `self`, and
# when it runs. Expect the op, in `build`. Wait for the second: `_is_causal`, in `__init__`.

# %% tags=["slide"]
source(Conv1DBefore)

# %% [markdown]
# One is the op. The other is easy to miss: `_is_causal`, a flag that says whether to add the zeros.
# It is only a yes or a no, but it is worked out from a setting and then stored. So it is a cache too.

# %%
questions.flag_first

# %% [markdown] tags=["point"]
# ### Two caches, filled at two times
#
# ---
# Time runs to the right. Ask why an edit before the first call is safe for the stride, and too late
# for the padding. Expect "the flag is stored sooner, in `__init__`".

# %% tags=["slide"]
figures.stored_when()

# %% [markdown]
# Read the picture from left to right. The flag is stored in `__init__`, which runs when the layer is
# made. The padding is `"valid"` then, so the flag is `False`, and it stays `False` after our edit.
# No zeros are ever added, and we get 6 outputs where we should get 8.
#
# The op is stored later, in `build`, and goes stale only when we edit the stride after that. So the
# layer has two caches, filled at two different times. An edit before the first call is safe for one
# of them, and already too late for the other.
#
# It can get stranger, because some of the layer's code does read the current settings. `pad_causal`
# is such code. It adds one zero for each place that the window reaches back: 2 zeros at dilation 1,
# and 4 at dilation 2. So let us make a causal layer, call it, and then set its dilation to 2.

# %% [markdown] tags=["point"]
# ### Half of the layer can be up to date
#
# - `pad_causal` reads the current dilation: 2 zeros at dilation 1, and 4 at dilation 2.
# - Call a causal layer on 8 inputs. Set its dilation to 2, and call it again. How many outputs?
#
# . . .
#
# - It adds 4 zeros, but the stored op still has dilation 1.
#
# ---
# Ask how many outputs the old settings give, and how many the new. Expect 8 both times. Then take
# guesses before you show the last line.

# %% [markdown] tags=["point"]
# ### Ten outputs, which is right for no setting
#
# ---
# Ask which part of the picture is new, and which is stale. Expect "the four zeros are new, and the
# window is stale". A window 3 wide fits along 12 values in 10 places.

# %% tags=["slide"]
figures.ten_outputs()

# %% [markdown]
# `pad_causal` sees the new dilation, and adds 4 zeros to the 8 inputs, which makes 12 values. The
# stored op still has the old dilation, so its window is 3 wide and not 5. A window 3 wide fits in 12
# values in 10 places. We get ten outputs, which is right for neither the old settings nor the new.
#
# How do we know what *is* right? We ask a **fresh** layer: a new one, made with the current settings
# and weights. It has no past, so nothing in it can be stale. The explorer below makes a layer, calls
# it, edits it, and compares its second call with a fresh layer's. Try some edits, and watch which
# stored values go stale.

# %% [markdown] tags=["point"]
# ### The explorer: a used layer, beside a new one
#
# ---
# We call the new one a **fresh** layer: it has no past, so it is right. Take an edit from the room,
# and ask which stored values it will make stale. Expect a change of padding to be the hard one,
# since both caches depend on it.

# %% tags=["slide", "cover"]
explorers.snapshot()

# %% [markdown] tags=["point"]
# ### The wrong length is the lucky case
#
# - The next layer is likely to reject an output of the wrong length. Wrong values get through.
# - A **history** is a list of edits and calls.
# - Ours was `[Call(8), Edit("strides", 2), Call(8)]`, where 8 is the length of the input.
#
# ---
# Ask why a wrong length is lucky. Expect "something fails at once, where wrong values would go on
# into training".

# %% [markdown]
# An output of the wrong length is the lucky case, because the next layer is likely to reject it and
# raise an error. The unlucky case has the right length and the wrong values. Your next task is to
# find one.
#
# We will write down what happens to a layer as a **history**: a list of edits and calls.
# `Edit("strides", 2)` assigns to a setting. `Call(8)` calls the layer on the inputs 1, 2, ..., 8.
#
# ### Exercise. The right length, the wrong values
#
# Start from a new `Conv1DBefore`, with stride 1, dilation 1 and valid padding. Write a history whose
# last call gives as many outputs as a fresh layer would, but different ones. (About 4 steps.)
#
# The explorer can help you to search. Its first control makes a layer with the padding of your choice,
# whereas a history always starts from valid padding, and has to edit it.

# %%
# The history of the first cell was [Call(8), Edit("strides", 2), Call(8)].
sneaky = ...

ex.sneaky.check(sneaky)

# %% [markdown]
# A network with such a layer runs without complaint, and you could train it for days. Then you save
# it to a file, to use it somewhere else. Let us try that with the layer from the first cell.

# %%
questions.saved_model

# %% [markdown] tags=["point"]
# ### The layer that you load is not the one that you tested
#
# ---
# Ask what a file holds. Expect "settings and weights". The op is not in it, so a loaded layer is a
# fresh one. We saw the same in real Keras.

# %% tags=["slide"]
figures.saved_and_loaded(layer)

# %% [markdown]
# Saving writes down the settings and the weights, and leaves the op out. Loading makes a new layer
# from them, which is a fresh layer, so it obeys the stride of 2. The network that you load is
# therefore not the network that you tested. We saw the same when we ran real Keras.
#
# ## Part. A detector
#
# We found these bugs because we knew where to look. Could a test find them without knowing? It would
# need a rule that every stale value breaks, and we have been using one already:
#
# > After any history, a layer gives the same answer as a fresh layer.
#
# The rule does not mention ops or flags, so it will catch a cache that we have never heard of.
#
# Two small tools let us say it in code. `fresh(layer)` makes the fresh layer. `outcome(layer, 8)`
# calls a layer on 1, 2, ..., 8, and gives the result as a plain list. If the call raises an error, it
# gives the error's name. Either way, two outcomes can be compared with `==`.

# %% [markdown] tags=["point"]
# ### One rule catches every stale value
#
# - After any history of edits and calls, a layer gives the same answer as a **fresh** one.
# - `fresh(layer)` has the same settings and weights, and no past.
# - `outcome(layer, 8)` gives a result that can be compared with `==`.
#
# ---
# Ask what the rule needs to know about the cache. Expect "nothing": that is why it finds caches that we have not thought of.

# %%
print("used: ", outcome(layer, 8))
print("fresh:", outcome(fresh(layer), 8))

# %% [markdown]
# ### Exercise. The detector
#
# Write `agrees(layer, history)`, which carries out a history on `layer`. It returns `True` if the
# rule held at every call in the history, and `False` if not. (About 6 lines.)


# %%
def agrees(layer, history):
    """Whether each call in the history gives the same outcome as a fresh layer would.

    Each step is an Edit, with .setting (a name) and .value, or a Call, with .length.
    Python's setattr(layer, "strides", 2) does the same as layer.strides = 2.
    On conv1d("before", DIGITS), [Call(8), Edit("strides", 2), Call(8)] gives False.
    """
    return ...


ex.agrees.check(agrees)

# %% [markdown]
# Now we need histories to try, and we can let chance write them. We make 30 at random, each of eight
# steps, and look for one on which your detector says `False`.
#
# Most of the steps in that history will have nothing to do with the failure, which makes it hard to
# learn from. So we **shrink** it. We drop one step, and see whether what is left still fails. If it
# does, that step was not needed. We go on until no step can be dropped.

# %% [markdown] tags=["point"]
# ### A random history that fails, shrunk
#
# ---
# We tried random histories until the detector said no. Then we dropped each step that the failure
# did not need. Ask what the three that remain say. Expect "call, edit, call": our bug, found by a
# program that knew nothing of it.

# %% tags=["slide"]
agrees = ex.agrees.use()


def hunt(layer_class, histories, **settings):
    """The first history that fails, and its shrunken form."""

    def fails(history):
        return not agrees(layer_class(DIGITS, **settings), history)

    for history in histories:
        if fails(history):
            return history, shrink(history, fails)
    return "nothing", "nothing"


histories = random_histories(30, seed=8)
found, shrunk = hunt(Conv1DBefore, histories)
figures.shrinking(found, shrunk)

# %% [markdown]
# Call, edit, call. That is the bug from the first cell, found by a program that knew nothing about
# it. Testing a rule on random inputs, and shrinking the failures, is called *property-based testing*.
#
# **This is a good place for a break.** You know the bug, and you can detect it. Next we fix it.
#
# ## Part. Two fixes
#
# The trouble is that the layer uses a stored op without asking whether it is still right. So one fix
# is to ask. Beside the op, we keep a record of the settings that it was made from. Such a record is
# called a **key**.
#
# At each call, we compare the key with the current settings. If they match, the op is still right,
# and we use it again. That is a **hit**. If they differ, that is a **miss**, and we need a new op.
# This works only if the key is *full*, which means that it holds everything that the op depends on.
#
# To let you concentrate on the key, we supply a class `CachingConv1D`, with a method
# `self.make_op()`. Like your `freeze`, it returns an `op(x, kernel)` for the current settings. That
# op adds the causal zeros too, so you need no flag.
#
# ### Exercise. A full key
#
# Write a `call` that gives the right answer after any history. It must still be a cache: when
# nothing has changed since the last call, it must not make a new op. (About 4 lines.)

# %% [markdown] tags=["point"]
# ### Check it, or do not store it
#
# - Keep a **key** beside the op: the settings that it was made from.
# - If the key matches, that is a **hit**: use the op again. If not, a **miss**: make a new one.
# - Or store nothing, and read the settings at every call.
# - In the exercise, the class `CachingConv1D` gives you `self.make_op()`.
#
# ---
# Ask which is better, and what they would need to know to decide. Expect "how much the cache saves".


# %%
class KeyedConv1D(CachingConv1D):
    key = None  # what the stored op was made from; there is no op yet

    def call(self, x):
        """The output for x, from an op that self.make_op() made now or earlier.

        Call, call, set strides, call: three right answers from two ops.
        """
        return ...


ex.full_key.check(KeyedConv1D)

# %% [markdown]
# The other fix is blunter. A value that is never stored cannot go stale.
#
# ### Exercise. No cache
#
# This time you mend the faulty layer itself, `Conv1DBefore`. Give it a `call` that is right after any
# history, and that neither stores a value nor uses a stored one. You have `convolution`,
# `self.pad_causal(x)` and `self.op_padding()`. Leave `__init__` and `build` alone: what they store does
# no harm once nothing reads it. (About 3 lines.)


# %%
class LiveConv1D(Conv1DBefore):
    def call(self, x):
        """x convolved with self.kernel, by the settings as they are at this moment.

        Call, set padding to "causal", call on [1, 2, 3, 4]: [100, 210, 321, 432].
        """
        return ...


ex.no_cache.check(LiveConv1D)

# %% [markdown]
# Both fixes are right, so which should Keras choose? The key has a lasting cost: whoever adds a
# fourth setting must remember to add it to the key, or the bug is back. Having no cache has a cost
# too: the layer loses whatever time the cache saved. To choose, we need to know how much that was.

# %%
questions.saving

# %% [markdown] tags=["point"]
# ### What the cache saved
#
# ---
# Ask why the saving is so small. Expect "the op still does all of the arithmetic". The top two bars
# differ by less than their noise, so we timed the saving alone, with a convolution that does
# nothing.

# %% tags=["slide"]
figures.recorded_saving()

# %% [markdown]
# We timed the real layer on a CPU, with its cache and without it. A very small convolution took about 70
# microseconds either way. The two times differ by less than they vary from run to run, so they cannot
# tell us the saving. To measure it, we replaced the convolution with a function that does nothing,
# which leaves only the layer's own work. The cache saved half a microsecond.
#
# That makes sense. The cache never spared any arithmetic, only the reading of a few settings. A
# saving so small is not worth any risk of a wrong answer, so the better fix is to have no cache.
#
# ## Part. The change
#
# That is the fix that the pull request chose. Here it is in our model, as a diff: the lines marked
# `-` were removed, and the lines marked `+` were added.

# %% [markdown] tags=["point"]
# ### The pull request stores nothing
#
# - The cache saved half a microsecond of a 70-microsecond call.
# - So the op and the flag both go, and `call` reads the settings every time.
# - Next: the change in our model, and then in Keras.
#
# ---
# Ask what a cache would have to save before they kept it. Expect "a share of the whole call", and not an absolute time.

# %% [markdown] tags=["point"]
# ### The change, in our model
#
# ---
# Ask which of their two fixes this is. Expect "no cache". Then ask what is left that could go
# stale. Expect "nothing": `__init__` and `build` have gone.

# %% tags=["slide"]
diff(Conv1DBefore, Conv1DAfter)

# %% [markdown]
# Both stored values are gone, and with them the need for `__init__` and `build`. What remains reads
# the settings at the moment when it needs them.
#
# The pull request's own description is short. It says that the cache helped speed somewhat, but
# surprised users, and it gives no example. That the surprise was an ignored edit is **our reading**
# of what the change does.
#
# ## Part. The real change
#
# You now know enough to read the real pull request. It changes one class, which all of Keras's
# ordinary convolution layers share, and it touches the three methods that you know: `__init__`,
# `build` and `call`.
#
# We show it a **hunk** at a time: a run of changed lines, with a few unchanged ones around it. Each
# row is one statement of the real file, with its real line number, told in our words. As before, `-`
# marks a removed row and `+` an added one. A `~` marks a long statement of which only some lines changed.
# The first hunk is the end of `__init__`.

# %% [markdown] tags=["point"]
# ### The same change, in Keras
#
# - Each row is one statement of the real file, with its line number, in our words.
# - A `-` marks a removed row, and a `+` an added one. A `~` row changed in part.
# - It touches the three methods that you know: `__init__`, `build` and `call`.
#
# ---
# Ask where they expect the flag to go from, and where the op. Expect `__init__`, and `build`.

# %% [markdown] tags=["point"]
# ### The flag goes
#
# ---
# Ask whether anything else here is worked out from a setting and stored. Expect the order of the
# axes. Our model has no such setting, and our reading is that an edit to it would still be ignored.

# %% tags=["slide"]
real.hunk("A")

# %% [markdown]
# That was the flag. Now for the op. Below are the end of the old `build` and the start of the old
# `call`. (Some rows have a `-` only because they were moved or rewritten, and come back in the new file.)
# Pick a row by clicking it, or with the arrow keys and Space.

# %%
questions.old_stride

# %% [markdown]
# Next is the new `call`. It is longer than the old one, because it has taken over the work that
# `build` used to do.

# %%
questions.new_stride

# %% [markdown]
# Here are the two versions of `call` side by side. Most rows on the right have no `+`, although they
# are new to this method. A diff compares lines of text, and these lines were already in the file, at
# the end of `build`. In effect, the author moved the heading of `call` up above them.

# %% [markdown] tags=["point"]
# ### `call`, before and after
#
# ---
# Ask why most of the new `call` has no `+`. Expect "those lines were in `build`". A diff compares
# text, and the author in effect moved the heading of `call` up above them.

# %% tags=["slide"]
real.hunk("C")

# %% [markdown]
# ## Part. What happened next

# %%
questions.what_next

# %% [markdown]
# Less than four hours after this change went in, it was undone, and both
# caches came back. (No reason was given. An optional section has our guess: it broke other people's code.)
# A few weeks later a second attempt removed the op
# again, and that is the version that users got, in Keras 2.7. Let us give all three versions to your
# detector.

# %% [markdown] tags=["point"]
# ### The change was undone, and then redone
#
# - Within four hours, both caches were back.
# - A second attempt removed the op, and was released in Keras 2.7.
# - What will the detector say about each version?
#
# ---
# Ask why a correct change might be undone. Expect "it broke something". No reason was given. Our
# guess is that other people's subclasses used the stored op by its private name.

# %% [markdown] tags=["point"]
# ### The detector, on three versions
#
# ---
# Ask what is different about the last history. Expect "no call comes before the edit". So it cannot
# be the op. It is the flag, which the second attempt left behind.

# %% tags=["slide"]
names = {"before": "Before", "after": "The pull request", "2.7": "Keras 2.7"}
rows = [(name, hunt(VERSIONS[version], histories)[1]) for version, name in names.items()]
table(["Version", "Bug found"], rows)

# %% [markdown]
# The pull request's version is clean, but Keras 2.7 is not. Look at its failing history. It sets
# causal padding, and then makes the very first call. That cannot be a stale op, since nothing has been
# called before. It is the other cache, the flag that is stored in `__init__`. The second attempt
# removed the op and left `_is_causal` behind.
#
# It is an easy thing to miss, because a flag does not look like a cache. Your detector did not need it
# to look like one.
#
# ## Part. It still happens
#
# Here is the same fault in today's PyTorch. To train faster, people often do the arithmetic in 16-bit
# numbers while keeping the weights in 32 bits. `torch.autocast` arranges that: inside its `with` block,
# a layer computes with a 16-bit copy of its weights.
#
# The layer below adds up four inputs, each times a weight. Inputs and weights are all 1, so it gives 4.
# Then we set the weights to 0, and call it again. (`in_pytorch` runs the function if you have PyTorch,
# and shows a recording if you do not.)

# %% [markdown] tags=["point"]
# ### The same fault in today's PyTorch
#
# - Inside `torch.autocast`, a layer computes with a 16-bit copy of its weights.
# - The copy is made once, and kept until the `with` block ends.
# - So what happens if the weights change inside the block?
#
# ---
# Ask what the copy was worked out from, and what would notice a change. Expect "the weights", and
# "nothing". Afterwards, ask where their own loops call the optimizer: it must be outside the block.


# %% [markdown] tags=["point"]
# ### What will the three lines print?
#
# ---
# Take a prediction for each printed line before the next key. Expect 4, 0 and 0 from anyone who
# forgets the 16-bit copy. The second is 4.


# %% tags=["slide"]
def old_weights():
    import torch

    layer, x = torch.nn.Linear(4, 1, bias=False), torch.ones(1, 4)
    torch.nn.init.ones_(layer.weight)
    with torch.autocast("cpu", dtype=torch.bfloat16):  # bfloat16 is a 16-bit number
        print("weights are 1:", layer(x).item())
        torch.nn.init.zeros_(layer.weight)
        print("weights are 0:", layer(x).item())
        torch.clear_autocast_cache()
        print("cache cleared:", layer(x).item())


in_pytorch(ex, old_weights)

# %% [markdown]
# With weights of 0, the layer still gives 4. Making the 16-bit copy takes time, so autocast makes it
# once and keeps it until the block ends. It does not notice when the weights change. Only when we clear
# its cache does the layer give 0. So if you put a whole training loop inside that block, the layer goes
# on using its first weights. Keep the optimizer's step outside.
#
# These reports are all from 2026:
#
# - In [Flow-Factory #186](https://github.com/X-GenGroup/Flow-Factory/pull/186), one autocast block
#   enclosed the training loop, and the loss stayed flat.
# - In [vLLM #32842](https://github.com/vllm-project/vllm/pull/32842), a program kept a fast version of a
#   network, made for its settings. The key left one setting out, so after a change to that setting the
#   wrong version ran, and crashed.
# - In [Transformers #46624](https://github.com/huggingface/transformers/pull/46624), a language model kept
#   values that depend on the length of its input. A slip in the key meant that a short input, coming after
#   a long one, got the long one's values.
#
# ## Part. Review this patch
#
# Now it is your turn to be the reviewer. A language model is given a text, called a *prompt*, cut into
# pieces called *tokens*. It needs a number for the position of each token: 0, 1, 2 and so on.
#
# This language model was trained only on positions below 4, its `limit`. So for a longer prompt it squeezes the
# positions closer together, until they fit. Five tokens get 0, 0.8, 1.6, 2.4 and 3.2.
#
# The old code works the positions out every time. A colleague's patch keeps them, to save time. The
# tests pass. Would you approve it?

# %% [markdown] tags=["point"]
# ### Review a patch
#
# - A language model numbers the tokens of its prompt: 0, 1, 2, ...
# - Past a `limit` of 4, the positions are squeezed to fit: five tokens get 0, 0.8, 1.6, 2.4, 3.2.
# - The patch keeps the table of positions, to save time. The tests pass.
#
# ---
# Ask what the positions are worked out from. Expect "the length, and the limit". Then show the
# code.

# %% [markdown] tags=["point"]
# ### Would you approve this patch?
#
# ---
# Take a vote. Expect some to approve, since a table that is too short is made again. But a short
# prompt after a long one gets squeezed positions. Leave that for the exercise to show.

# %% tags=["slide"]
from helpers.caching.review import CachedPositions, Positions

diff(Positions, CachedPositions)

# %% [markdown]
# ### Exercise. Expose the patch
#
# Give a list of prompt lengths. We feed them, in order, to one `CachedPositions()`. At least one of
# them must get different positions from those that the old code gives. (2 numbers are enough.)

# %%
# With [2, 3], both versions give [0, 1] and then [0, 1, 2].
prompts = ...

ex.review.check(prompts)

# %% [markdown]
# We made this patch by simplifying a real bug,
# [Transformers #25306](https://github.com/huggingface/transformers/issues/25306). When
# [a fix](https://github.com/huggingface/transformers/pull/27033) was proposed, reviewers objected that
# it made the code about ten times slower. So by their account this cache, unlike the one in Keras, saves
# real time. When a cache pays, keep it, and give it a full key. Here that is the exact length, and the limit.
#
# ## Take it to work
#
# **A stored value is right only while everything it came from is unchanged.** When a patch stores
# one, ask:
#
# 1. What was it worked out from? Remember that a flag, or a function with arguments filled in, is a stored value too.
# 2. Which of those things can change, and what would notice if one did?
# 3. If there is a key, does it hold all of them, and is it updated together with the value?
# 4. Does a test use an object, change it, use it again, and compare it with a fresh one?
# 5. How much time does the cache save, when you measure it?
#
# That is the end of the core. [Lesson 3](03_algorithm_search.ipynb) meets a cache that saves far too
# much time to be removed, and so has to be made right.

# %%
progress(ex)

# %% [markdown]
# ## Optional: what else is here
#
# Each of these needs only the core, so take any that you like.
#
# | Section | What you do there |
# |:--|:--|
# | Your own code | Run a detector on a layer or class of your own |
# | The third fix | Throw the stored op away whenever a setting is assigned |
# | Why the change was undone | Break other people's subclasses, and write the release that would not have |
# | An older cache | Meet a key that was never updated |
# | The rest of the family | See four more ways for a cache to go wrong |
# | More of the real change | Read the remaining hunk, and find two more lines |
# | Sources | Compare our model with real Keras, and read the model's code |
#
# ## Optional: your own code
#
# `find_stale` is your detector, for anything that can be called: a layer, a tokenizer, a
# `torch.nn.Module`. Here is a suspect from outside this lesson. A **rotary embedding** turns each
# token by an angle that depends on its position, and it usually keeps its table of angles.

# %%
from helpers.caching import find_stale


class Rotary:
    def __init__(self, base=10_000):
        self.base, self.angles = base, np.empty((0, 2))

    def __call__(self, tokens):
        if len(tokens) > len(self.angles):
            self.angles = np.outer(np.arange(len(tokens)), self.base ** -np.array([0, 0.5]))
        return tokens * np.cos(self.angles[: len(tokens)])


inputs = [np.ones((3, 2)), np.ones((8, 2))]
find_stale(Rotary, inputs, settings={"base": [10_000, 100]})

# %% [markdown]
# The table came from the length and from `base`, but only the length is checked. The printed test
# can go into your own suite, along with `inputs`. Now make `Rotary` work its table out again when
# `base` has changed, and rerun the cell.
#
# The heart of the tool is what you wrote above. It plays short histories first, and allows for
# rounding when it compares arrays, tensors, containers and errors. You need not follow every name below:
# look for the used object and the fresh one.

# %%
from helpers.caching.detector import search

source(search.find_stale, search.play)

# %% [markdown]
# **Your turn.** `make` builds a new object from the settings, the same each time: for a PyTorch
# module, call `torch.manual_seed(0)` in it and return `module.eval()`. Each setting is both an
# argument of `make` and an attribute of the object. Each input is one argument for a call: vary
# their lengths, types and values. For several arguments, use a subclass whose call unpacks a tuple.
#
# An edit is not the only way to change an object. To try others, pass `actions`, such as
# `actions={"double": lambda module: module.double()}`. The fresh object gets the same edits and actions,
# and none of the calls. The search stops after `seconds`, which is 10 unless you say otherwise.
#
# A cache that all objects share cannot be found this way, because then no object is fresh. And the
# tool cannot know that an object is meant to change with use, as batch norm in training is.


# %%
def make(strides):
    return conv1d("after", DIGITS, strides=strides)  # your object here


find_stale(make, inputs=[np.arange(8), np.arange(5)], settings={"strides": [1, 2]})

# %% [markdown]
# ## Optional: the third fix
#
# A key makes the layer check its op at every call. We could instead act at the moment of the edit, and
# throw the op away then. That is to **invalidate** it. The next call finds no op, and makes one.
#
# How can a layer notice an edit? Python runs an object's `__setattr__` method for every assignment to
# one of its attributes.
#
# ### Exercise. Invalidate on assignment
#
# Complete `__setattr__`, so that the layer is right after any history. Two calls in a row must still
# share one op. (About 2 lines.)


# %%
class WatchfulConv1D(CachingConv1D):
    op = None

    def __setattr__(self, name, value):
        """layer.strides = 2 arrives here as name="strides", value=2."""
        super().__setattr__(name, value)
        raise NotImplementedError  # replace this line

    def call(self, x):
        if self.op is None:
            self.op = self.make_op()
        return self.op(x, self.kernel)


ex.invalidate.check(WatchfulConv1D)

# %% [markdown]
# Is any of the three fixes faster than the others? Run this a few times, and see whether the order
# even holds still. If it does not, you are looking at your machine's noise, and not at the layers.

# %% tags=["varies"]
from timeit import repeat

layers = {
    "stale snapshot": Conv1DBefore(DIGITS),
    "full key": ex.full_key.use()(DIGITS),
    "invalidate": ex.invalidate.use()(DIGITS),
    "no cache": ex.no_cache.use()(DIGITS),
}


def microseconds(layer):
    x = np.arange(1, 9)
    return min(repeat(lambda: layer(x), number=10, repeat=10)) / 10 * 1e6


figures.timings({name: microseconds(each) for name, each in layers.items()})

# %% [markdown]
# ## Optional: why the change was undone
#
# A correct change can still break people. Researchers often write a subclass of a layer, which alters
# the kernel and leaves the rest to the stored op. The underscore in `_convolution_op` marks that name as
# private, but Keras gave them no public way to do this. Here is such a subclass, on the layer from before
# the change and on the layer from after it.


# %%
class DoublerBefore(Conv1DBefore):
    def call(self, x):
        return self._convolution_op(x, 2 * self.kernel)


class DoublerAfter(Conv1DAfter):
    def call(self, x):
        return self._convolution_op(x, 2 * self.kernel)


print("before:", DoublerBefore(DIGITS)(np.arange(1, 9)))
try:
    DoublerAfter(DIGITS)(np.arange(1, 9))
except AttributeError as error:
    print("after: ", error)

# %% [markdown]
# The commit that undid the change gives no reason. **Our reading** is that subclasses like this one
# broke, since a later commit message says that many of them rely on the private name.
#
# The second attempt went more gently. On 29 July it **added** a public method, `convolution_op`, and
# kept the old name. The owners of subclasses then had time to **move** to the new one. Only on 3 August
# did it **delete** the old name.

# %%
figures.rollout()

# %% [markdown]
# The bottom lane shows where the bug in Keras 2.7 came from. The flag was still there in Keras 2.15.
#
# People who followed every commit had five days to move. But most people install releases, and no
# release carried both names. So they broke in both directions: code with the old name
# [on a new Keras](https://github.com/google-research/big_transfer/issues/80), and code with the new
# name [on an old one](https://github.com/google-research/deeplab2/issues/87).
#
# ### Exercise. A release that breaks nobody
#
# Write a layer with both names. The public `convolution_op` convolves with the kernel that it is given
# and the current settings, and leaves the causal zeros to its caller. `call` must go through it, so that
# a subclass can override it. And a subclass like `DoublerBefore` must work on your layer as it did
# before, with any padding. (About 4 lines.)


# %%
class BridgeConv1D(Conv1DAfter):
    def convolution_op(self, x, kernel):
        """At stride 1, convolution_op([1, 2, 3, 4], [2, 20, 200]) is [642, 864]."""
        return ...

    def call(self, x):
        if self.padding == "causal":
            x = self.pad_causal(x)
        return ...

    # What else does a subclass like DoublerBefore need?


ex.bridge.check(BridgeConv1D)

# %% [markdown]
# Now we try a subclass of each kind on four versions of the layer. Only yours runs both, and that is
# what would have let their owners move one by one.


# %%
def status(release, name):
    """Whether a subclass of this release can reach the op by this name."""

    class Doubler(release):
        def call(self, x):
            return getattr(self, name)(x, 2 * self.kernel)

    try:
        Doubler(DIGITS)(np.arange(1, 9))
    except AttributeError:
        return "BREAKS"
    return "works"


releases = {**VERSIONS, "yours": ex.bridge.use()}
rows = [
    (name, status(releases[name], "_convolution_op"), status(releases[name], "convolution_op"))
    for name in ["before", "after", "yours", "2.7"]
]
table(["Release", "With the private name", "With the public name"], rows)

# %% [markdown]
# ## Optional: an older cache
#
# This layer had been here before. Until TensorFlow 2.3 its op depended on the input's length too.
# To dilate by 2, the op dealt the input into two strands, like cards, and convolved each. The
# strands had to be equal, so the op worked out once how many extra zeros to add.

# %%
figures.strands()

# %% [markdown]
# In TensorFlow 2.0, an op made for length 8 therefore crashed on length 9. The repair in 2.1 and
# 2.2 gave the cache a key,
# `_build_length`. The 2.0 class underneath makes the first op in `build` and runs it in `call`, and
# `_op_for(n)` makes an op for length `n`.

# %%
source(VERSIONS["2.2"])

# %%
questions.which_call

# %%
explorers.lengths()

# %% [markdown]
# The op is replaced but its key is not, so a return to the first length looks like a hit. Now set
# the second length to 10. The third call still gets the wrong op, and it works by luck. A test
# with even lengths only would never have seen this bug. Given a layer with dilation 2, your
# detector finds it, even for a careful user who never edits a layer.

# %%
only_calls = random_histories(10, edits=False, seed=8)
rows = [(name, hunt(cls, only_calls, dilation_rate=2)[1]) for name, cls in VERSIONS.items()]
table(["Version", "Bug found with calls alone"], rows)

# %% [markdown]
# ## Optional: the rest of the family
#
# ### A cache above the layer
#
# To make your code faster, TensorFlow's `tf.function` **traces** it. It runs your Python once, and writes
# down the ops that were called, with their settings. That list is called a graph. For later inputs of the
# same shape it runs the graph, and skips your Python. Here is the idea, built on your `freeze`.


# %%
freeze = ex.freeze.use()


def traced(layer):
    graphs = {}

    def run(x):
        if len(x) not in graphs:
            graphs[len(x)] = freeze(layer)
        return graphs[len(x)](x, layer.kernel)

    return run


# %%
questions.tracing

# %%
fixed = conv1d("after", DIGITS)
fast = traced(fixed)
fast(np.arange(1, 9))
fixed.strides = 2
for length in (8, 9, 8):
    print(length, fast(np.arange(1, length + 1)))

# %% [markdown]
# We recorded the same three outputs from `tf.function` in Keras 2.7. Fixing the layer does nothing
# about a cache above it. PyTorch's `torch.compile` is such a cache too, but its key includes the layer's
# settings: on PyTorch 2.13, our first cell's edit gave 6 outputs and then 3.
#
# ### Equal keys that mean different things
#
# To Python, `1 == True == 1.0`, so a dictionary has one slot for all three. JAX's compiler, `jit`,
# once looked up its compiled code this way
# ([jax-ml/jax #9273](https://github.com/jax-ml/jax/issues/9273)).

# %%
by_value, by_type_too = {}, {}
for value in (1, True, 1.0):
    print(
        f"{value!r:>4}:",
        by_value.setdefault(value, f"got the code for {type(value).__name__};"),
        by_type_too.setdefault((type(value), value), f"needed {type(value).__name__}"),
    )

# %% [markdown]
# ### A cache that keeps things alive
#
# `lru_cache` on a method belongs to the class, and `self` is part of each key. A weak reference
# watches an object without holding it, so it can tell us whether `del` really freed the model.

# %%
import gc
import weakref
from functools import lru_cache


class Detector:
    @lru_cache  # noqa: B019 (linters know this trap)
    def anchors(self, size):
        return np.arange(size)


network = Detector()
network.anchors(8)
watch = weakref.ref(network)
del network
gc.collect()
print("still alive:", watch() is not None)

# %% [markdown]
# In [huggingface/transformers #45412](https://github.com/huggingface/transformers/issues/45412),
# deleted models kept their GPU memory this way.
#
# ### A right key that never hits
#
# PyTorch's `cudnn.benchmark` searches for the fastest algorithm once for each input size. Nothing
# goes stale. But one user drew each side of their images with `randint(400, 600)`, and reported
# that a pass went from about 0.02 seconds to between 0.6 and 2.3
# ([pytorch/pytorch #2759](https://github.com/pytorch/pytorch/issues/2759)). Slide to 200 choices to
# see why. Lesson 3 is about that search.

# %%
explorers.hit_rate()

# %% [markdown]
# ## Optional: more of the real change
#
# The core showed only the old side of this hunk. First, one more question about the old file.

# %%
questions.new_weights_line

# %%
real.hunk("B")

# %% [markdown]
# When code moves, its comments move with it, and a comment can go stale like any other stored value.

# %%
questions.stale_comment

# %% [markdown]
# ## Optional: sources
#
# **The pull request.** It is one commit,
# [`e7b0c36`](https://github.com/keras-team/keras/commit/e7b0c36e16502dd7f632f032277dfeebefb7a57d), by
# Luke Wood, of 2 July 2021. It added 23 lines to one file, removed 29, and brought no test. The hunks that
# we left out change an import, comments and spaces. The users who were surprised, its message says, were
# those of *eager mode*, in which each call runs at once and nothing is traced.
# It was undone by #14859. The second attempt was
# [`5b04de2`](https://github.com/keras-team/keras/commit/5b04de21bf488353f7d1f87bd89798481cc8f041), and
# #15033 deleted the private name. Keras 3 still has `convolution_op`, which reads the current settings.
#
# It did not remove every stored value. `__init__` still stores the order of the input's axes, a setting
# that our model does not have. Our reading is that an edit to that one would still be ignored.
#
# **What is ours.** Building at the first call was there long before this pull request. The detector, the
# full key and the timings are our own. We found no promise by Keras that a layer may be edited once it
# is built. The reports in "It still happens" are their authors', and we did not reproduce them.
#
# **Against the real thing.** We **recorded** nine edits on real builds, from TensorFlow 2.0 on. Keras was
# a part of TensorFlow then, and the two shared their version numbers. "Before" is the layer of 2.3 to 2.6,
# of which we ran the first and the last.
# Slide through the versions: this edit goes wrong before the change, comes right with it, and finds a new
# way to go wrong in 2.7.

# %%
explorers.recorded()

# %% [markdown]
# The recordings also hold sequences of lengths, and random histories. This cell replays them all on our
# model, and compares every output and every error. Versions 2.0 and 2.2 got two edits right because they
# had no flag: they tested for causal padding at each call.

# %%
figures.recorded_totals()

# %% [markdown]
# **What the model leaves out.** It has no batches, channels, bias or activations. It never traces; inside
# `tf.function`, Keras 2.6 could notice that an output had the wrong length, and raise an error. And it
# checks each value that you assign to a setting, which Keras did not.
#
# **The model's code** is in `helpers/caching/model/`. Click a name to open the file.

# %%
from helpers.caching import model

browse(model)
