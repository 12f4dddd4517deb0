# %% [markdown]
# # 5. The gradient that came too late
#
# Here is TensorFlow.js (**tfjs**) as it stood between two releases, in March 2019. We negate three
# numbers, lay two copies end to end with `tile`, add them up, and ask for the gradient. We do it
# on two **backends**, the parts that do the arithmetic: "cpu" is plain JavaScript, and "node"
# calls TensorFlow's C++.

# %%
from helpers.saved_tensors import DisposedError, Engine


def first_gradient(tf):
    try:
        return tf.grad(lambda x: tf.sum(tf.tile(tf.neg(x), [2])))([1, 2, 3])
    except DisposedError as error:
        return f"CRASH. {error}"


print("cpu: ", first_gradient(Engine("before", "cpu")))
print("node:", first_gradient(Engine("before", "node")))

# %% [markdown]
# The same code works on one backend and crashes on the other. That message is from our own small
# NumPy model, and you will soon know every word of it. The real code says far less. This is what we
# **recorded** when we built it, years later, and ran it on Node.js 20:
#
# > `TypeError: Cannot read properties of undefined (reading 'values')`
#
# This lesson re-lives [tensorflow/tfjs-core #1636](https://github.com/tensorflow/tfjs-core/pull/1636),
# the pull request that fixed it. In about {minutes} minutes you will be able to:
#
# - say what a gradient needs from the computation that came before it;
# - predict when a tensor's memory is freed;
# - write the mechanism that keeps a tensor alive, and the test that shows when it is missing;
# - read the real diff, and explain PyTorch's error about in-place operations.
#
# The model is in `helpers/saved_tensors/model/`, and you can read all of it in the last section.
# Coming back after a break? Select the cell that you reached, and choose
# *Run > Run All Above Selected Cell*.
# If an import fails, the first cell of notebook 00 names the cause.

# %%
import numpy as np

from helpers.kit import begin, browse, diff, progress, source, table
from helpers.saved_tensors import Engine, op
from helpers.saved_tensors import exercises as ex, explorers, figures, questions
from helpers.saved_tensors.all_but_tile import AllButTile
from helpers.saved_tensors.model import after, before

begin(ex, edition=3)

# %% [markdown]
# ## Part. Backpropagation from nothing
#
# A **gradient** says how fast the loss changes when each number in an array is nudged. We write
# `dx` for the gradient of `x`. An **op** is one step of a computation, such as `y = square(x)`,
# and it knows one rule: how to turn `dy` into `dx`, by multiplying by its own slope.
#
# In the **forward pass** each op works out its result, and writes that rule on a list called the
# **tape**. The **backward pass** plays the tape in reverse.

# %%
tape = []


def square(x):
    tape.append(lambda dy: dy * 2 * x)
    return x * x


def neg(x):
    tape.append(lambda dy: -dy)
    return -x


def backward(y):
    gradient = np.ones_like(y)  # the loss is the sum of y, which has slope 1 everywhere
    while tape:
        gradient = tape.pop()(gradient)
    return gradient


backward(neg(square(np.array([1, 2, 3]))))

# %% [markdown]
# That is the slope of −x² at 1, 2 and 3, and that is all there is to backpropagation along a chain.

# %% tags=["slide"]
figures.two_passes()

# %% [markdown]
# Now for `tile`. Two copies of `[a, b, c]` are `[a, b, c, a, b, c]`. Nudge `a`, and two outputs
# move, so its gradient is the sum of theirs. With that rule we can do the first cell ourselves.


# %%
def tile_twice(x):
    tape.append(lambda dy: dy[: len(x)] + dy[len(x) :])
    return np.tile(x, 2)


backward(tile_twice(neg(np.array([1, 2, 3]))))

# %% [markdown]
# Our tape cannot crash as tfjs did. If a `lambda` mentions `x`, Python keeps `x` alive for it.
# tfjs has no such help: its numbers may sit on a GPU or in C++, where JavaScript's garbage
# collector does not manage them. Somebody has to free them by hand.
#
# ## Part. Who frees a tensor?
#
# A tfjs tensor has two parts. The **buffer** holds the numbers, at 4 bytes each. The **handle** is
# the object in your variable: a shape, and a pointer to a buffer. Each buffer counts its handles,
# and is **freed** when that count reaches zero.
#
# - `tf.clone(x)` makes a second handle on the same buffer.
# - `x.dispose()` ends one handle. It is then **dead**, though it still knows its shape.
# - `tf.memory()` counts live handles (it calls them tensors), buffers and bytes, in that order.

# %%
questions.clone

# %%
tf = Engine("before", "cpu")
x = tf.tensor([1, 2, 3])
c = tf.clone(x)
x.dispose()
tf.memory()

# %% [markdown]
# Disposing of every handle yourself would be tedious, so there are two more tools.
#
# - `tf.tidy(fn)` runs `fn` in a **scope**. When the scope closes, it disposes each handle that was
#   made inside, except what `fn` returns. Every op runs in a small scope of its own, too.
# - `tf.keep(x)` exempts one handle from all scopes, and returns that handle.
#
# Make your prediction, and then slide through all ten lines.

# %%
questions.tidy

# %% tags=["slide"]
explorers.handles()

# %% [markdown]
# ## Part. What does backward need?
#
# Scopes want to free things early, and gradients want them late. So what does each gradient really
# need, besides `dy`? On our tape, `square` needed its `"input"`, and `neg` needed `"nothing"`. An
# op might also need its `"output"`, or only its input's `"shape"`.
#
# ### Exercise. The least that will do
#
# Choose the least for each op, without running the op a second time. In some rows two answers
# pass. (6 words.)

# %%
# Each is "input", "output", "shape" or "nothing". For square it would be "input".
needs = {
    "add": ...,  # y = a + b, both of one shape
    "sin": ...,  # the slope of sin(x) is cos(x)
    "exp": ...,  # the slope of exp(x) is exp(x)
    "relu": ...,  # y = max(x, 0)
    "sum": ...,  # y is a single number
    "tile": ...,
}

ex.needs.check(needs)

# %% [markdown]
# Here is what real frameworks hold on to. We read the tfjs columns from its source, and
# **recorded** the last one by watching PyTorch run.

# %% tags=["slide"]
figures.what_is_saved()

# %% [markdown]
# Frameworks often hold more than the least, which costs memory but never breaks a gradient. But the
# entry for `tile` has a story: before our pull request, it held nothing at all.
#
# ## Part. Two good changes make a bug
#
# In release 1.0.1 the rule was blunt: while a tape is recording, free nothing. Then
# [#1604](https://github.com/tensorflow/tfjs-core/pull/1604) made scopes free as usual, and asked
# each op to **save** what its gradient needs. `grad` runs your function in a scope named "forward",
# so what it neither saves nor returns is gone before the backward pass. Here is such an op.

# %%
source(Engine.square)

# %% [markdown]
# `@op` gives the op its scope, and `tf` is the engine. Inside a framework, a **kernel** is
# the code that does an op's arithmetic. `with_gradient` puts one rule for each input on the tape,
# where a mention of a handle keeps nothing alive.
#
# Now for `tile`, which makes `reps` copies along each axis. Its gradient starts from zeros in x's
# shape (`zeros_like`), and adds each slice of `dy` to them (`add_slices`). It saves nothing,
# because it reads no values. Or does it?

# %%
source(before.tile)

# %% [markdown]
# Two weeks before #1604, [#1585](https://github.com/tensorflow/tfjs-core/pull/1585) had turned
# `zeros_like` and its twin `ones_like` into kernels, which each backend writes for itself. The cpu
# backend looks only at the shape, and so does the third backend, **WebGL**, which uses a browser's
# GPU. The node backend hands the whole buffer to C++, so the buffer has to exist.

# %%
figures.dead_arguments()

# %% [markdown]
# So the pull request's rule covers both: a gradient that calls either one on `x` must save `x`.
# Only `zeros_like` turned out to be used that way. A dead *handle* is no trouble to node, as long
# as some other handle is holding its buffer.

# %% tags=["slide", "cover"]
figures.cause()

# %% [markdown]
# That is the first cell's crash. **Our reading** is that two reasonable changes made it together,
# and the forgiving backend hid it. It does not strike every `tile`. For the next question, look
# up `exp` and `square` in the table of what each op saves.

# %%
questions.five_programs

# %% tags=["slide"]
explorers.lifetimes()

# %% [markdown]
# Try all five, and then the cpu backend. Whether `tile` works depends on what its *neighbour*
# happens to save, which is what makes such bugs hard to find.
#
# The explorer has two more programs, which are stranger still. `arg_max` gives the position of the
# largest value. It crashes on the caller's own matrix, but only along axis 0. Its kernel works
# along the last axis, so for any other the op makes a transposed copy (`axis_last`), which the
# caller never sees.
#
# ## Part. Keep it alive
#
# ### Exercise. Save
#
# Write `save` from the tools that you have met. It returns a handle on x's buffer that outlives
# every scope, even if the owner of `x` disposes `x`. When the backward pass is over, `grad`
# disposes each handle in the list `tf.tape.saved`, and nothing else should be left.
#
# Outside `grad`, `tf.tape` is `None`, and there is nothing to do but return `x`. (About 5 lines.)


# %%
def save(tf, x):
    """A handle on x's buffer that lives until the backward pass is over, and no longer.

    Inside grad, it takes tf.memory() from (1, 1, 12) to (2, 1, 12).
    """
    return ...


ex.save.check(save)

# %% [markdown]
# Four ops needed `save` and did not call it. Besides `tile` there are `greater_equal`, and the
# pair `arg_max` and `arg_min`, which share `arg_reduce`. A small nudge does not change a comparison
# or a position, so these three ask `zeros_like` for their gradients. We have repaired them for you.
#
# ### Exercise. Repair tile
#
# The old gradient was `lambda dy: tf.add_slices(tf.zeros_like(x), dy)`. Change it so that it uses
# only tensors that went through `tf.save`. The check is stricter than node: it also refuses a dead
# handle on a live buffer. (2 lines.)


# %%
class Repaired(AllButTile):
    """Repaired("before", "node") gives [-2, -2, -2] for the first cell's gradient."""

    @op
    def tile(tf, x, reps):
        y = tf.tile_kernel(x, reps)
        gradient = ...
        return tf.with_gradient(y, gradient)


ex.repair.check(Repaired)

# %% [markdown]
# `patch` puts a function in the place of one of an engine's methods. So here is the first cell
# again, on the backend that crashed, with your `tile` and your `save`.

# %%
Repaired, save = ex.repair.use(), ex.save.use()


def my_engine():
    return Repaired("before", "node").patch(save=save)


first_gradient(my_engine())

# %% [markdown]
# ## Part. The change, and its missing test
#
# You have written the pull request. Here is its change to `tile`, in our model.

# %% tags=["slide"]
diff(before.tile, after.tile)

# %% [markdown]
# The real one, by Daniel Smilkov, was merged on 20 March 2019. It added 32 lines to three files and
# removed 13. Version 1.0.2 came out 14 minutes later, so no release ever had the bug.
#
# The pull request says that it repairs a tfjs-node integration test, and it adds no test of its
# own. We ran tfjs's 435 gradient tests on the broken code. All passed on cpu. On node four failed,
# all for `arg_max` and `arg_min`. The broken `tile` passed even its test "with clones".
#
# ### Exercise. The test that would have caught it
#
# `f` is an op with one input. Differentiate it in a way that crashes if it has this bug, and report
# whether it came through. `tf.grad(g)(x)` is the gradient of a function `g` at `x`. (5 lines.)


# %%
def survives(tf, f, x):
    """False if f's gradient can be made to raise DisposedError, and otherwise True.

    With f = lambda h: tf.tile(h, [2]) on node: False before the fix, and True after it.
    """
    return ...


ex.survives.check(survives)

# %% [markdown]
# Did the pull request miss an op? Let your test loose on ours.

# %%
survives = ex.survives.use()


def broken_ops(tf):
    ops = {
        "tile": lambda h: tf.tile(h, [2]),
        "mul": lambda h: tf.mul(h, 2),
        "greater_equal": lambda h: tf.greater_equal(h, 2),
    }
    for name in ["neg", "square", "exp", "sin", "relu", "floor", "sum", "arg_max", "arg_min"]:
        ops[name] = getattr(tf, name)
    return [name for name, f in ops.items() if not survives(tf, f, tf.tensor([1, 2, 3]))]


for engine in [Engine("before", "cpu"), Engine("before", "node"), Engine("after", "node")]:
    print(engine, broken_ops(engine))

# %% [markdown]
# The same four. The trick is a **fresh intermediate**: an input that is made inside the forward
# pass, and that nothing else holds. We **recorded** such a sweep over 95 real ops, and after the
# fix none failed.
#
# So the fix is complete. But it holds a whole buffer in order to learn its shape, and the pull
# request does not say why. In the optional {ex.lean_tile} you do without.
#
# ## Part. Read the real change
#
# You now know enough to read [the diff itself](https://github.com/tensorflow/tfjs-core/commit/84b7e9fe712e63413e283fa5789f614f6a282394).
# It comes in **hunks**, which are runs of changed lines. First, find the ones that matter.

# %% tags=["slide"]
figures.real_diff()

# %% [markdown]
# The real ops **save by name**. An op gives `runKernel` a forward function, its inputs and a
# gradient. The engine hands the forward function a `save`, which takes a dictionary and returns
# nothing. Later it hands the gradient a dictionary of the clones, under the same names. Here is
# that form on top of our engine, with an op for x².

# %%
tf = Engine("after", "node")


def run_by_name(forward, gradient):
    saved = {}

    def save(tensors):
        saved.update({name: tf.save(tensor) for name, tensor in tensors.items()})

    return tf.with_gradient(forward(save), lambda dy: gradient(dy, saved))


def square_by_name(x):
    def forward(save):
        y = tf.run_kernel(np.square, x)
        save({"x": x})
        return y

    return run_by_name(forward, lambda dy, saved: tf.mul(dy, tf.mul(saved["x"], 2)))


tf.grad(lambda x: square_by_name(tf.neg(x)))([1, 2, 3])

# %% [markdown]
# Here are five stops. With no network, the notes alone will do.
#
# 1. [The old gradient of `tile`](https://github.com/tensorflow/tfjs-core/blob/11d99acea737c30645bd557ea60dd7c6e2db7c34/src/ops/array_ops.ts#L420-L422).
#    This is the bug. It takes only `dy`, and finds `$x` in the function around it.
# 2. [The new forward function](https://github.com/tensorflow/tfjs-core/blob/84b7e9fe712e63413e283fa5789f614f6a282394/src/ops/array_ops.ts#L472-L476)
#    runs the kernel, saves and returns. Then go up to
#    [the new gradient](https://github.com/tensorflow/tfjs-core/blob/84b7e9fe712e63413e283fa5789f614f6a282394/src/ops/array_ops.ts#L420-L423),
#    which is written first but runs last. It gains the parameter `saved`, and one line that
#    unpacks it.
# 3. [The fix to `greaterEqual`](https://github.com/tensorflow/tfjs-core/blob/84b7e9fe712e63413e283fa5789f614f6a282394/src/ops/compare.ts#L239-L250)
#    saves two inputs, after their types are matched. The two names appear again on line 250. That
#    is the list of inputs for the tape, and it keeps nothing alive.
# 4. [The fix to `argMax`](https://github.com/tensorflow/tfjs-core/blob/84b7e9fe712e63413e283fa5789f614f6a282394/src/ops/reduction_ops.ts#L467-L481).
#    Line 470 points `$x` at the hidden transposed copy, so the copy is what gets saved.
# 5. [The engine's `save`](https://github.com/tensorflow/tfjs-core/blob/84b7e9fe712e63413e283fa5789f614f6a282394/src/engine.ts#L209-L222)
#    is outside the diff. It is your {ex.save}: look for a tape, clone, keep.
#
# | Ours | Theirs |
# |:--|:--|
# | `tile`, `greater_equal`, `arg_reduce` | `tile_`, `greaterEqual_`, and both `argMin_` and `argMax_` |
# | `run_kernel` and `with_gradient` | one call, `ENV.engine.runKernel` |
# | `tf.tape.saved`, one list | `saved`, a `NamedTensorMap` on each node of the tape |
# | `zeros_like`, `ones_like`, `add_slices` | `zerosLike`, `onesLike`, loops of `slice` and `add` |
#
# Three habits of TypeScript may trip you. An arrow, `=>`, makes a function as `lambda` does, but a
# body in braces needs a `return`. Braces round a bare name make a dictionary with that name as its
# key, and on the left of `=` they fetch that key into a *new* variable. And a dollar sign is an
# ordinary letter, which here marks an argument that has been made a tensor.
#
# Scopes, `keep` and the tape were there long before this pull request, and `save` had cloned and
# kept for a week, since #1604. The test with a fresh intermediate is our own.

# %%
questions.live_again

# %% [markdown]
# ## Part. Alive, but changed
#
# PyTorch counts references for you, so a tensor that a gradient mentions stays alive. But you
# may well have met this, which we **recorded** from PyTorch 2.13:
#
# > one of the variables needed for gradient computation has been modified by an inplace operation
#
# Saving shares a buffer, and does not copy it. An op that works **in place**, such as `x += 1` or
# `ReLU(inplace=True)`, writes over a buffer that another op may have saved. So each buffer has a
# **version**, which goes up with each such write. Saving notes the version, and backward compares.

# %%
questions.in_place

# %%
from helpers.saved_tensors.in_place import VersionedEngine


def spoil(name, which):
    tf = VersionedEngine()

    def f(x):
        y = getattr(tf, name)(x)
        tf.add_(x if which == "input" else y, 1)
        return y

    try:
        return tf.grad(f)([1, 2, 3])
    except RuntimeError as error:
        return error


edits = [("square", "input"), ("exp", "input"), ("exp", "output"), ("floor", "input")]
table(["Op", "Add 1 to its", "Gradient"], [(*edit, spoil(*edit)) for edit in edits])

# %% [markdown]
# The real PyTorch refused the same two. The error comes from `backward()`, but its cause is an
# earlier write to something that was saved. Write `y = y + 1` there, which makes a new buffer.
#
# ## Part. Against the real thing
#
# We built the real tfjs on each side of the pull request, and **recorded** its tensors, buffers and
# bytes after every step of small programs. Here is the first cell, with those three counters.

# %% tags=["slide"]
figures.side_by_side()

# %% [markdown]
# The next cell replays our named recordings, and compares values, errors and counters. Some fail
# on purpose, by reading a disposed tensor, say. The fix took six failures away from node.

# %%
figures.recorded_totals()

# %% [markdown]
# Our model leaves out WebGL, which we did not run, and the small tensors that real kernels make.
# It also declines to copy two other faults. When a backward pass raises an error, tfjs **leaks**
# what was saved: it never frees it. And tfjs 1.0.2 gets some gradients of gradients wrong: for x·eˣ
# it gives 2eˣ, where we give (x + 2)eˣ. Programs of that second kind are not in the table.
#
# ## Part. Review this patch
#
# A colleague has added three ops. Each is tested on node, with `x`, `clone(x)` and `exp(x)` as its
# input, and every gradient is right. Would you approve?

# %% tags=["slide"]
from helpers.saved_tensors.review import NewOps

source(NewOps)

# %% [markdown]
# ### Exercise. Expose the patch
#
# Write a function of `x` that has every right to a gradient, but whose gradient crashes in one of
# the new ops. (1 line.)


# %%
def exposing_loss(tf, x):
    """A tensor worked out from x = [1, 2, 3], where tf is NewOps("after", "node").

    tf.sum(tf.flatten(x)) has the right form, but its gradient works.
    """
    return ...


ex.review.check(exposing_loss)

# %% [markdown]
# <details><summary>This fault is real. Open this when you have found it.</summary>
#
# We **recorded** it in `logSigmoid` in tfjs 4.22.0, on the cpu backend. Its gradient works for `x`
# and `exp(x)`. For `neg(x)` it says `Cannot read properties of undefined (reading 'backend')`. In
# 1.0.2 that op was sound.
#
# </details>
#
# ## Take it to work
#
# **What backward needs, forward must keep alive.** When a patch adds a gradient, or any code that
# runs later than it is written, ask:
#
# 1. Which tensors does it mention? Was each one saved, and does it use the saved handle?
# 2. Does it need the values, or would a shape do?
# 3. Who releases what was saved, and does that happen after an error too?
# 4. Is it tested on a fresh intermediate, and on the strictest backend?
# 5. Can anything write to it in place before it is used?
# 6. Is the memory level from one training step to the next?
#
# In tfjs 4.22.0 a gradient lists its `inputsToSave` and `outputsToSave`, and saving is still a
# clone and a keep. In PyTorch, a custom gradient calls `ctx.save_for_backward`. PyTorch too
# releases them after the backward pass, which is why a second `backward()` can raise an error.

# %%
progress(ex)

# %% [markdown]
# ## Optional: your own code
#
# Much of the memory that training needs goes on **activations**, which are those results of the
# forward pass that some op has saved. `figures.saved_by(model, x)` lists them for a PyTorch module
# or function. Here are three blocks of the kind found in a transformer, on a batch of 128. Where
# PyTorch is not installed, the cell shows a recording.


# %% tags=["varies"]
def three_blocks():
    import torch
    from torch import nn

    def block():
        return nn.Sequential(nn.LayerNorm(64), nn.Linear(64, 256), nn.ReLU(), nn.Linear(256, 64))

    return nn.Sequential(block(), block(), block()), torch.ones(128, 64)


figures.saved_or_recorded(three_blocks)

# %% [markdown]
# Each bar names the ops that saved a buffer. The longest has two names: `relu` saves its output and
# the next `linear` saves its input, and that is one buffer. Put `nn.GELU()` in its place, which
# saves its input, and there are two.
#
# The last pair of bars shows the usual remedy. A **checkpoint** saves only a block's input, and
# runs the block again in the backward pass. To get one, call a block as
# `torch.utils.checkpoint.checkpoint(block, x, use_reentrant=False)`.
#
# The tool is close to your `save`. PyTorch lets us supply the function that saves, and ours notes
# each handle as it goes by.

# %%
from helpers.saved_tensors.pytorch.saved import kept

source(kept)

# %% [markdown]
# **Your turn.** Return your module or function, and then its inputs: `model, x`, or `model, a, b`
# for two. To pass keywords, wrap the call in a function.
# The model runs forward twice and never backward. Its weights, gradients and batch-norm
# statistics are left as they were, which takes room for one copy of them. A tensor that is held in
# some other way, such as `ctx.x = x` in a custom gradient, is not seen.


# %% tags=["varies"]
def mine():
    import torch

    model = torch.nn.Sequential(torch.nn.Conv2d(3, 8, 3), torch.nn.BatchNorm2d(8))  # yours here
    return model, torch.ones(4, 3, 32, 32)


figures.saved_or_recorded(mine)

# %% [markdown]
# ## Optional: a leaner fix
#
# The pull request saves a whole buffer for `tile`. First see how little its gradient needs, and
# then make it do with that.
#
# ### Exercise. The gradient of tile
#
# The rule in `tile_twice` suits two copies. Write it for any number of them. (1 to 4 lines.)


# %%
def tile_gradient(dy, length):
    """dx, a NumPy array or a list of `length` numbers, from dy, of shape (copies * length,).

    For dy = [1, 2, 3, 10, 20, 30] and length 3, dx is [11, 22, 33].
    """
    return ...


ex.tile_gradient.check(tile_gradient)

# %% [markdown]
# With your rule on the tape, three copies should give -3 everywhere.

# %%
tile_gradient = ex.tile_gradient.use()


def tile(x, copies):
    tape.append(lambda dy: tile_gradient(dy, len(x)))
    return np.tile(x, copies)


backward(tile(neg(np.array([1, 2, 3])), 3))

# %% [markdown]
# ### Exercise. Save nothing
#
# Make `tile` work on node while it holds no buffer at all. `tf.zeros(shape)` makes a tensor of
# zeros. (1 line.)


# %%
def lean_tile(tf, x, reps):
    """tile, for an x of any shape, saving nothing.

    With it, sum(tile(neg(x), [2])) holds only x and the sum between the passes: 16 bytes, not 28.
    """
    y = tf.tile_kernel(x, reps)
    gradient = ...
    return tf.with_gradient(y, gradient)


ex.lean_tile.check(lean_tile)

# %%
lean = Engine("before", "node").patch(tile=ex.lean_tile.use())
figures.bytes_held(
    {"free nothing": Engine("1.0.1", "node"), "save x": Engine("after", "node"), "shape only": lean}
)

# %% [markdown]
# Only the input and the loss remain. We tried this on the real library too, and all 435 tests
# passed. It is the route that PyTorch takes.
#
# ## Optional: train with it, and find a leak
#
# Time to put your engine to work, on 1,297 handwritten digits of 8×8 pixels (by E. Alpaydin and
# C. Kaynak, CC BY 4.0). One matrix of weights turns 64 pixels into ten scores. Our loss, the
# cross-entropy, has a `tile` of a `log` in it, which would have crashed on node before your repair.

# %%
from helpers.digits import load_digits

images, labels = load_digits("train")
pixels, one_hot = images.reshape(-1, 64) / 16, np.eye(10)[labels]


def cross_entropy(tf, w):
    scores = tf.mat_mul(pixels, w)
    log_total = tf.log(tf.sum(tf.exp(scores), axis=1, keep_dims=True))
    surprise = tf.sub(tf.tile(log_total, [1, 10]), scores)
    return tf.mean(tf.sum(tf.mul(one_hot, surprise), axis=1))


# %% [markdown]
# Each step moves the weights against their gradient. `train` notes the memory after every one.


# %%
def tidy_step(tf, w, gradient, rate):
    return tf.tidy(lambda: tf.sub(w, tf.mul(rate, gradient(w))))


def train(step):
    tf, memory = my_engine(), []
    w, gradient = tf.tensor(np.zeros((64, 10))), tf.grad(lambda w: cross_entropy(tf, w))
    for _ in range(40):
        w = step(tf, w, gradient, 2.0)
        memory.append(tf.memory())
    return w, memory


# %%
questions.memory

# %%
figures.training(*train(tidy_step))

# %% [markdown]
# It learns, and it leaks: it holds memory that nothing will use again. This is the opposite
# fault to the first cell's, and it raises no error until the memory runs out.
#
# ### Exercise. Stop the leak
#
# The caption says which op made the tensors that pile up. Write a step that gives the same weights
# as `tidy_step`, and leaves the memory level. In our model `a - b` is `tf.sub(a, b)`, and so on:
# each operator makes a tensor. (3 lines.)


# %%
def step(tf, w, gradient, rate):
    """The new weights, w - rate * gradient(w). The caller runs w = step(tf, w, ...) in a loop.

    If tf.memory() is (1, 1, 2560) before a step, it is (1, 1, 2560) after it.
    """
    return ...


ex.step.check(step)

# %%
figures.training(*train(ex.step.use()))

# %% [markdown]
# ## Optional: a write that nobody notices
#
# tfjs needs no versions, because its ops never write to their inputs. Let us do that by force, to a
# buffer that `square` has saved. The gradient should be `[2, 4, 6]`.

# %%
careless = Engine("after", "cpu")


def overwrites(x):
    y = careless.square(x)
    x.buffer.values += 1
    return y


careless.grad(overwrites)([1, 2, 3])

# %% [markdown]
# Wrong, with no error. We **recorded** the same three numbers from PyTorch, by writing through
# `.data`, which goes round the version. So `.data` silences the in-place error, and keeps the bug.
#
# ## Optional: save less, compute twice
#
# How much did #1604 gain by freeing what is not saved? With a companion change, it claims 2 to 3
# times less memory on its benchmark. It depends on the op: `neg` saves nothing, `sin` saves its
# input, and `tanh` its output.

# %%
explorers.holding()

# %% [markdown]
# So a chain of `tanh` holds every result until the end. A **checkpoint** treats a whole
# segment of a model as one op. It saves only the segment's input, and runs the segment again when
# its gradient is needed.
#
# ### Exercise. Checkpoint
#
# The first line runs the segment `f` with the tape switched off. The second records one op, from
# `x` to `y`. Give that op its gradient, with `tf.with_gradient`. `tf.grad(f)(x, dy)` starts the
# backward pass from `dy` instead of ones. (2 lines.)


# %%
def checkpoint(tf, f, x):
    """f(x), with the same gradient, but holding only x between the passes.

    If f is four tanh in a row, none of their outputs is saved, and tanh runs eight times in all.
    """
    y = tf.using(None, lambda: tf.tidy(lambda: f(x)))
    tf.record(y, x)
    return ...


ex.checkpoint.check(checkpoint)

# %% [markdown]
# Here are 16 `tanh` in a row, cut into equal segments. Short segments mean many saved inputs, and
# long ones mean much to remake at once. Which length has the lowest peak?

# %%
explorers.checkpoints(ex.checkpoint.use())

# %% [markdown]
# For n layers in segments of k, the peak is n/k + k − 1, which is lowest when k is the square root
# of n. So 100 layers need room for 19 outputs instead of 100, at the price of a second forward
# pass.
#
# ## Optional: read the model
#
# The engine that ran this lesson is in these files. Click a name to open it.

# %%
from helpers.saved_tensors import model

browse(model)
