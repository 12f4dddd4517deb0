# %% [markdown]
# # 3. The winner that could not run
#
# Here is a model of TensorFlow on an AMD GPU in June 2019, with one small piece of a pull request
# left out. We give it two ordinary convolutions, and print the first few outputs of each.

# %%
from helpers.algorithm_search import RocmBefore, example

for kernel in (3, 5):
    x, w = example(kernel=kernel).sample()
    y = RocmBefore().conv(x, w, padding="same")
    print(f"{kernel}x{kernel} kernel:", y[0, 0, 0, :4].round(2))

# %% [markdown]
# One works. The other gives NaN and no error, although TensorFlow has tried several ways to compute
# it and picked the best. This lesson re-lives
# [tensorflow/tensorflow #29185](https://github.com/tensorflow/tensorflow/pull/29185), which brought
# convolution on **ROCm**, AMD's counterpart of NVIDIA's CUDA, to mainline TensorFlow. In about
# {minutes} minutes you will be able to:
#
# - work out how much memory a convolution algorithm borrows;
# - write the search that picks an algorithm, and keep it from running too often;
# - find and mend a cache that keeps only part of a decision;
# - follow that fix through the real diff.
#
# In **our reading**, the NaN is a bug that the pull request headed off, and not one that shipped.
# You need no GPU: the model is our own, in `helpers/algorithm_search/model/`, and the last section
# shows all of it. Coming back after a break? Select the cell that you reached, and choose
# *Run > Run All Above Selected Cell*.
# If an import fails, the first cell of notebook 00 names the cause.

# %%
from math import ceil, prod

import numpy as np

from helpers.algorithm_search import ALGORITHMS, NETWORK, AlgorithmConfig, AlgorithmConfigBefore
from helpers.algorithm_search import CostModel, Cuda, Entry, MIOpen, ProfileResult, Rocm
from helpers.algorithm_search import RocmBefore, conv_layer, convolve, example, outcome
from helpers.algorithm_search import exercises as ex, explorers, figures, questions
from helpers.kit import begin, browse, diff, progress, source, table

begin(ex, edition=3)

# %% [markdown]
# ## Part. Four ways to convolve
#
# A GPU library holds several algorithms for the same convolution. Some need **scratch**, also
# called workspace: extra memory that is used only while the algorithm runs.
#
# - **Direct** follows the definition: multiply and add.
# - **GEMM**, or general matrix multiply, copies each window into a column of a matrix, a step
#   called **im2col**. The rest is one matrix product, which is what GPUs do best.
# - **FFT**, the fast Fourier transform, turns the input and the kernels into frequencies. Its work
#   hardly grows with the kernel.
# - **Winograd** saves multiplications on 3×3 kernels. Like FFT, here it needs stride 1.
#
# Here are the first two, sliding the kernel `[1, 2, 5]` along `[3, 1, 4, 6]`.

# %%
figures.direct_and_gemm()

# %% [markdown]
# All four agree up to rounding, so we may choose by cost. Our times are **simulated**, so they are
# the same on every laptop. **Our layer** is the one that failed, `example()`.

# %%
questions.fastest

# %% tags=["slide"]
explorers.race()

# %% [markdown]
# Try a batch of 1, and then a 3×3 kernel. No algorithm wins everywhere, and the quick ones can be
# hungry.
#
# ## Part. How much scratch?
#
# An algorithm does not allocate its own scratch. The framework lends it a **buffer**, a block of
# bytes, and so has to know the size in advance.
#
# For GEMM, the buffer holds the im2col matrix. Move the window along, then see what each of the
# other sliders does to the rows and the columns.

# %% tags=["slide"]
explorers.unrolling()

# %% [markdown]
# ### Exercise. The size of the matrix
#
# How many bytes does GEMM need? It unrolls one image at a time, into the same buffer. A layer has
# the numbers `.batch`, `.channels`, `.filters` and `.itemsize` (bytes per value). It also has the
# tuples `.size`, `.kernel` and `.output`, with one entry per axis, in 2D or 3D. You will not need
# them all. (1 to 3 lines.)


# %%
def im2col_size(layer):
    """The bytes in the im2col matrix of one image. prod((2, 3)) is 6.

    One channel, size (4, 5), kernel (3, 3), output (2, 3), 4 bytes per value: 216.
    """
    return ...


ex.im2col_size.check(im2col_size)

# %% [markdown]
# ## Part. The search
#
# Real devices follow no tidy formula, so the way to choose is to try. AMD's library, **MIOpen**,
# has a function for that, called **Find**. You hand it a buffer. It times each **candidate**,
# meaning each algorithm that applies to the layer, but skips those that need more than the buffer
# holds.
#
# ### Exercise. Write Find
#
# A candidate has a `.name` and a method `.scratch_size(layer)`. `time(candidate)` runs it and gives
# the milliseconds. Time each candidate that fits, once. Return a list of
# `ProfileResult(algorithm, elapsed_ms, scratch_size)`, fastest first. (About 6 lines.)


# %%
def find(layer, candidates, available, time):
    """Results for the candidates that fit in `available` bytes, fastest first.

    With direct (0 bytes, 4.0 ms), gemm (144 bytes, 2.5 ms) and 1000 bytes available:
    [ProfileResult("gemm", 2.5, 144), ProfileResult("direct", 4.0, 0)].
    """
    return ...


ex.find.check(find)

# %% [markdown]
# Now your Find picks the winner: the lowest point that is not beyond the dashed line. Drag the
# memory down to 0, and count the changes of winner. Then try the 3D layer, with GEMM alone.

# %% tags=["slide"]
explorers.limit(ex.find.use())

# %% [markdown]
# Less memory means a slower winner, and in 3D it means no winner.
#
# ## Part. What went wrong?
#
# A search runs every candidate, so it is too slow to repeat. TensorFlow keeps the result in a
# cache. The **key** is the layer's shapes and settings, and the stored value is called a
# **config**. A **miss** searches, and stores a config. A **hit** finds one waiting. Either way, the
# real run that follows has only the config to go on.
#
# Find's winner ran well during the search, so something is lost on the way. Here is the evidence,
# with the config hidden. Which layers go wrong? Try every kernel, at both strides.

# %% tags=["slide"]
explorers.evidence()

# %% [markdown]
# ### Exercise. What did the cache lose?
#
# Write the rule. Given only the best result of Find, for any layer, say whether the real run will
# go wrong. (1 line.)


# %%
def breaks(best):
    """True if the real run gives NaN or crashes, and False if it is right.

    For our layer, best is ProfileResult("fft", 0.7, 7_798_784), and the answer is True.
    """
    return ...


ex.breaks.check(breaks)

# %% [markdown]
# Once you have your rule, follow the memory through two calls on our layer. Before a search,
# TensorFlow asks MIOpen for the **worst case**: the most that any candidate needs. Find works in a
# buffer of that size. TensorFlow then retries the winner in a second buffer, of the size that Find
# reported.

# %% tags=["slide", "cover"]
figures.two_calls(RocmBefore(), example())

# %% [markdown]
# There is the bug. One step after the retry, the config has kept only the name. GEMM then writes
# past the end of its buffer. MIOpen's FFT notices the shortage, does nothing, and reports success:
# our NaN stands for an output that was never written. Winograd needs no scratch, so a test with
# 3×3 kernels passes. So does our layer with a 1×1 kernel and stride 1: there GEMM needs none,
# because the image already is the matrix.
#
# TensorFlow has a **limit** on scratch, and refuses any request for more. If the worst case is
# refused, Find carries on with an empty buffer. Below, `outcome` runs a layer and checks the
# result.

# %%
questions.no_memory

# %%
outcome(RocmBefore(limit=0), example())

# %% [markdown]
# Why was this config ever enough? Because NVIDIA's library, **cuDNN**, can be asked how much
# scratch a *given* algorithm needs, and TensorFlow asks on every call. MIOpen had no such question.
# It told the size once, in the results of Find.
#
# ## Part. The fix
#
# Asking for the worst case would waste memory, and searching again would defeat the cache. So the
# config needs a new field. It already has two: the winner, and `algorithm_no_scratch`, where CUDA
# keeps a second choice for when memory is short.
#
# It also has an `__eq__`. Timings are noisy, so the cache can be set to wait until several searches
# give equal configs.
#
# ### Exercise. A config with a size
#
# Add a third field, `scratch_size`, which may be left unset like the others. Unset is not the same
# as 0. Then make two configs equal only if all their fields are. (About 4 lines.)


# %%
class Config:
    def __init__(self, algorithm=None, algorithm_no_scratch=None):
        self.algorithm = algorithm
        self.algorithm_no_scratch = algorithm_no_scratch

    def __eq__(self, other):
        """Config("gemm", scratch_size=648) == Config("gemm", scratch_size=144) is False."""
        return ...


ex.config.check(Config)

# %%
Config = ex.config.use()

# %% [markdown]
# ### Exercise. Cache the whole decision
#
# `RocmBefore` is the class from the first cell. Its `remember` turns the best result of Find into a
# config. Its `scratch_size` says how many bytes the real run gets, for the convolution described by
# `call`. Use your `Config` to mend the two, leaving `algorithm_no_scratch` unset. Each real run
# should get exactly the scratch that Find reported for its layer, and a hit should not search.
# (2 lines.)


# %%
class Fixed(RocmBefore):
    def remember(self, best):
        """The config to store, given a result such as ProfileResult("fft", 0.7, 7_798_784)."""
        return ...

    def scratch_size(self, call, config):
        """The bytes for a real run. For the config above, 7_798_784."""
        return ...


ex.fixed.check(Fixed)

# %% [markdown]
# Here are the same two calls, with your Find and your fix, and then the outcome.

# %%
Fixed, library = ex.fixed.use(), MIOpen(find=ex.find.use())
display(figures.two_calls(Fixed(library=library), example()))
print(outcome(Fixed(library=library), example()))

# %% [markdown]
# ## Part. The price of a full key
#
# The stored size is right only for the layer that it was found for, so the key has to hold every
# shape.

# %%
questions.new_sizes

# %%
crops = np.random.default_rng(0).integers(21, 33, size=(40, 2))
figures.running_time({"random crops": crops, "always 28x28": [(28, 28)] * 40})

# %% [markdown]
# A PyTorch user with random image sizes reported this kind of slowdown
# ([pytorch/pytorch #2759](https://github.com/pytorch/pytorch/issues/2759)).
#
# ### Exercise. Fewer shapes
#
# A training run has 1,000 batches, each cropped to a random height and width from 17 to 48. It
# takes 8.7 simulated seconds. You may pad each batch with zeros, to any larger size. Choose sizes
# that bring the run, searches included, within 1.5 seconds. (1 or 2 lines.)


# %%
def padded(height, width):
    """The (height, width) to pad a batch to, as ints. ceil(2.1) is 3.

    padded(19, 41) could be (19, 41) or (20, 48), but not (16, 48).
    """
    return ...


ex.padded.check(padded)

# %%
figures.padding(ex.padded.use())

# %% [markdown]
# ## Part. The change
#
# The pull request made your fix. Here it is in our model, where `@dataclass` writes the `__eq__`.

# %% tags=["slide"]
display(diff(AlgorithmConfigBefore, AlgorithmConfig), diff(RocmBefore, Rocm))

# %% [markdown]
# The real change, by whchung, was merged on 27 June 2019. Its description says that MIOpen does its
# own search and returns a scratch size, which the config must therefore track.
#
# It was the third try. [#20708](https://github.com/tensorflow/tensorflow/pull/20708) had put a size
# in the record of the algorithm itself, and a later commit moved it out.
# [#26018](https://github.com/tensorflow/tensorflow/pull/26018) proposed that place again, and was
# closed. AMD's own fork already ran these convolutions in 2018.
#
# ## Part. Read the real change
#
# [The diff](https://github.com/tensorflow/tensorflow/compare/02a851b0920ace06374be7fcfc1521edf2912e5a...5d9766b7f729a2330ddc958d4efc717c03cef23b)
# touches 12 files, and adds no test. `dnn.h` and `rocm_dnn.cc` matter most, and come last.

# %% tags=["slide"]
figures.real_diff()

# %% [markdown]
# Four stops. With no network, the notes alone will do, and you can guess at the question after them.
#
# 1. [The config, in `dnn.h`](https://github.com/tensorflow/tensorflow/blob/5d9766b7f729a2330ddc958d4efc717c03cef23b/tensorflow/stream_executor/dnn.h#L819-L867).
#    This is {ex.config}. Find the new field (line 866), and the third term of equality (856).
# 2. [The new branch, in `conv_ops.cc`](https://github.com/tensorflow/tensorflow/blob/5d9766b7f729a2330ddc958d4efc717c03cef23b/tensorflow/core/kernels/conv_ops.cc#L1071-L1103).
#    You will look in vain for a search. **An empty config means "search"**: on a miss, line 1079
#    runs the convolution with no algorithm named. Lines 1085 and 1086 are your `remember`, and 1102
#    is the real run.
# 3. [The search, in `rocm_dnn.cc`](https://github.com/tensorflow/tensorflow/blob/5d9766b7f729a2330ddc958d4efc717c03cef23b/tensorflow/stream_executor/rocm/rocm_dnn.cc#L2618-L2731).
#    The diff does not show this. Line 2621 notices the empty config. Then come the worst case
#    (2634), Find (2671) and the winner's size (2731).
# 4. [The other branch](https://github.com/tensorflow/tensorflow/blob/5d9766b7f729a2330ddc958d4efc717c03cef23b/tensorflow/stream_executor/rocm/rocm_dnn.cc#L2732-L2754),
#    for a config that names an algorithm. Line 2735 is your `scratch_size`. Before, nothing here
#    set the size.
#
# | Ours | Theirs |
# |:--|:--|
# | `Config`, `__eq__` | `AlgorithmConfig`, `operator==` |
# | `conv`, and its cache | `LaunchConv2DOp`, `AutoTuneConv` |
# | `prepare`, in `rocm.py` | `DoPrepareForConvolution` (stops 3 and 4) |
# | `find` | `miopenFindConvolutionForwardAlgorithm` |
# | `best` | `best_result` |
#
# Three habits of C++ may trip you. Lines that start with `#` are not comments: they choose whether
# the CUDA half or the ROCm half is compiled. `absl::optional` is a value or nothing, like `None`,
# and a `*` in front takes the value out. And a number declared without a value (line 2619) holds
# garbage, where our model uses 0.
#
# The key, the cache and the search of stop 3 were there before. The algorithms are inside MIOpen.
# [#29172](https://github.com/tensorflow/tensorflow/pull/29172) had prepared the GPU code that these
# convolutions lean on.

# %%
questions.stated_reason

# %% [markdown]
# Our model also takes an empty config to mean "search". So a class that remembers nothing is always
# right. See what it pays: the miss searches, and then every real run searches again.


# %%
class Forgetful(Rocm):
    def remember(self, best):
        return AlgorithmConfig()


tf = Forgetful()
for _ in range(3):  # a plan is a call with the arithmetic left out
    print(tf.plan(example()), "searches so far:", tf.searches)

# %% [markdown]
# ## Part. Against the real thing
#
# We have no AMD GPU, but others have published what Find told them: a user in
# [April 2019](https://github.com/ROCm/MIOpen/issues/87), for the first layer below, and AMD, with
# [a later MIOpen](https://github.com/ROCm/MIOpen/blob/01b6a315612a5dc4897c83ca3129bb861dda234f/src/kernels/gfx906_60.HIP.fdb.txt).
# Here are their **recorded** figures beside ours. We chose layers that show where we differ, too.

# %%
figures.against_real_gpus()

# %% [markdown]
# Your formula for GEMM is right to the byte, and so is ours for FFT going forward. But a real
# gradient has its own size, and a real direct algorithm sometimes needs scratch: good reasons to
# store what the library says. Our times are invented, and put GEMM ahead of direct where the GPU
# did not.
#
# `RocmBefore` is no real commit: before the pull request, mainline had no ROCm path for these
# convolutions. And we raise errors where a GPU would write out of bounds.
#
# ## Part. Review this patch
#
# A dashboard reads timing logs, which arrive in chunks of lines. Only the very first line is a
# header. The old reader searches that header again for every chunk, and a colleague's patch
# remembers the answer. The tests pass. Would you approve?

# %% tags=["slide"]
from helpers.algorithm_search.review import CachedReader, Layout, Reader, find_layout

display(source(Layout, find_layout), diff(Reader, CachedReader))

# %% [markdown]
# ### Exercise. Expose the patch
#
# Give a list of chunks that, fed in order to one `CachedReader()`, get a different answer than the
# old code gives. (1 line.)

# %%
# With [["host,time_ms", "a,5", "b,7"]], a single chunk, both versions give [5.0, 7.0].
chunks = ...

ex.review.check(chunks)

# %% [markdown]
# ## Take it to work
#
# **Cache the whole decision, including what cannot be asked for again.** When a patch stores the
# result of a search, ask:
#
# 1. What did the search return, and which parts are dropped? Can each of those be had again?
# 2. Does a default, such as 0, stand in for "not known"?
# 3. Does a new field reach equality, and every other place that lists the fields?
# 4. What did the search depend on that is not in the key? What happens when that changes?
# 5. Does a test use the stored value, with a winner that needs the dropped part?
#
# PyTorch runs the same kind of search when you set `torch.backends.cudnn.benchmark = True`, which
# is why the first step is then slow. Its MIOpen code made the same choice as you: it keeps the
# sizes, in `fwd_wssizes`, beside the algorithms. [Lesson 2](02_group_conv.ipynb) shows what happens
# when a search is not repeated for a new shape.

# %%
progress(ex)

# %% [markdown]
# ## Optional: your own code
#
# How much scratch would your layers want? `figures.survey` takes them by name. Here are four of the
# kinds found in image and video networks, under a limit of 100 MB.

# %%
mine = {
    "stem": conv_layer(batch=32, channels=3, size=(224, 224), filters=64, kernel=7, stride=2),
    "block": conv_layer(batch=32, channels=64, size=(56, 56), filters=64, kernel=3, padding=1),
    "squeeze": conv_layer(batch=32, channels=256, size=(56, 56), filters=64, kernel=1),
    "video": conv_layer(channels=64, size=(16, 56, 56), filters=64, kernel=3, padding=1),
    # your layers here
}
figures.survey(mine, limit=100_000_000)

# %% [markdown]
# The video layer has nothing that fits. For `block` and `squeeze`, our FFT is over the limit.
# (MIOpen's took only 5×5 kernels.) Your GPU's library has other algorithms, so take this as a list
# of layers to watch, and then measure. For 1×1 kernels, GEMM takes shortcuts that your formula does
# not know, hence the 0 for `squeeze`.
#
# A PyTorch layer does not know the size of its input until it runs. So `layers_of` runs the model
# once, and notes each convolution as it is called. A **hook**, which is a function that PyTorch
# calls on the way into or out of a module, tells it which layer is running. Afterwards the weights
# and batch-norm statistics are put back as they were. Here is the part that does the noting.

# %%
from helpers.algorithm_search import pytorch

source(pytorch.convolutions)

# %% [markdown]
# **Your turn.** Put in your own model, and an input of the size that you train on. Without PyTorch,
# this cell shows a recording.

# %% tags=["varies"]
from helpers.algorithm_search.pytorch import layers_of, recorded_layers

try:
    import torch
    from torch import nn
except ImportError:
    found = recorded_layers()
else:
    net = nn.Sequential(  # your model here
        nn.Conv2d(3, 32, 7, stride=2, padding=3),
        nn.MaxPool2d(2),
        nn.Conv2d(32, 96, 5, padding="same"),
        nn.Conv2d(96, 96, 3, padding=1, groups=96),
        nn.Conv2d(96, 64, 1),
    )
    found = layers_of(net, torch.zeros(4, 3, 128, 128))
figures.survey(found, limit=20_000_000)

# %% [markdown]
# ## Optional: inside the four algorithms
#
# In code, GEMM is a few lines. `carve` lays an array out inside the borrowed buffer, and raises a
# `MemoryFault` if it does not fit.

# %%
from helpers.algorithm_search.model.gemm import gemm

source(gemm)

# %% [markdown]
# FFT and Winograd save multiplications. FFT pads every kernel to the input's size and turns
# both into frequencies, all kept in scratch. Convolving is then one multiplication per frequency.
# Winograd applies a fixed recipe to a few values at a time. A GPU can hold those few inside its
# cores, so it needs no scratch.

# %%
figures.fft_and_winograd()

# %% [markdown]
# Do they agree on a whole layer? Keywords change `example()`, and `sample()` gives random inputs
# and weights for it.

# %% tags=["varies"]
from helpers.conv import conv

x, w = example(kernel=3).sample()
exact = conv(x.astype(np.float64), w.astype(np.float64))
for name in ALGORITHMS:
    error = np.abs(convolve(x, w, algorithm=name) - exact).max()
    print(f"{name:>8}: largest error {error:.1e}")

# %% [markdown]
# They do, up to float32 rounding. As for time, our invented device does 100 million multiplications
# per millisecond, or a third of that for direct, and fills 20 MB of scratch per millisecond.

# %%
questions.hungriest

# %%
figures.survey({"one image": example(batch=1)})

# %% [markdown]
# Where do our sizes come from? This table is no test: it spells out the formulas and constants that
# we read in the source of TensorFlow and of MIOpen 1.8.1. For FFT, a *plane* is one channel of one
# image or filter: our layer has 16×16 + 32×16 = 768, and MIOpen adds 128. MIOpen lists the
# frequencies in a plane as three constants, which our model works out.

# %%
figures.against_the_source()

# %% [markdown]
# Real algorithms suit other layers than ours: MIOpen's FFT took only 5×5 kernels, on four image
# sizes. We use MIOpen's sizes for CUDA too. And NumPy needs temporary arrays besides the scratch,
# even for Winograd.
#
# ## Optional: when memory is short
#
# TensorFlow's limit applies to each single request for scratch. By default it is 4 GiB, or 2³²
# bytes. Our layer is nowhere near it, as your formula shows.

# %%
im2col_size = ex.im2col_size.use()
im2col_size(example())

# %% [markdown]
# But `NETWORK` holds the seven layers of a small network for 3D scans. In 3D, AMD's library had
# only GEMM, so there is nothing to fall back on.
#
# ### Exercise. Which layer will not run?
#
# Given a dictionary of layers by name, list the names of those whose GEMM scratch would be refused.
# Use your `im2col_size`. (1 to 4 lines.)


# %%
def too_big(layers, limit):
    """The names of the layers that need more than `limit` bytes for GEMM.

    If "a" needs 648 bytes and "b" needs 144, a limit of 500 gives ["a"].
    """
    return ...


ex.too_big.check(too_big)

# %%
figures.network(ex.too_big.use()(NETWORK, 2**32))

# %% [markdown]
# The culprit has only two filters, and its input takes 0.17 GiB. But a 3×3×3 kernel copies each
# value 27 times. In 2019, a real 3D benchmark that wanted 5 GB could not be run
# ([ROCm/tensorflow-upstream #467](https://github.com/ROCm/tensorflow-upstream/pull/467)).
#
# (3D did not yet work at our pull request's own commit. The part of TensorFlow that calls MIOpen
# still aborted on it, until a later commit, `1e24623`.)
#
# The limit shapes the search too. TensorFlow requests the worst case, once, and then calls Find
# with whatever it got.

# %%
questions.middling_limit

# %%
algorithm, _ = Rocm(limit=4_000_000).plan(example())
algorithm

# %% [markdown]
# The search gets the worst case or nothing, so a limit between two needs shuts out both.
#
# One thing that the search depended on is not in the key at all: how much memory was free.

# %%
questions.memory_shrinks

# %%
rows = []
for platform, tf in {"CUDA": Cuda(), "ROCm": Fixed()}.items():
    rows.append((platform, "plenty", outcome(tf, example())))
    tf.free = 2_000_000
    rows.append((platform, "2 MB", outcome(tf, example())))
table(["Platform", "Free memory", "Outcome"], rows)

# %% [markdown]
# Could ROCm keep a fallback too? Not always. In an
# [earlier thread](https://github.com/tensorflow/tensorflow/pull/20708), a MIOpen developer says that
# some convolutions have no algorithm that works without scratch. You met one in 3D.
#
# ## Optional: could we do without the field?
#
# Here is the class with the bug, and three layers whose winners work or fail in their own ways.

# %%
source(RocmBefore)

# %%
layers = {"3x3": example(kernel=3), "5x5": example(), "5x5, stride 2": example(stride=2)}
table(["Layer", "Outcome"], [(name, outcome(RocmBefore(), each)) for name, each in layers.items()])

# %% [markdown]
# Can we manage without storing the size? Here are three tempting ways. The first is the bug.

# %%
from helpers.algorithm_search.repairs import AssumeZero, SearchAgain, WorstCase

source(AssumeZero, WorstCase, SearchAgain)

# %% [markdown]
# At first sight, the worst case looks perfect. Set the batch to 1, and then the limit to 4 MB.

# %%
explorers.repairs()

# %% [markdown]
# Assuming 0 is right only when the winner happens to need no scratch. Searching again defeats the
# cache. The worst case wastes memory, and can be refused even when the winner needs none.
#
# On 8 July 2019, MIOpen 2.0 added a fourth way: asking for one algorithm's scratch.
#
# ## Optional: more about keys
#
# Why not shorten the key? As in [lesson 1](01_caching_pitfalls.ipynb), a stored value is
# right only while everything it came from is unchanged. The inherited method `key` returns the
# whole layer. Suppose that someone tidies it, and returns a copy with the stride blanked out.


# %%
class NoStride(Fixed):
    def key(self, layer):
        return layer._replace(stride=None)


tf = NoStride()
table(["Stride", "Outcome"], [(s, outcome(tf, example(stride=s))) for s in [4, 4]])

# %% [markdown]
# ### Exercise. Overflow the buffer
#
# Give strides that, in place of `[4, 4]` above, make a call end in a `MemoryFault`. (2 numbers.)

# %%
# With [4, 4], GEMM gets the 78,400 bytes that it needs both times.
strides = ...

ex.strides.check(strides)

# %% [markdown]
# A crash is only one of the ways in which a short key can hurt. Here two layers differ in one
# field, which the key has lost. Try each field in both orders, and look for the harm that no test
# of the output would catch.

# %%
explorers.short_key()

# %% [markdown]
# Training needs three convolutions for each layer, called **directions**: for the output, for the
# input's gradient and for the filters' gradient. All three have the same key. Yet the pull
# request's search went into six places, three in 2D and three in 3D, each with a cache of its own.

# %%
questions.shared_cache

# %%
tf = Rocm()
directions = ["forward", "backward_data", "backward_filter"]
table(["Direction", "Winner", "Scratch bytes"], [(d, *tf.plan(example(), d)) for d in directions])

# %% [markdown]
# MIOpen's FFT cannot compute the filters' gradient. Separate caches are a way to put the direction
# in the key. (Our model's two gradients ask for the winner's scratch, but are always computed in
# the same way.)
#
# ## Optional: on your machine
#
# The clock is an argument, so the same search can time real NumPy on your processor. Run this a few
# times. Does your machine agree with our invented device? Does it agree with itself?

# %% tags=["varies"]
from helpers.algorithm_search import wall_clock

timed = Fixed(library=library, clock=wall_clock)
print(outcome(timed, example()))
figures.timings(timed, example())

# %% [markdown]
# ## Optional: a close race
#
# Real timings are noisy, and Find times each candidate once. By default, TensorFlow takes the first
# winner as final. But its cache, `AutoTuneMap`, can hold a vote. Each key has an entry with a
# **score**, and lookups miss until that score reaches a **threshold**.
#
# ### Exercise. The score rule
#
# An `Entry` has `.config`, `.score` and `.searches`. With no entry, a search makes one, with score
# 1 and 1 search. Otherwise it adds 1 to the searches, and moves the score up by 1 if it chose an
# equal config, or down by 1 if not. The entry keeps its own config. Return a new `Entry`, or `None`
# once the score is 0. (About 6 lines.)


# %%
def vote(entry, config):
    """The entry, or None, after one more search has chosen `config`.

    vote(Entry("A", score=2, searches=2), "B") is Entry("A", score=1, searches=3).
    """
    return ...


ex.vote.check(vote)

# %% [markdown]
# With a batch of 2, GEMM and FFT are close. Raise the threshold, and see what it buys and what it
# costs.

# %%
explorers.close_race(ex.vote.use())

# %% [markdown]
# A slightly slower winner does little harm. But each algorithm adds in its own order, so it rounds
# in its own way. Here are two processes with the same code and data, and different luck in the
# search.

# %% tags=["varies"]
x, w = example(batch=2).sample()
outputs = []
for seed in (5, 6):
    tf = Fixed(clock=CostModel(noise=0.2, seed=seed))
    outputs.append(tf.conv(x, w, padding="same"))
    print(f"{tf.log[-1].algorithm:>4}: first output {outputs[-1].flat[0]:.7f}")
print(f"{np.mean(outputs[0] != outputs[1]):.0%} of the outputs differ")

# %% [markdown]
# That is one way for two runs with the same random seed to drift apart, as a user suspected in
# [pytorch/pytorch #6351](https://github.com/pytorch/pytorch/issues/6351). The gap is not always in the
# last digit. This kernel only copies its input, but Winograd first adds each value to a neighbour.

# %%
spiky = np.float32([[[[1, 1, 1e8, 1], [0, 0, 0, 0], [0, 0, 0, 0]]]])
identity = np.float32([[[[1, 0, 0], [0, 0, 0], [0, 0, 0]]]])
for name in ("direct", "winograd"):
    print(f"{name:>8}:", convolve(spiky, identity, algorithm=name).ravel())

# %% [markdown]
# ## Optional: read the model
#
# The search, the cache and the fix are in these files. Click a name to open it.

# %%
from helpers.algorithm_search import model

browse(model)
