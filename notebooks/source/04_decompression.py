# %% [markdown]
# # 4. Weight compression: the model that would not fit
#
# A microcontroller is the small computer inside a thermostat or a hearing aid. It has two memories.
# **Flash** keeps its contents when the power is off, so it holds the program and the model's file.
# **RAM** holds whatever changes while the program runs.
#
# Our device has 24,576 bytes of flash and 10,240 bytes of RAM to spare for a model. Here is a
# trained network that reads handwritten digits. Will its file fit?

# %%
from helpers.decompression import load_model
from helpers.decompression.device import DIGITS_FILE, FLASH, accuracy

plain = load_model(DIGITS_FILE)
print(f"accuracy on 500 test digits: {accuracy(plain):.1%}")
print(f"file: {plain.flash:,} bytes, which is {plain.flash - FLASH:,} too many")

# %% [markdown]
# It will not, so we are going to compress it. The method is that of painting by numbers: list a few
# values in a table, and in place of each weight store a short number that says which value to use.
#
# There is a catch, and it is the subject of this lesson. The code that multiplies needs the
# weights themselves. So just before a compressed layer runs, its weights are written out again, in RAM.
# **Compression saves one memory by spending the other**, and our model has to fit both.
#
# The library that reads a model's file and runs its layers is called a **runtime**. TFLite Micro is
# a runtime for microcontrollers, and we re-live
# [tensorflow/tflite-micro #3007](https://github.com/tensorflow/tflite-micro/pull/3007), which
# taught its layers to use compressed weights. That pull request was never merged itself: its work
# went in as several smaller ones. In place of TFLite Micro we use a small imitation in NumPy, which
# we call *our runtime*. In this lesson, a *model* is always a trained network.
#
# In about {minutes} minutes you will be able to:
#
# - turn compressed bytes back into weights;
# - make a layer use compressed weights, and find the lines that do so in the real change;
# - work out how much RAM a compressed model needs, and say why;
# - choose which layers to compress, so that a model fits.
#
# Coming back after a break? Select the cell that you reached, and choose *Run > Run All Above
# Selected Cell*. If an import fails, the first cell of notebook 00 names the cause.

# %%
import math

import numpy as np

from helpers.decompression import exercises as ex, explorers, figures, questions, real
from helpers.decompression.arithmetic.ops import fully_connected
from helpers.decompression.device import decoder_from
from helpers.decompression.model import after, before
from helpers.decompression.runtime import kernels
from helpers.kit import begin, browse, diff, in_pytorch, progress, source

begin(ex, edition=3)

# %% [markdown]
# ## Part. Fewer values, fewer bits
#
# First, where do the bytes go? The network has five layers with weights. Three are convolutions:
# `conv1`, `conv2`, and between them a cheaper kind called `depthwise1`, which treats each channel of its
# input separately. The other two are **dense** layers, in which every output is a weighted sum of
# every input.
#
# TFLite Micro calls the whole array of a layer's weights its **filter**, whatever the kind of
# layer, and so will we. Each weight here is an int8: a whole number from -128 to 127, which takes
# one byte. So a filter has as many bytes as weights. The chart gives each filter's shape and size.

# %% [markdown] tags=["point"]
# ### The model that would not fit
#
# - **Flash** holds the model's file: we have 24,576 bytes. **RAM** holds what changes: we have 10,240.
# - The file takes 30,656 bytes, and each weight is already a single byte, an **int8**.
# - A layer's weights are its **filter**. Those that feed one output are a **channel**.
#
# ---
# Ask how a weight could take less than a byte. Expect "fewer bits", and then ask how to keep the large values.

# %% [markdown] tags=["point"]
# ### Where the bytes go
#
# ---
# Ask which filter they would compress first. Expect `dense1`, the largest. Agree for now: the
# lesson will overturn that choice.

# %% tags=["slide", "cover"]
figures.classifier()

# %% [markdown]
# "Everything else" is many small things: the description of each layer, the names of its arrays, and
# a few constants for each of its outputs. A table takes room of its own, and pays only when many
# numbers share it, so we leave all that alone.
#
# The obvious place to start is the largest filter. `dense1` turns 256 inputs into 48 outputs, so
# its filter has 48 rows of 256 weights: 12,288 in all. Each row makes one output, and is called a
# **channel** of the filter. The word is borrowed from convolutions, where such a set of weights makes
# one channel of the output image. `conv2` makes 64 of those, so its filter has 64 channels.
#
# A table helps only if it is short, and a channel has well over a hundred different values. So our
# first step is to make do with fewer. We sort a channel's weights into 8 groups of nearby values,
# and replace each weight by the mean of its group. For example, 25, 27 and 29 might all become 27.
# This is called **clustering**.
#
# Why 8? Because 3 bits can count from 0 to 7, so 3 bits are enough to say which group a weight is
# in. That number of bits is the **bit width**, or width for short. It is the 3 in the code below.

# %% [markdown] tags=["point"]
# ### First, fewer values
#
# - `dense1` is the largest filter: 48 channels of 256 weights.
# - To **cluster** a channel, sort its weights into 8 groups, and replace each by its group's mean.
# - 3 bits can tell 8 groups apart, so the **bit width** is 3.
#
# ---
# Ask how many groups 2 bits, or 4, could tell apart. Expect 4, and 16. Say that clustering is the
# only step that loses anything.

# %%
questions.clustered_size

# %% [markdown] tags=["point"]
# ### Eight values, and an index for each weight
#
# ---
# Ask why the file is no smaller. Expect "each weight still takes a byte". Then ask how many bits an
# index needs. Expect 3.

# %% tags=["slide"]
clustered = plain.cluster({"dense1": 3})
print(f"file: {clustered.flash:,} bytes; accuracy: {accuracy(clustered):.1%}")
figures.table_and_indices(clustered)

# %% [markdown]
# The file is no smaller, because each weight still takes a whole byte. And although the weights
# have moved a little, the network reads as many digits as before.
#
# The picture shows what we have gained. Channel 0 now has only eight values, so we can list them
# once, in a **table**. In place of each weight we can then store its **index**: its position in
# that table. Each channel was clustered on its own, to get the eight values that suit its weights
# best. So each channel has a table of its own.
#
# An index needs only 3 bits, but memory comes in bytes of 8. If we gave each index a byte, we would
# save nothing. So we **pack** them. Write each index as three binary digits, join them with no
# gaps, and cut the result into bytes from the left. If the last byte is not full, finish it with
# zeros. In the picture, notice that the third index is split between two bytes.

# %% [markdown] tags=["point"]
# ### Then, fewer bits
#
# - List each channel's 8 values once, in a **table**.
# - In place of each weight, store its **index** in that table.
# - **Pack** the indices: 3 bits each, no gaps, and zeros to finish the last byte.
# - `dense1` falls from 12,288 bytes to 4,608 of indices and 384 of tables. The file fits.
#
# ---
# Ask where 4,608 and 384 come from. Expect 12,288 × 3 bits, and 48 tables of 8 values.

# %% [markdown] tags=["point"]
# ### Packing: join the bits, and cut them into bytes
#
# ---
# Ask which index is split between two bytes. Expect "the third". Then ask how many indices would
# fill their bytes exactly. Expect 8, which take 3 bytes.

# %% tags=["slide"]
explorers.bits()

# %% [markdown]
# ### Exercise. Pack by hand
#
# Pack the indices 6, 1, 4, 3 at three bits each, and give the bytes as a list. In Python, `0b`
# starts a binary number: `0b101` is 5.

# %%
# The indices 4, 7, 2, 5 give [0b10011101, 0b01010000].
by_hand = ...

ex.by_hand.check(by_hand)

# %% [markdown]
# `compress` makes the tables and packs the indices for a whole filter. Unlike clustering, this step
# loses nothing: the clustered weights can be recovered exactly.

# %%
small = clustered.compress({"dense1": 3})
print(f"file: {small.flash:,} bytes, where we have room for {FLASH:,}")

# %% [markdown]
# The file fits. Let us check where the saving came from.
#
# | `dense1` in flash | Worked out | Bytes |
# |:--|:--|--:|
# | Before: the weights | 12,288 × 1 byte | 12,288 |
# | After: the packed indices | 12,288 × 3 bits | 4,608 |
# | After: the tables | 48 channels × 8 values | 384 |
# | After: a note in the file that lists what is compressed | 112, plus 40 for each filter listed | 152 |
# | **Saved** | 12,288 − 4,608 − 384 − 152 | **7,144** |
#
# ## Part. Write the decoder
#
# A small file is no use until the device can get the weights back. That is called **decoding**, and
# it undoes our two moves in reverse order. First it cuts the packed bits into indices. Then it
# looks each index up in its channel's table, and writes down the value that it finds.
#
# Here are the first eight weights of `dense1` on that journey, from top to bottom. Move *Weight* to
# decode them one at a time. Then change *Channel*, and see that the table changes too.

# %% [markdown] tags=["point"]
# ### Decoding undoes both moves
#
# - Cut the packed bits into indices.
# - Look each index up in its own channel's table.
# - Write each weight down. That has to be in RAM.
#
# ---
# Ask why the weights cannot be written beside the indices. Expect "those are in flash, which a
# running program only reads".

# %% [markdown] tags=["point"]
# ### One weight, from bits to RAM
#
# ---
# Ask the room for each next weight before you move the slider. Expect 0, and then 27. Then change
# the channel, and ask why the table changed. Expect "each channel has its own".

# %% tags=["slide"]
explorers.decoding()

# %% [markdown]
# The bytes and the table are only read, so they can stay in flash. The weights have to be written
# somewhere, and a running program writes to RAM.
#
# You will write the decoder in those two steps.
#
# ### Exercise. Unpack
#
# Get the first `count` indices out of the packed bytes, for any bit width. You need `count` because
# the zeros that finish the last byte could pass for one more index.
#
# Any method will do, but text is the easiest way to handle bits. A loop over `packed` gives each
# byte as a number. `format(5, "08b")` writes a number as eight binary digits, `"00000101"`, and
# `int("101", 2)` reads binary digits as a number, 5. (About 2 lines.)


# %%
def unpack(packed, count, bit_width):
    """A list of `count` indices.

    unpack(bytes([0b10011101, 0b01010000]), 4, 3) is [4, 7, 2, 5].
    """
    return ...


ex.unpack.check(unpack)

# %% [markdown]
# ### Exercise. From indices to weights
#
# Unpacking gives one long list of indices for the whole filter: all those of channel 0, then all
# those of channel 1, and so on. Every channel has the same number. Turn that list into the filter,
# with one row of weights for each channel. (About 2 lines.)


# %%
def expand(indices, tables):
    """The filter. `indices` is a list. `tables` is a NumPy array, with a row for each channel.

    The indices [0, 1, 1, 1, 0, 0] and the tables [[5, 6], [70, 80]]
    give [[5, 6, 6], [80, 70, 70]].
    """
    return ...


ex.expand.check(expand)

# %% [markdown]
# `decoder_from` joins your two functions into a decoder, and we hand that to the runtime. If all
# 12,288 weights come back, the compressed model should read the digits as well as the clustered one
# did.

# %%
my_decoder = decoder_from(ex.unpack.use(), ex.expand.use())
print(f"accuracy, decoding dense1 on the way: {accuracy(small, decode=my_decoder):.1%}")

# %% [markdown]
# It does. But that ran on your computer, which has RAM to spare. To learn whether it runs on our
# device, we need to see where the runtime puts the decoded weights.
#
# ## Part. Memory is planned once
#
# When NumPy needs a new array, it asks for the memory at that moment. On a small device that is a
# risk. The request might fail after months of running, with nobody there to restart the thermostat.
#
# So TFLite Micro never asks for memory while it runs a model. At start-up it makes a **plan**,
# which gives everything a fixed place in RAM. If the plan does not fit, the model refuses to start,
# and the developer finds out at their desk. If it fits, every **inference**, which is one run of
# the model on one input, uses those same places.
#
# What needs a place? Uncompressed weights do not, because they are read straight from flash. What
# does need one is each array that a layer writes and the next layer reads, called an
# **activation**. Here is the plan for our model before compression.

# %% [markdown] tags=["point"]
# ### Memory is planned once
#
# - The **runtime** is the library that runs a model. One run is an **inference**.
# - At start-up, it gives everything a fixed place in RAM.
# - Uncompressed weights need none: they are read from flash.
# - **Activations**, the arrays between layers, share bytes by taking turns.
# - Memory that a layer borrows for its own step is **scratch**.
#
# ---
# Ask why a thermostat should not ask for memory as it goes. Expect "it might fail when nobody is there".

# %% [markdown] tags=["point"]
# ### The plan before compression
#
# ---
# Time runs to the right, and each block is an activation. Ask which blocks are needed while
# `dense1` runs. Expect two: 256 bytes in, and 48 out. Then ask where the weights are. Expect "in
# flash".

# %% tags=["slide"]
figures.plain_plan()

# %% [markdown]
# Time runs from left to right, one step of the model in each column. Three steps have no weights.
# At step 0 the image arrives, as 64 floats of 4 bytes each. `quantize` turns those into int8, and
# later `reshape` flattens an image into a row.
#
# Each block is an activation. Its height is its size in bytes. It stretches from the step that writes
# it to the step that reads it, because that is how long it is needed.
#
# Look at column 6. While `dense1` runs, only two blocks are needed: its input of 256 bytes, and its
# output of 48. Now look along the bottom of the picture. The bytes that hold that input held the
# image at step 0, and another activation at step 3. Blocks that are never needed at the same time
# can share bytes, and that is how the whole model runs in 640 bytes of RAM.
#
# Decoded weights need a place in this plan too. They are needed for a single step, while their own
# layer runs. Memory that a layer borrows for its own step is called **scratch**.
#
# ## Part. Teach the kernel
#
# The code that runs one kind of layer is called a **kernel**. (This is the word's meaning inside
# frameworks. It has nothing to do with the kernel that a convolution slides along.) There is a
# kernel for dense layers, another for convolutions, and so on. Many also come in extra versions, each
# tuned by hand for one family of processors.
#
# Only a kernel knows how much scratch it needs, and the runtime has to know before it makes the
# plan. So a kernel has two methods. The runtime calls `prepare` once, before the plan, so that the
# kernel can ask for scratch. Then it calls `eval` at every inference, to compute the layer's output.
#
# That order makes a small problem. When a kernel asks, the runtime cannot yet say where the scratch
# will be, because it has not heard from the other layers. So it answers with a number, like a
# cloakroom ticket. That number is called a **handle**.

# %% [markdown] tags=["point"]
# ### A kernel asks early
#
# - A **kernel** is the code that runs one kind of layer.
# - `prepare` runs once, before the plan, and asks for scratch.
# - The place is not known yet, so it gets a number: a **handle**.
# - `eval` runs for every input, and exchanges the handle for the memory.
#
# ---
# Say that this is not the kernel of a convolution. Ask why `eval` cannot ask for the memory itself.
# Expect "the plan has been made by then".

# %% [markdown] tags=["point"]
# ### A handle is like a cloakroom ticket
#
# ---
# Ask why the runtime cannot give the place at once. Expect "it has not heard from the other
# layers".

# %% tags=["slide"]
figures.handles()

# %% [markdown]
# Here is the dense kernel from before the pull request. Each dense layer gets its own object of
# this class. In both methods, `context` is the runtime, and `node` says which layer this is.
#
# A layer's inputs are numbered: 0 is the activation `x`, 1 is the filter, and 2 is the **bias**,
# the number that is added to each output. `get_tensor_data` fetches one of them. It goes to where
# that input is stored, and reads as many bytes as the input's shape calls for. `fully_connected`
# does the arithmetic.

# %% [markdown] tags=["point"]
# ### The dense kernel, before the pull request
#
# ---
# `context` is the runtime, and `node` is the layer. `get_tensor_data` reads as many bytes as the
# shape of that input calls for. Ask where this kernel asks whether the filter is compressed. Expect
# "nowhere".

# %% tags=["slide"]
source(before.FullyConnected)

# %% [markdown]
# This kernel needs no scratch, so its `prepare` is empty. It also knows nothing of compression.

# %%
questions.old_kernel

# %% [markdown] tags=["point"]
# ### The old kernel takes indices for weights
#
# ---
# Ask why there is no error. Expect "any byte is a valid weight". The shape still says 48 by 256, so
# the kernel reads 12,288 bytes where 4,608 are stored.

# %% tags=["slide"]
print(f"accuracy with the old kernels: {accuracy(small, kernels=kernels.BEFORE):.1%}")
figures.misread(small)

# %% [markdown]
# No error, and the answers are little better than guesses. The file does have its note of what is
# compressed, but the note is kept apart from the filters, and this kernel never asks for it. What the
# kernel sees is a filter whose shape is still 48 by 256. So it reads 12,288 bytes. The first 4,608 are
# packed indices, and the rest are not part of the filter at all. Any byte is a valid int8, so nothing
# looks wrong.
#
# Decoding does not happen by itself: each kernel has to ask for it. (The real authors met this too. They missed the
# versions for one family of processors at first, and those ran and gave wrong numbers.)
#
# ### Exercise. Teach one kernel
#
# Our bias is too short to be worth compressing. But the format allows it, and a kernel has to run any
# file. So make the kernel work when its filter is compressed, or its bias, or both, or neither. The
# runtime offers two calls, where `i` is an input's number:
#
# | Call | What it does |
# |:--|:--|
# | `context.allocate_decompression_scratch_buffer(node, i)` | Books scratch for input `i`, and returns a handle. |
# | `context.get_tensor_data(node, i, handle)` | Runs the decoder on input `i`, writing into that scratch, and returns the result. |
#
# If input `i` is not compressed, the first books nothing and the second returns the input as it is.
# Your kernel must not rely on weights kept from an earlier inference: the scratch is only borrowed,
# and a copy would be RAM outside the plan.
# (About 4 lines.)


# %%
class FullyConnected:
    """The inputs are 0: x, 1: the filter, 2: the bias."""

    def prepare(self, context, node):
        raise NotImplementedError  # replace this line

    def eval(self, context, node):
        x = context.get_tensor_data(node, 0)
        w = ...
        bias = ...
        return fully_connected(node, x, w, bias)


ex.kernel.check(FullyConnected)

# %% [markdown]
# Now we take the old kernels again, swap in yours for the dense layers, and give it your decoder.

# %%
my_kernels = {**kernels.BEFORE, "FULLY_CONNECTED": ex.kernel.use()}
print(f"accuracy: {accuracy(small, kernels=my_kernels, decode=my_decoder):.1%}")

# %% [markdown]
# The file fits, and the answers are right.
#
# **This is a good place for a break.**
#
# ## Part. What it costs in RAM
#
# One question remains. The kernel now books scratch, so the plan has a new block in it. Does the
# plan still fit in our 10,240 bytes of RAM?

# %% [markdown] tags=["point"]
# ### The file fits, and the answers are right
#
# - The new kernel books scratch, and decodes `dense1` into it.
# - So the plan has a new block.
# - We have 10,240 bytes of RAM.
#
# ---
# Ask what the new block holds. Expect "the decoded weights". Do not hint at its size: that is the
# next vote.

# %%
questions.scratch_size

# %% [markdown] tags=["point"]
# ### The file fits, and the plan does not
#
# ---
# Ask what 1 bit will do to the tall block, and then slide there. Expect some to say "a third as
# tall". It does not move. Then compress `conv2` too, and ask why the RAM stays the same. Expect
# "they take turns".

# %% tags=["slide"]
explorers.scratch()

# %% [markdown]
# The plan no longer fits. This is the same kind of picture as before, on a much larger scale: the activations
# have shrunk to thin strips, and the tall block is `dense1`'s scratch. Why is it so tall?
#
# The pull request left the arithmetic alone, and that code expects an ordinary array of weights. An
# uncompressed filter already is one, so it is read straight from flash and takes no RAM. A
# compressed filter is only a list of indices. Before the kernel can multiply, the decoder has to
# look up every index and write the whole filter out in RAM. **The filter returns to its full
# size**: 12,288 weights, at one byte each.
#
# During that same step, `dense1` also needs its 256 bytes of input and its 48 bytes of output. That
# makes 12,592 bytes at once, and our device has 10,240. We saved 7,144 bytes of flash, and went from
# 640 bytes of RAM to 12,592. The file now fits, and the model cannot start.
#
# Three ways out may come to mind.
#
# **Would fewer bits help?** Move *Bit width* down to 1. The file shrinks, because the indices are
# shorter. But there are still 12,288 of them, and each still decodes to a whole byte. The block
# stays exactly as tall.
#
# **Why not decode once, at start-up, and keep the weights?** Set *Compress* to "conv2 and dense1".
# There are now two tall blocks, yet the RAM needed is still 12,592 bytes. `conv2` has finished with
# its scratch before `dense1` starts, so the two use the same bytes. If each kept its weights, they
# could not share, and we would need 8,192 + 12,288 bytes for the filters alone. The price of sharing
# is time. Each layer overwrites the other's weights, so both must decode again at every inference.
#
# **Why not decode a little at a time?** A kernel could decode one channel, use it, and then write
# the next channel over it. That would work, and it would need only 256 bytes of scratch. But it
# means rewriting the arithmetic of every kernel, and much of that has been tuned by hand for
# particular processors. Decoding the whole filter first lets all that code stay as it is, which in
# our reading is why the authors chose it. We will
# see the other choice near the end of the lesson.
#
# So here is the rule. Savings in flash add up over the layers, and grow as the width falls. **RAM
# is set by the single step that needs the most**, which is usually that of the largest compressed
# filter, whatever its width. Try the rule on a model that you have not seen.

# %% [markdown] tags=["point"]
# ### The filter returns to its full size
#
# - The arithmetic expects ordinary weights, so the whole filter is decoded first.
# - That is 12,288 bytes at any width. With input and output, 12,592.
# - Layers take turns with the same bytes, so each decodes again at every inference.
# - **The rule:** savings in flash add up, but RAM is set by the single step that needs the most.
#
# ---
# Ask for ways out. Expect fewer bits (no help), decoding once (the layers could not share), and decoding in pieces (right, but every kernel must be rewritten).

# %%
questions.another_model

# %% [markdown]
# ## Part. Make it fit
#
# We cannot change the device or the runtime. We can choose which layers to compress, and how far.
#
# ### Exercise. Three budgets
#
# Choose a width for each layer, or leave it plain (uncompressed), so that all three of these hold:
#
# - the file takes at most 24,576 bytes of flash;
# - the plan takes at most 10,240 bytes of RAM;
# - accuracy is at least 97%, so at most 15 of the 500 digits are misread.
#
# The filters have 72 weights in `conv1`, 512 in `depthwise1`, 8,192 in `conv2`, 12,288 in `dense1`
# and 480 in `dense2`. Use the rule to decide where to start, and then try your ideas with the
# sliders. Your choice appears under the picture, ready to copy into the cell below it.

# %% [markdown] tags=["point"]
# ### Three budgets
#
# - Flash: at most 24,576 bytes. RAM: at most 10,240. Accuracy: at least 97%.
# - Weights: `conv1` 72, `depthwise1` 512, `conv2` 8,192, `dense1` 12,288, `dense2` 480.
# - Which layers would you compress, and how far?
#
# ---
# Ask which of the three budgets our first try broke. Expect "RAM". Leave the choice of layers to
# the exercise. Its sliders are in the notebook, and on the slide after it.

# %% [markdown] tags=["point"]
# ### Try a choice against the three budgets
#
# ---
# Take widths from the room. Expect them to begin with `conv2`, the largest filter that fits in RAM.
# Ask which budget stops a width from being too large, and which from being too small. Expect flash,
# and accuracy.

# %% tags=["slide"]
explorers.budgets()

# %%
# Our first try was {"dense1": 3}. A layer that you leave out stays plain.
widths = ...

ex.budgets.check(widths)

# %% [markdown]
# <details><summary>What the answer shows. Open this when you have tried.</summary>
#
# There is a choice that fits, and the size of the file alone would never have led you to it. The layer
# that saves the most flash is the one layer that has to stay plain. The bytes must come from filters
# that are small enough to be decoded in the RAM that we have.
#
# </details>

# %% [markdown]
# ## Part. The change
#
# The edit that you made to the dense kernel is the heart of the pull request. Here it is in our
# runtime, as a diff: the lines marked `-` were removed, and the lines marked `+` were added.

# %% [markdown] tags=["point"]
# ### The change, in our runtime
#
# - `prepare` books scratch, and keeps the handles.
# - `eval` passes a handle whenever it fetches the filter or the bias.
# - The arithmetic is not touched.
#
# ---
# Ask why the authors left the arithmetic alone. Expect "much of it is tuned by hand". That is our
# reading.

# %% [markdown] tags=["point"]
# ### Two requests, and two handles passed
#
# ---
# Ask which of these lines run once, and which at every inference. Expect "the requests once, and
# the decoding every time". Then ask which line makes the scratch full size. It is the unchanged
# last one, which wants a whole filter.

# %% tags=["slide"]
diff(before.FullyConnected, after.FullyConnected)

# %% [markdown]
# The last line is the one to notice, because it did not change. The arithmetic still takes a whole,
# ordinary filter. That is what keeps the edit so small, and it is also why the scratch is so large.
# The pull request makes the same edit to four other kinds of kernel.
#
# ## Part. The real change
#
# Now for the real dense kernel, which is in C++. You need not read C++: each row below is one
# statement of the real file, or one argument of a long call, with its real line number, told in our words. A `+` marks a row that
# the change added. We show the version that was merged in the end, by another pull request.
#
# Two things differ from our runtime. The two methods are spelt `Prepare` and `Eval`. And compression
# can be switched off altogether when the runtime is built, to save flash on devices that do not need
# it. So the file keeps the old way beside the new one, and the switch decides which is used.
#
# First, the end of `Prepare` and the main part of `Eval`. Pick a row by clicking it, or with the arrow
# keys and Space.

# %% [markdown] tags=["point"]
# ### The real dense kernel
#
# - It is C++, told here one statement to a row. Its methods are `Prepare` and `Eval`.
# - Compression can be switched off when the runtime is built.
# - So the file keeps the old way beside the new one.
# - #3007 was never merged itself. We show this part as it was merged, in #3006.
#
# ---
# Before each vote, ask whether the answer has to be in Prepare or in Eval, and why. Expect
# "Prepare" for anything that affects the plan.

# %%
questions.books_the_ram

# %% [markdown]
# So much for the plan. Next is `Eval` again, this time from a little higher up.

# %%
questions.fills_the_ram

# %% [markdown]
# Here is that call to the arithmetic, before the change and after it. Compare it with the last
# three lines of your own `eval`.

# %% [markdown] tags=["point"]
# ### The arithmetic is called as before
#
# ---
# Ask which rows are the last three lines of their own `eval`. Expect 147-149 for the filter,
# 151-152 for the bias, and 141 for the arithmetic.

# %% tags=["slide"]
real.hunk("D")

# %% [markdown]
# So the real change is your own edit. For the filter, and again for the bias, it adds a request in
# `Prepare` and a new way to fetch in `Eval`. That makes the answers right, and it is also what spends
# the RAM.
#
# ## Part. It still happens
#
# Large language models meet the same problem, with gigabytes in place of kilobytes. A popular method
# called QLoRA stores each weight as a 4-bit index into a table of 16 values. Its arithmetic needs
# the weights themselves too, so every layer has to be decoded as it is used.
#
# Below is one dense layer of that kind in PyTorch, with QLoRA's table and random indices. It has 2,048
# channels of 2,048 weights. Packed at 4 bits each, they would take about 2 million bytes. A decoded
# weight here is a float, which takes 4 bytes.
#
# We run the layer twice. The first run decodes all 2,048 channels at once, as our kernel did. The
# second takes the way out that we set aside: it decodes 64 channels, multiplies by them, and lets them
# go before it decodes the next 64. PyTorch's *profiler* records the memory that each step asks for.
# (`in_pytorch` runs the function if you have PyTorch, and shows a recording if you do not.)

# %% [markdown] tags=["point"]
# ### The same trade in a language model
#
# - QLoRA stores each weight as a 4-bit index into a table of 16 values.
# - One layer of 2,048 × 2,048 weights packs into about 2 million bytes.
# - A decoded weight takes 4 bytes. Decode it all at once, or 64 channels at a time?
#
# ---
# Have them work out both sizes first. Expect 2,048 × 2,048 × 4, and a 32nd of that.


# %% [markdown] tags=["point"]
# ### The same output, in a 32nd of the memory
#
# ---
# Ask why TFLite Micro did not decode in pieces too. Expect "every kernel would have to be
# rewritten". That is our reading of why the authors chose as they did.


# %% tags=["slide"]
def whole_or_in_pieces():
    import torch

    negative = [-1, -0.696, -0.525, -0.395, -0.284, -0.185, -0.091]
    table = torch.tensor(negative + [0, 0.08, 0.161, 0.246, 0.338, 0.441, 0.563, 0.723, 1])
    torch.manual_seed(0)
    indices = torch.randint(16, (2048, 2048))  # a row for each channel, already unpacked
    x = torch.ones(2048)
    for channels in (2048, 64):
        with torch.profiler.profile(profile_memory=True) as profiler:
            y = torch.zeros(2048)
            for start in range(0, 2048, channels):
                rows = slice(start, start + channels)
                weights = table[indices[rows]]  # decode: look up every index in these rows
                y[rows] = weights @ x
                del weights  # let them go, before the next piece is decoded
        largest = max(step.self_cpu_memory_usage for step in profiler.events())
        print(f"{channels} at a time: largest new array {largest:,} bytes, y[0] = {y[0]:.2f}")


in_pytorch(ex, whole_or_in_pieces)

# %% [markdown]
# The largest new array is `weights`. Decoded whole, the layer takes 2,048 × 2,048 × 4 bytes, which is nearly 17 million. That is eight
# times its packed size, and just what it would take with no compression at all. Decoded in 32
# pieces, it needs a 32nd of that at any moment, and gives the same output. Here the pieces cost us
# one loop. In a kernel that is tuned by hand they cost a rewrite.
#
# Other projects have met the cost of decoding a whole layer. Their formats need not use a table, but they
# are decoded into the same kind of scratch:
#
# - In [ONNX Runtime #28712](https://github.com/microsoft/onnxruntime/pull/28712) (2026), one layer
#   was decoded whole into 970 MB of scratch. Decoding it in pieces cut that to 125 MB.
# - In [ExecuTorch #20480](https://github.com/pytorch/executorch/pull/20480) (2026), one 4-bit layer of
#   a language model took about 10 GB when it was decoded whole.
# - In [llama.cpp #2160](https://github.com/ggml-org/llama.cpp/pull/2160) (2023), new kernels that
#   multiply by the compressed weights directly saved over 700 MB, though at first they were slower.
#
# ## Part. Review this patch
#
# Storing something in a shorter form brings two risks. One is the memory that it takes to expand it
# again. The other is the one that you saw in the old kernel: some code that was never told goes on
# reading the stored form as if it were the real thing.
#
# Here is a patch from another setting, a library for spreadsheets. A colleague has made it use
# less memory. A column with few distinct values now lists them once, and stores a one-byte index
# for each row, which the patch calls a *code*. The tests pass. Would you approve?

# %% [markdown] tags=["point"]
# ### Review a patch
#
# - A spreadsheet library now stores a one-byte index for each row, when a column has few distinct values.
# - The tests pass.
# - Remember the old kernel, which read indices as if they were weights.
#
# ---
# Ask who must be told when data changes its form. Expect "everything that reads it".

# %% [markdown] tags=["point"]
# ### Would you approve this patch?
#
# ---
# Take a vote. Expect most to read only the changed lines. Send them to the others: `row_of_largest`
# now finds the largest index, and not the largest value. Leave that for the exercise to show.

# %% tags=["slide"]
from helpers.decompression.review import Column, CompactColumn

diff(Column, CompactColumn)

# %% [markdown]
# ### Exercise. Expose the patch
#
# Give a list of numbers on which some method of `CompactColumn` gives a different answer from
# `Column`. (About 4 numbers.)

# %%
# With [3, 1, 2], both versions give a total of 6, row 0 and a mean of 2.
values = ...

ex.review.check(values)

# %% [markdown]
# ## Take it to work
#
# A compressed filter is small only while it sits in the file. To be used it is decoded to its full
# size, so the largest one sets the RAM that you need.
#
# **Compression buys flash with RAM.** When a patch stores something in a smaller form, ask:
#
# 1. Which step loses something, and where is its effect measured?
# 2. Is it smaller once the tables are counted?
# 3. Where is it decoded to, and how much of it at once? What is the most memory in use at any moment?
# 4. Who else reads those bytes? Does code that was never told fail, or answer wrongly?

# %%
progress(ex)

# %% [markdown]
# ## Optional: what else is here
#
# Each of these needs only the core, so take any that you like.
#
# | Section | What it is for |
# |:--|:--|
# | Your own model | See what compression would do to a `.tflite` file of yours, and write a real compressed file. |
# | How few values, and when they pay | Watch clustering at work, and find when the tables cost more than they save. |
# | Write the packer | The other direction of `unpack`. |
# | Channels that come last | A filter on which a simple decoder goes silently wrong. |
# | Write the planner | How each block gets its place in RAM. |
# | Borrow the scratch | A way out for chips with a second bank of RAM. |
# | More of the real change | The other four kernels, and an edit that was needed twice. |
# | The test that grew by 10% | What the feature costs those who never use it. |
# | Sources | The history, our runtime beside the real one, and our runtime's code. |
#
# ## Optional: your own model
#
# The tools here use TFLite Micro's own words. The block of RAM that a program hands to the runtime
# is the **arena**. The part of it that the plan shares out is the **head**: that is the RAM that we
# have been counting. The rest is the **tail**, a few thousand bytes of the runtime's own records.
#
# `survey` reads a `.tflite` file. (A PyTorch model must first be converted to one.) Our example is
# a small ResNet. Each row shows what compressing that layer alone would do: the head that the model
# would need, and the change in the file's size at each width. A negative change is a saving.

# %%
from helpers.decompression.device import IMAGES, LABELS, RESNET_FILE
from helpers.decompression.own_model import compare

path = RESNET_FILE  # your file here, such as "my_model.tflite"
mine = load_model(path)
figures.survey(mine)

# %% [markdown]
# Look for rows with a large saving and a head that you can afford. If the head cannot be known, or
# TFLite Micro cannot run the model, the survey says why. A kernel that is tuned for your processor
# may ask for more scratch than it shows.
#
# Next, measure what clustering does to the answers. `compare` runs the model before and after, on a
# stack of your own inputs. An int8 model takes whole numbers from -128 to 127, and an image has its
# channels last; you are told if yours do not fit. Give one class number for each input as its
# label, or `None` for no labels. For a model with a single yes-or-no score, add `threshold=0`, or
# whatever score separates the two.

# %%
chosen, examples, labels = {"conv4": 4, "conv5": 3}, IMAGES, LABELS  # yours here

compare(mine, chosen, examples, labels)

# %% [markdown]
# The change in an output is in the units that the model was trained with, not in int8. Our example's
# outputs are probabilities, from 0 to 1. If you try many widths, you will end up with those that happen to suit these examples. Keep
# another set for the final figure.
#
# Our runtime can run dense layers, three kinds of convolution, concatenation, addition, pooling,
# reshape, softmax and conversion to and from int8, in int8 and float32. It names any step that it
# lacks.
#
# To make a real file, you need TFLite Micro's own compression tool. Run `%pip install tflite-micro`
# in a cell, and then the lines below. The tool does not cluster, so `write_compressed` does that
# first. It never overwrites a file.
#
# ```python
# from helpers.decompression.own_model import write_compressed
#
# written = write_compressed(path, chosen, "compressed.tflite")
# print(written, written.plan())
# ```
#
# Trust the size of that file over the survey's. Today's tool uses a newer format than the pull
# request's, in which decoding is a step of its own, called `DECODE`. A C++ program must register it
# with `AddDecode`. For our example we recorded a file about 1,100 bytes larger than the one above,
# with the same head and outputs. Our runtime can plan such a file, but cannot run it.

# %% [markdown]
# ## Optional: how few values, and when they pay
#
# Clustering is the **lossy** step: the old weights are gone for good. How few values can `dense1`
# live with? The picture shows one channel's weights on a number line, and where each one moves.

# %%
explorers.clustering()

# %% [markdown]
# This layer is forgiving: even two values lose little, and eight lose nothing.
#
# A wider index is gentler on the weights, but each extra bit doubles the length of every table. At
# 7 bits, `dense1`'s indices take 10,752 bytes, and its 48 tables of 128 values take 6,144 more.
# Together that is well over the 12,288 bytes that we began with. A small filter reaches that point
# sooner. The file also gains its note of what is compressed, which TFLite calls **metadata**.

# %%
questions.break_even

# %%
explorers.sizes()

# %% [markdown]
# Compression pays when many weights share each table. For a very small filter, the metadata alone
# can outweigh the saving.
#
# ## Optional: write the packer
#
# To warm up, read some packed bytes by eye.

# %%
figures.two_bytes()

# %%
questions.read_by_hand

# %% [markdown]
# ### Exercise. Pack
#
# Do what you did by hand, for any indices and any width. The code below already joins the binary
# digits and cuts them into pieces of eight. Make each piece into the right byte. (1 line.)


# %%
def pack(indices, bit_width):
    """A list of indices as bytes.

    pack([4, 7, 2, 5], 3) is bytes([0b10011101, 0b01010000]).
    """
    bits = "".join(format(index, f"0{bit_width}b") for index in indices)

    def byte(piece):  # in the example, piece is "10011101" and then "0101"
        return ...

    return bytes(byte(bits[i : i + 8]) for i in range(0, len(bits), 8))


ex.pack.check(pack)

# %% [markdown]
# Here is a whole channel of `dense1`, packed and then unpacked again.

# %%
pack, unpack = ex.pack.use(), ex.unpack.use()

weights = clustered.weights("dense1")[0]
table, indices = np.unique(weights, return_inverse=True)
packed = bytes(list(pack(indices.tolist(), 3)))
print(f"{weights.nbytes} bytes become {len(packed)}, plus a table of {table.nbytes}")
print("nothing lost:", np.array_equal(table[np.fromiter(unpack(packed, 256, 3), int)], weights))

# %% [markdown]
# ## Optional: channels that come last
#
# Your `expand` relied on each channel's indices lying together, one channel after another. That is
# so when the channels are on the filter's first axis, as they are in most layers.
#
# A **depthwise** convolution filters each input channel on its own, and TFLite stores its filter
# with the channels on the *last* axis. The indices are still packed in the order in which the
# weights were stored, so now the channels take turns. The file says which axis is the **channel
# axis**, and the decoder has to heed it.

# %%
figures.channel_axes()

# %% [markdown]
# ### Exercise. Look it up
#
# Replace each index by its entry in its own channel's table. A weight's channel is its position
# along `channel_axis`, which is the first axis or the last. (1 line.)


# %%
def look_up(indices, tables, channel_axis):
    """The weights, in the shape of `indices`. tables has the shape (channels, entries).

    The indices [[0, 1], [1, 1]] and the tables [[5, 6], [70, 80]] give
    [[5, 6], [80, 80]] with channel_axis=0, and [[5, 80], [6, 80]] with channel_axis=1.
    """
    weights = np.zeros_like(indices)
    for position in np.ndindex(indices.shape):  # (0, 0), (0, 1), (1, 0), (1, 1) in the example
        weight = ...
        weights[position] = weight
    return weights


ex.look_up.check(look_up)

# %% [markdown]
# With `unpack`, that makes a decoder for every layer. It unpacks eight indices at a time, which fill
# exactly `bit_width` bytes, so that it never has a long list of digits to handle. Let us compress the depthwise layer too, and run on it.

# %%
unpack, look_up = ex.unpack.use(), ex.look_up.use()


def my_decode(packed, table, shape, bit_width, channel_axis):
    groups = [packed[i : i + bit_width] for i in range(0, len(packed), bit_width)]
    indices = np.array([list(unpack(group, 8, bit_width)) for group in groups], int)
    return look_up(indices.reshape(shape), table.reshape(-1, 2**bit_width), channel_axis)


both = small.cluster({"depthwise1": 2}).compress({"depthwise1": 2})
print(f"accuracy: {accuracy(both, decode=my_decode):.1%}")

# %%
questions.wrong_axis

# %%
from helpers.decompression.model import lut


def careless_decode(packed, table, shape, bit_width, channel_axis):
    indices = np.reshape(lut.unpack(packed, math.prod(shape), bit_width), shape)
    return table.reshape(-1, 2**bit_width)[np.indices(shape)[0], indices]


print(f"dense1 compressed:  {accuracy(small, decode=careless_decode):.1%}")
print(f"and depthwise1 too: {accuracy(both, decode=careless_decode):.1%}")

# %% [markdown]
# `careless_decode` always takes the channel from axis 0, and a test on the dense layer alone would
# have passed it.
#
# ## Optional: write the planner
#
# How does each block of the plan get its place? A block, whether an activation or a piece of
# scratch, is called a **buffer**. Its place is its **offset**: the number of bytes before it in
# RAM. The **planner** takes the buffers largest first, and gives each the lowest offset at which it
# is in nobody's way. Slide through the plan of the uncompressed model.

# %%
explorers.planner()

# %% [markdown]
# ### Exercise. Place a buffer
#
# Return the lowest offset at which `new` shares no byte with a placed buffer that is needed at one
# of its steps. A buffer is needed from step `.first` to step `.last`, both included. It takes
# `.size` bytes, and a placed one has an `.offset`. (2 lines.)


# %%
def place(new, placed):
    """The offset for `new`. In the picture: the lowest place where its block overlaps no other.

    With 32 bytes placed at offset 0 for steps 1 to 2, a new buffer for steps 2 to 3
    gets offset 32, and one for steps 3 to 4 gets offset 0.
    """
    offset = 0
    for old in sorted(placed, key=lambda buffer: buffer.offset):
        same_time = ...  # is `old` needed at any step of `new`?
        same_bytes = ...  # would the two share a byte, with `new` at `offset`?
        if same_time and same_bytes:
            offset = old.offset + old.size
    return offset


ex.place.check(place)

# %% [markdown]
# Our runtime really does keep its buffers at those offsets. Here it is with your planner, and with
# one that puts everything at offset 0.

# %%
place = ex.place.use()
print(f"your planner: {accuracy(small, place=place):.1%}")
print(f"all at 0:     {accuracy(small, place=lambda new, placed: 0):.1%}")

# %% [markdown]
# Buffers that overlap write over each other, and again nothing raises an error.
#
# ## Optional: borrow the scratch
#
# Some chips have a second bank of RAM. A program can lend it to TFLite Micro as **alternate
# decompression memory**. Scratch that fits there is left out of the plan, and scratch that does not
# fit goes back in. The cell prints the size of the plan, which TFLite Micro calls the head. Try
# lending one byte less than `dense1` needs.

# %%
lent = 12_288
small.plan(decompression_memory=[lent])

# %% [markdown]
# ## Optional: more of the real change
#
# The pull request makes the same edit to five kernels. Here they are in our runtime, without the
# lines that stay the same. Only the input numbers differ. A transposed convolution, which enlarges
# an image, lists its inputs in another order. A concatenation has no weights, but any of the arrays
# that it joins may be a compressed constant.

# %%
figures.five_kernels()

# %% [markdown]
# One kind of layer may also have several kernels: a general one, and others that are tuned for
# particular processors. Here is the start of the dense kernel for Xtensa, a family of processors
# that is common in audio devices, as it was before the change.

# %%
questions.forgotten_kernel

# %% [markdown]
# At first, only the general kernel had been taught. This one still compiled, ran, and gave wrong
# numbers, and the project's tests caught it. The finished change teaches it too.

# %%
real.hunk("E")

# %% [markdown]
# Last, here are the two hunks of the general kernel that the core did not show beside the old code.

# %%
real.hunk("B")

# %%
real.hunk("C")

# %% [markdown]
# ## Optional: the test that grew by 10%
#
# The plan is not all that the runtime keeps in RAM. It also has records that last as long as the
# model is loaded: the shape of each array, and whatever each kernel stores on `self`. A program
# hands the runtime one block of RAM, the arena. The plan takes one end, the head, and these records
# take the other, the tail.

# %%
figures.memories()

# %% [markdown]
# TFLite Micro has a test that guards this memory. It loads a keyword model, which listens for a spoken word. It fails if any of
# several totals moves by more than 3%. With compression built in, the total that the test expects for the
# kernels' own records went from 840 bytes to 920, nearly 10%. Yet *that model has no compressed weights*.
#
# Your kernel holds a clue: it keeps two handles on `self`, whether or not anything is compressed.
# In C++, `self` is a **struct**, a record with fixed fields.

# %%
real.hunk("A")

# %% [markdown]
# Each of the two fields takes 4 bytes, and we recorded that the struct grew from 64 bytes to 72.
# The keyword model has five dense layers. That explains 5 × 8 = 40 bytes of the 80.
#
# ### Exercise. The missing bytes
#
# Some processors can read data only from an address that is a multiple of its size. The runtime
# does not know what a kernel's struct holds, so to be safe it starts each one at a multiple of 16.
# This is called **alignment**, and any bytes between one struct and the next are wasted.
#
# Each layer, or **operator**, has one struct. By how much does the tail grow when they all change
# size? (1 or 2 lines.)


# %%
def growth(old_size, new_size, operators):
    """The extra bytes of tail when each operator's struct goes from old_size to new_size.

    growth(16, 20, 1) is 16, and growth(4, 12, 1) is 0.
    """
    return ...


ex.growth.check(growth)

# %%
growth = ex.growth.use()
print("five structs grow the tail by", growth(64, 72, 5), "bytes; recorded: 80")
figures.structs()

# %% [markdown]
# The pull request reports the growth. Putting it down to alignment is our reading, and it fits to
# the byte. It also makes a prediction. The test has a second model, with one dense layer and two
# convolutions, and we recorded that a convolution's struct grew from 72 bytes to 80. Rounded up to a
# multiple of 16, both sizes take 80, so only the dense layer should cost anything.

# %%
growth = ex.growth.use()
print(growth(64, 72, 1) + growth(72, 80, 2), "bytes; recorded: 16")

# %% [markdown]
# That is 2% of the 740 bytes that the test expects there, so the second model still passed. The
# first did not. Remember that compression can be switched off when the runtime is built. That
# switch is called a *flag*, and the test has to pass with it on and with it off.

# %%
questions.failing_test

# %%
figures.bands()

# %% [markdown]
# A model that does use compression pays a little more in the tail, for records of which arrays are
# compressed: 8 bytes for each array in the model, and 32 more for each compressed one. The pull
# request adds a total for those, named `kCompressionData`.

# %%
print(len(small.graph.tensors), "arrays, of which 1 is compressed")
print(small.plan().recorded["kCompressionData"].used, "bytes")

# %% [markdown]
# ## Optional: sources
#
# **The pull request.** [#3007](https://github.com/tensorflow/tflite-micro/pull/3007/files), by
# ddavis-2015 and rkuester, adds 3,649 lines to 37 files, half of them tests. It is titled "For ci
# testing", and was closed unmerged. We read it as a trial run of the whole work through the
# project's automatic tests. That work was merged in December 2024 as #3006, #3011, #3014, #3015,
# #3017 and #3018.
#
# The code shown in this lesson is that of
# [#3006](https://github.com/tensorflow/tflite-micro/pull/3006), the part for dense layers, as it
# was merged. In the three files that we visit it has the same line numbers as #3007, and differs
# only in the name of the call that reads the bias. The thread of #3006 is also where the wrong
# numbers from the Xtensa kernels were reported.
#
# The reports in "It still happens" are their authors', and we did not reproduce them.
#
# **What was there before.** The format, the decoder, the planner and both calls of {ex.kernel} came
# in earlier pull requests. The reasons that we give for planning once, and for decoding a whole
# filter, are our reading. Not every kernel decodes at every inference: three for Xtensa's Vision
# processors decode once, and keep the result for good.
#
# **What came after.** Since [#3132](https://github.com/tensorflow/tflite-micro/pull/3132), a newer
# design stands beside this one. A separate `DECODE` step hands each layer ordinary weights, so no
# kernel can be forgotten. It still writes out the whole filter. Today's tool also makes each table
# only as long as the longest one needs to be.
#
# **Our runtime beside the real thing.** We wrote the classifier out in the pull request's format,
# and recorded real TFLite Micro on all 500 test digits, with 10 outputs each. This cell runs ours
# now. The head is the RAM that the plan takes, and `kCompressionData` is the runtime's record of
# what is compressed.

# %%
figures.recorded()

# %% [markdown]
# **What it leaves out.** The real runtime needs about 3,700 more bytes of RAM for its own records,
# which our budget takes as already set aside. So on a real device, measure. We leave out most kinds
# of layer, and the time that decoding takes. Our 152 bytes for the file's metadata were chosen to
# match these same files, so the sizes above are no independent check of that number.
#
# The device, its budgets and the clustering are our own. We chose widths by looking at the test
# digits, so their score flatters us a little. The digits are real: they were collected by
# E. Alpaydin and C. Kaynak ([UCI, CC BY 4.0](https://doi.org/10.24432/C50P49)).
#
# **The code.** The format, the kernels and the plan are all in `helpers/decompression/model/`. Click a
# name to open it. The arithmetic, the file reader and the fast paths are in folders beside them.

# %%
from helpers.decompression import model

browse(model)
