# %% [markdown]
# # 6. Code review: the lab of fourteen patches
#
# At work, nobody tells you whether a patch is faulty, or what to look for. So here are two sets of
# seven patches, in no order and with no labels. Each is meant to leave its code's results as they
# were. Some do, and we call those **sound**. The others only look as if they do.
#
# Here is one for practice. Lines marked `-` are the old code, and lines marked `+` replace them.
# Would you approve?

# %% [markdown] tags=["point"]
# ### Would you approve this patch?
#
# ---
# Take a vote. Expect some to approve. Ask each doubter for an input on which the two versions
# differ, and accept nothing less.

# %% tags=["slide"]
import numpy as np

from helpers.kit import diff
from helpers.review_lab import after, before

diff(before.practice, after.practice)

# %%
from helpers.kit import begin, progress
from helpers.review_lab import exercises as ex, figures
from helpers.review_lab.tally import tally

begin(ex, edition=3)

# %% [markdown]
# A doubt is not yet a review. To **expose** a patch is to give calls on which the new code returns
# something other than the old code did, or raises an error. For this one, `[2023, 2024]` does not,
# and `[2100]` does.

# %% [markdown] tags=["point"]
# ### To expose a patch, give a call that tells them apart
#
# ---
# Ask why `[2023, 2024]` proves nothing. Expect "a faulty patch agrees on most inputs". For each
# patch they will answer `"approve"`, or give such a list of calls.

# %% tags=["slide", "cover"]
figures.old_and_new()

# %% [markdown]
# For each patch, put one of two answers in place of the `...`, and run the cell.
#
# - **`"approve"`**, in quotes, if it is sound: no sensible calls could tell the two versions apart.
# - **A list of calls** that exposes it, written like the list in the cell's comment. The check makes
#   those calls in order, on both versions, and shows you the results. Where the code is a class,
#   one new object of each version gets the whole list.
#
# A call counts only if the old code runs it without an error, and its arguments make sense: a size
# is not negative, and a name is a string. The check tells you when a call does not count.
#
# Try as many lists as you like: when the two versions agree, the verdict gives nothing away. But
# approve only when you mean it, because that verdict tells you whether you were right. Your last
# answer is the one that counts, so put a good one back if you go on exploring.
#
# Set A needs only Python and NumPy, so you can do it before the lessons. Set B is for after them,
# and is meant to be about as hard. The estimate for each set allows time to get stuck. To do one in
# half an hour, give each patch four minutes and then move on. Nobody has tried the sets with a
# class, so we make no claim about what it means if you do better on one than on the other.
#
# Coming back after a break? Select the cell that you reached, and choose
# *Run > Run All Above Selected Cell*.
# If an import fails, the first cell of notebook 00 names the cause.

# %% [markdown]
# ## Set A
#
# ### Exercise. The packing bench
#
# A warehouse packs thousands of parcels a day, in a few common sizes. The patch spares it from
# going through the boxes for each one.

# %% tags=["slide"]
diff(before.a1, after.a1)

# %%
# A call of Packer.pack takes (width, height).
# Both versions agree on [(3, 2), (5, 3), (3, 2)].
a1 = ...

ex.a1.check(a1)

# %% [markdown]
# ### Exercise. Tram fares
#
# A ticket machine works out the same fares all day long. The patch has it remember them. Stops run
# from 0 to 6, and hours from 0 to 23.

# %% tags=["slide"]
diff(before.a2, after.a2)

# %%
# A call of Machine.sell takes (start, end, hour).
# Both versions agree on [(0, 3, 9), (2, 6, 14), (0, 3, 17)].
a2 = ...

ex.a2.check(a2)

# %% [markdown]
# ### Exercise. Grades
#
# Some uploaded files are long. The patch stops building two lists from each of them.

# %% tags=["slide"]
diff(before.a3, after.a3)

# %%
# A call of grade takes (upload, forgiven).
# Both versions agree on [("60\n20\n80", 1), ("70\n90\n10\n50", 2)].
a3 = ...

ex.a3.check(a3)

# %% [markdown]
# ### Exercise. The chess ladder
#
# The club's page sorts every member after every game. The patch sorts only when it has to.

# %% tags=["slide"]
diff(before.a4, after.a4)

# %%
# A call of Ladder.report takes (player, rating).
# Both versions agree on [("ann", 15), ("bo", 12), ("cy", 10), ("cy", 18)].
a4 = ...

ex.a4.check(a4)

# %% [markdown]
# ### Exercise. A strip of lights
#
# Most patterns repeat a brightness, from 0 to 255, several times in a row. The patch stores each
# such run as one pair, so that the controller can hold more patterns. `groupby` finds the runs: it
# splits `[4, 4, 7, 4]` into two 4s, one 7 and one 4.

# %% tags=["slide"]
diff(before.a5, after.a5)

# %%
# A call of show takes one pattern.
# Both versions agree on [[0, 0, 0, 9, 9, 9, 9, 0, 0, 0], [1, 2, 3]].
a5 = ...

ex.a5.check(a5)

# %% [markdown]
# ### Exercise. A steady reading
#
# A sensor delivers hundreds of bursts a second. The patch stops making new arrays for each one.

# %% tags=["slide"]
diff(before.a6, after.a6)

# %%
# A call of Sensor.median takes one burst.
# Both versions agree on [[7, 1, 4], [2, 8, 6, 4]].
a6 = ...

ex.a6.check(a6)

# %% [markdown]
# ### Exercise. The map viewer
#
# Each zoom copies a part of the map. The patch keeps one map, and copies only what it returns.

# %% tags=["slide"]
diff(before.a7, after.a7)

# %%
# A call of Viewer.zoom takes (top, left, height, width).
# Both versions agree on [(1, 0, 4, 6), (1, 2, 2, 3)].
a7 = ...

ex.a7.check(a7)

# %% [markdown]
# That is set A. Run the next cell for your tally, and again whenever you change an answer.

# %%
tally("A")

# %% [markdown]
# If the lessons are still ahead of you, stop here and go to
# [the start of the course](00_start_here.ipynb).

# %% [markdown]
# ## Set B
#
# The rules are those of set A. In a new kernel, first run the two code cells at the top.
#
# ### Exercise. The heat camera
#
# A camera with two pixels must be quick between frames. The patch puts off writing an alert's text
# until the alert is sent.

# %% tags=["slide"]
diff(before.b1, after.b1)

# %%
# A call of Camera.capture takes (left, right).
# Both versions agree on [(20, 70), (21, 22), (80, 25)].
b1 = ...

ex.b1.check(b1)

# %% [markdown]
# ### Exercise. Rainfall
#
# `rain` has one axis, with a number for each day. The old code copies each number three times over.
# The patch adds them up where they lie, with
# `as_strided(array, shape, steps)`, which makes a view whose steps are given in bytes.

# %% tags=["slide"]
diff(before.b2, after.b2)

# %%
# A call of totals takes one array, rain.
# Both versions agree on [np.array([1, 0, 4, 2, 7]), np.array([0.5, 1.5, 2.0])].
b2 = ...

ex.b2.check(b2)

# %% [markdown]
# ### Exercise. The sales forecast
#
# Working out the weights takes longer than using them. The patch does it less often.

# %% tags=["slide"]
diff(before.b3, after.b3)

# %%
# A call of Forecast.predict takes one array, sales.
# Both versions agree on [np.array([4, 10]), np.array([7, 0, 14])].
b3 = ...

ex.b3.check(b3)

# %% [markdown]
# ### Exercise. The ticket gate
#
# The gate's read-only memory is nearly full. The patch makes the messages take less of it. They are
# numbered from 0, and each is one line of printable text.

# %% tags=["slide"]
diff(before.b4, after.b4)

# %%
# A call of display takes (messages, number).
# Both versions agree on [(["go", "wait", "no entry", "try again", "closed"], 2)].
b4 = ...

ex.b4.check(b4)

# %% [markdown]
# ### Exercise. Dictation
#
# Every word that is spoken makes a copy of the whole note. The patch remembers how to go back
# instead.

# %% tags=["slide"]
diff(before.b5, after.b5)

# %%
# A call of Note.hear takes one word.
# Both versions agree on ["buy", "milk", "undo", "tea"].
b5 = ...

ex.b5.check(b5)

# %% [markdown]
# ### Exercise. Recent files
#
# The menu measures every name each time that a file is opened. The patch measures one.

# %% tags=["slide"]
diff(before.b6, after.b6)

# %%
# A call of Menu.open takes one name.
# Both versions agree on ["map", "notes", "map", "budget"].
b6 = ...

ex.b6.check(b6)

# %% [markdown]
# ### Exercise. The forgiving shell
#
# People make the same typing mistakes again and again. The patch looks each one up only once.

# %% tags=["slide"]
diff(before.b7, after.b7)

# %%
# A call of Shell.enter takes one word.
# Both versions agree on ["lost", "mv", "lost"].
b7 = ...

ex.b7.check(b7)

# %% [markdown]
# That is set B.

# %%
tally("B")

# %% [markdown]
# ## Five lessons, one question
#
# Each lesson's code stored something at one moment and relied on it at another. The table is
# **our reading** of the five.
#
# | Lesson | What was stored | What it came from | What went wrong | What noticed |
# |:--|:--|:--|:--|:--|
# | [1. Keras](01_caching_pitfalls.ipynb) | An op, with the settings frozen in | The layer's settings at its first call | A setting changed, and the op did not | Nothing, until a used layer was compared with a fresh one |
# | [2. Caffe2](02_group_conv.ipynb) | A descriptor beside each pointer | One group's shape, with strides guessed from it | The images lay further apart than the guess | Nothing. It shows only with several images and several groups |
# | [3. TensorFlow](03_algorithm_search.ipynb) | The winner of a search | Timing each algorithm on one layer | Without its scratch size, the winner could not run | Only a winner that needs scratch: an overrun, or an output never written |
# | [4. TFLite Micro](04_decompression.ipynb) | Short indices into tables | The weights | To be used, a filter is decoded to its full size in RAM | The planning of memory, at start-up |
# | [5. TensorFlow.js](05_saved_tensors.ipynb) | A gradient function, on the tape | Tensors of the forward pass | One was freed before the function ran | Only one backend, and only if no other op had saved the tensor |
#
# So ask of any patch: *what does it store, what did that come from, and what would notice if the two
# no longer matched?*

# %% [markdown]
# ## The five checklists
#
# [Lesson 1](01_caching_pitfalls.ipynb). **A stored value is right only while everything it came
# from is unchanged.** When a patch stores one, ask:
#
# 1. What was it worked out from? Remember that a flag, or a function with arguments filled in, is a stored value too.
# 2. Which of those things can change, and what would notice if one did?
# 3. If there is a key, does it hold all of them, and is it updated together with the value?
# 4. Does a test use an object, change it, use it again, and compare it with a fresh one?
# 5. How much time does the cache save, when you measure it?
#
# [Lesson 2](02_group_conv.ipynb). **A pointer means nothing without its descriptor.** When a patch
# hands memory to a library, ask:
#
# 1. Where do the strides come from: the array itself, or a guess from its shape?
# 2. Can the array be a slice or a transpose of another?
# 3. If the library takes only packed arrays, does the code check for that, or make a packed copy?
# 4. Do the tests have at least two of everything, with distinct values?
#
# [Lesson 3](03_algorithm_search.ipynb). **Cache the whole decision, including what cannot be asked
# for again.** When a patch stores the result of a search, ask:
#
# 1. What did the search return, and which parts does the patch drop?
# 2. Can each dropped part be had again, from every library or source that the code works with?
# 3. Does a default, such as 0, stand in for "not known"?
# 4. Does a test use the stored value, in a case where that default would be wrong?
#
# [Lesson 4](04_decompression.ipynb). **Compression buys flash with RAM.** When a patch stores
# something in a smaller form, ask:
#
# 1. Which step loses something, and where is its effect measured?
# 2. Is it smaller once the tables are counted?
# 3. Where is it decoded to, and how much of it at once? What is the most memory in use at any moment?
# 4. Who else reads those bytes? Does code that was never told fail, or answer wrongly?
#
# [Lesson 5](05_saved_tensors.ipynb). **What backward needs, forward must keep alive.** When a patch
# adds a gradient function, or any other code that runs later than it is written, ask:
#
# 1. Which tensors does it mention? Was each one saved, and does it use the saved handle?
# 2. Does it need the values, or would a shape do?
# 3. Who releases what was saved, and can anything free it sooner?
# 4. Is it tested on a fresh intermediate, which nothing else holds?
# 5. Is it tested on every backend? One may forgive what another does not.

# %%
progress(ex)
