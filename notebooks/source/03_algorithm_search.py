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
# convolution to **ROCm**, AMD's counterpart of NVIDIA's CUDA. In about an hour you will be able to:
#
# - say how four convolution algorithms trade time for memory;
# - work out from a layer's shape whether it will fit;
# - write the search that picks an algorithm, and the record that remembers it;
# - spot a cache that keeps only part of a decision.
#
# In **our reading**, the NaN is a bug that the pull request headed off, and not one that shipped. You
# need no GPU: the model is our own, in NumPy, and nothing here was measured on one.

# %%
import numpy as np

from helpers.algorithm_search import exercises as ex, explorers, figures, questions
from helpers.kit import diff, progress, source, table

# %% [markdown]
# ## Part 1. Four ways to convolve (11 minutes)
#
# A GPU library holds several algorithms for the same convolution. Here are four, each sliding the
# kernel `[1, 2, 5]` along `[3, 1, 4, 6]`. Some need **scratch**, also called workspace: extra memory
# that is used only while the algorithm runs.
#
# **Direct** follows the definition: multiply and add. **GEMM**, short for general matrix multiply,
# first **unrolls** the input, copying each window into a column of a matrix, a step called
# **im2col**. The rest is one matrix product, which is what GPUs do best.

# %%
figures.direct_and_gemm()

# %% [markdown]
# The other two save multiplications, and here both need stride 1. You need not follow their sums.
#
# **FFT**, the fast Fourier transform, pads every kernel to the size of the input and turns both into
# frequencies, all kept in scratch. Convolving is then one multiplication per frequency.
# **Winograd**, for 3×3 kernels, applies a fixed recipe to a few values at a time. A GPU can hold
# those few inside its cores, so it needs no scratch.

# %%
figures.fft_and_winograd()

# %% [markdown]
# Do they agree on a whole layer? Throughout the lesson, **our layer** is `example()`: a batch of 16
# images of 28×28 with 16 channels, under 32 filters of 5×5, with padding that keeps the size.
# Keywords change it, and `sample()` gives random inputs and weights for it.

# %% tags=["varies"]
from helpers.algorithm_search import ALGORITHMS, convolve
from helpers.conv import conv

x, w = example(kernel=3).sample()
exact = conv(x.astype(np.float64), w.astype(np.float64))
for name in ALGORITHMS:
    error = np.abs(convolve(x, w, algorithm=name) - exact).max()
    print(f"{name:>8}: largest error {error:.1e}")

# %% [markdown]
# They agree up to float32 rounding, so we may choose by cost: time and scratch.
#
# Our times are **simulated**, so they are the same on every laptop. An invented device does 100
# million multiplications per millisecond, or a third of that for direct, and fills 20 MB of scratch
# per millisecond.

# %%
questions.fastest

# %%
questions.hungriest

# %% [markdown]
# Check the first answer here, and set the batch to 1 for the second. Who wins now? And with a 3×3
# kernel?

# %%
explorers.race()

# %% [markdown]
# ## Part 2. How much scratch? (7 minutes)
#
# No algorithm wins everywhere, and the quick ones can be hungry. An algorithm does not allocate its
# own scratch. The framework lends it a **buffer**, a block of bytes, and so has to know the size in
# advance.
#
# For GEMM, the buffer holds the im2col matrix. Move the window along, then see what each of the
# other sliders does to the rows and the columns.

# %%
explorers.unrolling()

# %% [markdown]
# ### Exercise 1. The size of the matrix
#
# How many bytes does GEMM need? It unrolls one image at a time, into the same buffer. A layer has
# the numbers `.batch`, `.channels`, `.filters` and `.itemsize` (bytes per value). It also has the
# tuples `.size`, `.kernel` and `.output`, with one entry per axis, in 2D or 3D. You will not need
# them all. (1 to 3 lines.)

# %%
from math import prod


def im2col_size(layer):
    """The bytes in the im2col matrix of one image. prod((2, 3)) is 6.

    One channel, size (4, 5), kernel (3, 3), output (2, 3), 4 bytes per value: 216.
    """
    return ...


ex.im2col_size.check(im2col_size)

# %%
im2col_size = ex.im2col_size.use()
im2col_size(example())

# %% [markdown]
# TensorFlow sets a **limit** on scratch, and refuses any single request for more. By default it is
# 4 GiB, or 2³² bytes. Our layer is nowhere near it. But `NETWORK` holds the seven layers of a small
# network for 3D scans. In 3D, AMD's library had only GEMM, so there is nothing to fall back on.
#
# ### Exercise 2. Which layer will not run?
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
from helpers.algorithm_search import NETWORK

figures.network(ex.too_big.use()(NETWORK, 2**32))

# %% [markdown]
# The culprit has only two filters, and its input takes 0.17 GiB. But a 3×3×3 kernel copies each
# value 27 times. In 2019, a real 3D benchmark that wanted 5 GB could not be run
# ([ROCm/tensorflow-upstream #467](https://github.com/ROCm/tensorflow-upstream/pull/467)).
#
# ## Part 3. The search (9 minutes)
#
# Real devices follow no tidy formula, so the way to choose is to try. AMD's library, **MIOpen**, has
# a function for that, called **Find**. You hand it a buffer. It times each **candidate**, meaning
# each algorithm that applies to the layer, but skips those that need more than the buffer holds.
#
# ### Exercise 3. Write Find
#
# A candidate has a `.name` and a method `.scratch_size(layer)`. `time(candidate)` runs it and gives
# the milliseconds. Time each candidate that fits, once. Return a list of
# `ProfileResult(algorithm, elapsed_ms, scratch_size)`, fastest first. (About 6 lines.)

# %%
from helpers.algorithm_search import ProfileResult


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

# %%
explorers.limit(ex.find.use())

# %% [markdown]
# Less memory means a slower winner, and in 3D it means no winner.
#
# How large a buffer should TensorFlow hand to Find? MIOpen answers one question about sizes,
# `get_workspace_size`. It takes no algorithm, and gives the **worst case**: the most that any
# candidate needs. TensorFlow requests that much, once, and then calls Find with whatever it got.

# %%
questions.middling_limit

# %%
from helpers.algorithm_search import MIOpen

library = MIOpen(find=ex.find.use())
tf = RocmBefore(library=library, limit=4_000_000)
algorithm, _ = tf.plan(example())  # a call with the arithmetic left out
algorithm

# %% [markdown]
# The search gets the worst case or nothing, so a limit between two needs shuts out both.
#
# ## Part 4. Remember the winner (10 minutes)
#
# A search runs every candidate, so it is too slow to repeat. TensorFlow keeps the result in a cache.
# The **key** is the layer's shapes and settings, and the stored value is called a **config**. A
# **miss** searches, and stores a config. A **hit** finds one waiting. Either way, the real run that
# follows has only the config to go on.
#
# Here is the class from the first cell, which inherits all of that. `remember` turns the best result of
# Find into a config. `scratch_size` says how many bytes the real run gets, for the convolution
# described by `call`.

# %%
source(RocmBefore)

# %% [markdown]
# Follow the memory through two calls on our layer. Find works in a buffer of the worst-case size.
# TensorFlow then retries the winner in a second buffer, of the size that Find reported. So at that
# moment it knows the right size, and the winner works.

# %%
figures.two_calls(RocmBefore(library=library), example())

# %% [markdown]
# There is the bug. One step later, the config has kept only the name. What happens next
# depends on the winner. `outcome` runs a layer, and compares the result with `conv`.

# %%
from helpers.algorithm_search import outcome

layers = {"3x3": example(kernel=3), "5x5": example(), "5x5, stride 2": example(stride=2)}
table(["Layer", "Outcome"], [(name, outcome(RocmBefore(), each)) for name, each in layers.items()])

# %% [markdown]
# Winograd needs no scratch, so a test with 3×3 kernels passes. GEMM writes past the end of its
# buffer. MIOpen's FFT notices the shortage, does nothing, and reports success. Our NaN stands for
# an output that was never written.

# %%
questions.no_memory

# %%
outcome(RocmBefore(limit=0), example())

# %% [markdown]
# So why was this config ever enough? Because NVIDIA's library, **cuDNN**, can be asked how much
# scratch a *given* algorithm needs. On CUDA, TensorFlow times the algorithms itself, and asks for
# the winner's size on every call. MIOpen had no such question. It told the size once, in the results
# of Find.
#
# Can we manage without storing it? Here are three tempting ways. The first is what we have now.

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
# ## Part 5. The fix (6 minutes)
#
# So the config needs a new field, for the size. It already has two: the winner, and
# `algorithm_no_scratch`, where CUDA keeps a second choice for when memory is short.
#
# It also has an `__eq__`. Timings are noisy, so the cache can be set to wait until several searches
# give equal configs.
#
# ### Exercise 4. A config with a size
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
print("unset equals 0:", Config("direct") == Config("direct", scratch_size=0))

# %% [markdown]
# ### Exercise 5. Cache the whole decision
#
# Use your `Config` to mend the two methods. Each real run should get exactly the scratch that Find
# reported for its layer, and a hit should not search. (2 lines.)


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
# Here are the same two calls and the same three layers, with your Find and your fix.

# %%
Fixed = ex.fixed.use()
figures.two_calls(Fixed(library=library), example())

# %%
tf = Fixed(library=library)
table(["Layer", "Outcome"], [(name, outcome(tf, each)) for name, each in layers.items()])

# %% [markdown]
# ## Part 6. What the key holds, and what it does not (10 minutes)
#
# The config is now complete. But as in [lesson 1](01_caching_pitfalls.ipynb), a stored value is right
# only while everything it came from is unchanged. The inherited method `key` returns the whole
# layer. Suppose that someone tidies it, and returns a copy with the stride blanked out.


# %%
class NoStride(Fixed):
    def key(self, layer):
        return layer._replace(stride=None)


tf = NoStride()
table(["Stride", "Outcome"], [(s, outcome(tf, example(stride=s))) for s in [4, 4]])

# %% [markdown]
# ### Exercise 6. Overflow the buffer
#
# Give strides that, in place of `[4, 4]` above, make a call end in a `MemoryFault`. (2 numbers.)

# %%
# With [4, 4], GEMM gets the 78,400 bytes that it needs both times.
strides = ...

ex.strides.check(strides)

# %% [markdown]
# So the key needs every field, and that has a price too.

# %%
questions.new_sizes

# %%
crops = np.random.default_rng(0).integers(21, 33, size=(40, 2))
padded = (crops + 7) // 8 * 8
figures.running_time(
    {"random crops": crops, "padded to a multiple of 8": padded, "always 28x28": [(28, 28)] * 40}
)

# %% [markdown]
# The padded images take more arithmetic, and still finish far sooner, because they make only four
# keys. A PyTorch user with random image sizes reported this kind of slowdown
# ([pytorch/pytorch #2759](https://github.com/pytorch/pytorch/issues/2759)).
#
# One thing that the search depended on is not in the key at all: how much memory was free.

# %%
questions.memory_shrinks

# %%
from helpers.algorithm_search import Cuda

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
# ## Part 7. The change (2 minutes)
#
# The pull request made your fix. Here it is in our model, where `@dataclass` writes the `__eq__`.

# %%
from helpers.algorithm_search import AlgorithmConfig, AlgorithmConfigBefore, Rocm

display(diff(AlgorithmConfigBefore, AlgorithmConfig), diff(RocmBefore, Rocm))

# %% [markdown]
# The real change, by whchung, was merged on 27 June 2019 as `5d9766b`. It added 164 lines to 12 files
# and removed 44, giving six convolution routines a ROCm branch. Its description says
# that MIOpen does its own search and returns a scratch size,
# which the config must therefore track. A reviewer asked how CUDA differs, and was told of the
# question that only cuDNN could answer.
#
# What happened next? 3D did not yet work at the merge commit: the part of TensorFlow that calls
# MIOpen still aborted on it, until a later commit, `1e24623`. And on 8 July, MIOpen 2.0 added a way
# to ask for one algorithm's scratch.
#
# ## Part 8. Against the real thing (2 minutes)
#
# We have no GPU recordings. What we can do is compare the model with formulas and constants that we
# read in the source of TensorFlow and of MIOpen 1.8.1. For FFT, a *plane* is one channel of one
# image or filter: our layer has 16×16 + 32×16 = 768, and MIOpen adds 128. MIOpen lists the
# frequencies in a plane as three constants, which our model works out.

# %%
figures.against_the_source()

# %% [markdown]
# Our model simplifies in these ways:
#
# - **The failure is our reading.** Before the pull request these convolutions had no ROCm path, so we
#   do not claim that any user met the NaN. TensorFlow left the size unassigned; we use 0.
# - **Times are invented**, and real rankings differ. Real algorithms also suit other layers than
#   ours: MIOpen's FFT took only 5×5 kernels, on four image sizes.
# - **Scratch sizes are MIOpen's**, on both platforms. NumPy needs temporary arrays besides, even for
#   Winograd.
# - **We raise errors** where a GPU would write out of bounds, or TensorFlow would abort.
#
# ## Part 9. Review this patch (5 minutes)
#
# A dashboard reads timing logs, which arrive in chunks of lines. Only the very first line is a
# header. The old reader searches that header again for every chunk, and a colleague's patch
# remembers the answer. The tests pass. Would you approve?

# %%
from helpers.algorithm_search.review import CachedReader, Layout, Reader, find_layout

display(source(Layout, find_layout), diff(Reader, CachedReader))

# %% [markdown]
# ### Exercise 7. Expose the patch
#
# Give a list of chunks that, fed in order to one `CachedReader()`, get a different answer than the
# old code gives. (1 line.)

# %%
# With [["host,time_ms", "a,5", "b,7"]], a single chunk, both versions give [5.0, 7.0].
chunks = ...

ex.review.check(chunks)

# %% [markdown]
# ## Take it to work (2 minutes)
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
# PyTorch runs the same kind of search when you set `torch.backends.cudnn.benchmark = True`, which is
# why the first step is then slow. Its MIOpen code made the same choice as you: it keeps the sizes, in
# `fwd_wssizes`, beside the algorithms. [Lesson 2](02_group_conv.ipynb) shows what happens when a
# search is not repeated for a new shape.

# %%
progress(ex)

# %% [markdown]
# ## Optional: more about keys (6 minutes)
#
# A crash is only one of the ways in which a short key can hurt. Here two layers differ in one field,
# which the key has lost. Try each field in both orders, and look for the harm that no test of the
# output would catch.

# %%
explorers.short_key()

# %% [markdown]
# Training needs three convolutions for each layer, called **directions**: for the output, for the
# input's gradient and for the filters' gradient. All three have the same key. Yet the pull request's
# search went into six places, three in 2D and three in 3D, each with a cache of its own.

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
# ## Optional: on your machine (3 minutes)
#
# The clock is an argument, so the same search can time real NumPy on your processor. Run this a few
# times. Does your machine agree with our invented device? Does it agree with itself?

# %% tags=["varies"]
from helpers.algorithm_search import wall_clock

timed = Fixed(library=library, clock=wall_clock)
print(outcome(timed, example()))
figures.timings(timed, example())

# %% [markdown]
# ## Optional: a close race (10 minutes)
#
# Real timings are noisy, and Find times each candidate once. By default, TensorFlow takes the first
# winner as final. But its cache, `AutoTuneMap`, can hold a vote. Each key has an entry with a
# **score**, and lookups miss until that score reaches a **threshold**.
#
# ### Exercise 8. The score rule
#
# An `Entry` has `.config`, `.score` and `.searches`. With no entry, a search makes one, with score 1
# and 1 search. Otherwise it adds 1 to the searches, and moves the score up by 1 if it chose an equal
# config, or down by 1 if not. Return a new `Entry`, or `None` once the score is 0. (About 6 lines.)

# %%
from helpers.algorithm_search import Entry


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
# A slightly slower winner does little harm. But each algorithm adds in its own order, so it rounds in
# its own way. Here are two processes with the same code and data, and different luck in the search.

# %% tags=["varies"]
from helpers.algorithm_search import CostModel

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
