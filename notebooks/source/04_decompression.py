# %% [markdown]
# # 4. The model that would not fit
#
# A microcontroller has two small memories. **Flash** holds the program and the model's file.
# **RAM** holds whatever changes while it runs. Here is a real `.tflite` file that reads
# handwritten digits, and a device with 24 KiB of flash to spare for it.

# %%
from helpers.decompression import load_model
from helpers.decompression.device import DIGITS_FILE, FLASH, accuracy

model = load_model(DIGITS_FILE)
print(f"accuracy: {accuracy(model):.1%}")
print(f"file: {model.flash:,} bytes, which is {model.flash - FLASH:,} too many")

# %% [markdown]
# Each weight is already an int8, a single byte. To go lower we need help from the **runtime**, the
# library that reads the file and runs each **operator** in it, such as a convolution. This lesson
# re-lives [tensorflow/tflite-micro #3007](https://github.com/tensorflow/tflite-micro/pull/3007),
# which taught five operators of TFLite Micro to read compressed weights. In about an hour you will
# be able to:
#
# - store weights in a few bits each, and say when that makes them larger;
# - add decompression to an operator, and recognise one that lacks it;
# - plan a device's RAM, and choose what to compress to meet three budgets at once;
# - explain how two small fields broke a memory test by 10%.
#
# The runtime here is our own, in NumPy. Near the end we hold it against the real one. First,
# where do the bytes go? TFLite calls all of a layer's weights its **filter**.

# %%
from helpers.decompression import exercises as ex, explorers, figures, questions
from helpers.kit import diff, progress, source

figures.classifier()

# %% [markdown]
# ## Part 1. Fewer values (4 minutes)
#
# We start with the largest filter. The weights that feed one output form a **channel**, so `dense1`
# has 48 channels of 256 weights.
#
# A byte can tell 256 values apart, and a channel may get by with far fewer. To **cluster** it is to
# group nearby weights, and replace each by the mean of its group. We give the number of groups as
# a **bit width**: 3 bits can tell 2³ = 8 values apart.

# %%
questions.clustered_size

# %%
clustered = model.cluster({"dense1": 3})
clustered

# %% [markdown]
# Clustering is the **lossy** step: the old weights are gone for good. How few values can this layer
# live with?

# %%
explorers.clustering()

# %% [markdown]
# ## Part 2. Fewer bits (12 minutes)
#
# This layer is forgiving: even two values lose little, and eight lose nothing. Now we can save
# room, by listing the eight once in a **table**. In place of each weight we store its position in
# the table, its **index**. This step is **lossless**.

# %%
figures.table_and_indices(clustered)

# %% [markdown]
# An index below 8 needs only three bits, but memory comes in bytes. So we **pack** the indices.
# Write each in binary, join them with no gaps, and cut the result into bytes from the left. If the
# last byte is not full, zeros finish it.

# %%
explorers.bits()

# %% [markdown]
# ### Exercise 1. Pack by hand
#
# Pack the indices 6, 1, 4, 3 at three bits each. In Python, `0b` starts a binary number: `0b101` is
# 5. (2 bytes.)

# %%
# The indices 7, 0, 3, 2 give [0b11100001, 0b10100000].
by_hand = ...

ex.by_hand.check(by_hand)

# %% [markdown]
# Now the other way.

# %%
figures.two_bytes()

# %%
questions.read_by_hand

# %% [markdown]
# ### Exercise 2. Pack
#
# A device does this with shifts and masks, but strings show the idea better: `format(1, "03b")` is
# `"001"`, and `int("101", 2)` is 5. The code below joins the bits and cuts them up. Turn each piece
# into a number. (1 line.)


# %%
def pack(indices, bit_width):
    """A list of indices as bytes.

    pack([7, 0, 3, 2], 3) is bytes([0b11100001, 0b10100000]).
    """
    bits = "".join(format(index, f"0{bit_width}b") for index in indices)

    def byte(piece):  # in the example, piece is "11100001" and then "1010"
        return ...

    return bytes(byte(bits[i : i + 8]) for i in range(0, len(bits), 8))


ex.pack.check(pack)

# %% [markdown]
# ### Exercise 3. Unpack
#
# Get the first `count` indices back. A loop over `packed` gives one number for each byte. (2
# lines.)


# %%
def unpack(packed, count, bit_width):
    """A list of `count` indices.

    unpack(bytes([0b11100001, 0b10100000]), 4, 3) is [7, 0, 3, 2].
    """
    return ...


ex.unpack.check(unpack)

# %% [markdown]
# Here is a whole channel going through both of your functions. Then `compress` does the same to
# every channel of the layer.

# %%
import numpy as np

pack, unpack = ex.pack.use(), ex.unpack.use()

weights = clustered.weights("dense1")[0]
table, indices = np.unique(weights, return_inverse=True)
packed = bytes(list(pack(indices.tolist(), 3)))
print(f"{weights.nbytes} bytes become {len(packed)}, plus a table of {table.nbytes}")
print("nothing lost:", np.array_equal(table[list(unpack(packed, 256, 3))], weights))

# %%
small = clustered.compress({"dense1": 3})
print(f"file: {small.flash:,} bytes of {FLASH:,}; accuracy: {accuracy(small):.1%}")

# %% [markdown]
# It fits, and it reads the digits as well as ever. That looks like the end of the lesson, but there
# are three catches to come.
#
# ## Part 3. A table for each channel (8 minutes)
#
# A filter's indices are packed in one stream, in the order in which its weights were stored. So the
# decoder has to work out which channel each one belongs to. Most filters have their channels on
# the first axis. A **depthwise** convolution, which filters each input channel on its own, has
# them on the last. The file records this as the **channel axis**.

# %%
figures.channel_axes()

# %% [markdown]
# ### Exercise 4. Look it up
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
# Your two functions make a whole decoder. Let us run the model on it, with the depthwise layer
# compressed too.

# %%
from math import prod

look_up = ex.look_up.use()


def my_decode(packed, table, shape, bit_width, channel_axis):
    indices = np.fromiter(unpack(packed, prod(shape), bit_width), int).reshape(shape)
    return look_up(indices, table.reshape(-1, 2**bit_width), channel_axis)


both = small.cluster({"depthwise1": 2}).compress({"depthwise1": 2})
print(f"accuracy: {accuracy(both, decode=my_decode):.1%}")

# %%
questions.wrong_axis


# %%
def careless_decode(packed, table, shape, bit_width, channel_axis):
    return my_decode(packed, table, shape, bit_width, channel_axis=0)


print(f"dense1 compressed:  {accuracy(small, decode=careless_decode):.1%}")
print(f"and depthwise1 too: {accuracy(both, decode=careless_decode):.1%}")

# %% [markdown]
# A test on the dense layer alone would have passed that decoder.
#
# The first catch is that tables take flash too. The real tool gives every channel a table of
# exactly 2<sup>width</sup> entries, whether it needs them or not. The file also gains a little
# **metadata** that lists what is compressed: about 110 bytes, plus 40 for each filter.

# %%
questions.break_even

# %% [markdown]
# Check your answer, and then look at the other layers.

# %%
explorers.sizes()

# %% [markdown]
# Indices grow in a straight line with the width, and tables double. Compression pays when many
# weights share each table.
#
# ## Part 4. Teach the kernel (7 minutes)
#
# From here on, a **kernel** is the code that runs one kind of operator, as the word is used inside
# frameworks. It has two methods. `prepare` runs once, at start-up, and asks for memory. `eval` runs
# on every inference. The `node` lists the operator's inputs, and the `context` fetches them.
#
# Here is the kernel for dense layers, from before the pull request.

# %%
from helpers.decompression.model import before
from helpers.decompression.runtime import kernels

source(before.FullyConnected)

# %%
questions.old_kernel

# %%
print(f"accuracy: {accuracy(small, kernels=kernels.BEFORE):.1%}")

# %%
figures.misread(small)

# %% [markdown]
# That is the second catch, and it really happened. On an earlier pull request,
# [#3006](https://github.com/tensorflow/tflite-micro/pull/3006), the optimised kernels for one
# processor knew nothing of compression. They built, ran and gave wrong numbers.
#
# ### Exercise 5. Teach one kernel
#
# To decode, a kernel needs **scratch**: RAM that is its own only while its `eval` runs. It asks in
# `prepare`, and gets a **handle**, a number that stands for that scratch, to keep on `self`.
#
# - `context.allocate_decompression_scratch_buffer(node, i)` gives a handle for input `i`.
# - `context.get_tensor_data(node, i, handle)` decodes input `i` into that scratch, and returns it.
#
# Both are safe to call on an input that is not compressed. Make the kernel work when its filter,
# its bias or both are compressed. (4 lines.)

# %%
from helpers.decompression.arithmetic.ops import fully_connected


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

# %%
my_kernels = {**kernels.BEFORE, "FULLY_CONNECTED": ex.kernel.use()}
print(f"accuracy with one kernel replaced: {accuracy(small, kernels=my_kernels):.1%}")

# %% [markdown]
# ## Part 5. Where does scratch come from? (10 minutes)
#
# TFLite Micro never calls `malloc`. The application hands it one block of RAM, the **arena**. The
# arena's **tail** holds records that last for ever. Its **head** holds the short-lived **buffers**:
# scratch, and the **activations** that one operator passes to the next.

# %%
figures.memories()

# %% [markdown]
# The operators run one after another, one in each **step**. A buffer is needed from the step that
# writes it to the last step that reads it, and after that its bytes can be used again. So at
# start-up a **planner** gives each buffer an **offset** in the head, largest buffer first. Slide
# through the plan of the uncompressed model. (Step 1, `quantize`, turns the pixels into int8.)

# %%
explorers.planner()

# %% [markdown]
# ### Exercise 6. Place a buffer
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
# Buffers that overlap write over each other, and again nothing raises an error. Our device has 10
# KiB of RAM for the head. Is that enough?

# %%
questions.scratch_size

# %%
explorers.scratch()

# %% [markdown]
# That is the third catch. Move the width: the file changes, and the head does not. Then compress
# both large layers. Their scratch is needed at different steps, so the head is set by the worst
# single operator, not by the sum.
#
# ## Part 6. Three budgets (5 minutes)
#
# So the model that fitted in flash cannot start. We need a better choice.
#
# ### Exercise 7. Three budgets
#
# Choose a width for each layer, or leave it plain. The file may take 24,576 bytes and the head
# 10,240, and accuracy must be at least 97%, so 15 of the 500 digits may be misread. Find your
# answer with the sliders, and copy it from under the picture. (1 line.)

# %%
explorers.budgets()

# %%
# Our first try was {"dense1": 3}. A layer that you leave out stays plain.
widths = ...

ex.budgets.check(widths)

# %% [markdown]
# We chose by looking at the held-out digits, so their score now flatters us a little. At work,
# keep another set for the final figure.
#
# ## Part 7. The change, and a test that it broke (9 minutes)
#
# Here is the pull request in our runtime, without the lines that stay the same. Skim it: it is your
# Exercise 5, five times over. Only the input numbers differ, because a transposed convolution lists
# its inputs in another order, and a concatenation may join any number of them.

# %%
figures.five_kernels()

# %% [markdown]
# The real change, by ddavis-2015 and rkuester, adds 3,649 lines, and keeps the feature behind a
# build flag. It also had a puzzle to solve. One test loads a keyword-spotting model, and fails if
# any part of the arena moves by more than 3%. With the flag on, one part of the tail went from 840
# bytes to 920, nearly 10%. Yet *that model has no compressed weights*, so it asks for no new
# scratch.
#
# Your kernel has a clue: it keeps two handles. In C++ they are two `int` fields of 4 bytes each, in
# a record, or **struct**, that every dense operator keeps in the tail. In a real build, we
# **recorded** that the struct grew from 64 bytes to 72. The model has five such operators, which
# explains 40 bytes of the 80.
#
# ### Exercise 8. The missing bytes
#
# The tail has an **alignment** of 16: each struct must start at a multiple of 16, and any bytes
# between one struct and the next are wasted. By how much does the tail grow? (1 or 2 lines.)


# %%
def growth(old_size, new_size, operators):
    """The extra bytes of tail when each operator's struct goes from old_size to new_size.

    growth(16, 20, 1) is 16, and growth(4, 12, 1) is 0.
    """
    return ...


ex.growth.check(growth)

# %% [markdown]
# The same test has a second model, with one dense operator and two convolutions. We recorded that
# a convolution's struct grew from 72 bytes to 80.

# %%
growth = ex.growth.use()
print("keyword model:", growth(64, 72, 5), "bytes; recorded: 80")
print("second model: ", growth(64, 72, 1) + growth(72, 80, 2), "bytes; recorded: 16")

# %%
figures.structs()

# %% [markdown]
# The pull request reports the growth. Putting it down to alignment is **our reading**, and it fits
# both models to the byte. Every build with the flag on pays, even for a model with no compressed
# weights.

# %%
questions.failing_test

# %%
figures.bands()

# %% [markdown]
# Pull request #3007 was closed without being merged. Its title is "For ci testing", and we read it
# as a trial of the whole series on the project's test machines. The commits landed piece by piece
# in December 2024, in #3006, #3011, #3014, #3015, #3017 and #3018.
#
# This path is still in the source, but a new design has replaced it. From #3132 in October 2025
# there is a separate `DECODE` operator, which goes in front of each reader and hands it ordinary
# weights. No other kernel has to know, so none can be forgotten. The packing is still the one that
# you wrote.
#
# ## Part 8. Against the real thing (3 minutes)
#
# We wrote the classifier out in the pull request's format, and **recorded** real TFLite Micro on
# all 500 held-out digits, with 10 outputs each. This cell runs ours now. `kCompressionData` is a
# count that the pull request added: the bytes of tail that describe the compressed weights.

# %%
figures.recorded()

# %% [markdown]
# The whole tail is about 3,700 bytes, and our runtime cannot work out the rest of it, so size a
# real arena by measuring it. Ours also leaves out int16 activations, most other operators, and the
# time that decoding takes. Its allowance for metadata was fitted to these same files.
#
# The device and its budgets are made up. The digits are real: they were collected by E. Alpaydin
# and C. Kaynak ([UCI, CC BY 4.0](https://doi.org/10.24432/C50P49)).
#
# ## Part 9. Review this patch (4 minutes)
#
# A colleague has made a table library use less memory. A column with few distinct values now
# stores a one-byte code for each row. The tests pass. Would you approve?

# %%
from helpers.decompression.review import Column, CompactColumn

diff(Column, CompactColumn)

# %% [markdown]
# ### Exercise 9. Expose the patch
#
# Give a list of numbers on which some method of `CompactColumn` gives a different answer from
# `Column`. (About 4 numbers.)

# %%
# With [3, 1, 2], both versions give a total of 6, row 0 and a mean of 2.
values = ...

ex.review.check(values)

# %% [markdown]
# ## Take it to work (2 minutes)
#
# **Compression buys flash with RAM.** When a patch stores something in a smaller form, ask:
#
# 1. Which step is lossy, and where is its effect measured?
# 2. Is it smaller once the tables and the metadata are counted?
# 3. Where is it decoded to, how often, and what does that do to the peak?
# 4. Who else reads those bytes? Does a reader that was never told fail, or answer wrongly?
# 5. What do those who never use the feature pay for it?
#
# The same trade appears wherever weights are stored in fewer bits than they are computed in, as in
# 4-bit language models. There too, it matters whether a kernel decodes a whole layer at once or
# a small piece at a time.

# %%
progress(ex)

# %% [markdown]
# ## Optional: borrow the scratch (3 minutes)
#
# Some chips have a second bank of RAM. The application can lend it to TFLite Micro as **alternate
# decompression memory**. Scratch that fits there stays out of the arena, and scratch that does not
# goes back to the head. Try lending one byte less than `dense1` needs.

# %%
lent = 12_288
small.plan(decompression_memory=[lent])

# %% [markdown]
# ## Optional: your own model (5 minutes)
#
# Put the path of any `.tflite` file here. Each row shows what compressing that layer alone would
# do: the head that the model would need, and the change in the filter's flash at each width, tables
# included and metadata aside. Flash adds up over layers, and the head does not. Accuracy is for you
# to measure, with `run` on your own data.

# %%
path = DIGITS_FILE  # such as "my_model.tflite"
figures.survey(load_model(path))
