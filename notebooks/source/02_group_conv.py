# %% [markdown]
# # 2. The second photograph
#
# Caffe2 was a framework that lived in PyTorch's repository. Here is our model of its convolution
# for AMD GPUs, as it stood in late September 2018. We ask it to blur two photographs: first one at
# a time, and then both at once.

# %% tags=["slide"]
import numpy as np

from helpers.group_conv import ConvOpBefore, figures, photos

batch = photos()
blur = np.full((3, 1, 3, 3), 1 / 9)

alone = [ConvOpBefore(group=3)(photo[None], blur)[0] for photo in batch]
together = ConvOpBefore(group=3)(batch, blur)
figures.batches({"One at a time": alone, "Both at once": together})

# %% [markdown]
# The coffee has lost its green and its blue, and nothing raised an error. This lesson re-lives
# [pytorch/pytorch #12273](https://github.com/pytorch/pytorch/pull/12273), which replaced that code.
# In about {minutes} minutes you will be able to:
#
# - write a grouped convolution;
# - work out which memory a view, or a library call, will touch;
# - skip repeated set-up, by tracing what each stored value is made from;
# - read the real diff, and find the fault in its C++.
#
# The pull request mentions no bug. The fault above is **our reading** of the code that it removed,
# played out in a small NumPy model, `helpers/group_conv/model/`, which the last section shows. The
# photographs are by Stefan van der Walt and Rachel Michetti (CC0, from scikit-image). Coming back
# after a break? Select the cell that you reached, and choose *Run > Run All Above Selected Cell*.
# If an import fails, the first cell of notebook 00 names the cause.

# %%
from helpers.conv import conv
from helpers.group_conv import ConvOpAfter, ConvOpBefore, ConvOpNative, ConvOpPerImage, outcome
from helpers.group_conv import Pointer, TensorDescriptor, block_diagonal, fold, malloc, unroll
from helpers.group_conv import exercises as ex, explorers, figures, questions
from helpers.group_conv.model.memory import packed
from helpers.kit import begin, browse, diff, progress, source

begin(ex, edition=3)

# %% [markdown]
# ## Part. Groups
#
# In a **dense** convolution, every filter reads every input channel. That would be a poor way to
# blur a photograph, where red should come from red alone.
#
# A **grouped** convolution cuts the input channels into equal runs of neighbours, called
# **groups**, and cuts the filters into as many runs. Each filter reads only its own group's
# channels. With one channel in each group it is **depthwise**, as our blur was.

# %%
questions.poke

# %%
filters = np.ones((12, 2, 1, 1))
poked = np.zeros((1, 6, 1, 1))
poked[0, 2] = 1
conv(poked, filters, groups=3).ravel()

# %%
questions.depthwise

# %% [markdown]
# Slide from 1 group to 6, and watch the wires go. There is no 4 or 5, because the groups must
# divide both the channels and the filters. In a depthwise layer, the number of filters for each
# channel is called the **channel multiplier**.

# %% tags=["slide"]
explorers.wiring()

# %% [markdown]
# The zeros in that table are never stored. We will use these letters throughout, with G groups:
#
# | Array | Shape | In words |
# |:--|:--|:--|
# | `x` | (N, C, H, W) | images, channels, height, width |
# | `w` | (M, C/G, R, S) | filters, channels in one group, kernel height, kernel width |
# | `y` | (N, M, OH, OW) | images, filters, output height, output width |
#
# ### Exercise. Groups by slicing
#
# Suppose that `conv` had no `groups` argument. Build a grouped convolution from one dense
# `conv(some_channels, some_filters)` for each group. (About 3 lines.)


# %%
def sliced(x, w, groups):
    """x (N, C, H, W) convolved with w (M, C/G, R, S), giving (N, M, OH, OW).

    One pixel with channels [1, 2, 3, 4], filters [1, 10] and [100, 1000], 2 groups: [21, 4300].
    """
    return ...


ex.sliced.check(sliced)

# %% [markdown]
# You need not take our check's word for it. The explorer's table is **block-diagonal**:
# blocks of kernels down the diagonal, and zeros elsewhere. Write those zeros out, and an ordinary
# dense convolution must give your answer. We try it on the cat, with two edge filters per colour.

# %%
across = np.array([[1, 0, -1], [2, 0, -2], [1, 0, -1]])
edges = np.array([[across], [across.T]] * 3)  # (6, 1, 3, 3): depthwise, with multiplier 2

grouped = ex.sliced.use()(batch, edges, 3)
dense = conv(batch, block_diagonal(edges, 3))
print("Same as the dense layer:", np.allclose(grouped, dense))
figures.channels(batch[0], grouped[0])

# %% [markdown]
# ## Part. Pointers and descriptors
#
# Back to the coffee. Caffe2's **operator**, the object that runs one layer, does no arithmetic on
# an AMD GPU. It calls AMD's library, **MIOpen**, which has never heard of arrays. For each tensor
# it gets two things:
#
# - a **pointer**, which says where in memory to start;
# - a **descriptor**, which holds a shape and **strides**: how many elements to step over to move
#   one place along each axis. (These are no relation of the convolution's stride.)
#
# Can you make this tensor read `c d e` and `i j k`? And then `a c e` and `b d f`?

# %% tags=["slide"]
explorers.descriptor()

# %% [markdown]
# The memory never changed, only the way of reading it. The second of those is a transpose. Strides
# that go straight through memory, row after row, like the (3, 1) that you began with, are called
# **packed**. Each is the product of the sizes after it, so `packed((5, 2, 3))` is (6, 3, 1).
#
# Mind the unit. MIOpen and PyTorch's `.stride()` count *elements*, and so do we. NumPy's `.strides`
# counts *bytes*: for that tensor in float32 it gives (24, 12, 4).
#
# ### Exercise. Slice without copying
#
# A **view** is a new pointer and descriptor over the same memory. Work out the view that a slice
# gives. The old tensor starts at element `offset`, and `picks` has an entry for each of its axes.
# A number picks one index and drops the axis. A `range` keeps the axis, and may have any step, even
# a backward one. No index is negative. (About 9 lines.)


# %%
def view(offset, strides, picks):
    """The (offset, shape, strides) of the part that is picked, counted in elements.

    For a packed x of shape (3, 4), x[1:3, 0:4:2] is view(0, (4, 1), (range(1, 3), range(0, 4, 2))),
    which gives (4, (2, 2), (4, 2)). And x[0:3, 2] gives (2, (3,), (4,)).
    """
    return ...


ex.view.check(view)

# %% [markdown]
# Let us crop the cup with your function, as `batch[1, :, 2:52, 22:76]` would. `Pointer(batch, 3)`
# points 3 elements into the batch. We read through one pointer twice, the second time with a guess
# that the strides are packed.

# %% tags=["slide", "cover"]
cup = (1, range(3), range(2, 52), range(22, 76))
offset, shape, strides = ex.view.use()(0, packed(batch.shape), cup)

pointer = Pointer(batch, offset)
yours = pointer.read(TensorDescriptor(shape, strides))
guessed = pointer.read(TensorDescriptor(shape, packed(shape)))
figures.readings({"With the view's strides": yours, "With packed strides": guessed})

# %% [markdown]
# Before version 1.5, MIOpen knew nothing of groups. So Caffe2 did what you did in {ex.sliced}, with
# pointers. Each `convolve` is one library call, and `search` has the library choose an algorithm.
# `set_4d_tensor_descriptor` takes only a shape: it assumes packed strides.

# %% tags=["slide"]
source(ConvOpBefore.run, ConvOpBefore.describe_group)

# %% [markdown]
# Try it on the smallest case: one image, two channels of one pixel each, and two groups. Our model
# fills each new output with `nan`, where a real GPU would leave whatever was there before.

# %%
two_weights = np.reshape([10, 100], (2, 1, 1, 1))
ConvOpBefore(group=2)(np.reshape([1, 2], (1, 2, 1, 1)), two_weights).ravel()

# %%
questions.batch_of_two

# %%
ConvOpBefore(group=2)(np.reshape([1, 2, 3, 4], (2, 2, 1, 1)), two_weights).ravel()

# %% [markdown]
# The explorer follows each call through memory. It starts with two images and three groups, like
# our photographs: find the coffee's green and blue. Then try one image, and one group. Would a test
# have noticed?

# %% tags=["slide"]
explorers.memory()

# %% [markdown]
# Each call looks for its second image right after its first, where another
# group lies. Even the coffee's red was made with the blue filter. We could not see
# that, because all three filters were the same.
#
# ### Exercise. Repair the descriptor
#
# The pointers are right, and a group is a view. Describe it truthfully, with
# `self.miopen.set_tensor_descriptor(shape, strides)`, which takes two tuples of four. (2 lines.)


# %%
class Repaired(ConvOpBefore):
    def describe_group(self, shape):
        """A descriptor for one of the self.group groups in a packed tensor of this shape.

        For shape (2, 6, 4, 5) and 2 groups: shape (2, 3, 4, 5), strides (120, 20, 5, 1).
        """
        n, c, h, w = shape
        return ...


ex.strides.check(Repaired)

# %%
Repaired = ex.strides.use()
figures.batches({"Before": together, "Repaired": Repaired(group=3)(batch, blur)})

# %%
explorers.memory(Repaired)

# %% [markdown]
# That works because our library honours any strides. The real one did not. By our reading of MIOpen
# 1.5.0, its forward matrix-product algorithm
# [found each image from the sizes alone](https://github.com/ROCm/MIOpen/blob/e3fb49c07358adc0e4c6fe6cf9b258aa2b936ea9/src/ocl/convolutionocl.cpp#L1216-L1219),
# so this repair would not have been enough there. A descriptor helps only if it is read.
#
# How did such a fault get in? The loop used to run over the images as well, one at a time, and a
# stride between images did not matter. A speed-up on 20 September 2018 (#11766) dropped that outer
# loop and kept the packed descriptor. It stood for 13 days, and we found no report of it.
#
# ## Part. The change
#
# The pull request did not repair the loop. MIOpen 1.5 had learnt about groups, so the loop could
# go. `ConvOpNative` describes the whole tensors, which really are packed. It puts the group count
# in a fourth descriptor, the **convolution descriptor**, beside the stride and the padding.

# %% tags=["slide"]
diff(ConvOpBefore.run, ConvOpNative.run)

# %% [markdown]
# Our MIOpen counts its calls. Here are N = 8 images in G = 32 groups, through all three designs.


# %%
def library_calls(version):
    op = version(group=32)
    op(np.ones((8, 32, 3, 3)), np.ones((32, 1, 3, 3)))
    return op.miopen.calls["convolution_forward"]


designs = {"per image and group": ConvOpPerImage, "per group": Repaired, "native": ConvOpNative}
figures.calls({name: library_calls(version) for name, version in designs.items()})

# %% [markdown]
# From N × G to G to 1. Inside, MIOpen 1.5 still looped over images and groups. But the loops now
# belong to the library, and a later release could batch the groups.
#
# That was half of the pull request. The other half is about `set_up`, which builds the same four
# descriptors at every step of training.

# %%
source(ConvOpNative.set_up)

# %% [markdown]
# ### Exercise. The last-shape check
#
# Make the same five calls, but only when the pull request would. `self.input_dims` and
# `self.weight_dims` start as `None`, ready to hold the last call's shapes.
#
# One key for everything, with a full rebuild when either shape changes, would be safe and simpler.
# It will not pass here, because you are about to read the real code, which tracks the
# two shapes apart. An optional section shows what that finer rule misses. (About 10 lines.)
#
# | When this differs from the last call | Do this again |
# |:--|:--|
# | the shape of `x` | describe the input |
# | the shape of `w` | describe the convolution and the weights |
# | either | describe the output, then search |


# %%
class Checked(ConvOpNative):
    def set_up(self, x, w):
        """Rebuild what the table says, and nothing else.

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
# One library call per step. With both halves in, our model calls the operator `ConvOpAfter`.

# %% tags=["slide"]
diff(ConvOpNative.set_up, ConvOpAfter.set_up)

# %% [markdown]
# The real commit, `c029c83` by ashishfarmer, landed on 3 October 2018, with no test and no
# benchmark.
#
# ## Part. Read the real change
#
# [The diff](https://github.com/pytorch/pytorch/commit/c029c839a1900cb6caa0cd32c3db76fbe56460a0)
# weaves two old branches into one new path, so the whole files are easier to read.

# %% tags=["slide"]
figures.real_diff()

# %% [markdown]
# Five stops. With no network, the notes alone will do.
#
# 1. [The old descriptors](https://github.com/pytorch/pytorch/blob/a839ec805af0342a6390660da221eb0d86281223/caffe2/operators/hip/conv_op_miopen.cc#L250-L289).
#    Lines 261 and 262 describe one group of all N images, and pass no strides.
# 2. [The old loop](https://github.com/pytorch/pytorch/blob/a839ec805af0342a6390660da221eb0d86281223/caffe2/operators/hip/conv_op_miopen.cc#L326-L343).
#    Each turn moves three pointers and keeps the descriptors. There goes the coffee's green.
# 3. [The new constructor](https://github.com/pytorch/pytorch/blob/c029c839a1900cb6caa0cd32c3db76fbe56460a0/caffe2/operators/hip/conv_op_miopen.cc#L49-L69).
#    It picks MIOpen's group mode, and adds a limit: it declines groups with dilation, so Caffe2
#    gives such a layer to another operator.
# 4. [The new forward run](https://github.com/pytorch/pytorch/blob/c029c839a1900cb6caa0cd32c3db76fbe56460a0/caffe2/operators/hip/conv_op_miopen.cc#L249-L351).
#    This is your `Checked`. The group count goes in at line 272. The search sits inside the shape
#    check, but behind a flag of its own. Then comes one call, with no offsets.
# 5. The **gradient operator**, which runs the layer backwards in training:
#    [its old constructor](https://github.com/pytorch/pytorch/blob/a839ec805af0342a6390660da221eb0d86281223/caffe2/operators/hip/conv_op_miopen.cc#L158-L160) and
#    [its new run](https://github.com/pytorch/pytorch/blob/c029c839a1900cb6caa0cd32c3db76fbe56460a0/caffe2/operators/hip/conv_op_miopen.cc#L439-L597).
#    It gains the same check. It makes two searches, one for the gradient of `x` and one for `w`.
#
# | Ours | Theirs |
# |:--|:--|
# | `ConvOpBefore`, `ConvOpAfter`; `run` | `MIOPENConvOp`, on each side; `DoRunWithType` |
# | `x_desc`, `w_desc`, `y_desc` | `bottom_desc_`, `weight_desc_`, `top_desc_` |
# | `Pointer(x, ...)` | an address, plus `g` times `group_offset_X` |
# | `input_dims`, `best_algo_found` | `mio_input_dims_`, `bestAlgoFound_` |
# | `set_4d_tensor_descriptor` | `miopenSet4dTensorDescriptor` |
#
# Three habits of C++ may trip you. There is no `self`: a name that ends in `_` is an attribute, and
# lasts between calls. `&size` hands over a variable for the function to fill in, so it changes with
# no assignment in sight. And `[&]` starts a lambda, which here runs at once: read it as a `with`
# block.
#
# The search and its flag were there before this pull request, and the loop over images had already
# gone. The arithmetic is all inside MIOpen, and `Repaired` is our own.

# %%
questions.old_gradient

# %% [markdown]
# After the pull request, a grouped layer costs one library call for each gradient.
#
# ## Part. Against the real thing
#
# We ran nothing on an AMD GPU, so the faults in this lesson rest on the source of Caffe2 and
# MIOpen. What we **recorded** is the right answers, from PyTorch 2.13 on a CPU. Each recorded layer
# gets a new operator, which is called once.

# %%
figures.against_pytorch(Repaired)

# %% [markdown]
# Our model leaves out the bias, the gradient operator and MIOpen's other algorithms. Its search
# times nothing.
#
# ## Part. Review this patch
#
# A colleague has sped up the level meter in an audio library. A clip has one row for each moment,
# or *frame*, and one column for each channel. The tests pass. Would you approve?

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
# 1. Where do the strides come from: the tensor, or a guess from its shape?
# 2. Can the tensor be a slice or a transpose of another?
# 3. Do the tests have at least two of everything, with unequal sizes and distinct values?
# 4. If set-up is skipped, what is each stored value made from, and does the check cover it all?
# 5. Was the speed-up measured, or only counted?
#
# You meet descriptors today as `.strides` in NumPy, and as `.stride()` and `.contiguous()` in
# PyTorch. [Lesson 1](01_caching_pitfalls.ipynb) is all about question 4.
# [Lesson 3](03_algorithm_search.ipynb) takes up the search.

# %%
progress(ex)

# %% [markdown]
# ## Optional: your own code
#
# `figures.layout` draws the memory that a real array touches, and what a reader would get if it
# assumed packed strides, as the old loop did. Here is a table of four rows and six columns, upside
# down and with every second column.

# %%
sheet = np.arange(24, dtype=np.float32).reshape(4, 6)
figures.layout(sheet[::-1, ::2])

# %% [markdown]
# It takes CPU tensors too. PyTorch's **channels-last** format keeps the shape (N, C, H, W), but
# stores each pixel's channels side by side. Only the strides say so. Without PyTorch, this cell
# shows our recording.

# %% tags=["varies"]
try:
    import torch

    tensor = torch.arange(24.0).reshape(1, 3, 2, 4).to(memory_format=torch.channels_last)
except ImportError:
    from helpers.group_conv.data import recorded_tensor

    tensor = recorded_tensor()
figures.layout(tensor)

# %% [markdown]
# The tool asks the array for its offset, shape and strides, in bytes. Apart from the drawing, the
# rest is this.

# %%
from helpers.group_conv import strided

source(strided.address, strided.assumed_packed, strided.bounds, strided.touched)

# %% [markdown]
# **Your turn.** Give it whatever you hand to a C extension, a custom kernel or a file writer. A
# large array is summarised. Try a transpose, or `np.broadcast_to(sheet[0], (4, 6))`. If the packed
# reader goes wrong, pass the strides along, or make a packed copy first with `np.ascontiguousarray`
# or `.contiguous()`.

# %%
mine = batch[:, 1]  # your array or tensor here
figures.layout(mine)

# %% [markdown]
# ## Optional: what the check forgot
#
# MIOpen has several **algorithms** for a convolution. *Direct* reads each window where it lies.
# *GEMM* copies the windows out side by side, and multiplies matrices. It needs spare memory for
# that copy, called the **workspace**, or scratch. `search` has the library build a GPU **program**
# for each algorithm, with some of the sizes fixed in it, and pick the fastest.
#
# Here is `search`, which the pull request left as it was, and then a larger image.

# %%
source(ConvOpAfter.search)

# %%
small, large, weights = np.ones((2, 4, 8, 8)), np.ones((2, 4, 16, 16)), np.ones((4, 2, 3, 3))


def small_then_large(version):
    op = version(group=2, pad=1)
    print("8 x 8:  ", outcome(op, small, weights))
    print("16 x 16:", outcome(op, large, weights))


small_then_large(ConvOpAfter)

# %% [markdown]
# The descriptors follow the new shape, but the algorithm and the workspace are **stale**: they
# still belong to the first. This too is our reading. Is a smaller image safe? Then give B the same
# size as A, 8, but a smaller batch, like the last one of an epoch. Try that under each algorithm.

# %%
explorers.stored()

# %% [markdown]
# GEMM takes one image at a time, so its program suits any batch. The direct program is built for
# one batch size. Whether an epoch can finish depends on which algorithm won a race at its start.

# %%
questions.flag


# %%
class ClearsTheFlag(ConvOpAfter):
    def search(self):
        self.best_algo_found = False
        super().search()


small_then_large(ClearsTheFlag)

# %% [markdown]
# That is worse. Our model notices the overrun, but a GPU could have written over some other tensor.
#
# ### Exercise. Search again
#
# `set_up` calls `search` only when a shape has changed. Write a `search` that leaves the operator
# ready for the new shapes. `malloc(n)` gives a buffer of `n` bytes. (About 3 lines.)


# %%
class SearchesAgain(ConvOpAfter):
    def search(self):
        """Make self.workspace and self.algorithm suit self.descriptors.

        After the 8 x 8 input the workspace holds 9,216 bytes. The 16 x 16 one needs 36,864.
        """
        raise NotImplementedError  # replace this line


ex.search.check(SearchesAgain)

# %% [markdown]
# One more. Instead of a number, `pad` can be `"same"`. The output's size is then the input's
# divided by the stride, rounded up, and the operator adds as many zeros as that takes.

# %%
questions.still_stale

# %% [markdown]
# We send a row of 9 through two of your operators, at stride 3. The kernel is 1, 10, ..., 10000, so
# the digits of an output name the inputs that it read, last first.

# %%
SearchesAgain = ex.search.use()
figures.shifted(SearchesAgain)

# %% [markdown]
# Three outputs either way, so no shape is wrong and nothing raises an error. Every window has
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
# Neither fault came in with the pull request: the old code also searched once and fixed its padding
# once. Caffe2's operator for NVIDIA GPUs had the same last-shape check, and did choose its
# algorithm again. In the MIOpen one, the flag was still never cleared in June 2019.
#
# ## Optional: what groups save
#
# Libraries often turn convolution into a matrix product, known as **GEMM**. First they **unroll**
# the input: every window is copied out as one column, a step also called im2col. Each filter is
# flattened into one row. Rows times columns is then every output at once. With groups, there is one
# such product per group.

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
# gradients for `x`, `w` and a bias that adds one number to each output channel. The pull request's
# gradient operator makes one library call for each of the three.
#
# Forward, the layer is a stack of matrix products, `y = rows @ columns`. The `rows` are `w`,
# reshaped to (G, M/G, C/G × R × S). The `columns` are a copy of every window, which `unroll` gives
# as (N, C, R, S, OH, OW), reshaped to (N, G, C/G × R × S, OH × OW). Then, where `.mT` transposes
# each matrix of a stack:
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
# In [pytorch/pytorch #50042](https://github.com/pytorch/pytorch/issues/50042), a depthwise weight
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
# TensorFlow stores depthwise weights as (R, S, C, multiplier). PyTorch wants
# (C × multiplier, 1, R, S), with each channel's filters side by side. It is a question of strides
# once more: `transpose` changes them, while `reshape` keeps the values in their order.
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
# The way back undoes the two steps in the opposite order. We send the cat's edge filters there and
# back. A converter tripped on these layouts in
# [AlexanderLutsenko/nobuco #2](https://github.com/AlexanderLutsenko/nobuco/issues/2).


# %%
def to_tensorflow(w, channels):
    return w.reshape(channels, -1, *w.shape[2:]).transpose(2, 3, 0, 1)


ported = to_tensorflow(edges, channels=3)
ported.shape, np.array_equal(ex.to_pytorch.use()(ported), edges)

# %% [markdown]
# ## Optional: read the model
#
# Everything that the operators did in this lesson is in these files. Click a name to open it.

# %%
from helpers.group_conv import model

browse(model)
