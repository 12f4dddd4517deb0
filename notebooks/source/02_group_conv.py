# %% [markdown]
# # 2. Grouped convolution: the second photograph
#
# Caffe2 was a deep-learning framework that lived in PyTorch's repository. Here is our model of its
# convolution for AMD GPUs: a small imitation in NumPy of the code as it stood in September 2018.
# Let us ask it to blur two photographs: first one at a time, and then both in one batch.

# %% tags=["slide", "cover"]
import numpy as np

from helpers.group_conv import ConvOpBefore, figures, photos

batch = photos()  # 2 images, 3 colours, 66 rows, 100 columns
blur = np.full((3, 1, 3, 3), 1 / 9)  # for each colour, the mean of a 3 x 3 window
layer = ConvOpBefore(group=3)  # treat each of the 3 colours separately

alone = [layer(batch[:1], blur)[0], layer(batch[1:], blur)[0]]
together = layer(batch, blur)
figures.batches({"One at a time": alone, "Both at once": together})

# %% [markdown]
# In a batch, the cat is perfect, but the coffee has lost its green and its blue. Nothing raised an
# error.
#
# The arithmetic is not at fault. A framework leaves that to a library from the GPU's maker. That
# library serves many frameworks, so it knows nothing of any one framework's arrays. The framework
# can only tell it where in memory the numbers start, and how to step from one to the next. If that
# description is wrong, the library works on the wrong numbers and never knows.
#
# This lesson finds out how Caffe2's description went wrong, and follows
# [pytorch/pytorch #12273](https://github.com/pytorch/pytorch/pull/12273), which replaced that code.
# The pull request mentions no bug. The fault is **our reading** of the code that it removed: we
# worked it out from the source, and did not run it on a GPU.
#
# In about {minutes} minutes you will be able to:
#
# - write a grouped convolution;
# - work out which places in memory a library will read;
# - explain why the coffee is wrong and the cat is right, and find the faulty statement in the real
#   change;
# - recognise the same fault in other code, and write the input that exposes it.
#
# Coming back after a break? Select the cell that you reached, and choose *Run > Run All Above
# Selected Cell*. If an import fails, the first cell of notebook 00 names the cause.

# %%
from helpers.conv import conv
from helpers.group_conv import ConvOpAfter, ConvOpBefore, ConvOpNative, ConvOpPerImage, outcome
from helpers.group_conv import block_diagonal, fold, malloc, unroll
from helpers.group_conv import exercises as ex, explorers, figures, questions, real
from helpers.group_conv.model.memory import packed
from helpers.kit import begin, browse, diff, in_pytorch, progress, source

begin(ex, edition=3)

# %% [markdown]
# ## Part. Groups
#
# We start with what the layer was meant to do. In an ordinary convolution, each filter reads every
# input channel, and makes one output channel. That is more than a blur needs. The blurred red
# should come from the red alone, so any weights for green and blue would only be zeros.
#
# A **grouped convolution** leaves such weights out. It cuts the input channels into equal runs of
# neighbours, called **groups**, and it cuts the filters into the same number of runs. The first run
# of filters reads only the first group of channels, the second run reads only the second group, and
# so on. Our blur has three groups, each with one colour and one filter.

# %% [markdown] tags=["point"]
# ### A grouped convolution
#
# - Cut the input channels into G equal runs of neighbours, called **groups**. Cut the filters into
#   G runs too.
# - Each run of filters reads only its own group, so the weights have shape (filters, channels / G,
#   height, width).
# - Our blur has 3 groups: red from red, green from green, blue from blue.
# - In the code, `x` is (N, C, H, W), `w` is (M, C/G, R, S) for M filters of R×S, and `y` is (N, M,
#   OH, OW).
#
# ---
# Ask why a blur should not be an ordinary convolution. Expect "most of the weights would be zeros".

# %%
questions.poke

# %% [markdown]
# The picture joins each output channel to the input channels that its filter reads. Slide from 1
# group to 6, and watch the wires go. The slider skips 4 and 5, because 6 channels cannot be cut
# into 4 or 5 equal groups.

# %% [markdown] tags=["point"]
# ### Each filter reads only its own group
#
# ---
# Each wire is one kernel. Ask how many there will be with 1 group, and with 6, before you slide.
# Expect 72, and 12.

# %% tags=["slide"]
explorers.groups()

# %% [markdown]
# Each wire is one kernel, which has to be stored and computed with. Three groups need a third of
# the kernels that an ordinary layer does. That saving is why networks for phones are full of
# grouped layers.
#
# The saving shows in the shape of the weights, whose second axis covers only one group's channels.
# That is why `blur` has shape (3, 1, 3, 3): three filters, each of which reads one channel through
# a 3×3 kernel. With G groups, the three arrays of a layer are:
#
# | Array | Shape | In words |
# |:--|:--|:--|
# | the input `x` | (N, C, H, W) | images, channels, height, width |
# | the weights `w` | (M, C/G, R, S) | filters, channels in one group, kernel height, kernel width |
# | the output `y` | (N, M, OH, OW) | images, filters, output height, output width |
#
# ### Exercise. Groups by slicing
#
# For a long time, AMD's library could do only ordinary convolutions. Put yourself in Caffe2's
# place. You have `conv(x, w)`, the ordinary convolution from notebook 00. Build a grouped one out
# of it, without using its `groups` argument. No filter should meet another group's channels. (About
# 3 lines.)


# %%
def sliced(x, w, groups):
    """x (N, C, H, W) convolved with w (M, C/G, R, S), giving (N, M, OH, OW).

    One pixel with channels [1, 2, 3, 4], filters [1, 10] and [100, 1000], and 2 groups
    gives [1 * 1 + 2 * 10, 3 * 100 + 4 * 1000], which is [21, 4300].
    """
    return ...


ex.sliced.check(sliced)

# %% [markdown]
# Now give it the batch that Caffe2 got wrong.

# %%
sliced = ex.sliced.use()
figures.batches({"Caffe2": together, "Slicing in NumPy": sliced(batch, blur, 3)})

# %% [markdown]
# Both photographs survive. Yet Caffe2 had the same plan as you: one ordinary convolution for each
# group. The difference is that you could write a slice, and NumPy kept track of which numbers
# belonged to it. Caffe2 had to explain each slice to a library. To see what that takes, we need to
# look underneath an array.
#
# ## Part. Memory is one numbered row
#
# Memory has no rows, columns or channels. It is one long line of places, each with a number, called
# its **address**. To store a table there, NumPy lays the table's rows end to end. (Real addresses
# count bytes. We will count whole values, from 0.)

# %% [markdown] tags=["point"]
# ### Memory is one numbered row
#
# - A library gets no array. It gets a **pointer**, the address at which to start, and a
#   **descriptor**.
# - A descriptor holds a shape, and **strides**: how many addresses to step along each axis.
# - An array with no gaps is **packed**. Then each stride is the product of the sizes after it.
#
# ---
# Ask for the strides of a packed array of shape (3, 4). Expect (4, 1). Say that these have nothing
# to do with the stride of a convolution's window.

# %% [markdown] tags=["point"]
# ### A table, laid out in memory
#
# ---
# Ask for the address of g, in row 1 and column 2. Expect 0 + 1 × 4 + 2 × 1 = 6. Then ask what in
# memory marks the end of a row. Expect "nothing".

# %% tags=["slide"]
figures.table_in_memory()

# %% [markdown]
# Once the letters are in memory, nothing there says where a row ends. Whoever wants to read the
# table back needs three facts:
#
# 1. Where it starts: at address 0. An address that is handed over for this purpose is a
#    **pointer**.
# 2. Its shape: (3, 4).
# 3. How far to step for each axis: 4 addresses to the next row, and 1 to the next column. These
#    distances, (4, 1), are its **strides**. They have nothing to do with the stride of a
#    convolution's window.
#
# The shape and the strides travel together, in a small record called a **descriptor**. With a
# pointer and a descriptor, any value can be found. Take `g`, in row 1 and column 2. Start at 0, go
# one row down (4 addresses), and go two columns along (1 address each). That makes 0 + 1 × 4 + 2 ×
# 1 = 6, and `g` is indeed at address 6.
#
# ### Exercise. Read like a library
#
# Get a table back out of memory. `memory` is an array with one axis, and `pointer` is an address in
# it. `shape` and `strides` are pairs of numbers, for the rows and then the columns. Either stride
# may be the larger. Return a list of rows, or an array. (About 4 lines.)


# %%
def read(memory, pointer, shape, strides):
    """The table that this pointer and descriptor pick out of memory.

    If memory holds 100, 101, 102, ..., then read(memory, 1, (2, 3), (6, 2))
    is [[101, 103, 105], [107, 109, 111]].
    """
    return ...


ex.read.check(read)

# %% [markdown]
# More axes need no new idea, only one more stride each. Our batch has shape (2, 3, 66, 100), and it
# too is laid out end to end: rows make a channel, channels make an image, and images make the
# batch.

# %% [markdown] tags=["point"]
# ### Our batch, laid out in memory
#
# ---
# The shape is (2, 3, 66, 100). Ask for the strides, from the last axis backwards. Expect 1, 100,
# 6,600 and 19,800. Only the shape was needed, because the batch is packed.

# %% tags=["slide"]
figures.photos_in_memory(batch)

# %% [markdown]
# We can work out its strides from the last axis backwards:
#
# | To reach the next | Step over | Stride |
# |:--|:--|--:|
# | column | one value | 1 |
# | row | 100 columns | 100 |
# | channel | 66 rows of 100 | 6,600 |
# | image | 3 channels of 6,600 | 19,800 |
#
# So the strides are (19800, 6600, 100, 1). An array that lies like this, in order and with no gaps,
# is **packed**. Notice that we needed only the shape: each stride is the product of the sizes that
# come after its axis. For a packed array, then, the strides can be left unsaid. That shortcut is
# tempting, because most arrays are packed.
#
# ## Part. Not every array is packed
#
# When you slice an array, NumPy copies nothing. It leaves the values where they are, and makes a
# new pointer and descriptor that pick out some of them.

# %% [markdown] tags=["point"]
# ### Slicing copies nothing
#
# - Our `table` is `a b c d`, `e f g h`, `i j k l`, with strides (4, 1).
# - A slice is a new pointer and descriptor over the same memory.
# - The letters that a slice leaves out are still there.
# - A transpose copies nothing either: it swaps the strides.
#
# ---
# Ask what happens to `table` if you write into a slice of it. Expect "it changes too", since they
# share the memory.

# %%
questions.corner

# %% [markdown]
# Try it. The explorer reads a shape of (2, 3) out of the twelve letters, and it starts with the
# packed strides for that shape. Make it read the corner, `a b c` and `e f g`. Then make it read
# `table[1:, 1:]`, which is `f g h` and `j k l`.

# %% [markdown] tags=["point"]
# ### Make it read the corner
#
# ---
# It starts with the packed strides. Ask which slider turns `d e f` into `e f g`. Expect "the row
# stride, to 4". Then ask for `f g h` and `j k l`. Expect "the pointer, to 5".

# %% tags=["slide"]
explorers.descriptor()

# %% [markdown]
# Both slices need a row stride of 4, although their rows are only 3 long. The letters that a slice
# leaves out are still in memory, and a reader has to step over them. So a slice like these gets a
# new pointer and a new shape, but **it keeps the strides of the array that it was cut from**. Its
# own shape cannot tell you what they are.
#
# A transpose copies nothing either. `table.T` has the same pointer as the table, and its strides
# are swapped, to (1, 4). Set those in the explorer, with the pointer at 0, and you read `a e i` and
# `b f j`. The table's columns have become rows, and no letter has moved.
#
# What if a reader takes the shortcut anyway, and works the strides out from the shape? We will cut
# the cup out of the coffee photograph with your `read`, one colour at a time. The cut is 54 columns
# wide, and the photograph is 100 wide. So the true row stride is 100, and the packed one would be
# 54.

# %% [markdown] tags=["point"]
# ### A cut 54 columns wide, from a photograph 100 wide
#
# ---
# Ask whether any part of the right-hand picture is right. Expect "the top row", which starts at the
# pointer. Then ask why there was no error. Expect "every address holds a good number".

# %% tags=["slide"]
read = ex.read.use()
memory = batch.ravel()  # all of the values, in one row
start = 19800 + 2 * 100 + 22  # the second image, row 2, column 22
pointers = [start, start + 6600, start + 2 * 6600]  # red, green, blue

true = [read(memory, pointer, (50, 54), (100, 1)) for pointer in pointers]
guessed = [read(memory, pointer, (50, 54), (54, 1)) for pointer in pointers]
figures.readings({"Row stride 100, the true one": true, "Row stride 54, the packed one": guessed})

# %% [markdown]
# On the right, only the top row of pixels is correct, because it starts at the pointer. The next
# row starts 54 addresses on, where it should start 100 on, and each later row is further out. There
# was no error, because every address that was read holds a perfectly good number. Keep that pattern
# in mind: the first is right, and the rest are wrong.
#
# ## Part. Caffe2's loop
#
# AMD's library is called **MIOpen**. To have it run a convolution, Caffe2 gives it a pointer and a
# descriptor for each of `x`, `w` and `y`. The library reads the first two, and writes its results
# into the third. Each of the three arrays has a stretch of memory to itself, so we count each one's
# addresses from 0.
#
# To follow every value, we shrink each photograph to a single pixel. The batch then has shape
# (2, 3, 1, 1), and holds six values. We make the cat's 11, 12 and 13, and the coffee's 21, 22 and
# 23.
#
# Caffe2 calls the library once for each group. Call 0 is to handle the reds, call 1 the greens, and
# call 2 the blues. Each call needs a pointer to the first value of its group. One image has 3
# values, shared among 3 groups, so each group starts 3 / 3 = 1 address after the one before. That
# distance is the **offset**. In the full photographs it would be 6,600.

# %% [markdown] tags=["point"]
# ### Caffe2 calls the library once for each group
#
# - Shrink each photograph to one pixel. The cat is 11, 12, 13 and the coffee is 21, 22, 23.
# - Each call gets a pointer to its own colour, and the shape of one group: (2, 1, 1, 1).
# - Given a shape alone, AMD's library, MIOpen, assumes packed strides.
#
# ---
# Ask which two values call 0 ought to handle. Expect the reds, 11 and 21. Leave what it does read
# for the vote.

# %% [markdown] tags=["point"]
# ### Three calls, three pointers
#
# ---
# Ask how far apart the pointers are, and whether they are right. Expect "1 address", and "yes".
# That distance is the **offset**.

# %% tags=["slide"]
figures.three_pointers()

# %% [markdown]
# Here is the loop in our model. Read `run` in three steps:
#
# 1. It makes the descriptors. All groups have the same shape, so it describes one, and uses that
#    for every call.
# 2. `search` lets the library choose among its ways of computing a convolution. The choice is about
#    speed, and plays no part in the fault.
# 3. It works out the offsets, and calls the library with pointers that are `g` offsets into each
#    array.
#
# Below it is `describe_group`, which turns the batch's shape, (2, 3, 1, 1), into one group's:
# (2, 1, 1, 1). It hands that to `set_4d_tensor_descriptor`, a library function that takes a shape
# alone and fills in packed strides. (*Tensor* is the frameworks' word for an array.)

# %% [markdown] tags=["point"]
# ### Caffe2's loop, in our model
#
# ---
# Ask what changes from one call to the next. Expect "only the pointers". Then ask what
# `describe_group` tells the library about strides. Expect "nothing". `search` is about speed, and
# plays no part in the fault.

# %% tags=["slide"]
source(ConvOpBefore.run, ConvOpBefore.describe_group)

# %%
questions.first_call

# %% [markdown] tags=["point"]
# ### What call 0 should read, and what it does
#
# ---
# Ask why the library assumed 1. Expect "it was told that an image has one channel". The descriptor
# of the output has the same fault.

# %% tags=["slide"]
figures.two_strides()

# %% [markdown]
# There is the fault. One group is a slice of the batch: the reds are `x[:, 0:1]`. From the cat's
# red to the coffee's red, a reader must step over all three of the cat's channels. So the true
# stride between images is 3.
#
# But Caffe2 gave MIOpen only the slice's shape, which says "two images, of one channel each". If an
# image had only one channel, the next image would start 1 address later. So MIOpen assumed a stride
# of 1. Nothing told it that two other channels lay in between, and it took the cat's green for the
# coffee's red. (The weights are safe. One group's filters lie side by side, so they really are
# packed.)
#
# The output's descriptor was made in the same way, and has the same fault. So call 0 writes its two
# results at addresses 0 and 1 of `y`, where they should go to 0 and 3.
#
# That raises a new puzzle. Address 1 of `y` is where the cat's blurred green belongs. If call 0
# puts a wrong value there, why did the cat come out perfect?
#
# Let us run all three calls. We use the weights 1, 10 and 100 for red, green and blue, so that each
# output shows which filter made it. Our model fills a new output with `nan`, "not a number", so
# that you can see what is never written. Read the picture from the top down. The calls only read
# `x`, and the rows below it show what they write into `y`.

# %% [markdown] tags=["point"]
# ### The stride that was assumed, and the true one
#
# - One group is a slice, so its images lie **3** apart. From the shape alone, the library assumed
#   **1**.
# - So the calls write addresses 0 and 1, then 1 and 2, then 2 and 3.
#
# . . .
#
# - Each call covers the mistake of the one before, so the cat is right. Addresses 4 and 5 are never
#   written.
#
# ---
# Before the last line, ask why the cat is perfect, if call 0 spoils address 1. Expect "the next call
# writes over it".

# %% [markdown] tags=["point"]
# ### All three calls, with the weights 1, 10 and 100
#
# ---
# Read it from the top down. Ask which weight made the coffee's red. Expect "the blue one", 100.
# Then ask where the coffee's green and blue went. Expect "they were never written".

# %% tags=["slide"]
explorers.memory()

# %% [markdown]
# Call 0 writes addresses 0 and 1 of `y`. The first is right, because the pointer is right. The
# second is the cat's green times the red weight, which is wrong.
#
# Call 1 starts one address later, and writes 1 and 2. Its first result is right too, and it lands
# on top of call 0's mistake. Call 2 writes 2 and 3, and covers call 1's mistake in the same way. So
# each of the cat's channels is written last by the call that points at it. That is why the cat is
# right.
#
# No call comes after call 2, so its mistake stays: address 3, the coffee's red, is made with the
# blue weight. We could not see that in the photograph, because our three blur filters were equal.
# And no call ever reaches addresses 4 and 5. So the coffee's green and blue are never written. At
# the top of this lesson we drew unwritten values as 0, which left a red cup. On a real GPU those
# channels would hold whatever was in that memory before.
#
# Check that you can tell the story yourself, on a new case. Afterwards, the explorer's sliders let
# you try other numbers of images and groups.

# %%
questions.batch_of_two

# %%
questions.which_test

# %% [markdown]
# How did such a fault get in? It came with a speed-up. An earlier version of the loop called the
# library for one group of *one image* at a time. Such a piece has no gaps, so the packed strides
# were true. Then someone saved calls by passing all the images at once. The piece now had gaps, but
# it was still described by its shape alone. To notice, a test would have needed two of each: two
# images, so that the stride is used, and two groups, so that it is wrong.
#
# ### Exercise. Repair the descriptor
#
# Make the loop right by telling the library the truth about one group. Our library has a second
# function, `self.miopen.set_tensor_descriptor(shape, strides)`, which takes two tuples of four
# numbers and returns a descriptor. The class below is the old one with `describe_group` replaced.
# `self.group` is the number of groups. (2 lines.)


# %%
class Repaired(ConvOpBefore):
    def describe_group(self, shape):
        """A descriptor for one group of a packed array. `shape` is the whole array's.

        For shape (2, 6, 4, 5) and 2 groups: shape (2, 3, 4, 5), strides (120, 20, 5, 1).
        """
        n, c, h, w = shape
        return ...


ex.strides.check(Repaired)

# %% [markdown]
# Here is the same loop with the new descriptor. Each call should now skip to its own colour in the
# second image.

# %%
Repaired = ex.strides.use()
explorers.memory(Repaired)

# %%
figures.batches({"Before": together, "Repaired": Repaired(group=3)(batch, blur)})

# %% [markdown]
# The coffee is back, and neither the pointers nor the arithmetic changed.
#
# **This is a good place for a break.**
#
# ## Part. The change
#
# Your repair works because our model of the library follows whatever strides it is given. The real
# MIOpen of that time was less careful. By our reading, one of its routines for convolution ignored
# the stride between images, and worked from the shape regardless. So the real Caffe2 could not have
# relied on your repair.
#
# The pull request took another way out: it stopped slicing. MIOpen had just gained grouped
# convolution of its own, in version 1.5. So Caffe2 could describe the whole of `x`, `w` and `y`,
# say how many groups there are, and leave the cutting to the library. In the diff, lines marked `-`
# go and lines marked `+` arrive. The new `set_up` makes those descriptors, passes on the number of
# groups, and calls `search` as before.

# %% [markdown] tags=["point"]
# ### The pull request stopped slicing
#
# - MIOpen 1.5 could do grouped convolution itself.
# - So Caffe2 describes the whole arrays, gives the number of groups, and makes one call.
# - It still passes only shapes. But the whole batch really is packed.
#
# ---
# Ask what stride between images the library now assumes for shape (2, 3, 1, 1). Expect 3, the true
# one.

# %% [markdown] tags=["point"]
# ### The change, in our model
#
# ---
# Ask what has become of the loop and the offsets. Expect "the library does the cutting". If someone
# asks why Caffe2 did not use their repair: by our reading, one of MIOpen's routines ignored the
# stride between images.

# %% tags=["slide"]
diff(ConvOpBefore.run, ConvOpNative.run)

# %% [markdown]
# The new code still describes each array by its shape alone, and the library still assumes packed
# strides. Let us see what it assumes for our six values, before and after.

# %%
pixels = np.reshape([11, 12, 13, 21, 22, 23], (2, 3, 1, 1))
weights = np.reshape([1, 10, 100], (3, 1, 1, 1))

for name, op in [("before", ConvOpBefore(group=3)), ("after", ConvOpNative(group=3))]:
    y = op(pixels, weights)
    print(f"{name}: x has shape {op.x_desc.shape} and strides {op.x_desc.strides}")
    print("    y =", y.ravel().tolist())

# %% [markdown]
# The stride between images is now 3. The shortcut has become safe, because the whole batch really
# is packed. With no slice to describe, there is no slice to describe wrongly.
#
# The pull request does not mention that cure. It gives two other aims. One is to use MIOpen's new
# feature, so that a layer needs one call and not one for each group. The other is to stop making
# the same descriptors again for every batch: it keeps them, and makes new ones only when a shape
# changes. You will see that in the real code, and an optional section lets you build it.
#
# ## Part. The real change
#
# You now know enough to read the real pull request. It is in C++, but you will not need any: below,
# each statement of the real file is told in our words, with its real line number. Lines that do not
# matter to our story are folded away. If you would like to see the C++ too, press the button below
# a table.
#
# First, the old code. It does what our `run` does: it makes the descriptors, works out the offsets,
# and loops over the groups. Pick a row by clicking it, or with the arrow keys and Space.

# %% [markdown] tags=["point"]
# ### The real code does what our model does
#
# - Each row is one statement of the real C++, in our words.
# - The old code makes descriptors, works out offsets, and loops over the groups.
# - The new code makes its descriptors only when a shape has changed.
#
# ---
# Ask for the three steps of our `run`. Expect descriptors, offsets and the loop. In the vote that
# follows, some will choose the offset. Ask them whether the first image came out right, and what
# that says about the pointers.

# %%
questions.wrong_place

# %% [markdown]
# Next, the new code that makes the descriptors. The rows that begin with "If" skip this work when
# the shapes are the same as for the last batch. A `~` marks a statement in which only some of the
# lines are new.

# %%
questions.right_place

# %% [markdown]
# Last, here is the call to the library, before and after. The single call is not marked as new,
# because the old file already made it, further down, for layers with one group. Now every layer
# takes that path.

# %% [markdown] tags=["point"]
# ### One call, in place of a loop
#
# ---
# Ask why the single call has no `+`. Expect a pause. The old file already made it, for layers with
# one group, and now every layer takes that path.

# %% tags=["slide"]
real.hunk("D")

# %% [markdown]
# ## Part. It still happens
#
# Today's PyTorch can make the same mistake. An optimizer such as SGD updates each weight from its
# gradient. With `fused=True`, PyTorch hands that job to one fast routine, in place of several
# general ones.
#
# Below, we make a table of zeros with 2 rows and 4 columns, and train only its left half. That half
# is a slice, with shape (2, 2) and strides (4, 1). We give each of its weights a gradient of −1, so
# one step should raise each from 0 to 1. (`in_pytorch` runs the function if you have PyTorch, and
# shows a recording if you do not.)

# %% [markdown] tags=["point"]
# ### The same fault in today's PyTorch
#
# - We train only the left half of a 2×4 table of zeros. That slice lies at addresses 0, 1, 4 and 5.
# - One step should raise those four values to 1.
# - `fused=True` hands the step to one fast routine.
#
# ---
# Ask for the shape and the strides of that slice. Expect (2, 2), and (4, 1).


# %% [markdown] tags=["point"]
# ### Which four values does the fused step raise?
#
# ---
# Take a prediction before the next key. Expect "0, 1, 4 and 5" from some, and "the top row" from
# those who suspect packed strides. Then ask how it resembles the coffee. That the routine assumes
# packed strides is our reading of this output.


# %% tags=["slide"]
def trains_a_slice():
    import torch

    for fused in (False, True):
        table = torch.zeros(2, 4)
        w = torch.nn.Parameter(table[:, :2])  # the left half, with nothing copied
        w.grad = torch.full((2, 2), -1.0)
        torch.optim.SGD([w], lr=1, fused=fused).step()
        print(f"fused={fused}:", table.int().tolist())


in_pytorch(ex, trains_a_slice)

# %% [markdown]
# The left half lies at addresses 0, 1, 4 and 5, and the ordinary step updates those. The fused step
# updates 0, 1, 2 and 3, which is where a packed array of shape (2, 2) would lie. So it misses half
# of the weights, and overwrites two values that are not weights at all. As with the coffee, the
# first row is right and there is no error. We saw this on a CPU, in PyTorch 2.13. That the routine
# assumes packed strides is our reading of this output, and we know of no report of it.
#
# Others have met faults of this kind recently:
#
# - In [PyTorch #180984](https://github.com/pytorch/pytorch/issues/180984), from 2026, a convolution
#   on Apple's GPUs gave wrong values for a slice of a tensor's channels. Making a packed copy first
#   cured it.
# - In [vLLM #17091](https://github.com/vllm-project/vllm/pull/17091), from 2025, a GPU routine did
#   not allow for the strides of sliced tensors, which spoiled a language model's output. The fix
#   makes packed copies.
#
# ## Part. Review this patch
#
# Now for code that has nothing to do with convolution. An audio library has a function that finds
# the loudest sample in each channel of a recording. A recording, or *clip*, is a table with one row
# for each moment, or *frame*, and one column for each channel, such as left and right.
#
# The function flattens the clip into one row with `ravel()`, which always gives the values frame
# after frame. With two channels, `samples[0::2]` is then the left channel and `samples[1::2]` is
# the right.
#
# If the clip is not packed, `ravel()` has to copy it. A colleague has found that `ravel(order="K")`
# can sometimes avoid the copy. It looks at the two strides, and runs along the axis with the
# shorter one first. So it tends to take the values in the order in which they lie in memory. The
# tests pass. Would you approve?

# %% [markdown] tags=["point"]
# ### Review a patch
#
# - A clip of sound has a row for each frame, and a column for each channel.
# - `ravel()` gives the values frame after frame, and copies them if it must.
# - To avoid the copy, the patch runs along the axis with the shorter stride first. The tests pass.
#
# ---
# Ask which stride is the shorter in an ordinary clip. Expect "the one between channels". Then show
# the code.

# %% [markdown] tags=["point"]
# ### Would you approve this patch?
#
# ---
# Take a vote. Expect some to approve, since only one argument changes. A clip that is stored
# channel by channel, such as a transpose, gets its channels mixed. Leave that for the exercise to
# show.

# %% tags=["slide"]
from helpers.group_conv.review import patched_peaks, peaks

diff(peaks, patched_peaks)

# %% [markdown]
# ### Exercise. Expose the patch
#
# Make an array of shape (frames, channels) on which the two functions disagree. (1 line.)

# %%
# With np.array([[1, -5], [3, 4], [2, 0]]), both give [3.0, 5.0].
clip = ...

ex.review.check(clip)

# %% [markdown]
# ## Take it to work
#
# **A pointer means nothing without its descriptor.** When a patch hands memory to a library, ask:
#
# 1. Where do the strides come from: the array itself, or a guess from its shape?
# 2. Can the array be a slice or a transpose of another?
# 3. If the library takes only packed arrays, does the code check for that, or make a packed copy?
# 4. Do the tests have at least two of everything, with distinct values?
#
# In PyTorch, `t.stride()` gives a tensor's strides, and `t.contiguous()` makes a packed copy if one
# is needed. NumPy has `a.strides`, which counts bytes, and `np.ascontiguousarray(a)`.
#
# That is the end of the core.

# %%
progress(ex)

# %% [markdown]
# ## Optional: what else is here
#
# Each of these needs only the core, so take any that you like.
#
# | Section | What you do |
# |:--|:--|
# | Your own code | Draw the memory that an array or tensor of yours touches. |
# | Any slice | Work out the pointer and descriptor of any slice, as NumPy does. |
# | Skipping the set-up | Build the pull request's second half, and mend two faults that it kept. |
# | What groups save | Count the work that groups save, and see why the clock disagrees. |
# | The gradients | Write the backward pass. |
# | Porting depthwise weights | Move weights from TensorFlow's layout to PyTorch's. |
# | More of the real change | Read the remaining hunks, and find one more line. |
# | Sources | See the history, compare our model with PyTorch, and read its code. |

# %% [markdown]
# ## Optional: your own code
#
# `figures.layout` draws the memory that a real array touches. Beside the array, it shows what a
# reader would get if it assumed packed strides, as the old loop did. Here is a table of four rows
# and six columns, upside down and with every second column. Going down a row now means going back
# in memory, so the row stride is negative.

# %%
sheet = np.arange(24, dtype=np.float32).reshape(4, 6)
figures.layout(sheet[::-1, ::2])

# %% [markdown]
# It takes PyTorch's CPU tensors too. PyTorch's **channels-last** format keeps the shape (N, C, H,
# W), but stores each pixel's channels side by side, which suits some hardware better. Only the
# strides say so. Without PyTorch, this cell shows our recording.

# %% tags=["varies"]
try:
    import torch

    tensor = torch.arange(24.0).reshape(1, 3, 2, 4).to(memory_format=torch.channels_last)
except ImportError:
    from helpers.group_conv.data import recorded_tensor

    tensor = recorded_tensor()
figures.layout(tensor)

# %% [markdown]
# The tool asks the array for its start, shape and strides, in bytes, and keeps them in a record,
# `view`. These three functions then find an element, make the packed guess, and give the lowest and
# highest byte. `view._replace` copies the record with one field changed.

# %%
from helpers.group_conv import strided

source(strided.address, strided.assumed_packed, strided.bounds)

# %% [markdown]
# **Your turn.** Give it whatever you hand to a C extension, a GPU routine or a file writer. A large
# array is summarised. Try a transpose, or `np.broadcast_to(sheet[0], (4, 6))`. If the packed reader
# goes wrong, pass the strides along, or make a packed copy first.

# %%
mine = batch[:, 1]  # your array or tensor here
figures.layout(mine)

# %% [markdown]
# ## Optional: any slice
#
# A new pointer and descriptor over the same memory is called a **view**. The views in the core kept
# their array's strides, because they took neighbouring rows and columns. A slice can do two more
# things. It can have a step, as `x[::2]` and `x[::-1]` do. And it can pick a single index, as
# `x[1]` does, which leaves an array with one axis fewer.
#
# ### Exercise. Slice without copying
#
# Work out the view that any slice gives. The old array starts `offset` addresses into its memory,
# and `picks` has an entry for each of its axes. A number picks one index and drops the axis. A
# `range` keeps the axis, and may have any step, even a backward one. No index is negative. (About 9
# lines.)


# %%
def view(offset, strides, picks):
    """The (offset, shape, strides) of the part that is picked.

    For a packed x of shape (3, 4), x[1:3, 0:4:2] is view(0, (4, 1), (range(1, 3), range(0, 4, 2))),
    which gives (4, (2, 2), (4, 2)). And x[0:3, 2] gives (2, (3,), (4,)).
    """
    return ...


ex.view.check(view)

# %% [markdown]
# Let us use it to turn the coffee upside down, as `batch[1, :, ::-1, :]` would. NumPy's
# `as_strided` makes an array from a start, a shape and strides in bytes. Not one value moves.

# %%
from numpy.lib.stride_tricks import as_strided

picks = (1, range(3), range(65, -1, -1), range(100))
offset, shape, strides = ex.view.use()(0, packed(batch.shape), picks)
print("offset", offset, "shape", shape, "strides", strides)

in_bytes = [stride * batch.itemsize for stride in strides]
turned = as_strided(batch.ravel()[offset:], shape, in_bytes)
figures.batches({"The coffee": [batch[1]], "Your view of it": [turned]})

# %% [markdown]
# ## Optional: skipping the set-up
#
# This is the second half of the pull request. Caffe2 makes one object for each layer, called an
# **operator**, and calls it once for each batch. Here is what `ConvOpNative` does before every
# convolution. It makes four descriptors: one for each of `x`, `w` and `y`, and a **convolution
# descriptor**, which holds the layer's settings, such as the padding and the number of groups. Then
# it has the library choose how to compute the convolution.

# %%
source(ConvOpNative.set_up)

# %% [markdown]
# In training, nearly every batch has the same shape as the one before. So nearly every call builds
# the same four descriptors again, when the operator could have kept them.
#
# ### Exercise. The last-shape check
#
# Write a `set_up` that does none of those five steps when `x` and `w` have the same shapes as in
# the last call. When either shape differs, the descriptors must be brought up to date, and the
# search must run. `self.input_dims` and `self.weight_dims` start as `None`, and are yours to use.
# (3 lines or more.)


# %%
class Checked(ConvOpNative):
    def set_up(self, x, w):
        """Set up only when a shape has changed.

        The first call builds all four descriptors. A second with the same shapes builds none.
        """
        raise NotImplementedError  # replace this line


ex.last_shape.check(Checked)

# %%
questions.rebuilds

# %%
Checked = ex.last_shape.use()
figures.rebuilds(Checked, "AABBA")

# %%
questions.training

# %%
learning = Checked(group=3)
learning(batch, blur)
learning.miopen.calls.clear()
print("The output is", outcome(learning, batch, blur - 0.01))  # compared with conv
print("Library calls:", dict(learning.miopen.calls))

# %% [markdown]
# A step of training now costs one library call. It is safe to rebuild everything after any change,
# but the pull request is thriftier: it tracks the two shapes apart, and rebuilds only what it takes
# each one to affect. Our model calls the finished operator `ConvOpAfter`.

# %%
diff(ConvOpNative.set_up, ConvOpAfter.set_up)

# %% [markdown]
# A kept value is **stale** when something that it was made from has changed.
# [Lesson 1](01_caching_pitfalls.ipynb) is all about that. By our reading, this operator can go
# stale in two ways.
#
# **The first is in the search.** MIOpen has several **algorithms**, or ways to compute a
# convolution. *Direct* reads each window where it lies. *GEMM* copies the windows out side by side,
# and multiplies matrices. It needs spare memory for that copy, called the **workspace**. The search
# has the library build a GPU **program** for each algorithm, with some of the sizes fixed in it,
# and time them to pick the fastest.
#
# Here is `search`, which the pull request left as it was. Then we give one operator a small image,
# followed by a larger one.

# %%
source(ConvOpAfter.search)

# %%
small, large, filters = np.ones((2, 4, 8, 8)), np.ones((2, 4, 16, 16)), np.ones((4, 2, 3, 3))


def small_then_large(version):
    op = version(group=2, pad=1)
    print("8 x 8:  ", outcome(op, small, filters))
    print("16 x 16:", outcome(op, large, filters))


small_then_large(ConvOpAfter)

# %%
questions.search_once

# %% [markdown]
# `set_up` noticed the new shape, and called `search`. But the flag `best_algo_found` was still true
# from the first image, so `search` did nothing, and no program was built for the new size.
#
# The explorer gives an operator shape A, then B, then A again. Is a smaller image safe? Then give B
# the same size as A, 8, but a smaller batch, like the last one of an epoch. Try that under each
# algorithm.

# %%
explorers.stored()

# %% [markdown]
# GEMM takes one image at a time, so its program suits any batch. The direct program is built for
# one batch size. So whether an epoch can finish depends on which algorithm was the fastest at its
# start.

# %%
questions.flag


# %%
class ClearsTheFlag(ConvOpAfter):
    def search(self):
        self.best_algo_found = False
        super().search()


small_then_large(ClearsTheFlag)

# %% [markdown]
# That is worse. The search runs again, but it allocates a workspace only if there is none, so GEMM
# gets the small image's. Our model notices the overrun. A GPU could have written over some other
# array.
#
# ### Exercise. Search again
#
# `set_up` calls `search` only when a shape has changed. Write a `search` that leaves the operator
# ready for the new shapes. `malloc(n)` gives a new buffer of `n` bytes. (About 3 lines.)


# %%
class SearchesAgain(ConvOpAfter):
    def search(self):
        """Make self.workspace and self.algorithm suit self.descriptors.

        After the 8 x 8 input the workspace holds 9,216 bytes. The 16 x 16 one needs 36,864.
        """
        raise NotImplementedError  # replace this line


ex.search.check(SearchesAgain)

# %% [markdown]
# **The second is harder to see.** Instead of a number, `pad` can be `"same"`. The output's size is
# then the input's divided by the convolution's stride, rounded up, and the operator adds as many
# zeros as that takes.

# %%
questions.still_stale

# %% [markdown]
# We send a row of 9 values through two of your operators, with a window that moves 3 places at a
# time. One operator is new, and the other has seen a row of 7 first. The kernel is 1, 10, ...,
# 10000, so the digits of an output name the inputs that it read, last first.

# %%
SearchesAgain = ex.search.use()
figures.shifted(SearchesAgain)

# %% [markdown]
# The row of 7 needed two zeros at each end, and the row of 9 needs one. The used operator still
# adds two, because it describes the convolution again only when the weights change shape. There are
# three outputs either way, so no shape is wrong and nothing raises an error. But every window has
# slipped by one place.
#
# ### Exercise. Pad again
#
# Keep the padding true to the input, and still rebuild nothing when the shapes repeat. You have
# `self.describe_convolution(x, w)`, and `super().set_up(x, w)` for the rest. (3 lines.)


# %%
class PadsAgain(ConvOpAfter):
    def set_up(self, x, w):
        """As the pull request's set_up, but the convolution descriptor follows x as well.

        With kernel 5 and stride 3, a row of 7 gets padding 2, and then a row of 9 gets 1.
        """
        raise NotImplementedError  # replace this line


ex.pads.check(PadsAgain)

# %% [markdown]
# Now put your two fixes together, and send 40 inputs of random shapes through each operator.

# %%
PadsAgain = ex.pads.use()


class Fixed(PadsAgain, SearchesAgain):
    pass


fixes = {"search again": SearchesAgain, "pad again": PadsAgain, "both": Fixed}
figures.stress({"the pull request": ConvOpAfter, **fixes})

# %% [markdown]
# Each fix cures one kind of failure, and it takes both to cure them all. Neither fault came in with
# the pull request: the old code also searched once, and fixed its padding once.
#
# ## Optional: what groups save
#
# Set a layer's kernels out in a table, with a row for each filter and a column for each input
# channel. An ordinary layer, also called **dense**, fills the table. A grouped layer is
# **block-diagonal**: it has blocks of kernels down the diagonal, and zeros elsewhere. The zeros are
# never stored or multiplied.

# %%
explorers.wiring()

# %% [markdown]
# Write those zeros out, and a dense convolution must give the same answer as the grouped one. That
# makes a good test for any grouped code. We try it on the cat, with two edge filters for each
# colour.

# %%
across = np.array([[1, 0, -1], [2, 0, -2], [1, 0, -1]])
edges = np.array([[across], [across.T]] * 3)  # (6, 1, 3, 3)

grouped = ex.sliced.use()(batch, edges, 3)
dense = conv(batch, block_diagonal(edges, 3))
print("Same as the dense layer:", np.allclose(grouped, dense))
figures.channels(batch[0], grouped[0])

# %% [markdown]
# How does a library do all the groups at once? It often turns convolution into a matrix product,
# known as **GEMM**. First it **unrolls** the input: every window is copied out as one column, a
# step also called im2col. Each filter is flattened into one row. A row times a column is then one
# output, so rows times columns is every output at once. With groups, there is one such product for
# each group.

# %%
figures.products()

# %% [markdown]
# ### Exercise. One batched product
#
# `unroll` does the copying, but keeps six axes: `windows[n, c, :, :, i, j]` is channel `c` of the
# window for output (i, j). A column is one group's channels, kernel rows and kernel columns, merged
# into one axis. The output's two axes merge too.
#
# NumPy's `@` multiplies whole stacks of matrices: shapes (G, a, b) and (N, G, b, c) give
# (N, G, a, c). Use that to do every group of every image in one product, with no loop and no
# `conv`. (About 3 more lines.)


# %%
def batched(x, w, groups):
    """The same result as `sliced`, of shape (N, M, OH, OW).

    In the figure, windows (1, 4, 1, 2, 1, 3) become columns (1, 2, 4, 3).
    """
    windows = unroll(x, w.shape[2:])
    n, c, r, s, oh, ow = windows.shape
    return ...


ex.batched.check(batched)

# %% [markdown]
# ### Exercise. Count the cost
#
# The unit of work in a convolution is the **multiply-add**: one weight times one input, added to
# a total. Count a layer's weights, and its multiply-adds for one image. (2 lines.)


# %%
def cost(channels, filters, kernel, groups, size):
    """(weights, multiply-adds) for a kernel x kernel layer whose output is size x size.

    cost(4, 6, kernel=3, groups=2, size=10) is (108, 10800).
    """
    return ...


ex.cost.check(cost)

# %% [markdown]
# Now count some **blocks**, the runs of layers that real networks repeat, at a depth where
# the image is 56×56.

# %%
figures.blocks(ex.cost.use())

# %% [markdown]
# ResNeXt spends the saving: for about the cost of ResNet's block, its 3×3 layer is twice as wide.
# MobileNet keeps it, and does a dense layer's job for less than an eighth of the work. Both follow
# the grouped layer with a dense 1×1, which lets the groups mix again.

# %%
questions.speed

# %% tags=["varies"]
from helpers.group_conv import timing

images = np.ones((32, 32, 9, 9), np.float32)
layers = {groups: np.ones((32, 32 // groups, 3, 3), np.float32) for groups in (1, 8, 32)}
figures.timings(timing.whole_calls(ex.batched.use(), images, layers))

# %%
questions.why_not

# %% tags=["varies"]
figures.steps(timing.two_steps(images, layers))

# %% [markdown]
# Each bar is one call of our `batched`, with the clock read between its two steps.
#
# Groups divide the arithmetic, but the same windows are copied and the same output is written.
# Small products also keep a processor less busy than large ones. (Where matrix products are slow,
# as in a browser, you may come nearer to 8.) Users of real frameworks meet the same surprise:
# see [tensorflow/tensorflow #49147](https://github.com/tensorflow/tensorflow/issues/49147).
#
# The loop and native groups are both still alive. We recorded how many inner convolutions PyTorch
# runs for one layer, with and without oneDNN, a CPU library that knows about groups.

# %%
figures.pytorch_calls()

# %% [markdown]
# ## Optional: the gradients
#
# Training needs the way back. Given `dy`, the gradient of the loss for each output, find the
# gradients for `x`, `w` and a bias that adds one number to each output channel. The pull request
# makes one library call for each of the three.
#
# It helps to see the layer as matrix products. Flatten each filter into a row, and copy each window
# of the input into a column. A row times a column is then one output, so `y = rows @ columns`. The
# picture shows one such product for each of two groups.

# %%
figures.products()

# %% [markdown]
# NumPy's `@` does a whole stack of products at once, given these shapes. `unroll` copies out the
# windows.
#
# | Stack | Made from | Reshaped to |
# |:--|:--|:--|
# | `rows` | `w` | (G, M/G, C/G × R × S) |
# | `columns` | the windows, (N, C, R, S, OH, OW) | (N, G, C/G × R × S, OH × OW) |
# | their product, and `dy` | (N, M, OH, OW) | (N, G, M/G, OH × OW) |
#
# A matrix product has two rules for its gradients. In them, `.mT` transposes each matrix of a
# stack:
#
# - the gradient of `rows` is `dy @ columns.mT`;
# - the gradient of `columns` is `rows.mT @ dy`.
#
# A value that was used many times gets the sum of its gradients. `fold` does that for the pixels:
# it takes an array shaped like `windows`, and adds each entry to the pixel that it was copied from.
#
# ### Exercise. The gradients
#
# Make `rows` and `columns`, and apply the two rules. (About 6 more lines.)

# %%
fold(np.ones((1, 1, 1, 2, 1, 3))).ravel()  # three windows of two: the inner pixels are used twice


# %%
def gradients(dy, x, w, groups):
    """(dx, dw, db), with the shapes of x, of w and (M,).

    One pixel [1, 2], filters [10] and [100], 2 groups, dy [3, 4]: [30, 400], [3, 8] and [3, 4].
    """
    windows = unroll(x, w.shape[2:])
    n, c, r, s, oh, ow = windows.shape
    return ...


ex.gradients.check(gradients)

# %% [markdown]
# In [pytorch/pytorch #50042](https://github.com/pytorch/pytorch/issues/50042), a grouped layer's weight
# gradient was wrong at 24 groups and right at 23 and 25. A second opinion is cheap: nudge one
# weight, and see whether the sum of the outputs moves as your gradient says.

# %%
corner = batch[:, :, :8, :8].astype(float)
nudged = blur.copy()
nudged[1, 0, 2, 0] += 0.001

_, dw, _ = ex.gradients.use()(np.ones((2, 3, 6, 6)), corner, blur, 3)
change = conv(corner, nudged, groups=3).sum() - conv(corner, blur, groups=3).sum()
print(f"gradient {dw[1][0][2][0]:.3f}, measured {change / 0.001:.3f}")

# %% [markdown]
# ## Optional: porting depthwise weights
#
# A layer with only one channel in each group is **depthwise**, as our blur was.

# %%
questions.depthwise

# %% [markdown]
# The number of filters for each channel, here 2, is the **channel multiplier**.
#
# TensorFlow stores depthwise weights as (R, S, C, multiplier). PyTorch wants
# (C × multiplier, 1, R, S), with each channel's filters side by side. It is a question of strides
# once more: `a.transpose(2, 0, 1)` reorders them, so that the old axis 2 comes first.
# `reshape` cannot reorder anything: it only splits or merges axes that are neighbours.
#
# ### Exercise. From TensorFlow to PyTorch
#
# Convert the weights in NumPy, without making a PyTorch tensor. (2 lines.)


# %%
def to_pytorch(w):
    """Depthwise weights (R, S, C, multiplier) as (C * multiplier, 1, R, S).

    A 1 x 1 kernel with [1, 2] for channel 0 and [3, 4] for channel 1 gives filters 1, 2, 3, 4.
    """
    return ...


ex.to_pytorch.check(to_pytorch)

# %% [markdown]
# The way back undoes the two steps in the opposite order. We send some weights there and
# back. A converter tripped on these layouts in
# [AlexanderLutsenko/nobuco #2](https://github.com/AlexanderLutsenko/nobuco/issues/2).


# %%
def to_tensorflow(w, channels):
    return w.reshape(channels, -1, *w.shape[2:]).transpose(2, 3, 0, 1)


original = np.arange(54).reshape(6, 1, 3, 3)  # 3 channels, with multiplier 2
ported = to_tensorflow(original, channels=3)
ported.shape, np.array_equal(ex.to_pytorch.use()(ported), original)

# %% [markdown]
# ## Optional: more of the real change
#
# The core showed the two sides of this hunk one at a time. Here they are together.

# %%
real.hunk("B")

# %% [markdown]
# Caffe2 makes one object for each layer, called an operator. The real one is set up in its
# *constructor*, which is C++'s `__init__`. There it picks a *mode*, which tells the library what
# kind of convolution to do.

# %%
real.hunk("A")

# %% [markdown]
# A second object, the **gradient operator**, runs the layer backwards in training.

# %%
questions.dead_loop

# %% [markdown]
# So the pull request lifts one limit as well as adding one: this code can now train a grouped
# layer, but no longer runs one that has dilation.
#
# ## Optional: sources
#
# **What we read, and what we ran.** We ran nothing on an AMD GPU, so the faults in this lesson rest
# on the source of Caffe2 and of MIOpen 1.5.0. What we **recorded** is the right answers, from
# PyTorch 2.13 on a CPU. The table counts how many of them each version of our model matches. Each
# recorded layer is made afresh, and called once.

# %%
figures.against_pytorch(ex.strides.use())

# %% [markdown]
# **The history.** Until 20 September 2018, Caffe2 made one library call for each image and each
# group. A speed-up that day, #11766, dropped the loop over images and kept the packed descriptor.
# The fault stood for 13 days, and we found no report of it. The pull request, by ashishfarmer,
# landed on 3 October as `c029c83`, with no test and no benchmark. Here are the library calls that
# the three designs make, for 8 images in 32 groups.


# %%
def library_calls(version):
    op = version(group=32)
    op(np.ones((8, 32, 3, 3)), np.ones((32, 1, 3, 3)))
    return op.miopen.calls["convolution_forward"]


designs = {"per image and group": ConvOpPerImage, "per group": ConvOpBefore, "native": ConvOpAfter}
figures.calls({name: library_calls(version) for name, version in designs.items()})

# %% [markdown]
# That is a count, and not a time. Inside, MIOpen 1.5 still looped over images and groups. By
# version 1.8.1 it did all the groups in one product.
#
# **Why the repair would not have been enough.** MIOpen 1.5.0's forward convolution by matrix
# product
# [found each image from the sizes alone](https://github.com/ROCm/MIOpen/blob/e3fb49c07358adc0e4c6fe6cf9b258aa2b936ea9/src/ocl/convolutionocl.cpp#L1216-L1219).
# Our library follows any strides.
#
# **The rest of the change.**
# [The whole diff](https://github.com/pytorch/pytorch/commit/c029c839a1900cb6caa0cd32c3db76fbe56460a0)
# adds 156 lines to one file, and removes 400. The old code had one branch for groups and another
# for a single group. We showed the first, so some rows of the new code have no `+`: they come from
# the second. The reports in "It still happens" are their authors', and we did not reproduce them.
#
# **What the model leaves out.** It has no bias, no gradient operator, and only two of MIOpen's
# algorithms. The real search times the algorithms, while ours is told which one wins. The real
# search's flag was still never cleared in June 2019, although Caffe2's operator for NVIDIA GPUs did
# search again for each new shape.
#
# The photographs are by Stefan van der Walt and Rachel Michetti (CC0, from scikit-image).
#
# **The model's code** is in `helpers/group_conv/model/`. Click a name to open the file.

# %%
from helpers.group_conv import model

browse(model)
