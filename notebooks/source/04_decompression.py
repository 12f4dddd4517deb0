# %% [markdown]
# # 4. The model that would not fit
#
# A microcontroller has two small memories. **Flash** holds the program and the model's file.
# **RAM** holds whatever changes while it runs. Here is a real `.tflite` file that reads
# handwritten digits, and a device with 24 KiB of flash to spare for it.

# %%
from helpers.decompression import load_model
from helpers.decompression.device import DIGITS_FILE, FLASH, accuracy

plain = load_model(DIGITS_FILE)
print(f"accuracy: {accuracy(plain):.1%}")
print(f"file: {plain.flash:,} bytes, which is {plain.flash - FLASH:,} too many")

# %% [markdown]
# Each weight is already an int8, a single byte. To go lower we need help from the **runtime**, the
# library that reads the file and runs each **operator** in it, such as a convolution. This lesson
# re-lives [tensorflow/tflite-micro #3007](https://github.com/tensorflow/tflite-micro/pull/3007),
# which taught five operators of TFLite Micro to read compressed weights. In about {minutes} minutes
# you will be able to:
#
# - add decompression to an operator, and recognise one that lacks it;
# - choose what to compress to meet budgets for flash, RAM and accuracy at once;
# - explain how two small fields broke a memory test by 10%;
# - find your way through the real diff.
#
# The runtime here is our own, in NumPy, in `helpers/decompression/model/`. You can read all of it
# in the last section. Coming back after a break? Select the cell that you reached, and choose
# *Run > Run All Above Selected Cell*.
# If an import fails, the first cell of notebook 00 names the cause.

# %%
import math

import numpy as np

from helpers.decompression import exercises as ex, explorers, figures, questions
from helpers.decompression.arithmetic.ops import fully_connected
from helpers.decompression.model import after, before, tail
from helpers.decompression.runtime import kernels
from helpers.kit import begin, browse, diff, progress, source

begin(ex, edition=3)

# %% [markdown]
# ## Part. Fewer values, fewer bits
#
# Where do the bytes go? TFLite calls all of a layer's weights its **filter**. Unlike PyTorch, it
# puts the input channels last in a shape.

# %%
figures.classifier()

# %% [markdown]
# We start with the largest filter. The weights that feed one output form a **channel**, so `dense1`
# has 48 channels of 256 weights. To **cluster** a channel is to group nearby weights, and replace
# each by the mean of its group. The old weights are then gone for good. We give the number of
# groups as a **bit width**: 3 bits can tell 2³ = 8 values apart.

# %%
questions.clustered_size

# %%
clustered = plain.cluster({"dense1": 3})
print(clustered)
figures.table_and_indices(clustered)

# %% [markdown]
# No smaller yet, but the picture shows the way. We list each channel's eight values once, in a
# table, and in place of each weight we store its index in that table. An index below 8 needs only
# three bits, so we **pack** them: write each in binary, join them with no gaps, and cut the result
# into bytes from the left. Zeros finish the last byte.

# %%
explorers.bits()

# %% [markdown]
# ### Exercise. Pack by hand
#
# Pack the indices 6, 1, 4, 3 at three bits each. In Python, `0b` starts a binary number: `0b101` is
# 5. (2 bytes.)

# %%
# The indices 4, 7, 2, 5 give [0b10011101, 0b01010000].
by_hand = ...

ex.by_hand.check(by_hand)

# %% [markdown]
# `compress` does that to a whole filter. This step loses nothing.

# %%
small = clustered.compress({"dense1": 3})
print(f"file: {small.flash:,} bytes of {FLASH:,}; accuracy: {accuracy(small):.1%}")
print(f"dense1 at 7 bits instead: {clustered.compress({'dense1': 7}).flash:,} bytes")

# %% [markdown]
# It fits, and it reads the digits as well as ever. But there are three catches, and the last line
# shows the first: tables take flash too. At the time, every channel got a table of exactly
# 2<sup>width</sup> entries, so a wide index could make the file larger than it began.
#
# ## Part. Teach the kernel
#
# From here on, a **kernel** is the code that runs one kind of operator, as the word is used inside
# frameworks. It has two methods. `prepare` runs once, at start-up, and asks for memory. `eval` runs
# on every inference. The `node` lists the operator's inputs, and the `context` fetches them.
#
# Here is the kernel for dense layers, from before the pull request.

# %%
source(before.FullyConnected)

# %%
questions.old_kernel

# %% tags=["slide"]
print(f"accuracy: {accuracy(small, kernels=kernels.BEFORE):.1%}")
figures.misread(small)

# %% [markdown]
# That is the second catch, and it really happened. On an earlier pull request,
# [#3006](https://github.com/tensorflow/tflite-micro/pull/3006), the optimised kernels for Xtensa
# processors knew nothing of compression. They built, ran and gave wrong numbers. Our pull request,
# #3007, carries the repair.
#
# ### Exercise. Teach one kernel
#
# To decode, a kernel needs **scratch**: RAM that is its own only while its `eval` runs. It asks in
# `prepare`, and gets a **handle**, a number that stands for that scratch, to keep on `self`.
#
# - `context.allocate_decompression_scratch_buffer(node, i)` gives a handle for input `i`.
# - `context.get_tensor_data(node, i, handle)` decodes input `i` into that scratch, and returns it.
#
# Both are safe to call on an input that is not compressed. Make the kernel work when its filter,
# its bias or both are compressed. Decode on every `eval`. (4 lines.)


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

# %%
my_kernels = {**kernels.BEFORE, "FULLY_CONNECTED": ex.kernel.use()}
print(f"accuracy with one kernel replaced: {accuracy(small, kernels=my_kernels):.1%}")

# %% [markdown]
# ## Part. Where does scratch come from?
#
# TFLite Micro never calls `malloc`. The application hands it one block of RAM, the **arena**. The
# arena's **tail** holds records that last for ever. Its **head** holds scratch, and the activations
# that one operator passes to the next. The operators run one at a time, so those bytes are used
# again and again. Our device has 10 KiB of RAM for the head. Is that enough?

# %%
figures.memories()

# %%
questions.scratch_size

# %% tags=["slide", "cover"]
explorers.scratch()

# %% [markdown]
# Time runs to the right, and each block is a piece of the head that is in use. The tall one is the
# third catch: we have bought flash with RAM. Move the width: the file changes, and the head does
# not. Then compress both large layers. They need their scratch at different times, so the head is
# set by the worst single operator, not by the sum.
#
# ## Part. Three budgets
#
# So the model that fitted in flash cannot start. We need a better choice.
#
# ### Exercise. Three budgets
#
# Choose a width for each layer, or leave it plain. The file may take 24,576 bytes and the head
# 10,240, and accuracy must be at least 97%, so 15 of the 500 digits may be misread. Find your
# answer with the sliders, and copy it from under the picture. (1 line.)

# %% tags=["slide"]
explorers.budgets()

# %%
# Our first try was {"dense1": 3}. A layer that you leave out stays plain.
widths = ...

ex.budgets.check(widths)

# %% [markdown]
# We chose by looking at the held-out digits, so their score now flatters us a little. At work,
# keep another set for the final figure.
#
# ## Part. The change, and a test that it broke
#
# Here is the pull request in our runtime, without the lines that stay the same. Skim it: it is your
# {ex.kernel}, five times over. Only the input numbers differ, because a transposed convolution
# lists its inputs in another order, and a concatenation joins up to 10 of them.

# %% tags=["slide"]
figures.five_kernels()

# %% [markdown]
# The pull request also counts what compression costs the tail. At start-up,
# `AllocateCompressedTensorsList` takes 8 bytes for each tensor of the model, and 32 more for each
# compressed one. `RecordingMicroAllocator`, our `Tail`, now books those as `kCompressionData`.

# %%
books = tail.Tail()
tail.allocate_compressed_tensors_list(books, small.graph)
print(f"{len(small.graph.tensors)} tensors, 1 compressed: {books.recorded}")

# %% [markdown]
# All this sits behind a build flag, `USE_TFLM_COMPRESSION`, and that raised a puzzle. One test
# loads a keyword-spotting model, and fails if any part of the arena moves by more than 3%. With the
# flag on, another part of the tail went from 840 bytes to 920, nearly 10%. Yet *that model has no
# compressed weights*.
#
# Your kernel has a clue: it keeps two handles. In C++ they are two `int` fields of 4 bytes each, in
# a record, or **struct**, that every dense operator keeps in the tail. In a real build, we
# **recorded** that the struct grew from 64 bytes to 72. The model has five such operators, which
# explains 40 bytes of the 80.
#
# ### Exercise. The missing bytes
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

# %% tags=["slide"]
growth = ex.growth.use()
print("five structs grow the tail by", growth(64, 72, 5), "bytes; recorded: 80")
figures.structs()

# %% [markdown]
# The pull request reports the growth. Putting it down to alignment is **our reading**, and it fits
# to the byte. Every build with the flag on pays, even for a model with no compressed weights.

# %%
questions.failing_test

# %%
figures.bands()

# %% [markdown]
# ## Part. Read the real change
#
# [The diff itself](https://github.com/tensorflow/tflite-micro/pull/3007/files), by ddavis-2015 and
# rkuester, is large, and you can skip most of it.

# %% tags=["slide"]
figures.real_diff()

# %% [markdown]
# Five stops. With no network, read the notes, and skip the two questions after them.
#
# 1. [The struct](https://github.com/tensorflow/tflite-micro/blob/fd66fe8599c619ddfbc052ad0530f33305b2861a/tensorflow/lite/micro/kernels/fully_connected.h#L54-L60)
#    gains your two handles: the 8 bytes of {ex.growth}.
# 2. [The portable dense kernel](https://github.com/tensorflow/tflite-micro/blob/fd66fe8599c619ddfbc052ad0530f33305b2861a/tensorflow/lite/micro/kernels/fully_connected.cc#L82-L157)
#    asks for scratch twice in Prepare. Eval reads each input with its handle, in an edit that is
#    repeated for each mix of types.
# 3. [An Xtensa kernel](https://github.com/tensorflow/tflite-micro/blob/fd66fe8599c619ddfbc052ad0530f33305b2861a/tensorflow/lite/micro/kernels/xtensa/fully_connected_int8.cc#L36-L62)
#    replaces the portable one on that processor, so it needs the same edit. This is the second
#    catch, repaired.
# 4. [The packed bytes](https://github.com/tensorflow/tflite-micro/blob/fd66fe8599c619ddfbc052ad0530f33305b2861a/tensorflow/lite/micro/kernels/fully_connected_test.cc#L46-L66)
#    of [one of 17 new operator tests](https://github.com/tensorflow/tflite-micro/blob/fd66fe8599c619ddfbc052ad0530f33305b2861a/tensorflow/lite/micro/kernels/fully_connected_test.cc#L527-L559)
#    are written out in the source. It expects the very answer of the plain test.
# 5. [The recording allocator](https://github.com/tensorflow/tflite-micro/blob/fd66fe8599c619ddfbc052ad0530f33305b2861a/tensorflow/lite/micro/recording_micro_allocator.cc#L244-L257)
#    notes the usage, calls its parent, and books the difference. Nearby,
#    [the arena test](https://github.com/tensorflow/tflite-micro/blob/fd66fe8599c619ddfbc052ad0530f33305b2861a/tensorflow/lite/micro/memory_arena_threshold_test.cc#L88-L92)
#    picks 920 or 840.
#
# Keep our dense kernel beside you for stops 2 and 3. It has the same shape.

# %%
source(after.FullyConnected)

# %% [markdown]
# | Ours | Theirs |
# |:--|:--|
# | `prepare`, `eval` | `FullyConnectedPrepare`, `FullyConnectedEval` |
# | `self`, `self.filter_scratch` | `OpDataFullyConnected`, `weights_scratch_index` |
# | `allocate_decompression_scratch_buffer` | `AllocateDecompressionScratchBuffer` |
# | `get_tensor_data` with a handle | `GetTensorCompressionData`, then `GetTensorData` |
#
# Three C++ habits may trip you. `#ifdef` and `#else` choose lines before compiling, even inside an
# argument list: read the first side as "after" and the second as "before". One name can be several
# functions: `GetTensorData` gives the stored bytes with one argument, and decodes with four. And
# `->` is Python's dot, as `nullptr` is `None`.
#
# The format, the portable decoder, the flag and both calls of {ex.kernel} were there before this
# pull request. The clustering and the budgets are our own.

# %%
questions.real_bias

# %% [markdown]
# One more file, if you have a network. Our kernels decode on every inference, and so pay in the
# head. See what
# [the kernel for Xtensa's Vision processors](https://github.com/tensorflow/tflite-micro/blob/fd66fe8599c619ddfbc052ad0530f33305b2861a/tensorflow/lite/micro/kernels/xtensa/fully_connected_vision.cc#L111-L194)
# does.

# %%
questions.real_vision

# %% [markdown]
# The pull request, titled "For ci testing", was never merged. We read it as a trial of the whole
# series, which landed piece by piece in December 2024. Since
# [#3132](https://github.com/tensorflow/tflite-micro/pull/3132) a newer design stands beside it: a
# separate `DECODE` operator hands each reader ordinary weights, so no kernel can be forgotten.
# Today's tool also pads tables only to the longest one, not to 2<sup>width</sup>.
#
# ## Part. Against the real thing
#
# We wrote the classifier out in the pull request's format, and **recorded** real TFLite Micro on
# all 500 held-out digits, with 10 outputs each. This cell runs ours now.

# %%
figures.recorded()

# %% [markdown]
# The real tail is about 3,700 bytes, and our runtime works out only `kCompressionData`, so size a
# real arena by measuring it. Ours also leaves out most other operators, and the time that decoding
# takes. Its allowance for the file's bookkeeping was fitted to these same files.
#
# The device and its budgets are made up. The digits are real: they were collected by E. Alpaydin
# and C. Kaynak ([UCI, CC BY 4.0](https://doi.org/10.24432/C50P49)).
#
# ## Part. Review this patch
#
# A colleague has made a table library use less memory. A column with few distinct values now
# stores a one-byte code for each row. The tests pass. Would you approve?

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
# **Compression buys flash with RAM.** When a patch stores something in a smaller form, ask:
#
# 1. Which step loses something, and where is its effect measured?
# 2. Is it smaller once the tables and the bookkeeping are counted?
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
# ## Optional: your own model
#
# The survey reads any `.tflite` file. Our example is a small ResNet, with `ADD` and
# `AVERAGE_POOL_2D`. Each row shows what compressing that layer alone would do: the head that the
# model would need, and the change in the filter's flash at each width, tables included. Flash adds
# up over layers, and the head does not. A PyTorch model must first be converted to `.tflite`.

# %%
from helpers.decompression.device import IMAGES, LABELS, RESNET_FILE

path = RESNET_FILE  # your file here, such as "my_model.tflite"
mine = load_model(path)
figures.survey(mine)

# %% [markdown]
# The head is that of TFLite Micro's portable kernels. If it cannot be known, or TFLite Micro cannot
# run the model, the survey says why. A processor's optimised kernels may ask for more.
#
# Accuracy is for you to measure. Choose widths from the table, compress, and `run` both versions
# on a stack of your own inputs. An int8 model takes whole numbers from -128 to 127, and an image
# has its channels last; `run` says so if yours do not fit. Give one class number for each input as
# its label.

# %%
chosen, examples, labels = {"conv4": 4, "conv5": 3}, IMAGES, LABELS  # yours here

lossy = mine.cluster(chosen)
for name, version in {"before": mine, "after": lossy.compress(chosen)}.items():
    guesses = version.run(examples).argmax(axis=-1)
    right = np.mean(guesses == np.asarray(labels).reshape(guesses.shape))
    print(f"{name:6}  flash {version.flash:,}  head {version.plan().head:,}  accuracy {right:.1%}")

# %% [markdown]
# `run` knows the five operators, `ADD`, both poolings, reshape, softmax and the two conversions, in
# int8 and float32. That covers `person_detect` and the layers of the MLPerf Tiny networks.
#
# To make a real file, `pip install tflite-micro` and use its own tool. It does not cluster, so we
# first write the clustered weights over the old ones, in a copy of the file's bytes.
#
# ```python
# from pathlib import Path
#
# from tflite_micro import compression as tool
#
# raw, spec = Path(path).read_bytes(), tool.SpecBuilder()
# for layer, width in chosen.items():
#     old, new = mine.weights(layer), lossy.weights(layer)
#     raw = raw.replace(old.tobytes(), new.tobytes())
#     w = mine.filters[layer]
#     axis = w.channel_axis
#     mode = tool.spec.PerTensor() if axis is None else tool.spec.PerChannel(axis)
#     spec.add_tensor(0, mine.graph.tensors.index(w)).with_lut(width, mode)
# with open("compressed.tflite", "xb") as file:
#     file.write(tool.compress(raw, spec.build()))
# ```
#
# Today's tool writes `DECODE` operators, which a C++ application registers with `AddDecode`. That
# is not the pull request's format. We recorded a file about 1,100 bytes larger than the one above,
# with the same head and outputs. The survey can plan such a file, but `run` cannot run it.

# %% [markdown]
# ## Optional: how few values, and when they pay
#
# Clustering is the **lossy** step. How few values can `dense1` live with?

# %%
explorers.clustering()

# %% [markdown]
# This layer is forgiving: even two values lose little, and eight lose nothing.
#
# Now for the first catch, in numbers. Besides a table for each channel, the file gains a little
# **metadata** that lists what is compressed: about 110 bytes, plus 40 for each filter.

# %%
questions.break_even

# %%
explorers.sizes()

# %% [markdown]
# Indices grow in a straight line with the width, and tables double. Compression pays when many
# weights share each table.
#
# ## Optional: write the decoder
#
# You packed four indices by hand. Now the other way.

# %%
figures.two_bytes()

# %%
questions.read_by_hand

# %% [markdown]
# ### Exercise. Pack
#
# A device does this with shifts and masks, but strings show the idea better: `format(1, "03b")` is
# `"001"`, and `int("101", 2)` is 5. The code below joins the bits and cuts them up. Turn each piece
# into a number. (1 line.)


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
# ### Exercise. Unpack
#
# Get the first `count` indices back. A loop over `packed` gives one number for each byte. (2
# lines.)


# %%
def unpack(packed, count, bit_width):
    """A list of `count` indices.

    unpack(bytes([0b10011101, 0b01010000]), 4, 3) is [4, 7, 2, 5].
    """
    return ...


ex.unpack.check(unpack)

# %% [markdown]
# Here is a whole channel going through both of your functions.

# %%
pack, unpack = ex.pack.use(), ex.unpack.use()

weights = clustered.weights("dense1")[0]
table, indices = np.unique(weights, return_inverse=True)
packed = bytes(list(pack(indices.tolist(), 3)))
print(f"{weights.nbytes} bytes become {len(packed)}, plus a table of {table.nbytes}")
print("nothing lost:", np.array_equal(table[np.fromiter(unpack(packed, 256, 3), int)], weights))

# %% [markdown]
# A filter's indices are packed in one stream, in the order in which its weights were stored. So the
# decoder has to work out which channel each one belongs to. Most filters have their channels on
# the first axis. A **depthwise** convolution, which filters each input channel on its own, has
# them on the last. The file records this as the **channel axis**.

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
# Your two functions make a whole decoder. Eight indices fill exactly `bit_width` bytes, so it can
# unpack a few bytes at a time. Let us run the model on it, with the depthwise layer compressed too.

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
# A test on the dense layer alone would have passed that decoder.
#
# ## Optional: plan the head
#
# How are the head's bytes used again? The operators run one after another, one in each **step**. A
# **buffer**, which is an activation or a piece of scratch, is needed from the step that writes it
# to the last step that reads it. So at start-up a **planner** gives each buffer an **offset** in
# the head, largest buffer first. Slide through the plan of the uncompressed model. (Step 1,
# `quantize`, turns the pixels into int8.)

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
# Some chips have a second bank of RAM. The application can lend it to TFLite Micro as **alternate
# decompression memory**. Scratch that fits there stays out of the arena, and scratch that does not
# goes back to the head. Try lending one byte less than `dense1` needs.

# %%
lent = 12_288
small.plan(decompression_memory=[lent])

# %% [markdown]
# ## Optional: the test's second model
#
# Our reading of the 80 bytes makes a prediction. The arena test has a second model, with one dense
# operator and two convolutions, and we recorded that a convolution's struct grew from 72 bytes to
# 80. So only the dense one should cost anything.

# %%
growth = ex.growth.use()
print(growth(64, 72, 1) + growth(72, 80, 2), "bytes; recorded: 16")

# %% [markdown]
# The test expects 740 bytes there, so that is 2%. It is inside the band, and the pull request left
# that expectation alone. The series landed in #3006, #3011, #3014, #3015, #3017 and #3018.
#
# ## Optional: read the model
#
# The format, the kernels and the arena are all in these files. Click a name to open it. The
# arithmetic, the file reader and the fast paths are in folders beside them.

# %%
from helpers.decompression import model

browse(model)
