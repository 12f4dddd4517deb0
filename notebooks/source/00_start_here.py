# %% [markdown]
# # Five Pull Requests
#
# You have trained a model, and you know Python and some NumPy. But you have never read the source
# of the framework that did the work. This course takes you inside, by way of five real pull
# requests. In each lesson you meet a problem, build the mechanism behind it, break it, and fix it,
# in a NumPy model small enough to read. You need no GPU and no network.
#
# | Lesson | Where | The one idea |
# |:--|:--|:--|
# | [1. Caching pitfalls](01_caching_pitfalls.ipynb) | Keras | A stored value is right only while everything it came from is unchanged. |
# | [2. Grouped convolution](02_group_conv.ipynb) | Caffe2 | A pointer means nothing without its descriptor. |
# | [3. Algorithm search](03_algorithm_search.ipynb) | TensorFlow | Cache the whole decision, including what cannot be asked for again. |
# | [4. Weight decompression](04_decompression.ipynb) | TFLite Micro | Compression buys flash with RAM. |
# | [5. Saved tensors](05_saved_tensors.ipynb) | TensorFlow.js | What backward needs, forward must keep alive. |
#
# Each lesson needs only this notebook, which takes about {minutes} minutes. We estimate up to 75
# minutes for a lesson's **core**, and optional sections follow it. After the five, the
# [review lab](06_review_lab.ipynb) gives you patches to judge on your own.
#
# ## Does everything work?
#
# Click the cell below and press **Shift+Enter**. You should get a line of text and a slider.

# %%
import sys
from importlib.util import find_spec
from pathlib import Path

found = getattr(find_spec("helpers"), "origin", None)
if not found:
    print(f"Wrong kernel: {sys.executable} does not have the course installed.")
    print("Pick another under Kernel > Change Kernel, or start Jupyter with: python run.py")
    print(
        "On a hosted notebook, upload the course's folder, and run: %pip install --no-deps ./FOLDER"
    )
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
# By keyboard, Tab reaches each control, Space picks an option, and the arrow keys move a slider.

# %%
import numpy as np

from helpers.kit import begin, progress, start_afresh
from helpers.start import exercises as ex, explorers, figures, questions

begin(ex)

# %% [markdown]
# ## One window, and how exercises work
#
# Four of the five lessons involve convolution, so let us build it. A **kernel** (no relation of
# Jupyter's) is a short list of weights. Lay it under a stretch of the input, called a **window**.
# Multiply each value by the weight below it, and add. That gives one output. Then move along and do
# it again.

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
# To debug an answer, put `print` in it, or `import pdb; pdb.set_trace()`.
#
# Later cells build on your work. `use()` hands them your answer if it has passed, and our reference
# answer if not, so a skipped exercise never blocks you.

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
# That is a whole convolution. The `stride` in it is how far the window moves at each step. Here is
# your first prediction. A wrong guess costs nothing, and you will remember the answer better for it.

# %%
questions.stride_two

# %%
convolve(x, kernel, stride=2)

# %% [markdown]
# **Stride** is one of three settings that decide where the windows fall. **Padding** adds zeros at
# the ends of the input. **Dilation** leaves gaps between the weights, so that the same kernel
# reaches further.

# %% tags=["slide"]
figures.settings()

# %% [markdown]
# ## Images and channels
#
# On an image the kernel is a small square that slides across and down. An image also has
# **channels**, such as red, green and blue. A **filter** holds one kernel for each input channel,
# and adds up all their products. Each filter makes one output channel.
#
# Move one slider at a time. Watch the size of the output, and the number of weights.

# %% tags=["slide"]
explorers.image()

# %% [markdown]
# Stride, padding and dilation change the output's height and width, and cost no weights. More
# channels do cost weights. The lessons use `conv`, which orders its axes as PyTorch does:
#
# | Array | Shape |
# |:--|:--|
# | input | (batch, input channels, height, width) |
# | weights | (output channels, input channels, kernel height, kernel width) |
# | output | (batch, output channels, output height, output width) |
#
# The **batch** is the number of images handled at once. Here are 2 colour images of 8 by 12 pixels,
# and 5 filters. Stride 2 halves each side.

# %%
from helpers.conv import conv

images = np.ones((2, 3, 8, 12))
weights = np.ones((5, 3, 2, 2))
conv(images, weights, stride=2).shape

# %% [markdown]
# That is all the convolution that you need. Each lesson ends with `progress(ex)`, which shows where
# you stand in it. With no argument it shows the whole course, so come back here whenever you like.
# To begin again, run `start_afresh()` in a new cell, or `start_afresh(ex)` for one lesson.
#
# Next: [the layer that ignored you](01_caching_pitfalls.ipynb).

# %%
progress()
