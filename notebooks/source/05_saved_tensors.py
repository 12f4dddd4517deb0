# %% [markdown]
# # 5. Saved tensors: the gradient that came too late
#
# Here is TensorFlow.js (**tfjs**), a framework for training networks in JavaScript, as it behaved
# for one week of March 2019. We give it a tiny loss function. It negates three numbers, lays two
# copies of them end to end with `tile`, and adds everything up. Then we ask for the gradient.
#
# tfjs can hand its arithmetic to any of several **backends**. The one called "cpu" is plain
# JavaScript. The one called "node" runs on a server, and calls TensorFlow's fast C++ code. A
# program should give the same answer on each, so let us try both.

# %%
from helpers.saved_tensors import DisposedError, Engine


def first_gradient(tf):
    def loss(x):
        h = tf.neg(x)  # [-1, -2, -3]
        y = tf.tile(h, [2])  # [-1, -2, -3, -1, -2, -3]
        return tf.sum(y)

    try:
        return tf.grad(loss)(tf.tensor([1, 2, 3]))  # the gradient of loss, at this x
    except DisposedError as error:
        return f"CRASH. {error}"


print("cpu: ", first_gradient(Engine("before", "cpu")))  # "before" the pull request
print("node:", first_gradient(Engine("before", "node")))

# %% [markdown]
# The same code works on one backend and crashes on the other. By the middle of the lesson you will
# know every word of that message.
#
# Here is the idea behind it. A framework works out the loss first, and the gradients afterwards.
# The gradients need some of the in-between results, such as `h`. But those results take up memory,
# so the framework throws away each one that nobody has asked it to keep. If some code forgets to
# ask, its gradient comes looking for something that is gone.
#
# We will re-live [tensorflow/tfjs-core #1636](https://github.com/tensorflow/tfjs-core/pull/1636),
# the pull request that fixed this crash before it reached any release. In about {minutes} minutes
# you will be able to:
#
# - say what a gradient needs from the computation that came before it;
# - predict when a result's memory is given back;
# - write the code that keeps a result alive, and a test that shows when it is missing;
# - find the fault and the fix in the real pull request.
#
# `Engine` is not tfjs itself. It is our **model** of it: a small imitation in Python, which we have
# checked against the real thing. We always call an engine `tf`, as tfjs programs do. The next cell
# imports the rest of what we need. (Coming back after a break? Select the cell that you reached,
# and choose *Run > Run All Above Selected Cell*. If an import fails, the first cell of notebook 00
# says why.)

# %%
import numpy as np

from helpers.kit import begin, browse, diff, in_pytorch, progress, source, table
from helpers.saved_tensors import Engine, op
from helpers.saved_tensors import exercises as ex, explorers, figures, questions, real
from helpers.saved_tensors.all_but_tile import AllButTile
from helpers.saved_tensors.model import after, before

begin(ex, edition=3)

# %% [markdown]
# Here is the first cell as a picture. We will come back to it many times, and above all to `h`.

# %% [markdown] tags=["point"]
# ### The same program, on two backends
#
# ---
# Ask what the gradient should be. Expect -2 for each value, since each is negated and counted
# twice. Have them remember `h`.

# %% tags=["slide", "cover"]
figures.symptom()

# %% [markdown]
# ## Part. Gradients run later
#
# To see why a gradient needs old results, let us work one out. A **gradient** says how much the
# loss moves when you nudge a number a little. We write `dx` for the gradient of `x`. If `dx` is 5,
# a small nudge to `x` moves the loss 5 times as far. For an array, there is one such number for
# each value.
#
# A loss is worked out in small steps, such as `square` or `neg`. Each step is called an **op**
# (short for operation). Take the op `y = square(x)`, at x = 3. The slope of x² is 2x, which is 6
# here. So a nudge to `x` moves `y` 6 times as far.
#
# Now suppose that we already know `dy`, and it is 10: a nudge to `y` moves the loss 10 times as
# far. Then a nudge to `x` is magnified twice, first by 6 and then by 10. So `dx` is 60. That is why
# an op gets its `dx` by *multiplying* `dy` by its own slope.
#
# But notice that the op needs `dy` first, and `dy` depends on all the ops that come after it. So
# the work must be done in two passes. In the **forward pass**, each op works out its result. It
# also leaves behind a **gradient function**, which will turn `dy` into `dx` when the time comes.
# These functions go on a list, called the **tape**. The **backward pass** then calls them, from
# last to first.
#
# Here is all of that in plain NumPy, for two ops.

# %% [markdown] tags=["point"]
# ### Two passes
#
# - An **op** is one step, such as `y = square(x)`.
# - `dx` says how far the loss moves when `x` is nudged, and `dy` when `y` is. `dx` is `dy` times the slope.
# - **Forward:** each op works out its result, and leaves a **gradient function** on a list, the **tape**.
# - **Backward:** those functions run, from last to first.
#
# ---
# Work one through: y = x² at x = 3 has slope 6, so if dy is 10 then dx is 60. Ask what the gradient function had to remember. Expect "x".

# %%
tape = []


def square(x):
    tape.append(lambda dy: dy * 2 * x)  # written now, and called later
    return x * x


def neg(x):
    tape.append(lambda dy: -dy)  # the slope of -x is -1
    return -x


def backward(y):
    gradient = np.ones_like(y)  # our loss is the sum of y, so each value counts once
    while tape:
        gradient_function = tape.pop()
        gradient = gradient_function(gradient)
    return gradient


backward(neg(square(np.array([1, 2, 3]))))

# %% [markdown]
# Those are the slopes of −x² at 1, 2 and 3. The picture shows how we got them. In it, `h` is the
# result of `square`, and `dh` is the gradient of `h`.

# %% [markdown] tags=["point"]
# ### The first op is the last to need its input
#
# ---
# Ask how long `x` must stay in memory. Expect "until the very end of the backward pass". Then ask
# the same of `h`. Expect "only until `neg` has run", since no gradient here needs it.

# %% tags=["slide"]
figures.two_passes()

# %% [markdown]
# Look at the left-hand side. `square` ran first, so its gradient function runs last, and it needs
# `x`. So `x` must stay in memory from the start of the forward pass to the end of the backward
# pass.
#
# Now for `tile`. Two copies of `[a, b, c]` are `[a, b, c, a, b, c]`. If you nudge `a`, two outputs
# move, and each of them moves the loss. So the gradient of `a` is the sum of those two outputs'
# gradients. For the whole array, we cut `dy` into two slices and add them together. With that, we
# can do the first cell ourselves.


# %%
def tile_twice(x):
    tape.append(lambda dy: dy[: len(x)] + dy[len(x) :])
    return np.tile(x, 2)


backward(tile_twice(neg(np.array([1, 2, 3]))))

# %% [markdown]
# That is the answer that the cpu backend gave.
#
# Gradient functions differ in what they need, besides `dy`. The one for `square` needs the op's
# **input**. The one for `neg` needs **nothing**. Another op might need its **output**. Another
# might need only its input's **shape**, and none of the values. The difference matters, because a
# shape is a few integers, while an input or an output may be millions of numbers.
#
# ### Exercise. The least that will do
#
# What is the least that each op's gradient function needs, besides `dy`? "Nothing" is less than a
# shape, and a shape is less than an input or an output. The gradient function may not run its op a
# second time. In some rows, two answers pass. (One word for each blank.)

# %% [markdown] tags=["point"]
# ### What does a gradient function need?
#
# - `square` needs its **input**. `neg` needs **nothing**.
# - Another op may need its **output**, or only its input's **shape**.
# - `tile` turns `[a, b, c]` into `[a, b, c, a, b, c]`. Its gradient cuts `dy` into slices, and adds them up.
#
# ---
# Ask which of the four is dearest to hold. Expect "input or output": a shape is a few integers. After the exercise, stress that `exp` needs its output and `tile` no values at all.

# %%
# Each is "input", "output", "shape" or "nothing". For square it would be "input".
needs = {
    "add": ...,  # y = a + b, both of one shape
    "sin": ...,  # the slope of sin(x) is cos(x)
    "exp": ...,  # the slope of exp(x) is exp(x)
    "relu": ...,  # y = max(x, 0), whose slope is 1 where x is positive, and 0 elsewhere
    "sum": ...,  # y is a single number, and so is dy
    "tile": ...,  # y is some copies of x, end to end
}

ex.needs.check(needs)

# %% [markdown]
# ## Part. Who frees a tensor?
#
# Our little tape cannot crash as tfjs did. Python frees an array only when nothing refers to it any
# more. The `lambda` refers to `x`, so `x` stays for as long as it is needed.
#
# JavaScript does the same for its own objects. But tfjs often keeps its numbers elsewhere, on a GPU
# or in C++, and JavaScript does not manage that memory. So tfjs has to free the numbers itself.
#
# To do so, it makes each array, or **tensor**, out of two parts. The **buffer** is the memory that
# holds the numbers, at 4 bytes each. The **handle** is the small object in your variable. It holds
# the shape, and it points at the buffer. Several handles may point at one buffer, which saves
# copying.
#
# - `tf.tensor([1, 2, 3])` makes a buffer, and one handle on it.
# - `tf.clone(x)` makes a second handle on the same buffer.
# - `x.dispose()` says that you have finished with one handle. That handle is then **dead**.
#
# Each buffer keeps a count of its live handles. When the count reaches zero, the buffer is
# **freed**, and its numbers are gone. `tf.memory()` tells us how many live handles there are (it
# calls them tensors), how many buffers, and how many bytes.

# %% [markdown] tags=["point"]
# ### A tensor is a handle on a buffer
#
# - The **buffer** holds the numbers, at 4 bytes each. The **handle** holds the shape, and points at the buffer.
# - `tf.clone(x)` makes another handle. `x.dispose()` makes one **dead**.
# - A buffer is **freed** when it has no live handle. `tf.memory()` counts live handles ("tensors"), buffers and bytes.
#
# ---
# Ask why tfjs cannot leave this to JavaScript. Expect "the numbers are somewhere else": on a GPU or
# in C++, which JavaScript does not manage.

# %%
questions.clone

# %%
tf = Engine("before", "cpu")
x = tf.tensor([1, 2, 3])
c = tf.clone(x)
x.dispose()
print(tf.memory())
print("c:", c)
print("x:", x)

# %% [markdown]
# The buffer survives, because `c` is alive. Now look at `x`. The Python object is still there, and
# we can print it. It still knows its shape, and it still points at the buffer. But it no longer
# counts, so it does nothing to stop the buffer from being freed. **Having a handle in a variable
# does not keep it alive.** That is the difference from our NumPy tape.
#
# An op such as `square` gives back a new handle on a new buffer. A network runs thousands of ops,
# and disposing of all their results by hand would be tedious. So tfjs has two more tools.
#
# - `tf.tidy(fn)` runs the function `fn`, and notes each handle that is made while it runs. That
#   stretch of time is called a **scope**. When `fn` returns, the scope closes, and those handles
#   are disposed. Only the one that `fn` returns is spared. If this scope is inside another, the
#   outer scope takes that handle over, and will dispose it in its turn.
# - `tf.keep(x)` marks a handle as one that no scope may dispose, and returns that same handle. It
#   then lives until somebody calls its `dispose()`.
#
# The next question carries on from the cell above, with a tidy that runs three ops. (`tf.mul`
# multiplies.) Make your prediction. Then move the slider below it, to follow the whole program a
# line at a time.

# %% [markdown] tags=["point"]
# ### Scopes dispose handles for you
#
# - `tf.tidy(fn)` runs `fn` in a **scope**. When it closes, each handle made inside is disposed, except the one returned.
# - `tf.keep(x)` protects one handle from every scope.
# - A variable, or a `lambda` that mentions it, does **not** keep a handle alive.
#
# ---
# Ask what keeps a NumPy array alive. Expect "any variable that refers to it", and point to the last
# line. A dead handle is still an object, with a shape. It no longer counts towards its buffer.

# %%
questions.tidy

# %% [markdown] tags=["point"]
# ### The same program, a line at a time
#
# ---
# Before each step, ask which handles will be alive after it. Stop where the tidy returns. Expect some to forget that `b` was kept.

# %% tags=["slide"]
explorers.handles()

# %% [markdown]
# ## Part. Saving
#
# Now put the two parts together. Scopes free results early, and gradient functions want them late.
#
# The simplest way out is to free nothing until the backward pass is over, and tfjs used to do that.
# But then training holds every in-between result of a whole network, even those that no gradient
# needs. So a week before our pull request, tfjs changed its rule. Its authors reported that
# their benchmark then took as little as a third of the memory, after this and related work.
#
# Under the new rule, `tf.grad` runs your loss function in a scope, named "forward". That scope
# closes *before* the backward pass begins, and disposes the in-between results. An op that will
# need one of them has to say so during the forward pass, by calling **`tf.save`**. Here is
# `square`, written that way.

# %% [markdown] tags=["point"]
# ### An op must save what it will need
#
# - `tf.grad` runs the loss function in a scope named "forward", which closes *before* the backward pass.
# - `tf.save(x)` gives a handle on x's buffer that lives until the backward pass is over.
# - `grad` then disposes each handle in the list `tf.tape.saved`. Outside `grad`, `tf.tape` is `None`.
#
# ---
# Ask why tfjs does not keep everything until the end. Expect "memory". It used to. With this change and one other, their benchmark took a half to a third of the memory.

# %% [markdown] tags=["point"]
# ### An op that saves its input
#
# ---
# `run_kernel` does the arithmetic, `with_gradient` puts the gradient function on the tape, and
# `@op` runs it all in a small scope. Ask which handle the gradient function uses. Expect `saved`,
# and not `x`. Then ask why. Expect "`x` may be dead by then".

# %% tags=["slide"]
source(Engine.square)

# %% [markdown]
# This is a method of the engine, with `tf` in the place of the usual `self`. Its three lines are:
#
# 1. Work out the result. (A **kernel**, inside a framework, is the code that does an op's
#    arithmetic.)
# 2. Save the input. `tf.save(x)` gives back a handle that will still be alive in the backward pass.
# 3. Put the gradient function on the tape, and return `y`. That function is our `dy * 2 * x` again,
#    but it uses `saved` in place of `x`.
#
# The `@op` on top runs those three lines in a small scope of their own, which lies inside the
# forward scope. Two handles are made in it, `y` and `saved`. When `square` returns, the small scope
# closes. It spares `y`, which the forward scope takes over. It would dispose `saved`, if `save` had
# not protected that handle.
#
# There is nothing special inside `save`. You can build it from the tools that you have met.
#
# ### Exercise. Save
#
# Write `save`. Inside `grad`, it returns a handle on x's buffer that stays alive through the
# backward pass, even if every scope closes and the owner of `x` disposes `x`. It must not copy the
# numbers.
#
# It must also leave nothing behind, and do no harm to `x`. `grad` helps you there: after the
# backward pass, it disposes each handle in the list `tf.tape.saved`.
#
# Outside `grad` there will be no backward pass, and `tf.tape` is `None`. In that case, return `x`.
# (About 5 lines.)


# %%
def save(tf, x):
    """A handle on x's buffer that lives until the backward pass is over, and no longer.

    Inside grad, with only x = [1, 2, 3] alive, it leaves 2 handles, 1 buffer and 12 bytes.
    """
    return ...


ex.save.check(save)

# %% [markdown]
# <details><summary>Why it takes three steps. Open this when you have tried.</summary>
#
# First `save` clones `x`. The handle `x` belongs to somebody else, who may dispose it at any time.
# A clone is ours alone, and while it lives, the buffer's count cannot reach zero.
#
# Then it keeps the clone. The clone was made inside the op's scope, and would otherwise die as soon
# as the op returned.
#
# Last, it puts the clone in `tf.tape.saved`. No scope will dispose a kept handle, so without that
# list, the buffer would never be freed.
#
# </details>
#
# Notice what `save` does *not* do. It does not protect the handle `x`, which dies with its scope as
# usual. It adds a second handle, and that one keeps the *buffer* alive.
#
# ## Part. The crash
#
# We can now read the op that crashed. Here is `tile`, as the pull request found it. `reps` is the
# number of copies, with one entry for each axis. Every op calls its own input `x`, so in the first
# cell, this `x` is our `h`.

# %% [markdown] tags=["point"]
# ### `tile` saved nothing
#
# - Its gradient function starts from zeros in the shape of `x`, and adds the slices of `dy` to them.
# - It gets those zeros from `zeros_like(x)`.
# - It needs no values from `x`, and a dead handle still knows its shape. So why save?
#
# ---
# Ask whether that reasoning is sound. Expect most to say yes. Do not object yet.

# %% [markdown] tags=["point"]
# ### `tile`, as the pull request found it
#
# ---
# Ask which handle the gradient function mentions, and who saved it. Expect `x`, and "nobody". Then
# ask whether that matters, if only the shape is needed. Expect "no".

# %% tags=["slide"]
source(before.tile)

# %% [markdown]
# Its gradient function does what ours did, for any number of copies. It starts a running total with
# `zeros_like(x)`, which gives zeros in the shape of `x`. Then `add_slices` adds each slice of `dy`
# to that total.
#
# There is no `save` here, although the gradient function mentions `x`. That looks safe. `tile`
# needs only the shape of `x`, and a dead handle still knows its shape.
#
# But does `zeros_like` use only the shape? Each backend has its own kernel for it. Let us give both
# of them a dead handle, whose buffer has been freed.

# %% [markdown] tags=["point"]
# ### Does `zeros_like` need only the shape?
#
# ---
# Take a prediction before the next key. Expect "zeros, on both". But node has TensorFlow's C++ make
# the zeros, and that function takes a whole tensor. So the buffer must exist, although nobody reads
# it.

# %% tags=["slide"]
for backend in ["cpu", "node"]:
    tf = Engine("before", backend)
    x = tf.tensor([1, 2, 3])
    x.dispose()
    try:
        print(f"{backend}:", tf.zeros_like(x))
    except DisposedError:
        print(f"{backend}: CRASH")

# %% [markdown]
# The cpu backend reads the shape from the handle, and makes the zeros. It never touches the buffer.
#
# The node backend asks TensorFlow's C++ to make the zeros, so that they need not be copied there
# from JavaScript. But the C++ function takes a whole tensor as its argument, and not a shape. So
# node follows the handle to its buffer, in order to pass that buffer on. Nobody will read the
# numbers in it, but the buffer has to exist.
#
# Now we have every piece. Here is the first cell again, as a timeline. The **caller** in its top
# row is the code that called `grad`. It made `x` outside the forward scope, so `x` lives through
# both passes.

# %% [markdown] tags=["point"]
# ### Who holds each buffer, step by step
#
# ---
# The output of `neg` is `h`, and the caller is the code that called `grad`. Follow the second row.
# Ask at which step the harm is done, and at which it shows. Expect "when the forward scope closes",
# and "in the gradient of `tile`".

# %% tags=["slide"]
figures.crash()

# %% [markdown]
# Follow the second row, from left to right.
#
# 1. `grad` opens the forward scope, and `neg` runs. It makes a new buffer, holding `[-1, -2, -3]`,
#    with one handle on it, `h`. The buffer's count is 1. The gradient of `neg` needs nothing, so
#    `neg` saves nothing. It returns `h`, which now belongs to the forward scope.
# 2. `tile` runs, with `h` as its input. It puts a gradient function on the tape, and that function
#    mentions `h`. But a mention is not a new handle, and `tile` saves nothing. The count stays
#    at 1.
# 3. `sum` runs, and our loss function returns the sum.
# 4. The forward scope closes. It spares only the sum. Nobody has kept `h`, so `h` is disposed. The
#    count falls to 0, and the buffer is freed.
# 5. The backward pass begins. The gradient of `sum` needs only a shape, and goes well.
# 6. The gradient function of `tile` runs, and calls `zeros_like` on `h`. The node backend follows
#    `h` to its buffer, and the buffer is gone.
#
# That is what the message said: the output of `neg` was "freed when the scope 'forward' closed",
# and was needed by `zeros_like`, in the gradient of `tile`. (Our model is being helpful there. The
# real tfjs says only `Cannot read properties of undefined`.)
#
# On cpu, the first five steps are exactly the same, and the buffer is just as gone. But in step 6,
# cpu reads only the shape, so nobody notices.

# %% [markdown] tags=["point"]
# ### The crash, in order
#
# 1. `neg` makes a buffer, with one handle, `h`. Neither `neg` nor `tile` saves it.
# 2. The forward scope closes. `h` is disposed, and its buffer is freed.
# 3. The gradient of `tile` calls `zeros_like(h)`.
# 4. cpu reads only the shape. Node passes the buffer to C++, and there is no buffer.
#
# Node does not mind a dead *handle*, if another handle holds its buffer.
#
# ---
# Ask on which backend the buffer is freed. Expect "node". The answer is both: cpu only fails to notice.

# %% [markdown]
# ## Part. Why it hid
#
# That cpu never looked is one reason why this bug could hide. There is a second: even on node,
# `tile` does not always crash.
#
# The node backend never asks whether a handle is alive. It only follows the handle to its buffer.
# So a dead handle is good enough for node, provided that some *other* handle has kept the buffer
# from being freed. (The cpu backend is written differently. Its kernels read values by asking the
# handle for them, and a dead handle refuses. It forgave `tile` only because its `zeros_like` reads
# no values.)
#
# Who else might hold that buffer? One candidate is the caller, whose `x` lives through both passes.
# Another is the op that came before `tile`, which may have saved something for its own gradient.
# You have read `square`. Here is `exp`.

# %% [markdown] tags=["point"]
# ### Who else might hold the buffer?
#
# - The caller of `grad` holds `x` through both passes.
# - `square` saves its input. `exp` saves its output. `neg` and `clone` save nothing.
# - So whether `tile(h)` crashes depends on where `h` came from.
#
# ---
# Ask pairs to draw the handles and buffers for `exp` and for `square` before they vote. Expect some
# to draw a copy for each save. A save makes only a handle.

# %%
source(Engine.exp)

# %%
questions.five_programs

# %% [markdown] tags=["point"]
# ### Two saves, and only one helps `tile`
#
# ---
# Ask why a save rescues one program and not the other. Expect "`exp` saves its output, which is the
# buffer of `h`". `square` saves its input, a buffer that the caller held anyway.

# %% tags=["slide"]
figures.exp_and_square()

# %% [markdown]
# Each of these programs makes `h` from `x`, and hands `h` to `tile`. In both, `h` is dead by the
# time that the backward pass begins. What differs is the buffer that it points at.
#
# On the left, `exp` has saved its *output*. Its output is `h`, so the saved handle points at the
# very buffer that `tile` was given. When `h` dies, that buffer's count falls from 2 to 1, and it
# survives. `tile` works, but only by luck: `exp` kept the buffer for its own purposes.
#
# On the right, `square` has saved its *input*, which is `x`. That is a different buffer. Nobody has
# saved the output of `square`, so when `h` dies, the count falls from 1 to 0. `tile` crashes.
#
# The other two programs are lucky as well. In `tile(x)`, the buffer that `tile` gets is the
# caller's own. In `tile(clone(x))`, it is that same buffer again, since a clone shares it. The
# caller holds it throughout.
#
# And that is how people usually test an op: they make a tensor, and hand it straight over. tfjs
# tested the gradient of `tile` in that way, and with a clone as well. We ran those tests on the
# broken code, and they passed, even on node.
#
# **This is a good place for a break.** You know the bug, and why it hid. Next we fix it.
#
# ## Part. The change
#
# `tile` must not depend on its neighbours for luck. Its gradient function should be able to count
# on whatever it uses.
#
# ### Exercise. Repair tile
#
# Give `tile` a gradient function that works on node, whichever op came before it. It must not hand
# any op a dead handle, even one whose buffer is alive. The node backend would forgive that, but an
# op should not count on one backend's habits. Add any lines that you need above the blank. (2
# lines.)
#
# The class below inherits from `AllButTile`, an engine that has the rest of the pull request
# already. So `tile` is all that is left to repair.

# %% [markdown] tags=["point"]
# ### `exp` rescues `tile`, by luck
#
# - `exp` saves its output, which is the buffer that `tile` was given. `square` saves a different one.
# - With `x` or `clone(x)`, the caller holds the buffer. That is how `tile` was tested.
# - The repair: `tile` must look after what its own gradient function uses.
#
# ---
# Take the break here. Expect some to call `save` in the exercise, and go on using `x`. That works
# on node, and the check refuses it.


# %%
class Repaired(AllButTile):
    """Repaired("before", "node") gives [-2, -2, -2] for the first cell's gradient."""

    @op
    def tile(tf, x, reps):
        y = tf.tile_kernel(x, reps)
        gradient = ...  # a function of dy
        return tf.with_gradient(y, gradient)


ex.repair.check(Repaired)

# %% [markdown]
# Let us run the first cell again, on the backend that crashed, with your `tile` and your `save`.
# (`patch` puts a function in the place of one of an engine's methods.)

# %%
Repaired, save = ex.repair.use(), ex.save.use()


def my_engine():
    return Repaired("before", "node").patch(save=save)


first_gradient(my_engine())

# %% [markdown]
# The crash is gone. Here is how the pull request did it, in our model. The lines marked `-` were
# removed, and the lines marked `+` were added.

# %% [markdown] tags=["point"]
# ### The pull request saves the input
#
# - The forward pass calls `save`, so the buffer survives.
# - The gradient function uses the saved handle, and not the dead one.
# - Three other ops got the same edit.
#
# ---
# Ask what this costs. Expect "a whole buffer, held only for its shape". An optional section of the
# notebook does without it.

# %% [markdown] tags=["point"]
# ### The change, in our model
#
# ---
# Ask for the two halves of the fix. Expect "save it" and "use what was saved". Ask what would
# happen with only the first. Expect "it works on node, through a dead handle".

# %% tags=["slide"]
diff(before.tile, after.tile)

# %% [markdown]
# The fix has two halves. The forward pass saves `x`, so that the buffer survives. And the gradient
# function uses `saved`, so that it never touches a dead handle. The explorer opens on
# `h = square(x)`, which crashed in the picture above. Find the new handle, and then try the other
# programs, before the fix and after it.

# %% [markdown] tags=["point"]
# ### Who holds the buffer now?
#
# ---
# Ask which handle is new. Expect "the one saved by `tile`". Before you switch to `exp`, ask what
# the count will be. Expect 2: the luck is still there, but `tile` no longer needs it.

# %% tags=["slide"]
explorers.who_holds()

# %% [markdown]
# You may be wondering why we hold a whole buffer only to learn its shape. Why not make the zeros
# from `x.shape`, and save nothing? That works too, and takes less memory. The pull request does not
# say why it chose to save. You can try the other way in an optional section.
#
# ## Part. The missing test
#
# The pull request adds no test, so let us write one. We have seen that the usual tests pass by
# luck, because somebody else holds the buffer. A good test must take that luck away.
#
# ### Exercise. The test that would have caught it
#
# `f` is an op with one input, such as `lambda h: tf.tile(h, [2])`, and `x` is a tensor of a shape
# that suits it. Take a gradient through `f`, in a way that is sure to raise `DisposedError` on node
# if `f` has this bug. Return `False` if that error is raised, and `True` if the gradient works. Let
# any other error through.
#
# As in the first cell, `tf.grad(g)(x)` is the gradient of a function `g` at `x`. If `g` returns
# more than one number, `grad` takes their sum as the loss. (About 5 lines.)

# %% [markdown] tags=["point"]
# ### A test with no luck in it
#
# - The pull request adds no test. The old ones passed because the caller held the buffer.
# - `tf.grad(g)(x)` is the gradient of `g` at `x`. A freed buffer raises `DisposedError`.
# - What input must a test give an op, so that nobody else holds its buffer?
#
# ---
# Ask why `exp(x)` would be a poor input. Expect "`exp` holds its own output". Leave the good input
# to the exercise. Afterwards, name it: a **fresh intermediate**.


# %%
def survives(tf, f, x):
    """Whether f's gradient works even when nothing else holds f's input.

    With f = lambda h: tf.tile(h, [2]) on node: False before the fix, and True after it.
    """
    return ...


ex.survives.check(survives)

# %% [markdown]
# Your test knows nothing about `tile`, so we can try it on any op. Here are twelve, on three
# engines. Each line of the output lists the ops that fail.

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
# On cpu the test finds nothing, so it matters where you run it. On node it finds `tile` and three
# more, and these are exactly the four ops that the pull request changed. After the fix it finds
# none.
#
# What do the other three have in common with `tile`? `greater_equal` compares numbers, and
# `arg_max` and `arg_min` give the position of the largest or smallest. A tiny nudge changes neither
# a comparison nor a position, so their gradients are all zeros. They made those zeros with
# `zeros_like`, from an input that they had not saved.
#
# The test works by giving the op a **fresh intermediate**: an input that is made inside the forward
# pass, and that nothing else holds. In a real network, many inputs are like that. In unit tests,
# few are.
#
# ## Part. The real change
#
# You now know enough to read the real pull request. It makes the same edit in each of the four ops,
# so we will follow `tile`. We show it a **hunk** at a time: a run of changed lines, with a few
# unchanged ones around it. Each row is one statement of the real file, with its real line number,
# told in our words.
#
# The real `tile` calls its input `$x`. (The dollar sign is only part of the name.) An op may have
# several inputs, so the real engine passes tensors around in dictionaries, under their names. For
# `tile`, such a dictionary has one entry, which in Python would be `{"$x": x}`.
#
# The op is also laid out a little differently from ours:
#
# 1. First it *defines* the gradient function, without running it. The work itself is in an inner
#    function, because an op with several inputs needs a separate piece of code for each. `tile` has
#    only one.
# 2. Then it defines a **forward function**, which runs the kernel.
# 3. It hands both functions to the engine. The engine runs the forward function at once, and puts
#    the gradient function on the tape for later.
#
# So the code that is written first runs last. Below is the old code, without the loops that add up
# the slices. Its `zerosLike` is our `zeros_like`. Pick a row by clicking it, or with the arrow keys
# and Space.

# %% [markdown] tags=["point"]
# ### How the real `tile` is laid out
#
# - Its input is called `$x`. Tensors are passed around in dictionaries, by name.
# - It defines the gradient function first, and then a forward function, which runs the kernel.
# - It hands both to the engine, which runs the forward function now and the gradient function later.
#
# ---
# Ask which of the two functions runs first. Expect "the forward one", although it is written
# second. In the votes, ask of each row in which pass it runs.

# %%
questions.crashing_line

# %% [markdown]
# Now for the fix, which has the same two halves as ours. One half is in the forward pass. In the
# new code below, two statements pass along a dictionary with `$x` in it. They look alike, but do
# different jobs.

# %%
questions.holding_line

# %% [markdown] tags=["point"]
# ### The forward function saves
#
# ---
# Ask what the dictionary on line 476 does, if it keeps nothing alive. Expect "it says what the
# inputs were". The old code passed it too, and crashed.

# %% tags=["slide"]
real.hunk("B")

# %% [markdown]
# The real `save` clones and keeps, as yours does. But it takes a dictionary, and it returns
# nothing. The engine holds on to the clones, in a dictionary with the same names. So the other half
# of the fix has to get the clone from there to `zerosLike`. And yet the line that calls `zerosLike`
# was not edited at all.

# %% [markdown] tags=["point"]
# ### The other half of the fix
#
# - The real `save` clones and keeps, as ours does. But it returns nothing: the engine holds the clones.
# - The clone must still reach `zerosLike`, our `zeros_like`.
# - Yet the line that calls `zerosLike` was not edited.
#
# ---
# Ask which half they have found so far. Expect "the save, in the forward pass". Leave the other for
# the vote.

# %%
questions.live_line

# %% [markdown] tags=["point"]
# ### The gradient function fetches the saved handle
#
# ---
# Ask why the line that calls `zerosLike` needed no edit. Expect "line 421 gives the name `$x` to
# the clone".

# %% tags=["slide"]
real.hunk("A")

# %% [markdown]
# So lines 474 and 421 are the heart of the pull request. The first saves the input in the forward
# pass. The second fetches the saved handle in the backward pass.
#
# ## Part. It still happens
#
# In PyTorch you never call `dispose`. It counts the handles on each buffer for you, and a buffer
# that an op has saved stays alive. But libraries that are short of memory sometimes go behind its
# back.
#
# One is FSDP, which trains a network that is too big for one GPU. Each GPU stores only a share of
# the weights. It fetches a layer's full weights just before it uses them, and frees them straight
# afterwards, by shrinking their buffer to 0 bytes. When the backward pass arrives at that layer's
# output, FSDP fetches the weights again, just in time.
#
# The cell below frees a weight in that way, and does not fetch it again. PyTorch's word for a
# buffer is *storage*. (`in_pytorch` runs the function if you have PyTorch, and shows a recording if
# you do not. Run it as it is: with other ops, freeing a buffer like this can crash Python itself.)

# %% [markdown] tags=["point"]
# ### The same crash in today's PyTorch
#
# - PyTorch keeps saved buffers alive for you. It calls a buffer a *storage*.
# - FSDP, which shares a network out among GPUs, frees weights by hand: it shrinks their storage to 0 bytes.
# - What if the backward pass needs one before it has been fetched again?
#
# ---
# Ask what survives. Expect "the handle, with its shape". Do not invite edits: freeing the input of other ops can crash Python.


# %% [markdown] tags=["point"]
# ### A handle with a shape, and no buffer
#
# ---
# Ask how this differs from `tile`. Expect "here the tensor was saved, and freed all the same". The
# end of the message is the part to read: 36 bytes are needed, and the storage has 0.


# %% tags=["slide"]
def freed_weight():
    import torch

    x = torch.ones(1, 3, requires_grad=True)  # we want the gradient of x
    w = torch.ones(3, 3)
    loss = (x @ w).sum()  # the gradient of x will need w, so the product saves it
    w.untyped_storage().resize_(0)  # free the buffer of w, as FSDP does
    print("w still knows its shape:", tuple(w.shape))
    try:
        loss.backward()
    except RuntimeError as error:
        print("CRASH.", error)


in_pytorch(ex, freed_weight)

# %% [markdown]
# The end of the message is the part to read. Nine numbers need 36 bytes, and the storage has 0. It
# is our crash again: the handle has survived, with its shape, and the buffer has not. The cause is
# a little different, since `w` was saved, and was then freed in spite of that. But as before, the
# error comes in the backward pass, long after the line that caused it.
#
# People do meet this crash. Here are two reports from 2026:
#
# - In [verl #7943](https://github.com/verl-project/verl/pull/7943), from a library for training
#   language models, a loss function used the last layer's weights directly, and saved them. FSDP
#   freed them, and had not fetched them again when that loss's gradient ran. It failed with
#   "storage of size 0".
# - In [PyTorch #173794](https://github.com/pytorch/pytorch/pull/173794), a loss used a result that had
#   been kept from inside a layer. The backward pass then needed weights that had been freed, and crashed.
#
# ## Part. Review this patch
#
# Now it is your turn to be the reviewer. A colleague has added three ops to the engine. `flatten`
# lays a tensor out in one row. The other two are smooth curves that networks use, and you need not
# check their arithmetic, which is right. (`sigmoid` and `reshape` are ops that the engine already
# has.)
#
# The colleague has tested each op on node, with `x`, `clone(x)` and `exp(x)` as its input. Every
# gradient came out right. Would you approve?

# %% [markdown] tags=["point"]
# ### Review a patch
#
# - A colleague adds three ops. Their arithmetic is right.
# - Each is tested on node, with `x`, `clone(x)` and `exp(x)` as its input. All pass.
#
# ---
# Ask what those three inputs have in common. Expect "someone else holds the buffer". Then show the
# code.

# %% [markdown] tags=["point"]
# ### Would you approve this patch?
#
# ---
# Take a vote. Expect doubts about `flatten`, which is safe: it reads only the shape from the
# handle. `log_sigmoid` needs the values of `x`, and saves nothing. Leave that for the exercise to
# show.

# %% tags=["slide"]
from helpers.saved_tensors.review import NewOps

source(NewOps)

# %% [markdown]
# ### Exercise. Expose the patch
#
# Write a loss function whose gradient crashes in one of the new ops. It must be a fair one, which
# would work if the ops were right, so do not dispose anything yourself. (1 line.)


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
# We found it in `logSigmoid` in tfjs 4.22.0, a release from years after our pull request. When we
# ran it, the gradient worked for `x` and for `exp(x)`, and crashed for `neg(x)`, as it does here.
# This gradient function needs the values of its input, and not only the shape. So no backend could
# forgive a freed buffer.
#
# </details>
#
# ## Take it to work
#
# **What backward needs, forward must keep alive.** When a patch adds a gradient function, or any
# other code that runs later than it is written, ask:
#
# 1. Which tensors does it mention? Was each one saved, and does it use the saved handle?
# 2. Does it need the values, or would a shape do?
# 3. Who releases what was saved, and can anything free it sooner?
# 4. Is it tested on a fresh intermediate, which nothing else holds?
# 5. Is it tested on every backend? One may forgive what another does not.
#
# That is the end of the core. The [review lab](06_review_lab.ipynb) has patches from all five
# lessons.

# %%
progress(ex)

# %% [markdown]
# ## Optional: what else is here
#
# Each of these needs only the core, so take any that you like.
#
# | Section | What you do there |
# |:--|:--|
# | Your own code | See what a PyTorch network saves, and how much memory you could get back |
# | A leaner fix | Repair `tile` without saving anything |
# | Alive, but changed | Understand PyTorch's error about "an inplace operation" |
# | Train with it, and find a leak | Meet the opposite fault: memory that is never freed |
# | Save less, compute twice | Write a checkpoint, which trades time for memory |
# | More of the real change | Read two more ops, and find a tensor that the caller never sees |
# | Sources | The history, the evidence for our model, and all of its code |
#
# ## Optional: your own code
#
# Much of the memory that training needs goes on **activations**, which are those results of the
# forward pass that some op has saved. `figures.saved_by(model, x)` lists them for a PyTorch
# network. It has PyTorch call a function of ours whenever an op saves a tensor, and notes the
# buffer.
#
# It also tries the usual way to get that memory back. A **checkpoint** saves only the input of a
# block of layers, and none of the results inside it. When the backward pass needs those, it runs
# the block again.
#
# Here are three blocks of the kind found in a transformer, on a batch of 128. Where PyTorch is not
# installed, the cell shows a recording.


# %% tags=["varies"]
def three_blocks():
    import torch
    from torch import nn

    def block():
        return nn.Sequential(nn.LayerNorm(64), nn.Linear(64, 256), nn.ReLU(), nn.Linear(256, 64))

    return nn.Sequential(block(), block(), block()), torch.ones(128, 64)


figures.saved_or_recorded(three_blocks)

# %% [markdown]
# Each bar in the top panel names the ops that saved a buffer. The longest has two names. `relu`
# saves its output, and the next `linear` saves its input, and those are two handles on one buffer.
# If you have PyTorch, put `nn.GELU()` in the place of `nn.ReLU()`. It saves its input, so there are
# then two buffers.
#
# The last pair of bars shows what checkpoints would free. To get one, call a block as
# `torch.utils.checkpoint.checkpoint(block, x, use_reentrant=False)`.
#
# **Your turn.** Return your network, or a function that calls it, and then its inputs: `model, x`,
# or `model, a, b` for two. It will run forward twice, and never backward. Its weights and
# attributes are put back afterwards, which takes room for one copy of them. (A NumPy array, or an
# object of your own, stays as the forward pass left it.) If there is something that the tool cannot
# see, the caption says so.


# %% tags=["varies"]
def mine():
    import torch

    model = torch.nn.Sequential(torch.nn.Conv2d(3, 8, 3), torch.nn.BatchNorm2d(8))  # yours here
    return model, torch.ones(4, 3, 32, 32)


figures.saved_or_recorded(mine)

# %% [markdown]
# ## Optional: a leaner fix
#
# The pull request saves a whole buffer for `tile`. First we will see how little its gradient needs,
# in plain NumPy. Then we will make the engine do with that.
#
# ### Exercise. The gradient of tile
#
# The gradient function in `tile_twice` suits two copies. Write one for any number of them. (1 to 4
# lines.)


# %%
def tile_gradient(dy, length):
    """dx, a NumPy array or a list of `length` numbers, from dy, of shape (copies * length,).

    For dy = [1, 2, 3, 10, 20, 30] and length 3, dx is [11, 22, 33].
    """
    return ...


ex.tile_gradient.check(tile_gradient)

# %% [markdown]
# With your function on our NumPy tape, three copies should give -3 everywhere.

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
# zeros. If you repaired `tile` in this way in the core, your answer will do here too. (1 line.)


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
# Only the input and the loss remain. We tried this fix on the real tfjs too, and all 435 of its
# gradient tests passed on node. PyTorch takes this route: its `tile` saves no tensor.
#
# ## Optional: alive, but changed
#
# Keeping a buffer alive is not quite enough. It must also still hold the same numbers. Saving does
# not copy a buffer, so anybody who has another handle on it can write over what was saved.
#
# tfjs is safe from this, because its ops never write to their inputs. Let us do it by force.
# `square` saves `x`, and then we add 1 to that buffer. The gradient of x² at `[1, 2, 3]` should be
# `[2, 4, 6]`.

# %%
careless = Engine("after", "cpu")


def overwrites(x):
    y = careless.square(x)
    x.buffer.values += 1
    return y


careless.grad(overwrites)([1, 2, 3])

# %% [markdown]
# The gradient function found `[2, 3, 4]` in the buffer, and doubled that. The answer is wrong, and
# there is no error.
#
# PyTorch does have ops that work **in place**, which means that they write over their input.
# `x += 1` is one, and `ReLU(inplace=True)` is another. So it needs a guard. Each buffer has a
# **version**, a number that goes up with each write in place. Saving notes the version. The
# backward pass compares it with the version now, and if they differ, it raises an error that you
# may well have met:
#
# > one of the variables needed for gradient computation has been modified by an inplace operation

# %%
questions.in_place

# %% [markdown]
# `VersionedEngine` is our engine with that guard, and with an op `add_` that adds in place.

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


edits = [("square", "input"), ("exp", "input"), ("exp", "output")]
table(["Op", "Add 1 to its", "Gradient"], [(*edit, spoil(*edit)) for edit in edits])

# %% [markdown]
# The two that fail are the two in which we wrote to the buffer that was saved. The real PyTorch
# refuses the same two. Its error comes from `backward()`, but the cause is an earlier write. Change
# that write to `y = y + 1`, which makes a new buffer.
#
# The guard sees only the writes that PyTorch makes. Below, `exp` saves its output, and we add 1 to
# that output in three ways. The second goes through NumPy, as a stand-in for a kernel from another
# library.


# %%
def unseen_write():
    import torch

    for write in ("torch", "numpy", "numpy, declared"):
        x = torch.zeros(3, requires_grad=True)
        y = x.exp()  # saves y; the right gradient is [1, 1, 1]
        loss = y.sum()
        buffer = y.detach() if write == "torch" else y.detach().numpy()
        buffer += 1
        if "declared" in write:
            torch.autograd.graph.increment_version(y)
        try:
            print(f"{write}:", torch.autograd.grad(loss, x)[0].tolist())
        except RuntimeError as error:
            print(f"{write}:", str(error).split(":")[0])


in_pytorch(ex, unseen_write)

# %% [markdown]
# NumPy's write leaves the version as it was, so the gradient comes out doubled, with no error. That
# happened in [Liger-Kernel #272](https://github.com/linkedin/Liger-Kernel/issues/272), where a fast
# kernel for a loss wrote over its input. The third line shows the remedy: code that writes in this
# way calls `increment_version`, and the guard works again. Writing through a tensor's `.data` also
# goes round the version, so it silences the error and keeps the bug.
#
# ## Optional: train with it, and find a leak
#
# Time to put your engine to work, on 1,297 handwritten digits of 8×8 pixels (by E. Alpaydin and C.
# Kaynak, CC BY 4.0). One matrix of weights turns 64 pixels into ten scores. Our loss is the usual
# one for choosing among classes, the cross-entropy. You need not follow its arithmetic. But notice
# that it has a `tile` of a `log` in it. `log` saves its input, as `square` does, so this loss would
# have crashed on node before your repair.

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
# It learns, and it **leaks**: it holds memory that nothing will use again. This is the opposite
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
# ## Optional: save less, compute twice
#
# How much memory does tfjs gain by freeing what is not saved? That depends on the ops. `neg` saves
# nothing, `sin` saves its input, and `tanh` saves its output. Try a chain of each. (1.0.1 is the
# last release that freed nothing.)

# %%
explorers.holding()

# %% [markdown]
# A chain of `tanh` gains nothing, because every result is saved. To hold less, we must be willing
# to work some results out twice. A **checkpoint** treats a whole segment of a network as one op. It
# saves only the segment's input, and lets everything inside the segment be freed. When the backward
# pass reaches it, it runs the segment again, and takes the gradient of that second run.
#
# ### Exercise. Checkpoint
#
# The first line below runs the segment `f` with the tape switched off, so that its ops save
# nothing. The second notes that one op made `y` from `x`, as `run_kernel` does for other ops.
# Finish the op: give `y` a gradient function, and make sure that what it uses will be alive. You
# will want to know that `tf.grad(f)(x, dy)` starts its backward pass from `dy`, instead of from
# ones. (2 lines.)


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
# Take n layers in segments of k. The peak comes while the last segment is being run again. Its k
# outputs are alive then, and so are the saved outputs of the n/k − 1 segments before it. That sum
# is lowest when k is the square root of n. So 100 layers need room for 19 outputs instead of 100,
# at the price of a second forward pass.
#
# ## Optional: more of the real change
#
# `greaterEqual` gets the same edit as `tile`, for two inputs, which it calls `$a` and `$b`.

# %%
questions.holding_both

# %%
real.hunk("C")

# %% [markdown]
# `argMax` has a twist. The caller's own tensor always kept `tile` safe. But `argMax` could crash
# even when it was handed the caller's own matrix, depending on the axis along which it searched. In
# this explorer, compare `arg_max(matrix, axis=1)` with `arg_max(matrix, axis=0)`.

# %%
explorers.lifetimes()

# %% [markdown]
# Along axis 0 there is an extra buffer, and that is the one that the gradient function asks for.
# Where does it come from?

# %%
questions.hidden_copy

# %%
real.hunk("D")

# %% [markdown]
# So here the op makes a fresh intermediate for itself, and even a test with the caller's own tensor
# can crash. That is probably how the bug was found. The pull request says that it repairs a failing
# test of the node backend, and links to a log that we have not seen. When we ran tfjs's 435
# gradient tests on the broken code, all passed on cpu. On node, four failed, and all four were for
# `argMax` and `argMin`.
#
# ## Optional: sources
#
# **The history.** All of this happened in 2019.
#
# | When | What |
# |:--|:--|
# | 26 February | [#1585](https://github.com/tensorflow/tfjs-core/pull/1585) makes `zerosLike` and its twin `onesLike` kernels, so that node can leave them to C++ and copy less. Until then they used only a shape. |
# | 12 March | Release 1.0.1. While a tape is recording, scopes free nothing. |
# | 13 March | [#1604](https://github.com/tensorflow/tfjs-core/pull/1604) makes scopes free as usual, and makes `save` clone and keep. The bug begins. |
# | 20 March | [#1636](https://github.com/tensorflow/tfjs-core/commit/84b7e9fe712e63413e283fa5789f614f6a282394), by Daniel Smilkov, adds 32 lines to three files and removes 13. Release 1.0.2 follows 14 minutes later. |
#
# The pull request says that the cpu backend needs only a shape, as does WebGL, the backend that
# uses a browser's GPU, and that node needs the tensor. That two reasonable changes made the bug
# together is **our reading**. Here is the first cell on each side of the second one.

# %%
figures.cause()

# %% [markdown]
# The
# [engine's real `save`](https://github.com/tensorflow/tfjs-core/blob/84b7e9fe712e63413e283fa5789f614f6a282394/src/engine.ts#L209-L222)
# is outside the diff. Like yours, it looks for a tape, clones and keeps. The test with a fresh
# intermediate is our own. We ran it on 95 real ops, and after the fix none failed.
#
# **What real frameworks save.** We read the tfjs columns from its source, and **recorded** the last
# one by watching PyTorch run. They often hold more than the least, which costs memory but breaks no
# gradient. (`add` held shapes in 1.0.2 because its two inputs may differ in shape.)

# %%
figures.what_is_saved()

# %% [markdown]
# **Against the real thing.** We built the real tfjs on each side of the pull request, ran small
# programs on Node.js 20, and **recorded** what happened. First, what each backend does with a freed
# tensor.

# %%
figures.dead_arguments()

# %% [markdown]
# Next, the first cell, with its live handles, buffers and bytes after each step.

# %%
figures.side_by_side()

# %% [markdown]
# The next cell replays our named recordings in our model, and compares values, errors and those
# three counts. Some programs fail on purpose, on either side of the fix: they read a disposed
# tensor, say. The backends differ on these. Only node refuses a freed tensor in `zeros_like` or
# `ones_like`, and only cpu refuses a dead handle on a live buffer. The fix takes node from 11
# failures to 5, and those six were this lesson's bug.

# %%
figures.recorded_totals()

# %% [markdown]
# **What our model leaves out.** It has no WebGL, which we did not run, and none of the small
# tensors that real kernels make for themselves. It also declines to copy two other faults of tfjs
# 1.0.2. When a backward pass raises an error, tfjs never frees what was saved. And it gets some
# gradients of gradients wrong: for x·eˣ it gives 2eˣ, where the truth is (x + 2)eˣ. Programs of
# that second kind are not in the table.
#
# The reports under "It still happens" are summarised from their threads, and we did not reproduce
# them.
#
# **The model's code** is in `helpers/saved_tensors/model/`. Click a name to open it.

# %%
from helpers.saved_tensors import model

browse(model)
