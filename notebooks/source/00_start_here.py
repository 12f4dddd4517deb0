# %% [markdown]
# # Five Pull Requests
#
# You have trained a model, and you know Python and some NumPy. But you have never read the source
# of the framework that did the work. This course takes you inside, by way of five real **pull
# requests**: changes that someone proposed to a framework's code, for others to review.
#
# When you call a layer, the work passes down through four levels of machinery:
#
# 1. **Your code** says what you want: a convolution, of this input, with these weights.
# 2. **The framework**, such as PyTorch or TensorFlow, does the bookkeeping. It finds memory for the
#    result, and remembers what it will need for training.
# 3. **The vendor's library** does the arithmetic. The maker of a chip writes it, because they know
#    best how to make that chip go fast. NVIDIA's is called cuDNN, and AMD's is MIOpen.
# 4. **The hardware** runs that library: a CPU, a GPU, or a tiny chip inside a doorbell.
#
# Each level trusts what the one above tells it. Our five stories all take place in the second level,
# or where it talks to the third.
#
# | Lesson | Framework | What goes wrong |
# |:--|:--|:--|
# | [1. Stale caches](01_caching_pitfalls.ipynb) | Keras | You change a layer's setting, and it ignores you. |
# | [2. Grouped convolution](02_group_conv.ipynb) | Caffe2 | One photograph comes out right, and the second is ruined. |
# | [3. Algorithm search](03_algorithm_search.ipynb) | TensorFlow | The fastest way to convolve is chosen, and then cannot run. |
# | [4. Weight compression](04_decompression.ipynb) | TFLite Micro | A network is made smaller, and still does not fit its chip. |
# | [5. Saved tensors](05_saved_tensors.ipynb) | TensorFlow.js | Training asks for a value that has been thrown away. |
#
# You will not install any of those frameworks, and you need no GPU. Each lesson has a small imitation
# of its framework, written in NumPy, which goes wrong in the same way. We call that imitation **our
# model** (which has nothing to do with a trained model). You meet the problem in it, build the
# mechanism, break it, and fix it. Then you read the real change.
#
# Each lesson needs only this notebook, which takes about {minutes} minutes. A lesson has a **core**,
# which we estimate at about an hour and a half, and optional sections after that. When you have done
# some, the [review lab](06_review_lab.ipynb) gives you changes to judge on your own, and in [notebook 07](07_your_pull_request.ipynb)
# you make a pull request yourself.
#
# ## Does everything work?
#
# Click the cell below and press **Shift+Enter**. You should get a line of text and a slider. (The
# *kernel* that it mentions is Jupyter's name for the Python that runs these cells.)

# %%
import sys
from importlib.util import find_spec
from pathlib import Path

found = getattr(find_spec("helpers"), "origin", None)
if not found:
    print(f"Wrong kernel: {sys.executable} does not have the course installed.")
    print("Pick another under Kernel > Change Kernel, or start Jupyter with: python run.py")
    print("On a hosted notebook, upload the course's folder, and run these two lines:")
    print("%pip install tflite\n%pip install --no-deps ./FOLDER")
elif not Path(found).with_name("lab_settings").is_dir():
    print(f"{found.removesuffix('__init__.py')} hides the course's own `helpers`.")
    print("Rename it (or uninstall it, if pip put it there), and restart the kernel.")
else:
    from helpers.start import check_setup

    if slider := check_setup():
        display(slider)

# %% [markdown]
# Take the cells one at a time, from the top. Some ask you to predict what the next one will do, and
# *Run All* would give that away.
#
# **You can stop at any time.** Save the notebook. When you come back, sliders and questions show as
# still pictures, and Python has forgotten every name. Select the cell that you reached and choose
# *Run > Run All Above Selected Cell*. Your choices and your progress are kept.
#
# By keyboard, Tab reaches each control. The arrow keys move a slider, or move between a question's
# options, and Space picks an option. The next cell imports what the rest of this notebook needs.

# %%
import numpy as np

from helpers.kit import begin, diff, progress
from helpers.start import exercises as ex, explorers, figures, questions

begin(ex, edition=3)

# %% [markdown]
# ## One window, and how exercises work
#
# Four of the five lessons involve convolution, so let us build it. A **kernel** (no relation of
# Jupyter's) is a short list of weights. Lay it under a stretch of the input, called a **window**.
# Multiply each value by the weight below it, and add. That gives one output. Then move along and do
# it again. Move the slider to see each window in turn.

# %% [markdown] tags=["point"]
# ### A convolution is a sliding weighted sum
#
# - A **kernel** is a short list of weights. A **window** is the stretch of input above it.
# - Multiply each value by its weight, and add: that is one output.
# - Then move along, and do it again.
#
# ---
# Ask the room to work out the second window before you move the slider. Expect 432.

# %% [markdown] tags=["point"]
# ### Each window gives one output
#
# ---
# Ask what the digits of 432 have in common with its window. Expect "they are the window,
# backwards". Then ask how many places the window has. Expect 5.

# %% tags=["slide", "cover"]
explorers.sliding()

# %% [markdown]
# ### Exercise. One window
#
# Replace the `...` with your code, and run the cell. (1 line.)
#
# The last line checks your answer, and says *not attempted*, *not yet* or *passed*. Try a wrong
# answer first, such as `window * kernel`, to see what it tells you.


# %%
def weighted_sum(window, kernel):
    """One output, from two 1-D NumPy arrays of the same length.

    The window [1, 2, 3] and the kernel [1, 10, 100] give 321.
    """
    return ...


ex.weighted_sum.check(weighted_sum)

# %% [markdown]
# Until you pass, the hints wait folded up below the verdict. You can also ask for them in code, one
# more each time. Run this cell twice. For the whole answer, change `hint` to `solution`.

# %% tags=["varies"]
ex.weighted_sum.hint()

# %% [markdown]
# Later cells build on your work. `use()` hands them your answer if it has passed, and our own answer,
# the **reference**, if not. So a skipped exercise never blocks you. Here we use your function on each
# window in turn.

# %%
weighted_sum = ex.weighted_sum.use()


def convolve(x, kernel, stride=1):
    starts = range(0, len(x) - len(kernel) + 1, stride)
    return np.array([weighted_sum(x[i : i + len(kernel)], kernel) for i in starts])


x, kernel = np.arange(1, 8), np.array([1, 10, 100])
convolve(x, kernel)

# %% [markdown]
# ## Stride, padding and dilation
#
# That is a whole convolution: seven values have room for five windows, so there are five outputs.
# The `stride` in the code is how far the window moves at each step. So far it has been 1. Here is
# your first prediction. A wrong guess costs nothing, and you will remember the answer better for it.

# %%
questions.stride_two

# %%
convolve(x, kernel, stride=2)

# %% [markdown]
# **Stride** is one of three settings that decide where the windows fall. A longer stride gives fewer
# outputs, which is how a network makes its data smaller.
#
# Even at stride 1, seven values gave only five outputs, because a window cannot hang over the edge. A
# deep network would lose a little more at every layer. **Padding** prevents that, by adding zeros at
# the ends of the input. With one zero at each end, seven values give seven outputs.
#
# **Dilation** spreads the weights apart. At dilation 2, our three weights read the first, third and
# fifth values. The kernel then reaches further, with no more weights to learn.

# %% [markdown] tags=["point"]
# ### Three settings decide where the windows fall
#
# - **Stride** is how far the window moves. A longer stride gives fewer outputs.
# - **Padding** adds zeros at the ends, so that the output need not shrink.
# - **Dilation** spreads the weights apart, so that the kernel reaches further.
#
# ---
# Ask which of the three changes the number of weights. Expect some to say dilation. None does.

# %% [markdown] tags=["point"]
# ### Padding, stride and dilation
#
# ---
# Ask which setting gives more outputs, and which gives fewer. Expect "padding gives more", and
# "stride gives fewer". Dilation gives fewer too, since a wider window has fewer places.

# %% tags=["slide"]
figures.settings()

# %% [markdown]
# ## Images and channels
#
# On an image the kernel is a small square, which slides across and down. An image also has
# **channels**. A colour photograph has three: one grid of numbers for red, one for green and one for blue.
#
# To use them all, we need a kernel for each input channel. Such a set of kernels is called a
# **filter**. Each kernel works on its own channel, and the results are added together into one number.
# Here is one window of an image with two channels.

# %% [markdown] tags=["point"]
# ### A filter adds up its channels
#
# - An image has **channels**, such as red, green and blue.
# - A **filter** has one kernel for each input channel, and adds up all their products.
# - Each filter makes one output channel.
#
# ---
# Ask how many kernels turn 3 channels into 5. Expect 15: five filters of three kernels each.

# %% [markdown] tags=["point"]
# ### Two channels in, one number out
#
# ---
# Ask why the answer is one number and not two. Expect "the two results are added": 4 + 3 = 7.

# %% tags=["slide"]
figures.two_channels()

# %% [markdown]
# Two channels went in, and one number came out. Sliding that filter over the whole image therefore
# makes one output channel. To get more output channels, a layer has more filters, each with its own
# weights.
#
# A layer also takes several images at once, called a **batch**. So its arrays have four axes, which we
# order as PyTorch does:
#
# | Array | Shape |
# |:--|:--|
# | input | (batch, input channels, height, width) |
# | weights | (output channels, input channels, kernel height, kernel width) |
# | output | (batch, output channels, output height, output width) |
#
# The next picture has a batch of one image, and every setting. Begin with the last two sliders, and watch
# the number of kernels. Then try the others, one at a time, and watch the size of the output.

# %% [markdown] tags=["point"]
# ### A whole layer
#
# ---
# Before you move a slider, ask whether it will change the number of kernels or the size of the
# output. Expect "only the channels change the kernels".

# %% tags=["slide"]
explorers.image()

# %% [markdown]
# Stride, padding and dilation change the output's height and width, and cost no weights. More
# channels do cost weights.
#
# The lessons use a function of ours, `conv`, which does all this.
# Here is a batch of 2 colour images, of 8 by 12 pixels. There are 5 filters, so there will be 5 output
# channels. Each kernel is 2 by 2, and a stride of 2 halves each side of the image.

# %%
from helpers.conv import conv

images = np.ones((2, 3, 8, 12))
weights = np.ones((5, 3, 2, 2))
conv(images, weights, stride=2).shape

# %% [markdown]
# That is all the convolution that you need.
#
# ## How to read a pull request
#
# A pull request has four parts, and it pays to read them in the right order. We will try it on a tiny
# one that we made up.
#
# **First, the description.** It says what the author meant to do, and why. Treat it as a claim that you
# are about to check.
#
# > **Count the last window**
# >
# > `count_windows(7, 3)` says 4, but a kernel of 3 weights fits along 7 values in 5 places.
#
# **Second, the commits.** A commit is one saved step of the author's work, with a line that sums it up.
# Their list tells you how the change is divided. This one has two: "Test the count of windows", and
# "Count the last window".
#
# **Third, the tests.** A good test shows the bug in a few lines. It fails before the change, and passes
# after it. If there is none, ask why. Ours is `assert count_windows(7, 3) == 5`.
#
# **Last, the diff,** which shows the change itself. A line marked `-` was removed, and a line marked `+`
# was added, so an edited line appears as one of each. The unmarked lines did not change, and are there to
# show you where you are. Each run of changed lines, with the lines around it, is called a **hunk**. Here
# are our two.

# %% [markdown] tags=["point"]
# ### Read a pull request in this order
#
# 1. The **description**: a claim to check. "`count_windows(7, 3)` says 4, and should say 5."
# 2. The **commits**: how the work is divided.
# 3. The **tests**: `assert count_windows(7, 3) == 5`.
# 4. The **diff**, one **hunk** at a time. Start with the hunk that changes what the code does.
#
# ---
# Ask who has reviewed a pull request, and where they began. Expect "at the top of the diff".

# %% [markdown] tags=["point"]
# ### Two hunks
#
# ---
# Ask what `-` and `+` mean, and what the unmarked lines are for. Expect "removed", "added", and "to
# show where we are". Leave which hunk matters for the vote.

# %% tags=["slide"]
from helpers.start import pull_request

diff(pull_request.BEFORE, pull_request.AFTER)

# %%
questions.which_hunk

# %% [markdown]
# Do not read a diff from top to bottom, as you would a story. In a real one, most hunks only rename
# something, reword a comment, or repeat one edit in several files. Look first for the hunk that changes
# what the code *does*, which is often in the function that the test calls. Once you understand that one,
# the rest fall into place. In each lesson we have picked those hunks out for you.
#
# ## Where you stand
#
# Each lesson ends with `progress(ex)`, which shows where you stand in it. With no argument, `progress()`
# shows the whole course, so come back here whenever you like.
#
# Next: [the layer that ignored you](01_caching_pitfalls.ipynb).

# %%
progress()

# %% [markdown]
# ## Optional: debugging, and starting afresh
#
# To see what an answer is doing, put a `print` in it. The check shows what it printed, along with the
# input that it was given. To stop inside an answer and look around, put `breakpoint()` there. Type a
# variable's name to see its value, and `c` to continue.
#
# To set your progress aside and begin again, run `start_afresh()` in a new cell. For one lesson alone,
# run `start_afresh(ex)` in that lesson's notebook. Neither changes the code that you have written.
