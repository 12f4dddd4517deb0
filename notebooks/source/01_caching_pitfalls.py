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
# the pull request that took it out. In about {minutes} minutes you will be able to:
#
# - work out what a cache has frozen, from its behaviour alone;
# - write a test that finds stale values without being told where to look;
# - fix a stale cache in two ways, and choose between them;
# - read the real diff, and say whom it could break.
#
# The layer is our own small NumPy model, in `helpers/caching/model/`. You can read all of it in the
# last section. Coming back after a break? Select the cell that you reached, and choose
# *Run > Run All Above Selected Cell*.
# If an import fails, the first cell of notebook 00 names the cause.

# %%
from helpers.caching import CachingConv1D, Call, Conv1D, Conv1DAfter, Conv1DBefore, Edit
from helpers.caching import VERSIONS, convolution, fresh, outcome, random_histories, shrink
from helpers.caching import exercises as ex, explorers, figures, questions
from helpers.kit import begin, browse, diff, progress, source, table

begin(ex)

# %% [markdown]
# ## Part. What did the layer keep?
#
# First, what should have come out? The kernel `[1, 10, 100]` makes that easy to see, because the
# digits of an output name the inputs that it read, last first: `321` came from 1, 2 and 3.
#
# The layer has three **settings**: `strides`, `dilation_rate` and `padding`. Keras gives padding by
# name. *Valid* adds no zeros, *same* adds enough to keep the length at stride 1, shared between the
# two ends with any odd one last, and *causal* puts them all in front. Set the stride to 2 to see
# the answer that we did not get.

# %% tags=["slide"]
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
# ### Exercise. Take a snapshot
#
# Return a function `op(x, kernel)` that calls `convolution` with the settings that `layer` has
# *now*, whatever happens to the layer later. Leave causal padding aside. (About 3 lines.)


# %%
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
# ## Part. How wrong can it get?
#
# Here is the layer from the first cell. It is yours, plus causal padding. The op has never heard of
# that, so the layer adds those zeros itself (`pad_causal`) and tells the op "valid" (`op_padding`).
# `partial(f, a=1)` is Python's way to say `f` with `a` filled in. Count the attributes that this
# layer stores.

# %% tags=["slide"]
source(Conv1DBefore)

# %% [markdown]
# There are two: the op, and the flag `_is_causal`. The explorer makes a layer, calls it, edits it,
# and calls it again. For the right answer it asks a **fresh** layer: a new one with the same
# settings and weights, but no past.
#
# Put the stride back to 1, begin with causal padding, and set the dilation
# to 2. You get ten outputs from eight inputs, which is neither the old answer nor the new one:
# the zeros follow the live dilation while the op follows the stale one.

# %% tags=["slide", "cover"]
explorers.snapshot()

# %% [markdown]
# A wrong length is the lucky case, because something downstream is likely to crash. To describe
# the unlucky one, we write what happens to a layer as a **history**: a list of edits and calls.
# `Call(8)` calls the layer on 1, 2, ..., 8.
#
# ### Exercise. The right length, the wrong values
#
# Write a history for a new `Conv1DBefore` (stride 1, dilation 1, valid padding) whose last call
# gives as many outputs as it should, but wrong ones. The explorer will help. (4 steps.)

# %%
# The history of the first cell was [Call(8), Edit("strides", 2), Call(8)].
sneaky = ...

ex.sneaky.check(sneaky)

# %%
questions.saved_model

# %% tags=["slide"]
figures.saved_and_loaded(layer)

# %% [markdown]
# Loading makes a fresh layer, so the model that you tested is not the model that you ship. We
# recorded the same in real Keras, saving to an HDF5 file.
#
# ## Part. A detector
#
# Who would think of writing a test for a history like that one? Nobody needs to. Every stale value
# breaks one rule:
#
# > After any history, a layer gives the same answer as a fresh one.
#
# Two small tools let us say that in code. `fresh(layer)` makes the fresh layer. `outcome(layer, 8)`
# calls a layer on 1, 2, ..., 8 and gives a plain list, or the name of the error that it raised,
# so any two outcomes can be compared with `==`.

# %%
outcome(layer, 8), outcome(fresh(layer), 8)

# %% [markdown]
# ### Exercise. The detector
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
# That is the bug from the first cell: call, edit, call. Let us hunt in three versions of the layer:
# "before" the pull request (TensorFlow 2.3 to 2.6), its own commit ("after"), and the next release,
# Keras 2.7.

# %%
rows = [(name, hunt(VERSIONS[name], histories)[1]) for name in ["before", "after", "2.7"]]
table(["Version", "Bug found"], rows)

# %% [markdown]
# Only the pull request's own version comes out clean. The detector has found something that we were
# not looking for, in a version that was released *later*. We will come back to that.
#
# ## Part. Two fixes
#
# A stored value can be kept true in three ways: check it before each use, drop it when its sources
# change, or do not store it. You will write the first and the last. The second is optional.
#
# To check a value, keep a **key** beside it: a record of what it was made from. If the key still
# matches, that is a **hit**, and the value is reused. If not, it is a **miss**.
#
# We start from `CachingConv1D`. Its `self.make_op()` is your `freeze`, with causal
# padding built in: it returns an `op(x, kernel)` that suits any length and any weights. The check
# wants right answers, and it also counts the ops, because a cache has to hit.
#
# ### Exercise. A full key
#
# Keep an op, and make a new one only when a setting differs from those it was made with.
# (About 4 lines.)


# %%
class KeyedConv1D(CachingConv1D):
    key = None  # what self.op was made from

    def call(self, x):
        """self.op(x, self.kernel), after making a new self.op if need be.

        Call, call, set strides, call: three right answers from two ops.
        """
        return ...


ex.full_key.check(KeyedConv1D)

# %% [markdown]
# ### Exercise. No cache
#
# This one starts from `Conv1DBefore`. Give it a `call` that stores nothing, and uses neither of the
# stored values. You have `convolution`, `self.pad_causal(x)` and `self.op_padding()`. (3 lines.)


# %%
class LiveConv1D(Conv1DBefore):
    def call(self, x):
        """x convolved with self.kernel, by the settings as they are at this moment.

        Call, set padding to "causal", call on [1, 2, 3, 4]: [100, 210, 321, 432].
        """
        return ...


ex.no_cache.check(LiveConv1D)

# %% [markdown]
# Both are right. The first keeps the cache, and pays for it in code that must stay in step with
# the settings. The second gives up whatever the cache saved. So how much was that?

# %%
questions.saving

# %% tags=["slide"]
figures.recorded_saving()

# %% [markdown]
# We timed the real layer on each side of the pull request: half a microsecond. On whole calls the
# difference was lost in the noise, and we could see it only by replacing the convolution with a
# function that does nothing. For a saving that small, the fix with the least code wins.
#
# ## Part. The change
#
# The pull request chose your second fix. Here it is in our model.

# %% tags=["slide"]
diff(Conv1DBefore, Conv1DAfter)

# %% [markdown]
# The real commit, `e7b0c36` by Luke Wood on 2 July 2021, added 23 lines to one file, removed 29,
# and brought no test. Its message says that the cache helped speed somewhat, but surprised users
# of eager mode, where each call runs at once. It gives no example. That the surprise was the
# ignored edit is **our reading** of what the diff changes.

# %% [markdown]
# ## Part. Read the real change
#
# You now know enough to read [the diff itself](https://github.com/keras-team/keras/commit/e7b0c36e16502dd7f632f032277dfeebefb7a57d).
# A diff comes in **hunks**, which are runs of changed lines. First, find the ones that matter.

# %% tags=["slide"]
figures.real_diff()

# %% [markdown]
# Four stops, all in the class `Conv`, which `Conv1D`, `Conv2D` and `Conv3D` share. With no network,
# the notes alone will do.
#
# 1. [The end of the old `__init__`](https://github.com/keras-team/keras/blob/194bf736c6480cda52f711e5ea097d1cd5d3e498/keras/layers/convolutional.py#L159-L163).
#    Three values are worked out from the settings and stored. Only the first, `_is_causal`, goes.
# 2. [The end of the old `build`](https://github.com/keras-team/keras/blob/194bf736c6480cda52f711e5ea097d1cd5d3e498/keras/layers/convolutional.py#L220-L241).
#    This is your `freeze`. It binds five arguments, and the kernel is not among them.
# 3. [The old `call`](https://github.com/keras-team/keras/blob/194bf736c6480cda52f711e5ea097d1cd5d3e498/keras/layers/convolutional.py#L243-L249).
#    It uses the two stored values, and never reads `strides`.
# 4. [The new `call`](https://github.com/keras-team/keras/blob/e7b0c36e16502dd7f632f032277dfeebefb7a57d/keras/layers/convolutional.py#L215-L243).
#    The block from stop 2 now runs every time. It hands the op the strides, padding and dilation,
#    then `self._tf_data_format` and a name. One test of `padding` decides both the causal zeros and
#    the op's padding, so they cannot disagree.
#
# | Ours | Theirs |
# |:--|:--|
# | `Conv1DBefore`, `Conv1DAfter` | `Conv`, on each side of the commit |
# | `convolution`, `dilation_rate=` | `tf.nn.convolution`, `dilations=` |
# | `pad_causal(x)` | `tf.pad`, with `_compute_causal_padding` |
# | `op_padding()` | the branches that set `tf_padding` |
#
# It is Python, but three things may trip you. Blocks are indented by two spaces, so it is easy to
# miss where a method ends. `strides` is a tuple, with one entry for each axis. And the diff shows
# the move backwards: the block stays put, while the `def call` line jumps above it.
#
# Building at the first call was there long before this pull request. The detector and the full key
# are our own.

# %%
questions.still_stored

# %% [markdown]
# ## Part. What happened next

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
        return Doubler(DIGITS)(np.arange(1, 9))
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

# %% tags=["slide"]
figures.rollout()

# %% [markdown]
# Five days were enough for callers who followed every commit. But no *release* carried both names,
# so everyone else broke, in both directions: code with the old name
# [on a new Keras](https://github.com/google-research/big_transfer/issues/80), and code with the new
# name [on an old one](https://github.com/google-research/deeplab2/issues/87). In the optional
# {ex.bridge} you write the release that would have spared them.
#
# Now look at the bottom lane. The rollback brought back *both* stored values, and the second attempt
# removed only one. That is the bug that your detector found in 2.7, and the flag was still there
# in Keras 2.15.
#
# ## Part. Against the real thing
#
# We **recorded** nine edits on real builds, from TensorFlow 2.0 on. Slide through the versions: this
# edit goes wrong before the change, comes right with it, and finds a new way to go wrong in 2.7.

# %% tags=["slide"]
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
# ## Part. Review this patch
#
# A colleague has sped up part of a language model. The model numbers the words (tokens) of each
# input text (prompt). The old code worked out that table of positions every time, and the new code
# keeps it. The tests pass. Would you approve?

# %% tags=["slide"]
from helpers.caching.review import CachedPositions, Positions

diff(Positions, CachedPositions)

# %% [markdown]
# ### Exercise. Expose the patch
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
# When [a fix](https://github.com/huggingface/transformers/pull/27033) was proposed, reviewers
# objected that it was about ten times slower. Some caches do pay, and those need a full key.
#
# ## Take it to work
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
# settings are frozen into a graph, as in `tf.function` and `jax.jit`. `torch.compile` keeps a key,
# which it calls its guards: on PyTorch 2.13 our first cell's edit gave 6 outputs and then 3.
# [Lesson 2](02_group_conv.ipynb) and [lesson 3](03_algorithm_search.ipynb) meet two more caches,
# which save far more than this one did.

# %%
progress(ex)

# %% [markdown]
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
# rounding when it compares arrays, tensors, containers and errors.

# %%
from helpers.caching.detector import search

source(search.find_stale, search.play)

# %% [markdown]
# **Your turn.** `make` builds a new object from the settings, the same each time: for a PyTorch
# module, call `torch.manual_seed(0)` in it and return `module.eval()`. Each setting is both an
# argument of `make` and an attribute of the object. Each input is one argument for a call: vary
# their lengths, types and values. For several arguments, use a subclass whose call unpacks a tuple.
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
# ### Exercise. Invalidate on assignment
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
# Is any of the three fixes faster than the others? Run this a few times, and see whether the order
# even holds still.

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
# ## Optional: the release that Keras skipped
#
# ### Exercise. A release that breaks nobody
#
# Write a release with both names. `convolution_op` convolves with the kernel that it is given and
# the live settings, and leaves the causal zeros to its caller. `call` goes through it, so that a
# subclass can override it. And `OldDoubler` must work as it did before, with any padding.
# (About 4 lines.)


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
# Moving over is a one-word edit in each subclass. Only your release runs both kinds, and that is
# what would have let their owners move one by one.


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
# with even lengths only would never have seen this bug. Your detector finds it unaided, even for
# a careful user who never edits a layer.

# %%
only_calls = random_histories(10, edits=False, seed=8)
rows = [(name, hunt(cls, only_calls, dilation_rate=2)[1]) for name, cls in VERSIONS.items()]
table(["Version", "Bug found with calls alone"], rows)

# %% [markdown]
# ## Optional: the rest of the family
#
# ### A cache above the layer
#
# `tf.function` **traces** your code: it runs it once for each input shape, and keeps the ops that
# it saw as a graph. Here is the idea, built on your `freeze`.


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
# ## Optional: read the model
#
# Everything that the layer did in this lesson is in these files. Click a name to open it.

# %%
from helpers.caching import model

browse(model)
