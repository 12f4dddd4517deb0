# %% [markdown]
# # 1. The layer that ignored you
#
# Here is a Keras convolution layer as it behaved in June 2021. We call it, change its stride
# from 1 to 2, and call it again. A stride of 2 should halve the number of outputs.

# %%
import numpy as np

from helpers.caching import conv1d

DIGITS = [1, 10, 100]
x = np.arange(1, 9)

layer = conv1d("before", DIGITS)
print("stride 1:", layer(x))
layer.strides = 2
print("stride 2:", layer(x))

# %% [markdown]
# Six outputs both times, and no error. Somewhere the layer has stored something that is no longer
# true. This lesson re-lives [keras-team/keras #14855](https://github.com/keras-team/keras/pull/14855),
# the pull request that took it out. In about an hour you will be able to:
#
# - work out what a cache has frozen, from its behaviour alone;
# - write a test that finds stale values without being told where to look;
# - fix a stale cache in three ways, and choose among them;
# - remove something that other people's code depends on.
#
# The layer is our own small NumPy model. Near the end we hold it against recordings of real Keras.

# %%
from helpers.caching import exercises as ex, explorers, figures, questions
from helpers.kit import diff, progress, source, table

# %% [markdown]
# ## Part 1. What did the layer keep? (10 minutes)
#
# First, what should have come out? The kernel `[1, 10, 100]` makes that easy to see, because the
# digits of an output name the inputs that it read, last first: `321` came from 1, 2 and 3.
#
# The layer has three **settings**: `strides`, `dilation_rate` and `padding`. Keras gives padding by
# name. *Valid* adds no zeros, *same* adds enough to keep the length at stride 1, shared between the
# two ends with any odd one last, and *causal* puts them all in front. Set the stride to 2 to see
# the answer that we did not get.

# %%
explorers.windows()

# %% [markdown]
# Now for the detective work. Two experiments will narrow down what the layer stores. Choose an
# answer before you run each one.

# %%
questions.edit_first

# %%
unused = conv1d("before", DIGITS)
unused.strides = 2
print(unused(x))

# %%
questions.new_weights

# %%
trained = conv1d("before", DIGITS)
print("first call: ", trained(x))
trained.kernel = 2 * trained.kernel
print("second call:", trained(x))

# %% [markdown]
# So the layer takes a **snapshot** of its settings at the first call, and the weights are not in
# it. A stored value that no longer matches what it came from is **stale**.
#
# The arithmetic itself is done by an **op**, a plain function that TensorFlow provides. Ours is
# `convolution(x, kernel, strides, padding, dilation_rate)`. The snapshot is that op with the last
# three arguments filled in.
#
# ### Exercise 1. Take a snapshot
#
# Return a function `op(x, kernel)` that convolves with the settings that `layer` has *now*,
# whatever happens to the layer later. Leave causal padding aside for the moment. (About 3 lines.)

# %%
from helpers.caching import convolution


def freeze(layer):
    """A function op(x, kernel) with layer.strides, .padding and .dilation_rate frozen in.

    For a layer with strides=2, freeze(layer)([1, 2, 3, 4, 5], DIGITS) is [321, 543].
    """
    return ...


ex.freeze.check(freeze)

# %% [markdown]
# A Keras layer has two main methods. `build` runs once, at the first call, and `call` runs every
# time. Put your snapshot in `build`, and you have made the bug yourself.

# %%
from helpers.caching import Conv1D

freeze = ex.freeze.use()


class MyConv1D(Conv1D):
    def build(self, length):
        self.op = freeze(self)

    def call(self, x):
        return self.op(x, self.kernel)


mine = MyConv1D(DIGITS)
print("stride 1:", mine(x))
mine.strides = 2
print("stride 2:", mine(x))

# %% [markdown]
# ## Part 2. How wrong can it get? (8 minutes)
#
# Here is the layer from the first cell. It is yours, plus causal padding. The op has never heard of
# that, so the layer adds those zeros itself (`pad_causal`) and tells the op "valid" (`op_padding`).
# `partial(f, a=1)` is Python's way to say `f` with `a` filled in. Count the attributes that this
# layer stores.

# %%
from helpers.caching import Conv1DBefore

source(Conv1DBefore)

# %% [markdown]
# There are two: the op, and the flag `_is_causal`. The explorer makes a layer, calls it, edits it,
# and calls it again. For the right answer it asks a **fresh** layer: a new one with the same
# settings and weights, but no past.
#
# Put the stride back to 1, begin with causal padding, and set the dilation
# to 2. You get ten outputs from eight inputs, which is neither the old answer nor the new one:
# the zeros follow the live dilation while the op follows the stale one.

# %%
explorers.snapshot()

# %% [markdown]
# A wrong length is the lucky case, because something downstream is likely to crash. To describe
# the unlucky one, we write what happens to a layer as a **history**: a list of edits and calls.
# `Call(8)` calls the layer on 1, 2, ..., 8.
#
# ### Exercise 2. The right length, the wrong values
#
# The layer is made with stride 1, dilation 1 and valid padding. Write a history whose last call
# gives as many outputs as it should, but wrong ones. The explorer will help. (4 steps.)

# %%
from helpers.caching import Call, Edit

# The history of the first cell was [Call(8), Edit("strides", 2), Call(8)].
sneaky = ...

ex.sneaky.check(sneaky)

# %%
questions.saved_model

# %%
figures.saved_and_loaded(layer)

# %% [markdown]
# Loading makes a fresh layer, so the model that you tested is not the model that you ship. We
# recorded the same in real Keras, saving to an HDF5 file.
#
# ## Part 3. An older cache (7 minutes)
#
# This layer had been here before. Until TensorFlow 2.3 its op depended on the input's length too.
# To dilate by 2, the op dealt the input into two strands, like cards, and convolved each. The
# strands had to be equal, so the op worked out once how many extra zeros to add.

# %%
figures.strands()

# %% [markdown]
# In TensorFlow 2.0, an op made for length 8 therefore crashed on length 9. The repair in 2.1 and
# 2.2 gave the cache a **key**: a record of what the stored value was made from. If the key still
# matches, that is a **hit**, and the value is reused. If not, it is a **miss**. Here the key is
# `_build_length`. The 2.0 class underneath makes the first op in `build` and runs it in `call`, and
# `_op_for(n)` makes an op for length `n`.

# %%
from helpers.caching import VERSIONS

source(VERSIONS["2.2"])

# %%
questions.which_call

# %%
explorers.lengths()

# %% [markdown]
# The op is replaced but its key is not, so a return to the first length looks like a hit. Now set
# the second length to 10. The third call still gets the wrong op, and it works by luck. A test
# with even lengths only would never have seen this bug.
#
# ## Part 4. A detector (10 minutes)
#
# Who would think of testing 8, 9, 8? Nobody needs to. Both bugs break one rule:
#
# > After any history, a layer gives the same answer as a fresh one.
#
# Two small tools let us say that in code. `fresh(layer)` makes the fresh layer. `outcome(layer, 8)`
# calls a layer on 1, 2, ..., 8 and gives a plain list, or the name of the error that it raised,
# so any two outcomes can be compared with `==`.

# %%
from helpers.caching import fresh, outcome

outcome(layer, 8), outcome(fresh(layer), 8)

# %% [markdown]
# ### Exercise 3. The detector
#
# Play a history on `layer`, step by step. Return `True` if *every* call agrees with a layer that is
# fresh at that moment. Python's `isinstance(step, Edit)` and `setattr(layer, name, value)` will be
# useful. (About 6 lines.)


# %%
def agrees(layer, history):
    """Whether each call in the history gives the same outcome as a fresh layer would.

    An Edit has .setting (a name) and .value. A Call has .length.
    On conv1d("before", DIGITS), [Call(8), Edit("strides", 2), Call(8)] gives False.
    """
    return ...


ex.agrees.check(agrees)

# %% [markdown]
# Now let chance write the tests. A random history that fails is mostly noise, so we **shrink** it:
# drop any step that the failure does not need, and repeat. Libraries such as Hypothesis are built
# on these two ideas.

# %%
from helpers.caching import random_histories, shrink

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
figures.shrinking(*hunt(Conv1DBefore, histories))

# %% [markdown]
# That is the bug from the first cell: call, edit, call. Let us hunt in five versions of the layer,
# oldest first: TensorFlow 2.0 and 2.2, "before" the pull request (2.3 to 2.6), its own commit
# ("after"), and the next release, 2.7.
#
# We hunt twice in each. The second hunt plays a careful user, who makes a layer with dilation 2 and
# never edits it.

# %%
only_calls = random_histories(30, edits=False, seed=8)
rows = [
    (name, hunt(cls, histories)[1], hunt(cls, only_calls, dilation_rate=2)[1])
    for name, cls in VERSIONS.items()
]
table(["Version", "Bug found with edits", "Bug found with calls alone"], rows)

# %% [markdown]
# There is 8, 9, 8, found unaided. Only "after", the pull request's own version, comes out clean.
# And the detector has found something that we were not looking for, in Keras 2.7, which was
# released *later*. We will come back to that.
#
# ## Part 5. Three fixes (13 minutes)
#
# A stored value can be kept true in three ways: check it before each use, drop it when its sources
# change, or do not store it. You will write all three.
#
# The first two start from `CachingConv1D`. Its `self.make_op()` is your `freeze`, with causal
# padding built in: it returns an `op(x, kernel)` that suits any length and any weights. The checks
# want right answers, and they also count the ops, because a cache has to hit.
#
# ### Exercise 4. A full key
#
# Keep an op, and make a new one only when a setting differs from those it was made with.
# (About 4 lines.)

# %%
from helpers.caching import CachingConv1D


class KeyedConv1D(CachingConv1D):
    key = None  # what self.op was made from

    def call(self, x):
        """self.op(x, self.kernel), after making a new self.op if need be.

        Call, call, set strides, call: three right answers from two ops.
        """
        return ...


ex.full_key.check(KeyedConv1D)

# %% [markdown]
# ### Exercise 5. Invalidate on assignment
#
# To **invalidate** a stored value is to throw it away. Python runs `__setattr__` for every
# assignment to an attribute, so that is where a layer can notice an edit. Drop the op when one of
# the three settings is assigned, and at no other time. (2 lines.)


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
# ### Exercise 6. No cache
#
# This one starts from the layer in Part 2. Give it a `call` that stores nothing and relies on no
# stored value. You have `convolution`, `self.pad_causal(x)` and `self.op_padding()`. (3 lines.)


# %%
class LiveConv1D(Conv1DBefore):
    def call(self, x):
        """x convolved with self.kernel, by the settings as they are at this moment.

        Call, set padding to "causal", call on [1, 2, 3, 4]: [100, 210, 321, 432].
        """
        return ...


ex.no_cache.check(LiveConv1D)

# %% [markdown]
# All three are right. The first two keep the cache and pay for it in code that must stay in step
# with the settings. The third gives up whatever the cache saved. So how much was that?

# %%
questions.saving

# %% tags=["varies"]
from timeit import repeat

layers = {
    "stale snapshot": Conv1DBefore(DIGITS),
    "full key": ex.full_key.use()(DIGITS),
    "invalidate": ex.invalidate.use()(DIGITS),
    "no cache": ex.no_cache.use()(DIGITS),
}


def microseconds(layer):
    return min(repeat(lambda: layer(x), number=20, repeat=15)) / 20 * 1e6


figures.timings({name: microseconds(each) for name, each in layers.items()})

# %% [markdown]
# Run that cell a few times, and see whether the order even holds still. Our model is not Keras, so
# we also timed the real layer on each side of the pull request.

# %%
figures.recorded_saving()

# %% [markdown]
# Half a microsecond. On whole calls the difference was lost in the noise, and we could see it only
# by replacing the convolution with a function that does nothing. For a saving that small, the fix
# with the least code wins.
#
# ## Part 6. The change (9 minutes)
#
# The pull request chose your third fix. Here it is in our model.

# %%
from helpers.caching import Conv1DAfter

diff(Conv1DBefore, Conv1DAfter)

# %% [markdown]
# The real commit, `e7b0c36` by Luke Wood on 2 July 2021, added 23 lines to one file, removed 29,
# and brought no test. Its message says that the cache helped speed somewhat, but surprised users
# of eager mode, where each call runs at once. It gives no example. That the surprise was the
# ignored edit is **our reading** of what the diff changes.

# %%
questions.what_next

# %% [markdown]
# A correct change can still break people. Researchers write subclasses like this one, which alters
# the kernel and leaves the rest to the stored op, although the underscore marks that name as
# private. We leave its base class open, so that `try_on` can put it on top of any release of the
# layer.


# %%
class OldDoubler:
    def call(self, x):
        return self._convolution_op(x, 2 * self.kernel)


def try_on(subclass, release):
    """The output of a subclass when `release` is its base class, or why there is none."""

    class Doubler(subclass, release):  # the subclass's call, and all else from the release
        pass

    try:
        return Doubler(DIGITS)(x)
    except AttributeError as error:
        return f"AttributeError: {error}"


print("before:", try_on(OldDoubler, Conv1DBefore))
print("after: ", try_on(OldDoubler, Conv1DAfter))

# %% [markdown]
# The change was undone less than four hours after it landed, by a commit (#14859) that gives
# no reason. **Our reading** is that subclasses like
# this one broke: a later commit message says that many of them rely on the private name.
#
# They had a real need and no public way to meet it. So the second attempt went in three steps:
# **add** a public method, **move** the callers over, and only then **delete** the old name.
#
# ### Exercise 7. A release that breaks nobody
#
# Write the first step. `convolution_op` convolves with the kernel that it is given and the live
# settings. `call` goes through it, so that a subclass can override it. And `OldDoubler` must
# work again, unchanged. (About 4 lines.)


# %%
class BridgeConv1D(Conv1DAfter):
    def convolution_op(self, x, kernel):
        """At stride 1, convolution_op([1, 2, 3, 4], [2, 20, 200]) is [642, 864]."""
        return ...

    def call(self, x):
        if self.padding == "causal":
            x = self.pad_causal(x)
        return ...

    # What else does OldDoubler need?


ex.bridge.check(BridgeConv1D)

# %% [markdown]
# The second step is a one-word edit in each subclass. The third, in Keras 2.7, drops the old name.
# Only your release runs both kinds of subclass, and that is what lets their owners move one by one.


# %%
class NewDoubler:
    def call(self, x):
        return self.convolution_op(x, 2 * self.kernel)


def status(subclass, release):
    return "BREAKS" if isinstance(try_on(subclass, release), str) else "works"


releases = {**VERSIONS, "yours": ex.bridge.use()}
rows = [
    (name, status(OldDoubler, releases[name]), status(NewDoubler, releases[name]))
    for name in ["before", "after", "yours", "2.7"]
]
table(["Release", "OldDoubler", "NewDoubler"], rows)

# %%
figures.rollout()

# %% [markdown]
# Look at the bottom lane. The rollback brought back *both* stored values, and the second attempt
# removed only one. That is the bug that your detector found in 2.7, and the flag was still there
# in Keras 2.15.
#
# ## Part 7. Against the real thing (2 minutes)
#
# We **recorded** nine edits on real builds of Keras. Slide through the versions: this edit goes
# wrong before the change, comes right with it, and finds a new way to go wrong in 2.7.

# %%
explorers.recorded()

# %% [markdown]
# The recordings also hold sequences of lengths and random histories. This cell replays them all,
# and compares every output and every error.

# %%
figures.recorded_totals()

# %% [markdown]
# Our model leaves out batches, channels, bias and activations. It runs only eagerly; inside
# `tf.function`, Keras 2.6 could notice a stale *length* and raise an error. And it checks each
# value that you assign to a setting, which Keras did not.
#
# ## Part 8. Review this patch (4 minutes)
#
# A colleague has sped up part of a language model. The model numbers the words (tokens) of each
# input text (prompt). The old code worked out that table of positions every time, and the new code
# keeps it. The tests pass. Would you approve?

# %%
from helpers.caching.review import CachedPositions, Positions

diff(Positions, CachedPositions)

# %% [markdown]
# ### Exercise 8. Expose the patch
#
# Give a list of prompt lengths that, fed in order to one `CachedPositions()`, get a different
# answer than the old code gives. (2 numbers.)

# %%
# With [2, 3], both versions give [0, 1] and then [0, 1, 2].
prompts = ...

ex.review.check(prompts)

# %% [markdown]
# This is our reduction of a real report,
# [huggingface/transformers #25306](https://github.com/huggingface/transformers/issues/25306).
# There, reviewers objected that a proposed fix was about ten times slower. Some caches do pay, and
# those need a full key.
#
# ## Take it to work (2 minutes)
#
# **A stored value is right only while everything it came from is unchanged.** When a patch stores
# one, ask:
#
# 1. What was it worked out from? Count flags, closures and `partial`s as stored values too.
# 2. Which of those can change, and what notices: a key, an invalidation, or nothing?
# 3. Is the key updated together with the value?
# 4. Does a test compare a used object with a fresh one, on a history that goes A, B, A?
# 5. What does it save, measured? If it goes, who else was using it?
#
# Keras 3 still has `convolution_op`, reading its settings live. The same risk lives on wherever
# settings are frozen into a graph: in `tf.function`, `jax.jit` and `torch.compile`.
# [Lesson 2](02_group_conv.ipynb) and [lesson 3](03_algorithm_search.ipynb) meet two more caches,
# which save far more than this one did.

# %%
progress(ex)

# %% [markdown]
# ## Optional: the rest of the family (10 minutes)
#
# ### A cache above the layer
#
# `tf.function` **traces** your code: it runs it once for each input shape, and keeps the ops that
# it saw as a graph. Here is the idea, built on your `freeze`.


# %%
def traced(layer):
    graphs = {}

    def run(x):
        if len(x) not in graphs:
            graphs[len(x)] = freeze(layer)
        return graphs[len(x)](x, layer.kernel)

    return run


questions.tracing

# %%
fixed = conv1d("after", DIGITS)
fast = traced(fixed)
fast(x)
fixed.strides = 2
for length in (8, 9, 8):
    print(length, fast(np.arange(1, length + 1)))

# %% [markdown]
# We recorded the same three outputs from `tf.function` in Keras 2.7. Fixing the layer does nothing
# about a cache above it.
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
        by_value.setdefault(value, f"compiled for {type(value).__name__},"),
        by_type_too.setdefault((type(value), value), f"should be {type(value).__name__}"),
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


model = Detector()
model.anchors(8)
watch = weakref.ref(model)
del model
gc.collect()
print("still alive:", watch() is not None)

# %% [markdown]
# In [huggingface/transformers #45412](https://github.com/huggingface/transformers/issues/45412),
# deleted models kept their GPU memory this way.
#
# ### A right key that never hits
#
# PyTorch's `cudnn.benchmark` searches for the fastest algorithm once for each input size. Nothing
# goes stale. But one user drew each side of their images from 400 to 600, and reported that a pass
# went from about 0.02 seconds to between 0.6 and 2.3
# ([pytorch/pytorch #2759](https://github.com/pytorch/pytorch/issues/2759)). Slide to 201 choices to
# see why. Lesson 3 is about that search.

# %%
explorers.hit_rate()
