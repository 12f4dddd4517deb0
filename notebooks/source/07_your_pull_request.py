# %% [markdown]
# # 7. Your own pull request
#
# In the lessons, somebody else had found the bug and written the fix. Now it is your turn.
#
# Beside this notebook is a folder named `project`. It holds **Sprig**, a small deep-learning library
# that we wrote for you to work on. Sprig trains networks, and all of its tests pass. It also has
# five open **issues**, which are reports from users that something is wrong. A report says what
# the user saw. It does not say where the cause is, and the cause is often in another file.
#
# You will mend one issue with our help, and one alone. Then you will change sides, and review a
# pull request from someone else. In about {minutes} minutes you will be able to:
#
# - shrink a user's report to a case that you can check by hand;
# - follow a wrong result back to its cause, in code that you did not write;
# - send a fix with a test and a description;
# - show with a test that someone's patch breaks something.
#
# The issues are easier after the lessons, but this notebook explains what it uses. (Coming back
# after a break? Select the cell that you reached, and choose *Run > Run All Above Selected Cell*.
# If an import fails, the first cell of notebook 00 says why.)

# %%
import numpy as np

from helpers.digits import load_digits
from helpers.kit import begin, progress
from helpers.pull_request import exercises as ex, figures, project, questions

project.start()  # from now on, `import sprig` finds your copy
begin(ex, edition=3)

# %% [markdown]
# ## Part. A first look at the project
#
# Nobody reads a whole library before mending it. You need only know where things are, and how to
# run the tests. Find `project` in the file browser, on the left of JupyterLab, and double-click it.
#
# | In `project` | What it is |
# |:--|:--|
# | `README.md` | What each file is for, and what Sprig promises its users |
# | `CONTRIBUTING.md` | What the **maintainer**, who looks after the project, wants in a pull request |
# | `sprig/` | The library itself |
# | `tests/` | Its tests, with an empty file for each issue, where yours will go |
# | `reviews/` | An empty file for each pull request that you will review |
#
# Open `README.md` now, and read its last two sections. The list of promises matters most, because
# a bug is a place where one of them is broken.
#
# Then run the tests, before you change anything. If one fails later, you will know that your change
# did it. Sprig uses **pytest**, a program that finds each function whose name starts with `test_`,
# and calls it. A test passes unless it raises an error, which is what `assert` does when its
# condition is false. In a terminal you would type `pytest`. This cell does the same.

# %% [markdown] tags=["point"]
# ### Sprig: a library with five open issues
#
# - It is in `project`, as real files. It trains networks, and all of its tests pass.
# - An **issue** says what a user saw, and not where the cause is.
# - Read the README's promises, and run the tests, before you change anything.
#
# ---
# Have everyone open `project/README.md`. Ask how the tests can all pass with five bugs there. Expect "no test tries those cases".

# %%
project.test()

# %% [markdown]
# They all pass, though the library has five bugs. A test can only speak for the case that it tries.
#
# One thing to know before you edit a file. Python reads a library's files at `import`, and does not
# look at them again. We have arranged for it to read Sprig afresh whenever you have saved a change,
# so you need never restart. But a name that was imported earlier still means the old code. That is
# why each cell below has its own `from sprig import ...` line. Give your own cells one too.
#
# You cannot do lasting harm. In a new cell, `project.changes()` shows all that you have changed, and
# `project.fresh_copy()` puts an untouched copy beside yours.
#
# ## Part. Reproduce it
#
# We will take the first issue through six steps. They work for most bugs, in any project.

# %% [markdown] tags=["point"]
# ### Six steps, for most bugs in any project
#
# ---
# Ask which step they usually begin with. Expect "read the code", or "try a fix". Here, no code is
# read until the third step, and none is changed until the fifth.

# %% tags=["slide", "cover"]
figures.method()

# %% [markdown]
# > **Issue 42: Going back to the best weights does not bring the accuracy back**
# >
# > I take a snapshot of my model's weights with `state()`. Yesterday I went on to train it on a file
# > whose labels were all off by one, so I went back to the snapshot with `load_state`. There was no
# > error, but the model is still bad. This script shows it.
#
# The first step is to **reproduce** the fault: to see it happen on your own machine. Until you have,
# you could not tell whether a change had cured it. Here is the user's script. `Sequential` runs its
# layers one after another, and `fit` trains them.

# %% [markdown] tags=["point"]
# ### Issue 42: the best weights do not come back
#
# - A user takes a snapshot with `state()`, spoils the model, and goes back with `load_state`.
# - There is no error, but the accuracy stays low.
# - First **reproduce** it. Until you can see a fault, you cannot see it cured.
#
# ---
# Ask why we do not begin by reading `load_state`. Expect "the report may be wrong about the cause".

# %% [markdown] tags=["point"]
# ### The user's script
#
# ---
# Ask what the last figure should be. Expect "the same as the first". Then ask for suspects. Expect
# `state`, `load_state`, `fit` and the optimizer. Write them down, to cross them off.

# %% tags=["slide"]
from sprig import Linear, NormalizedLinear, ReLU, Sequential, accuracy, fit

images, labels = load_digits("train")  # handwritten digits, of 8 by 8 pixels
pixels = images.reshape(-1, 64) / 16
model = Sequential(Linear(64, 32), ReLU(), NormalizedLinear(32, 10))

fit(model, pixels, labels, epochs=3)
best = model.state()
print(f"at the snapshot:    {accuracy(model, pixels, labels):.0%}")

fit(model, pixels, (labels + 1) % 10, epochs=3)
print(f"after wrong labels: {accuracy(model, pixels, labels):.0%}")

model.load_state(best)
print(f"after going back:   {accuracy(model, pixels, labels):.0%}")

# %% [markdown]
# The last figure should equal the first, and it is far below it. So the report is true.
#
# ## Part. Shrink it
#
# That script uses three layers, a training loop, and over a thousand images. The fault could be in
# any of the code behind them. So the second step is to **shrink** the script: take something away,
# and see whether the fault is still there. If it is, you need never read the code for the thing that
# you took away.
#
# Start with the training. Its only job in the script is to make a second set of weights, and we can
# get those from a second layer with another random seed. The images can go too, since any input will
# do. And we can try each kind of layer that has weights by itself.
#
# So we use a layer once, and then load another layer's weights into it. After that, the two should
# agree. `predict(layer, x)` gives a layer's output as a NumPy array.

# %% [markdown] tags=["point"]
# ### Shrink it
#
# - Take something away. If the fault stays, you need not read that code.
# - No training, no images, and one layer at a time.
# - Stop when you can work out the right answer by hand.
# - `NormalizedLinear` is a `Linear` layer that first divides each row of weights by its length.
#
# ---
# Ask what the training was for in the script. Expect "only to get other weights". Cross `fit` and the optimizer off the list.

# %% [markdown] tags=["point"]
# ### No training, and one layer at a time
#
# ---
# Ask what each of the two results lets us cross off. Expect "training" from the second, and from
# the first, "the weights do get loaded, at least in `Linear`".

# %% tags=["slide"]
from sprig import Linear, NormalizedLinear, predict

for kind in (Linear, NormalizedLinear):
    layer, other = kind(2, 1, seed=0), kind(2, 1, seed=1)  # 2 inputs and 1 output
    predict(layer, [[1, 0]])
    layer.load_state(other.state())
    agree = np.allclose(predict(layer, [[1, 0]]), predict(other, [[1, 0]]))
    print(kind.__name__, "agrees" if agree else "DISAGREES")

# %% [markdown]
# The fault is still there with no training at all, and only `NormalizedLinear` has it.
#
# Now let us choose numbers that we can check by hand. A `Linear` layer has one row of weights for
# each output. It multiplies the inputs by that row, adds them up, and adds a number called the bias,
# which we will leave at 0. `NormalizedLinear` does the same, but first divides the row by its length.
#
# The row `[3, 4]` has length 5, because 3² + 4² = 5². So it becomes `[0.6, 0.8]`. The input `[1, 0]`
# picks out the first of these, and the output is 0.6. If we then load the row `[4, 3]`, the output
# should be 0.8. We set the first row with `assign`, which is how the README says to change a weight.

# %% [markdown] tags=["point"]
# ### Numbers that we can check by hand
#
# ---
# The layer divides its row by its length, so `[3, 4]` becomes `[0.6, 0.8]`. Ask what the second
# prediction should be. Expect 0.8. Then ask what 0.6 is. Expect "the answer for the old weights".

# %% tags=["slide"]
from sprig import NormalizedLinear, predict

layer = NormalizedLinear(2, 1)
layer.weight.assign([[3, 4]])
print("first prediction: ", predict(layer, [[1, 0]]))

layer.load_state({"weight": [[4, 3]], "bias": [0]})
print("weights now:      ", layer.weight.data)
print("second prediction:", predict(layer, [[1, 0]]))

# %% [markdown]
# The new weights did arrive, and yet the layer still gives 0.6. That is not a random wrong number.
# It is the right answer for the old weights. Can we shrink any further?

# %%
questions.no_first_prediction

# %%
from sprig import NormalizedLinear, predict

layer = NormalizedLinear(2, 1)
layer.weight.assign([[3, 4]])
layer.load_state({"weight": [[4, 3]], "bias": [0]})
predict(layer, [[1, 0]])

# %% [markdown]
# This time the fault has gone, and that is a clue too. The first prediction must leave something
# behind in the layer, which the second one uses.
#
# ## Part. Trace it
#
# Only now do we read code, and we know what we are looking for. To **trace** a fault, start where
# the wrong value comes out, and ask where that value came from. Then ask the same of the answer,
# until you reach a line that is at fault.
#
# Our wrong value comes out of `NormalizedLinear`, which the README's table puts in `layers.py`. A call
# of the layer runs `forward`. That calls `_unit_rows`, which starts by asking whether a gradient will
# be needed. In training it will. Inside `predict` it will not, so read on from the comment.

# %% [markdown] tags=["point"]
# ### Trace it
#
# - The layer gives the right answer for the *old* weights, and only if it was used before the load.
# - Start where the wrong value comes out. Ask where it came from, and ask again.
#
# ---
# Ask what the first prediction must have done. Expect "it left something behind in the layer".

# %% [markdown] tags=["point"]
# ### Where the wrong value comes out
#
# ---
# Read `_unit_rows` from its comment on. Ask what decides whether the rows are worked out again.
# Expect "the key": the weight, and its `version`.

# %% tags=["slide"]
project.original_source("sprig/layers.py", "NormalizedLinear")

# %% [markdown]
# Here is what the first prediction leaves behind. To save work, the layer stores its divided rows in
# `_cached_rows`. A stored result like this is a **cache**.
#
# The layer has to know when to work the rows out again. So beside them it stores a **key**, which
# records what they were made from: which weight, and which `version` of it. While the key is
# unchanged, the layer uses the stored rows.
#
# Our second prediction used the stored rows, so the key must have been unchanged. The next question
# is therefore: what changes `version`? A layer's weight is a `Parameter`, which is in `tensor.py`.

# %% [markdown] tags=["point"]
# ### What changes `version`?
#
# ---
# Ask which method adds to `version`. Expect `assign`. Then ask what we need to know next. Expect
# "whether `load_state` calls it".

# %% tags=["slide"]
project.original_source("sprig/tensor.py", "Parameter")

# %% [markdown]
# `assign` replaces the values, which are in `data`, and adds 1 to `version`. Training changes weights
# through `assign`, so the cache notices training. Does `load_state` go through it too?
#
# `NormalizedLinear` has no `load_state` of its own. It inherits the one in `Module`, the class that
# all layers are built on. Look at the last line.

# %% [markdown] tags=["point"]
# ### Does `load_state` call `assign`?
#
# ---
# Ask for the line at fault. Expect the last, which sets `data` and leaves `version` alone. It is in
# another file than the symptom.

# %% tags=["slide"]
project.original_source("sprig/module.py", "Module.load_state")

# %% [markdown] tags=["point"]
# ### Two ways to change a weight, and only one is noticed
#
# ---
# Ask someone to tell the user's story from this picture. Expect "measuring the spoilt model filled
# the cache, and loading did not change the key".

# %% tags=["slide"]
figures.two_writers()

# %% [markdown]
# Now we can tell the whole story. We assign `[3, 4]`, which makes the version 1. The first prediction
# works out `[0.6, 0.8]`, and stores it under a key that says version 1.
#
# Then `load_state` puts `[4, 3]` straight into `data`. It does not call `assign`, so the version is
# still 1. The second prediction makes its key, finds it equal to the stored one, and uses
# `[0.6, 0.8]` again.
#
# It was the same for the user. Measuring the accuracy of the spoilt model filled the cache. Going
# back restored the first layer, but the last layer went on using its spoilt rows.
#
# Notice that the wrong number came out of `layers.py`, and that the line at fault is in `module.py`.
# That leaves us a choice of where to mend it.

# %%
questions.which_fix

# %% [markdown]
# ## Part. Test it, fix it, describe it
#
# Write the test before the fix. A test that is added with a fix is called a **regression test**, and
# its job is to fail if the bug ever comes back. The only way to know that it would is to see it fail
# now, while the bug is there.
#
# Your shrunken case is most of a test already. Put it in a function, and end with an `assert` of what
# *should* happen. Assert what a user would see, and leave out private names such as `_cache_key`,
# which a fix may change. Here is one of Sprig's own tests, to show the form. Floats are seldom exactly equal,
# so it uses `assert_allclose`, which raises an error unless two arrays are nearly equal.

# %% [markdown] tags=["point"]
# ### Test, then fix, then describe
#
# - A **regression test** must fail while the bug is there. See it fail first.
# - Mend the cause, and keep what the code was for.
# - Describe what went wrong, why, and what you changed.
#
# ---
# Ask why the test comes first. Expect "or you never see it fail". Remind the room that a check reads only what is saved.

# %%
project.original_source("tests/test_layers.py", "test_normalized_linear_follows_its_weights")

# %% [markdown]
# Then comes the fix, and last the description. The reviewer has not spent the past half hour on this
# bug, so the description must give them what you found. It has a title of one line, and then says
# what went wrong, why, and what you changed. Here is one for some other bug:
#
# > Count the last, short batch in the mean loss
# >
# > The reported loss was too low when the data did not divide into whole batches. The loop skipped
# > the short batch, but the total was still divided by the number of all inputs. It now takes every
# > batch.
#
# A real project runs its tests on each pull request, and then a maintainer looks for what those
# tests missed. Our check does both, in this order, and stops at the first step that fails.
#
# 1. It runs your test on the untouched library, where it must fail. Then it runs it with a fix of our
#    own, where it must pass. That shows that your test is about this bug.
# 2. It runs your test on your library.
# 3. It runs the existing tests, in case you broke something else.
# 4. It runs the maintainer's further tests. They try other inputs, and look at whether the README's
#    promises still hold.
# 5. It looks for a description. No program judges your words: they are for a person to read.
#
# ### Exercise. Going back to the best weights
#
# Mend issue 42. Run the cell below after each of these steps, and watch the check get further.
#
# 1. Write a test in `project/tests/test_issue_42.py`. The file needs its own imports, of `numpy` and
#    from `sprig`. **Save it** with Ctrl+S (Cmd+S on a Mac), since the check reads only what is saved.
# 2. Change the library so that your test passes, and save that file too.
# 3. Put your description in place of the `...`, between triple quotes.

# %%
description_42 = ...

ex.issue_42.check(description_42)

# %% [markdown]
# When the check passes, it shows your diff. It also writes the diff and your description to a file,
# which is called a **patch**. The file is `issue-42.patch`, in a folder `patches` beside this notebook.
# (If you change something and pass again, the new one gets `-v2` in its name.) That file is all that
# you would need to send. A maintainer would go into their own untouched `project` folder, and add your
# change with the command `git apply ../patches/issue-42.patch`.
#
# There is one thing left to do. Go back and run the user's script again. You mended a case with two
# weights, and it is worth seeing that theirs is mended too. (From now on, the cells above run your
# mended library, so they no longer show the fault that the text describes.)
#
# **This is a good place for a break.**
#
# ## Part. On your own
#
# > **Issue 34: The same photographs give different predictions**
# >
# > My photographs come with their colour channels on the last axis, so I move that axis to where
# > Sprig wants it. The predictions are nonsense. By accident I found that they change if I copy the
# > array first, although NumPy says that the copy is equal. Random numbers show it as well.
# >
# > *The maintainer replies:* Confirmed, and a fix is welcome. Please do not copy every input to cure
# > it. Arrays like your copy are read where they lie today, and that should stay so.

# %% [markdown] tags=["point"]
# ### Issue 34: the same photographs, another answer
#
# - A transposed array and its copy are equal, and get different predictions.
# - The maintainer asks that ordinary arrays should still not be copied.
# - Reproduce, shrink, trace. Then test, fix, describe.
#
# ---
# Give no hint for ten minutes. Then ask which layers disagree, and what those have in common.
# Expect "convolution and pooling", which share `windows`.

# %% [markdown] tags=["point"]
# ### Equal inputs, different answers
#
# ---
# Ask whether this is a fault at all. Expect "yes: the README says that a result depends only on the
# values". Give no hint yet.

# %% tags=["slide"]
from sprig import AvgPool2d, Conv2d, Flatten, Linear, ReLU, Sequential, predict

photos = np.random.default_rng(0).random((1, 8, 8, 3), np.float32)
moved = photos.transpose(0, 3, 1, 2)  # (batch, channels, height, width)
copied = moved.copy()
model = Sequential(Conv2d(3, 4, 3), ReLU(), AvgPool2d(2), Flatten(), Linear(36, 3))

print("equal inputs:", np.array_equal(moved, copied))
print("moved: ", predict(model, moved).round(2))
print("copied:", predict(model, copied).round(2))

# %% [markdown]
# You have reproduced it. (`AvgPool2d(2)` takes the mean of each square of 2 by 2 pixels, and
# `Flatten` lays each image out as one row.)
#
# ### Exercise. The same photographs, another answer
#
# Mend issue 34, with a test in `project/tests/test_issue_34.py` and a description below. Add cells
# here for shrinking and tracing. If you are stuck, run the check, and open its hints one at a time.

# %%
description_34 = ...

ex.issue_34.check(description_34)

# %% [markdown]
# Your folder now holds two fixes, but a pull request should hold one. So this patch leaves out the
# file that you changed for issue 42, provided that the tests of issue 34 pass without that change. The
# check can leave out only whole files. If two of your fixes share a file, the patch holds both.
#
# ## Part. Review a pull request
#
# Now change sides. Three pull requests to Sprig are waiting for review: one here, and two in the
# optional part. Each passes all the tests. One of the three is **sound**, which means that it breaks
# nothing, and we do not say which.
#
# A diff shows you what changed. It does not show the code that relied on the old behaviour, and that
# is where a patch usually does its harm. So ask two questions. What was true of the old code that is
# no longer true? And does anything else in the project count on it?
#
# If you find a fault, show it with a test, so that the author need not take your word for it. This
# test runs the other way from a regression test: it passes before the patch, and fails after it.
#
# > **Pull request 46: Update the weights in place**
# >
# > Each step of training makes several new arrays for every parameter. This patch has the optimizer,
# > `SGD`, change the existing arrays instead, so that it makes only one. The arithmetic is the same.
# > The new method adds 1 to `version`, so caches still notice the change, and I have added a test of
# > that.
#
# To read the diff, you need to know what `SGD.step` does. `parameter.grad` is the gradient that the
# last backward pass left there. `velocity` is a running total of recent gradients, and each step takes
# a small multiple of it off the weights. A line that starts with `@@` gives the line numbers of a hunk.

# %% [markdown] tags=["point"]
# ### Pull request 46: update the weights in place
#
# - The author says: fewer new arrays in each step, the same arithmetic, and all tests pass.
# - What was true of the old code that is no longer true? Who counts on it?
# - Approve, or give a test that passes before the patch and fails after it.
#
# ---
# Ask what passing tests can show about a patch. Expect "only the cases that they try". Then show
# the diff.

# %% [markdown] tags=["point"]
# ### Would you approve this patch?
#
# ---
# After the last file, take a vote on the diff alone. Expect most to approve. Then send the room to
# the README's promises, and vote again. A snapshot from `state()` now changes as the model trains.
# Leave that for their test to show.

# %% tags=["slide"]
project.pull_request(46)

# %% [markdown]
# ### Exercise. Update the weights in place
#
# Review pull request 46. Set `"decision"` to `"approve"` or `"request changes"`. In `"comment"`, tell
# the author what you found, or what you checked. You will then see our comment beside yours.
#
# To request changes, you also need a test in `project/reviews/test_pull_46.py`. You do not have to
# apply the patch. The check runs your test on an untouched Sprig, first without the patch and then
# with it.
#
# That is also how to try out a doubt. Write it as a test, choose `"request changes"`, and leave the
# comment blank for now. You can do so as often as you like. But approve only when you mean it, because
# that verdict tells you whether you were right.
#
# For a test that trains, `fit(layer, inputs, labels)` takes NumPy arrays, and
# `project/tests/test_training.py` shows how to make a single step.

# %%
review_46 = {"decision": ..., "comment": ...}

ex.pull_46.check(review_46)

# %% [markdown]
# ## Take it to work
#
# **A fix is finished when a test shows the fault, and a stranger can follow why.** The six steps are
# the same in a real project, with a few more around them.
#
# 1. **Choose a bug that you can reproduce.** One that you met yourself is best. Many projects also
#    label some issues "good first issue". Search the open pull requests, in case someone has begun.
# 2. **Read the page for contributors.** It says how to install the project from its source, and how
#    to run the tests. Run the tests for the part that you will touch, before you touch it.
# 3. **Work on a branch of a fork.** A fork is your own copy of the project on GitHub. A branch is a
#    separate series of commits, or saved changes, in that copy. One branch for each fix keeps your pull requests apart.
# 4. **Reproduce, shrink and trace.** If you get no further than a shrunken case, post that on the
#    issue. It may be most of the work.
# 5. **Test, fix and describe.** Change nothing that the fix does not need. In the description, name
#    the issue, as in "Fixes #42".
# 6. **Expect comments.** A request for changes means that someone has read your work. Answer each
#    one, and add commits to the same branch. The pull request follows the branch by itself.
#
# If you are handing this notebook in, save it with its outputs. Each check has stored your changed
# files in its output, so the notebook is the only file to send.

# %% [markdown] tags=["point"]
# ### In a real project
#
# - Choose a bug that you can reproduce, and read the page for contributors.
# - One branch and one pull request for each fix.
# - A shrunken case is worth posting, even with no fix.
#
# ---
# Ask who has met a bug in a library and worked round it. Expect a few hands. Each of those bugs is
# a candidate.

# %%
progress(ex)

# %% [markdown]
# ## Optional: three more issues
#
# These are independent, so take them in any order. Each needs a test in its own file in
# `project/tests`, a fix and a description. Two more reviews follow them.
#
# ### Exercise. Two halves of a batch
#
# > **Issue 38: The gradient changes when I split a batch in two**
# >
# > I compute the loss on two halves of a batch, add the two, and call `backward`. My loss is a plain
# > sum, so the gradient should be the same as for the whole batch. It is not. Oddly, it comes right
# > if the two parts differ in size.
# >
# > *The maintainer replies:* Confirmed. Training may use more memory if it has to, but `predict`
# > should allocate no more than it does today.
#
# While a model runs forward, each operation leaves behind a small function named `backward`. Calling
# `loss.backward()` runs those functions, last first, and puts each weight's gradient in its `grad`.

# %%
from sprig import Conv2d, ReLU, Sequential

batch = np.random.default_rng(0).normal(size=(8, 1, 6, 6))
for cut in (None, 3, 4):
    model = Sequential(Conv2d(1, 1, 2, seed=1), ReLU())
    if cut is None:
        loss = model(batch).sum()
    else:
        loss = model(batch[:cut]).sum() + model(batch[cut:]).sum()
    loss.backward()
    print(f"cut at {cut}:", model.layers[0].weight.grad.ravel().round(1))

# %%
description_38 = ...

ex.issue_38.check(description_38)

# %% [markdown]
# ### Exercise. Worse after loading
#
# To **quantize** a model is to store its weights in fewer bits. Sprig's `quantize` uses 4 bits for each
# weight of a `Linear` layer, in place of 32. The top of `sprig/codec.py` says how.
#
# > **Issue 45: A quantized model sometimes changes when it is saved and loaded**
# >
# > I quantize my models, check them, and save them. Most load perfectly, but now and then one comes
# > back worse. I have seen it only with a hidden layer of 64, and not with every seed.
# >
# > *The maintainer replies:* Confirmed. A fix must not make any model less accurate, or its file much
# > larger. Files that people have already saved must go on loading as they do now.
#
# In a test, give your function an argument named `tmp_path`. pytest then passes it an empty folder, and
# you can save to `tmp_path / "model.npz"`.

# %%
from pathlib import Path
from tempfile import TemporaryDirectory

from sprig import Linear, ReLU, Sequential, load, predict, quantize, save


def network(hidden, seed):
    return quantize(Sequential(Linear(64, hidden, seed), ReLU(), Linear(hidden, 10, seed)))


for hidden, seed in [(48, 1), (48, 2), (64, 1), (64, 2), (64, 5), (80, 1)]:
    saved, loaded = network(hidden, seed), network(hidden, seed=0)
    with TemporaryDirectory() as folder:
        save(saved, Path(folder, "model.npz"))
        load(loaded, Path(folder, "model.npz"))
    change = np.abs(predict(loaded, np.eye(64)) - predict(saved, np.eye(64))).max()
    print(f"hidden {hidden}, seed {seed}: the outputs change by up to {change:.2f}")

# %%
description_45 = ...

ex.issue_45.check(description_45)

# %% [markdown]
# ### Exercise. The small model that needs more memory
#
# > **Issue 31: My device runs out of memory, but only with the quantized model**
# >
# > `quantize` stores my weights in 4 bits each in place of 32, and the file is indeed an eighth of the
# > size. But the device runs out of memory at the first prediction. The float model runs on it.
# >
# > *The maintainer replies:* That defeats the purpose. Let us set a limit for layers with 1,000 or more
# > inputs and outputs. A call on a batch of up to three should allocate less than a quarter of the size
# > of the float32 weights, and the layer itself must stay as small as it is. Even with a somewhat smaller layer
# > and a batch of a hundred, a call should still allocate less than the float32 weights would take.
#
# The script uses `tracemalloc`, from Python's standard library. It counts the bytes that are allocated
# after `start()`, and reports the **peak**: the most that were held at one moment. Your test can
# measure in the same way.

# %% tags=["varies"]
import tracemalloc

from sprig import Linear, ReLU, Sequential, predict, quantize

floats = Sequential(Linear(1000, 1000), ReLU(), Linear(1000, 10))
print(f"float32 weights: {sum(w.nbytes for w in floats.state().values()) / 1e6:.1f} MB")

for name, model in [("float32", floats), ("quantized", quantize(floats))]:
    tracemalloc.start()
    predict(model, np.ones((1, 1000)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(f"a call of the {name} model allocates {peak / 1e6:.1f} MB more")

# %%
description_31 = ...

ex.issue_31.check(description_31)

# %% [markdown]
# ## Optional: two more reviews
#
# As before, approve or request changes, and write a comment. A test goes in the pull request's own
# file in `project/reviews`.
#
# ### Exercise. One bit for each value of ReLU's mask
#
# > **Pull request 49: Keep ReLU's mask in one bit a value**
# >
# > For the backward pass, `relu` keeps a mask that says which inputs were positive. NumPy spends a
# > whole byte on each True or False. This patch packs eight of them into a byte, and unpacks them when
# > the gradient is needed. The results are unchanged.

# %%
project.pull_request(49)

# %%
review_49 = {"decision": ..., "comment": ...}

ex.pull_49.check(review_49)

# %% [markdown]
# ### Exercise. Remember each module's parameters
#
# > **Pull request 47: Do not search for the parameters on every call**
# >
# > `parameters()` walks through the whole model each time. This patch stores what it finds. Python
# > calls `__setattr__` whenever an attribute is assigned, so I drop the stored result there, and in
# > `append` too. Callers get a copy, so they cannot spoil it. The results are unchanged.

# %%
project.pull_request(47)

# %%
review_47 = {"decision": ..., "comment": ...}

ex.pull_47.check(review_47)

# %%
progress(ex)
