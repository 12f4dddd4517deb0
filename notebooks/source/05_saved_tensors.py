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
# NumPy model, and by Part 4 you will know every word of it. The real library said only this:
#
# > `TypeError: Cannot read properties of undefined (reading 'values')`
#
# This lesson re-lives [tensorflow/tfjs-core #1636](https://github.com/tensorflow/tfjs-core/pull/1636),
# the pull request that fixed it. In about an hour you will be able to:
#
# - say what a gradient needs from the computation that came before it;
# - predict when a tensor's memory is freed;
# - write the mechanism that keeps a tensor alive for as long as it is needed, and no longer;
# - catch both ways of getting that wrong: a crash and a leak.

# %%
import numpy as np

from helpers.kit import diff, progress, source, table
from helpers.saved_tensors import exercises as ex, explorers, figures, questions

# %% [markdown]
# ## Part 1. Backpropagation from nothing (6 minutes)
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

# %%
figures.two_passes()

# %% [markdown]
# ### Exercise 1. The gradient of tile
#
# `np.tile([a, b, c], 2)` is `[a, b, c, a, b, c]`. Nudge `a`, and two outputs move. Write the rule
# for any number of copies. (1 to 4 lines.)


# %%
def tile_gradient(dy, length):
    """dx, of shape (length,), from dy, of shape (copies * length,).

    For dy = [1, 2, 3, 10, 20, 30] and length 3, dx is [11, 22, 33].
    """
    return ...


ex.tile_gradient.check(tile_gradient)

# %% [markdown]
# With your rule on the tape, we can do the first cell's gradient ourselves.

# %%
tile_gradient = ex.tile_gradient.use()


def tile(x, copies):
    tape.append(lambda dy: tile_gradient(dy, len(x)))
    return np.tile(x, copies)


backward(tile(neg(np.array([1, 2, 3])), 2))

# %% [markdown]
# Our tape cannot crash as tfjs did. If a `lambda` mentions `x`, Python keeps `x` alive for it.
# tfjs has no such help: its numbers may sit on a GPU or in C++, where JavaScript's garbage
# collector does not manage them. Somebody has to free them by hand.
#
# ## Part 2. Who frees a tensor? (7 minutes)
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

# %%
explorers.handles()

# %% [markdown]
# ## Part 3. What does backward need? (4 minutes)
#
# Scopes want to free things early, and gradients want them late. So what does each gradient really
# need, besides `dy`? In Part 1, `square` needed its `"input"`, and `neg` needed `"nothing"`. An op
# might also need its `"output"`, or only its input's `"shape"`.
#
# ### Exercise 2. The least that will do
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

# %%
figures.what_is_saved()

# %% [markdown]
# Frameworks often hold more than the least, which costs memory but never breaks a gradient. But the
# entry for `tile` has a story: before our pull request, it held nothing at all.
#
# ## Part 4. Two good changes make a bug (9 minutes)
#
# In release 1.0.1 the rule was blunt: while a tape is recording, free nothing. Then
# [#1604](https://github.com/tensorflow/tfjs-core/pull/1604) made scopes free as usual, and asked
# each op to **save** what its gradient needs. `grad` runs your function in a scope named "forward",
# so what it neither saves nor returns is gone before the backward pass. Here is an op in the new style.

# %%
source(Engine.square)

# %% [markdown]
# `@op` gives the op its scope, and `tf` is our name for `self`. Inside a framework, a **kernel** is
# the code that does an op's arithmetic. `with_gradient` puts one rule for each input on the tape,
# where a mention of a handle keeps nothing alive.
#
# Now for `tile`, which makes `reps` copies along each axis. Its gradient starts from zeros in x's
# shape (`zeros_like`), and adds each slice of `dy` to them (`add_slices`). It saves nothing, because
# it reads no values. Or does it?

# %%
from helpers.saved_tensors.model import after, before

source(before.tile)

# %% [markdown]
# Two weeks before #1604, [#1585](https://github.com/tensorflow/tfjs-core/pull/1585) had turned
# `zeros_like` into a kernel, which each backend writes for itself. The cpu backend looks only at
# the shape. The node backend hands the whole buffer to C++, so the buffer has to exist. A dead
# handle is no trouble to node, as long as some other handle is holding its buffer.

# %%
figures.cause()

# %% [markdown]
# That is the first cell's crash. **Our reading** is that two reasonable changes made it together,
# and the forgiving backend hid it. It does not strike every `tile`. For the next question, look
# up `exp` and `square` in the table of Part 3.

# %%
questions.five_programs

# %%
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
# ## Part 5. Keep it alive (13 minutes)
#
# ### Exercise 3. Save
#
# Write `save` from the tools of Part 2. It returns a handle on x's buffer that outlives every scope,
# even if the owner of `x` disposes `x`. When the backward pass is over, `grad` disposes each handle
# in the list `tf.tape.saved`, and nothing else should be left.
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
# Four ops needed `save` and did not call it. Besides `tile` there are `arg_max` and `arg_min`,
# which both call the helper `arg_reduce`, and `greater_equal`, where `match` gives both inputs one
# dtype. A small nudge does not change a position or a comparison, so these three ask `zeros_like`
# for their gradients.

# %%
source(before.tile, before.arg_reduce, before.greater_equal)

# %% [markdown]
# ### Exercise 4. Repair the four ops
#
# Bring over the gradient functions from above, changed so that they use only tensors that went through
# `tf.save`. The check is stricter than node: it also refuses a dead handle on a live buffer.
# (2 to 4 lines in each method.)

# %%
from helpers.saved_tensors import op


class Repaired(Engine):
    """Repaired("before", "node") gives [-2, -2, -2] for the first cell's gradient."""

    @op
    def tile(tf, x, reps):
        y = tf.tile_kernel(x, reps)
        gradient = ...
        return tf.with_gradient(y, gradient)

    def arg_reduce(tf, x, axis, kernel):
        x = tf.axis_last(x, axis)
        y = tf.run_kernel(lambda v: kernel(v, axis=-1), x, dtype="int32")
        gradient = ...
        return tf.with_gradient(y, gradient)

    @op
    def greater_equal(tf, a, b):
        a, b = tf.match(a, b)
        y = tf.run_kernel(np.greater_equal, a, b, dtype="bool")
        gradient_a = ...
        gradient_b = ...
        return tf.with_gradient(y, gradient_a, gradient_b)


ex.repair.check(Repaired)

# %% [markdown]
# `patch` puts a function in the place of one of an engine's methods. So here is the first cell
# again, on the backend that crashed, with your ops and your `save`.

# %%
Repaired, save = ex.repair.use(), ex.save.use()


def my_engine():
    return Repaired("before", "node").patch(save=save)


first_gradient(my_engine())

# %% [markdown]
# ## Part 6. The change, and what it left undone (11 minutes)
#
# You have written the pull request. Here is its change to `tile`, in our model.

# %%
diff(before.tile, after.tile)

# %% [markdown]
# The real one, by Daniel Smilkov, was merged on 20 March 2019. It added 32 lines to three files and
# removed 13. Version 1.0.2 came out 14 minutes later, so no release ever had the bug.
#
# The pull request says that it repairs a tfjs-node integration test, and it adds no test of its
# own. We ran tfjs's 435 gradient tests on the broken code. All passed on cpu. On node four failed,
# all for `arg_max` and `arg_min`. The broken `tile` passed even its test "with clones".
#
# ### Exercise 5. The test that would have caught it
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
# pass, and that nothing else holds. We **recorded** such a sweep over 95 real ops, and after the fix
# none failed.
#
# So the fix is complete. But it holds a whole buffer in order to learn its shape, and in Part 3 you
# did better. The pull request does not say why it chose to save.
#
# ### Exercise 6. Save nothing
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
# ## Part 7. Train with it (7 minutes)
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


questions.memory

# %%
figures.training(*train(tidy_step))

# %% [markdown]
# It learns, and it **leaks**: it holds memory that nothing will use again. This is the opposite
# fault to the first cell's, and it raises no error until the memory runs out.
#
# ### Exercise 7. Stop the leak
#
# The caption says which op made the tensors that pile up. Write a step that gives the same weights
# as `tidy_step`, and leaves the memory level. (3 lines.)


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
# ## Part 8. Against the real thing (2 minutes)
#
# We built the real tfjs on each side of the pull request, and **recorded** its tensors, buffers and
# bytes after every step of small programs. Here is the first cell, with those three counters.

# %%
figures.side_by_side()

# %% [markdown]
# The next cell replays our named recordings, and compares values, errors and counters. Some fail
# on purpose, by reading a disposed tensor, say. The fix took six failures away from node.

# %%
figures.recorded_totals()

# %% [markdown]
# Our model leaves out the GPU backend, and the small tensors that real kernels make for themselves.
# It also declines to copy two other faults. When a backward pass raises an error, tfjs leaks what
# was saved. And tfjs 1.0.2 gets some gradients of gradients wrong: for x·eˣ it gives 2eˣ, where we
# give (x + 2)eˣ. Programs of that second kind are not in the table.
#
# ## Part 9. Review this patch (4 minutes)
#
# A colleague has added three ops. Each is tested on node, with `x`, `clone(x)` and `exp(x)` as its
# input, and every gradient is right. Would you approve?

# %%
from helpers.saved_tensors.review import NewOps

source(NewOps)

# %% [markdown]
# ### Exercise 8. Expose the patch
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
# ## Take it to work (2 minutes)
#
# **What backward needs, forward must keep alive.** When a patch adds a gradient, or any code that
# runs later than it is written, ask:
#
# 1. Which tensors does it mention? Was each one saved, and does it use the saved handle?
# 2. Does it need the values, or would a shape do?
# 3. Who releases what was saved, and does that happen after an error too?
# 4. Is it tested on a fresh intermediate, and on the strictest backend?
# 5. Is the memory level from one training step to the next?
#
# In tfjs 4.22.0 a gradient lists its `inputsToSave` and `outputsToSave`, and saving is still a clone
# and a keep. In PyTorch, a custom gradient calls `ctx.save_for_backward`. PyTorch too releases saved
# tensors after the backward pass, which is why a second `backward()` can raise an error.

# %%
progress(ex)

# %% [markdown]
# ## Optional: alive, but changed (5 minutes)
#
# Saving shares a buffer and does not copy it. That is safe in tfjs, whose ops never write to their
# inputs. PyTorch has ops that work **in place**. Let us do that by force, to a buffer that `square`
# has saved. The gradient should be `[2, 4, 6]`.

# %%
careless = Engine("after", "cpu")


def overwrites(x):
    y = careless.square(x)
    x.buffer.values += 1
    return y


careless.grad(overwrites)([1, 2, 3])

# %% [markdown]
# Wrong, with no error. We **recorded** the same three numbers from PyTorch, by writing through
# `.data`. Against ordinary writes it has a guard. Each buffer has a **version**, which goes up by
# one with each such write. Saving notes the version, and the backward pass compares.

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
# PyTorch 2.13 refused the same two.
#
# ## Optional: save less, compute twice (10 minutes)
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
# ### Exercise 9. Checkpoint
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
# of n. So 100 layers need room for 19 outputs instead of 100, at the price of a second forward pass.
