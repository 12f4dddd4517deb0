# %% [markdown]
# # 3. Algorithm search: the winner that could not run
#
# Here is a small NumPy imitation of TensorFlow, as it might have run on an AMD GPU in June 2019. We
# have left out one piece of a pull request. We give it two ordinary convolution layers, named
# `audio` and `blur`, and look at the first few outputs of each.

# %% tags=["cover"]
from helpers.algorithm_search import LAYERS, RocmBefore, figures, recorded_clock

tf = RocmBefore(clock=recorded_clock)  # our faulty TensorFlow
outputs = {}
for name in ("audio", "blur"):
    x, w = LAYERS[name].sample()  # a random input, and random weights
    outputs[name] = tf.conv(x, w)
figures.outputs(outputs)

# %% [markdown]
# The first layer works. The second gives NaN, "not a number", and raises no error.
#
# There are several ways to compute a convolution, and none is always the fastest. So TensorFlow
# races them, once for each layer, and remembers the winner for next time. But a race finds out more
# than who won. Our faulty TensorFlow keeps only a part of the result, and later needs the rest.
# This lesson is about finding the part that was lost, and why it could not be had again.
#
# We follow [tensorflow/tensorflow #29185](https://github.com/tensorflow/tensorflow/pull/29185), the
# pull request that let TensorFlow convolve on AMD's GPUs. **The NaN never shipped.** The pull
# request brought the feature and the missing piece together. We take the piece out to see why it
# had to be there. What would then have gone wrong is **our reading** of the source: we ran nothing on a
# GPU. In about {minutes} minutes you will be able to:
#
# - work out how much memory a convolution algorithm has to borrow;
# - write the search that picks an algorithm;
# - find and mend a cache that keeps only part of a decision;
# - point to that fix in the real pull request.
#
# You need no GPU. From here on, **the model** means our imitation, which is in
# `helpers/algorithm_search/model/`. Coming back after a break? Select the cell that you reached,
# and choose *Run > Run All Above Selected Cell*.

# %%
from math import ceil, prod
from timeit import repeat
from types import SimpleNamespace

import numpy as np

from helpers.algorithm_search import LAYERS, MIOpen, ProfileResult, Rocm, RocmBefore
from helpers.algorithm_search import candidates, conv_layer, convolve, outcome, recorded_clock
from helpers.algorithm_search import exercises as ex, explorers, figures, questions, real
from helpers.kit import begin, browse, diff, in_pytorch, progress, source, table

begin(ex, edition=3)

# %% [markdown]
# ## Part. Four ways to convolve
#
# A convolution slides a kernel along its input. At each stop it multiplies the values in that
# window by the kernel's weights, and adds them up. That says what the answer is, but there is more
# than one **algorithm** for reaching it. Here are two, sliding the kernel `[1, 2, 5]` along the
# input `[3, 1, 4, 6]`. There are two windows, `[3, 1, 4]` and `[1, 4, 6]`.
#
# **Direct** follows the definition. It takes one weight at a time, multiplies it by the input value
# that it meets in each window, and adds the products straight into the output. The picture gives
# each weight's turn a row of its own. Those rows are steps in time, and direct stores none of them.
#
# **GEMM** is short for general matrix multiply. It first copies each window into a column of a
# matrix. One matrix product then does all of the multiplying and adding. The copy is extra work,
# but processors are very quick at matrix products, so it often pays.

# %% [markdown] tags=["point"]
# ### What we are looking at
#
# - **Our model** is a small NumPy imitation of TensorFlow on an AMD GPU. It is not a trained network.
# - The **faulty model** lacks one piece of the pull request. We look for that piece.
# - The bug never shipped: the feature and its fix came together.
# - Open notebook 03. The exercises are done there, under the same numbers.
#
# ---
# Ask what could make one layer work and another give NaN. Expect "the data" or "the weights". It is
# neither. Wait until everyone has run the notebook's first two cells.

# %% [markdown] tags=["point"]
# ### One convolution, four algorithms
#
# - **Direct** follows the definition: multiply and add.
# - **GEMM** copies each window into a column, and does one matrix product.
# - **FFT** works with waves, and suits large kernels. **Winograd** suits only 3×3.
#
# . . .
#
# - Memory that an algorithm uses only while it runs is **scratch**. GEMM and FFT need some.
#
# ---
# All four give the same output. Before the last line, ask which of the first two needs extra
# memory. Expect "GEMM, for the copies".

# %% [markdown] tags=["point"]
# ### Two of the four: direct and GEMM
#
# ---
# Ask which boxes take extra memory. Expect "the orange columns". The input is drawn three times
# for direct, once for each weight, but direct never copies it. FFT and Winograd rearrange the
# arithmetic, and their details are not needed.

# %% tags=["slide"]
figures.direct_and_gemm()

# %% [markdown]
# Both get 3×1 + 1×2 + 4×5 = 25 for the first window. But GEMM needed somewhere to put its matrix.
# Memory that an algorithm uses only while it runs is called **scratch**.
#
# Two more algorithms save work by rearranging the arithmetic. You will not need their details,
# which are in an optional section.
#
# **FFT**, the fast Fourier transform, rewrites the input and the kernel as sums of waves, and keeps
# those in scratch. In that form, a convolution is cheap: one multiplication for each wave, however
# large the kernel is. FFT then turns the result back into ordinary values. The rewriting is costly,
# so FFT suits large kernels.
#
# **Winograd** shares work between neighbouring windows, and so gets four outputs from 16
# multiplications where direct takes 36. Its recipe suits only 3×3 kernels.
#
# All four give the same output, apart from rounding, so we are free to take the fastest. We will
# try them on four layers, which are in the dictionary `LAYERS`.
#
# | Layer | Input | Weights |
# |:--|:--|:--|
# | `audio` | One sound, 4,096 steps long, with 128 channels | One filter, 7 steps wide |
# | `blur` | One grey image of 128×128 | One filter of 21×21 |
# | `digits` | 8 grey images of 28×28 | 32 filters of 5×5 |
# | `tiny` | 512 images of 4×4, with 16 channels | 16 filters of 3×3 |

# %% [markdown] tags=["point"]
# ### Four layers to race them on
#
# - `audio`: one long sound with 128 channels, and one filter.
# - `blur`: one image, and one huge filter of 21×21.
# - `digits`: 8 images, and 32 filters of 5×5.
# - `tiny`: 512 images of 4×4, and 16 filters of 3×3.
#
# ---
# Ask which layer looks hardest for direct. Expect `blur`, with its 441 weights. After the vote on
# the next slide, let everyone run the race in the notebook.

# %%
questions.one_winner

# %% [markdown]
# Race them on your own machine. A layer's **candidates** are the algorithms that can compute it, so
# Winograd is a candidate only for `tiny`. We run each candidate seven times and keep its best time,
# because another program can slow a run down, but cannot speed it up.


# %% tags=["varies"]
def best_ms(layer, algorithm):
    x, w = layer.sample()
    seconds = repeat(lambda: convolve(x, w, algorithm=algorithm), number=1, repeat=7)
    return 1000 * min(seconds)


def race(layer):
    return {each.name: best_ms(layer, each.name) for each in candidates(layer)}


figures.winners({name: race(layer) for name, layer in LAYERS.items()})

# %% [markdown]
# Your times will differ from ours, and perhaps a winner will too. Here is the same race as we
# recorded it, with the best of 200 runs.

# %% [markdown] tags=["point"]
# ### Four layers, four winners
#
# ---
# This is our recording. It ranks our NumPy code and no GPU, and from here on the model uses these
# times. Each panel has a scale of its own. Ask why GEMM wins on `digits` and loses on `audio`.
# Expect "32 filters share the copy, where `audio` has only one". The winner depends on the layer
# and the machine, so TensorFlow measures.

# %% tags=["slide"]
figures.winners()

# %% [markdown]
# Four layers have four winners. GEMM wins on `digits`, where it copies each window once and 32
# filters use the copy. On `audio` only one filter uses it, so direct, which copies nothing, is
# quicker. FFT wins on `blur`, whose kernel has 441 weights. Winograd wins on `tiny`, the one layer
# that it can do.
#
# These times rank our NumPy code on one processor, and say nothing about any GPU. A GPU's
# algorithms also suit other layers: AMD's FFT, for one, did not take kernels as large as `blur`'s.
# What carries over is that the winner depends on the layer and on the machine. That is hard to
# foresee, so TensorFlow measures.
#
# We want the rest of the story to be the same on every laptop. So whenever the model times an
# algorithm, it will read the time from the chart above. That is what `clock=recorded_clock` meant
# in the first cell. The outputs are still really computed.
#
# ## Part. Borrowed memory
#
# Speed is half of the story, and scratch is the other half. To see why it needs care, we need to
# know who does what.
#
# TensorFlow does not contain these algorithms. The maker of a GPU writes them, and supplies them in
# a **library**. NVIDIA's library is called **cuDNN**, and AMD's is called **MIOpen**. TensorFlow
# calls the library, and says which algorithm to run on which arrays.
#
# The GPU's memory, though, is TensorFlow's. Asking the GPU for fresh memory is slow, and training
# makes new arrays all the time. So TensorFlow takes nearly all of the memory at the start, and
# hands out pieces itself. If the library tried to get scratch for itself, it might find none left.
#
# So the library borrows. For each run, TensorFlow lends it a **buffer**, which is a block of bytes,
# and takes that buffer back afterwards.

# %% [markdown] tags=["point"]
# ### The library borrows its scratch
#
# - The algorithms are in the GPU maker's library: NVIDIA's **cuDNN**, or AMD's **MIOpen**.
# - The library needs scratch. Why does it not take some for itself?
#
# . . .
#
# - TensorFlow takes nearly all of the GPU's memory at the start, because asking for more is slow.
# - So for each run it lends the library a **buffer**, and has to know the size in advance.
#
# ---
# Take guesses before you show the last two lines. Expect "someone else has the memory". The bug
# depends on this, so do not hurry.

# %% [markdown] tags=["point"]
# ### A buffer is lent for one run
#
# ---
# Ask what TensorFlow must know before it can set the orange block aside. Expect "its size".

# %% tags=["slide"]
figures.lending()

# %% [markdown]
# This arrangement has a consequence. TensorFlow sets the buffer aside before the algorithm starts,
# so **it has to know the size in advance**.
#
# Let us work that size out for GEMM, whose scratch holds the matrix of windows. Copying an image's
# windows into columns is called **im2col**, for "image to columns". Move the window along, and
# watch which column it fills. Then see what the other sliders do to the number of rows and of
# columns.

# %% [markdown] tags=["point"]
# ### GEMM's scratch: the im2col matrix, a column for each window
#
# ---
# The whole matrix is scratch. Here orange marks one window and its column. Ask what a second
# channel will do, and then move that slider. Expect "twice the rows". Ask the same of stride 2.
# Expect "fewer windows, so fewer columns".

# %% tags=["slide"]
explorers.unrolling()

# %% [markdown]
# ### Exercise. The size of the matrix
#
# How many bytes of scratch does GEMM need for a layer? It works on one image at a time, and reuses
# the same buffer for the next.
#
# A layer has the numbers `.batch`, `.channels`, `.filters` and `.itemsize`, which is the bytes in
# one value. It also has the tuples `.size` (of the input), `.kernel` and `.output`. Each tuple has
# an entry for each axis that the kernel slides along, such as two for an image and three for a
# video. You will not need all of these. (1 to 3 lines.)


# %%
def im2col_size(layer):
    """The bytes in the im2col matrix of one image. prod((2, 3)) is 6.

    One channel, size (4, 5), kernel (3, 3), output (2, 3), 4 bytes per value: 216.
    """
    return ...


ex.im2col_size.check(im2col_size)

# %% [markdown]
# Take `digits`. A window holds 5×5 = 25 values from its one channel, and the kernel fits in 24×24 =
# 576 places. At 4 bytes a value, GEMM needs 25 × 576 × 4 = 57,600 bytes. Here is that figure among
# all the others.

# %% [markdown] tags=["point"]
# ### Scratch for each algorithm, and who is fastest
#
# ---
# "Wins" means fastest. A blank means that the algorithm cannot do that layer. Ask whether
# TensorFlow could work out FFT's 17 million bytes by itself. Expect "no": that is MIOpen's own
# formula, with a large margin, so TensorFlow has to be told.

# %% tags=["slide"]
figures.needs()

# %% [markdown]
# Direct copies nothing, so it needs no scratch. Nor does Winograd, which handles a few values at a
# time. GEMM and FFT can need millions of bytes, and the amount changes from layer to layer.
#
# FFT's 17 million bytes for one small image may surprise you. We apply MIOpen's formula to this
# image, and that formula adds a fixed margin: room for 128 more sets of waves than the layer needs. That
# hardly matters for a large layer. But `blur` needs only two, one for its image and one for its kernel.
# We do not know why MIOpen wants the margin, only that its FFT will not run with less.
#
# Nobody outside the library could have guessed that margin, and the next release may change it. So
# TensorFlow cannot work sizes out for itself, as you did. It has to be told.
#
# ## Part. The search
#
# A race to choose an algorithm is called a **search**. MIOpen does the search itself, in a function
# called **Find**. To time an algorithm is to run it, so Find needs scratch too. TensorFlow lends it
# one buffer, in which the candidates take turns. A busy GPU may have little memory to spare, so
# that buffer may be too small for some of them.
#
# Find reports on each candidate in a small record, `ProfileResult(algorithm, elapsed_ms,
# scratch_size)`. That holds the algorithm's name, its time in milliseconds, and the bytes that it
# needs.
#
# ### Exercise. Write Find
#
# Return a list of results, fastest first, for the candidates that can run in a buffer of
# `available` bytes. Runs are costly, so run no candidate more than once.
#
# You are writing the inside of the library, so you can see what TensorFlow cannot. Each item of the
# list `candidates` has a `.name`, and a method `.scratch_size(layer)`. Calling `time(candidate)`
# runs it, and gives the milliseconds. (About 6 lines.)

# %% [markdown] tags=["point"]
# ### The search: MIOpen's Find
#
# - **Find** times each candidate that fits in the buffer that it is lent.
# - For each, it reports `ProfileResult(algorithm, elapsed_ms, scratch_size)`.
# - TensorFlow lends it the **worst case**: the most that any candidate needs.
#
# ---
# Ask why Find needs scratch at all. Expect "to time an algorithm is to run it".


# %%
def find(layer, candidates, available, time):
    """Results for the candidates that fit in `available` bytes, fastest first.

    With direct (0 bytes, 4.0 ms), gemm (144 bytes, 2.5 ms) and 1000 bytes available:
    [ProfileResult("gemm", 2.5, 144), ProfileResult("direct", 4.0, 0)].
    """
    return ...


ex.find.check(find)

# %% [markdown]
# Now your Find picks the winner. Drag the available memory down, and watch the candidates drop out.
# (1 MB is a million bytes.)

# %% [markdown] tags=["point"]
# ### Find can time only what fits
#
# ---
# Ask who wins on `blur` with 10 MB available, and then slide there. Expect "direct", since FFT
# needs 17.3 MB and GEMM 20.6. The right-hand chart shows only the times, but each result also
# carries its size from the left-hand one.

# %% tags=["slide"]
explorers.room(ex.find.use())

# %% [markdown]
# With less than 17.3 MB, `blur` is left with direct, which takes 13 ms where FFT took 0.77.
# TensorFlow would like every candidate to have its chance. So before a search, it asks MIOpen for
# the **worst case**: the most scratch that any candidate needs. For `blur`, that is GEMM's 20.6 MB.
# It lends Find that much, or nothing if it cannot spare that much. Of Find's results, it takes only
# the first.
#
# ## Part. What went wrong?
#
# A search runs the losers as well as the winner. For `blur`, that takes 13 + 3.2 + 0.77 ms, or
# about 17 ms, to choose an algorithm that runs in under 1 ms. Searching on every call would be
# slower than always using the slowest algorithm.
#
# But training calls the same layer thousands of times, with new values in arrays of the same
# shapes. So TensorFlow searches once, and keeps the result in a **cache**, which works like a
# dictionary. The **key** is the layer's shapes and settings. The stored value is called a
# **config**. A call that finds a config under its key is a **hit**, and one that finds none is a
# **miss**.
#
# Here is one whole call in the model. The runs inside a search are only for timing. The output that
# you get comes from the last line, which we call the **real run**.

# %% [markdown] tags=["point"]
# ### Search once, and cache the result
#
# - For `blur`, a search takes 17 ms, and the winner takes under 1.
# - So TensorFlow stores its decision, called a **config**, under the layer's shapes.
# - A **miss** searches and stores. A **hit** finds the config waiting.
# - Either way, the output comes from the **real run** that follows.
#
# ---
# Ask why we do not search at every call. Expect "the search costs far more than the run".

# %% [markdown] tags=["point"]
# ### One call, in the faulty model
#
# ---
# `best` is the first result of Find. Ask which lines run on a miss, and which on a hit. Expect "all
# of them", and "all but the three under `if`". Leave what follows from that for the vote.

# %% tags=["slide"]
source(RocmBefore.compute)

# %% [markdown]
# On a miss, `search` calls Find and gives back its first result, `best`. Then `remember` makes a
# config from `best`, and `store` puts the config in the cache. On a hit, those three steps are
# skipped. Either way, `self.scratch_size` then decides how many bytes to lend to the real run.

# %%
questions.which_calls

# %%
tf = RocmBefore(clock=recorded_clock)
x, w = LAYERS["blur"].sample()
for call in (1, 2):
    print(f"call {call}:", tf.conv(x, w).ravel()[:4], "searches so far:", tf.searches)

# %% [markdown]
# Miss or hit, the real run has only the config to go on, and it fails. Yet FFT ran well inside
# Find. So something is lost between `best` and the config. Before we look at the config, see
# whether you can tell what it is.
#
# Here is the evidence for our four layers. We have added a fifth, `mix`, whose kernel is 1×1.

# %% [markdown] tags=["point"]
# ### Something is lost after the search
#
# - Both calls on `blur` give NaN, although FFT ran well inside Find.
# - Next: Find's best result for five layers, and how each real run goes.
# - The fifth, `mix`, has a 1×1 kernel. Its image already is the matrix, so GEMM copies nothing.
#
# ---
# Ask whether FFT itself can be at fault. Expect "no, since it ran inside Find".

# %% [markdown] tags=["point"]
# ### Which real runs fail?
#
# ---
# Ask pairs for a rule that tells the failures from the rest. If they blame FFT or GEMM, point to
# `digits` and `mix`: the same winner, and only one crashes. Expect "the winner needs scratch". Do
# not confirm it yet: it is the next exercise, and the notebook has this table.

# %% tags=["slide"]
figures.evidence()

# %% [markdown]
# ### Exercise. What did the cache lose?
#
# Work out the rule behind that table, and it will tell you what was lost. Given only `best`, for
# any layer, say whether the real run will go wrong. (1 line.)


# %%
def breaks(best):
    """True if the real run gives NaN or crashes, and False if it is right.

    For blur, best is ProfileResult("fft", 0.77, 17_305_600), and the answer is True.
    """
    return ...


ex.breaks.check(breaks)

# %% [markdown]
# Once you have your rule, follow the memory through two calls on `blur`. Time runs to the right.
# The height of a block is the size of the buffer that TensorFlow lends for that step.

# %% [markdown] tags=["point"]
# ### The buffers that `blur` is lent
#
# ---
# The dashed blocks are memory that FFT needs and does not get. Ask why FFT worked inside Find.
# Expect "Find was lent the worst case". Then ask where the 0 comes from, and go on to the code.

# %% tags=["slide"]
figures.buffers(RocmBefore(clock=recorded_clock), LAYERS["blur"])

# %% [markdown]
# During the search, there is plenty. For the real runs there is nothing, and the dashed blocks show
# what FFT should have had. Here are the two methods that are to blame. The class inherits `compute`
# and all the rest, and `AlgorithmConfigBefore` is its config.

# %% [markdown] tags=["point"]
# ### What the faulty model stores, and what it lends
#
# ---
# Ask which method loses the size. Expect "`remember`, which keeps only the name". `scratch_size`
# then has nothing to read, and gives 0.

# %% tags=["slide"]
source(RocmBefore)

# %% [markdown]
# Now we can tell the whole story. The search learnt two things about `blur`: FFT is the fastest,
# and FFT needs 17,305,600 bytes of scratch. `remember` put only the first of them in the config.
# The search ended, and TensorFlow took its buffer back.
#
# Then comes the real run, and TensorFlow must lend a new buffer. How large should it be? The config
# does not say. Having no size to go on, the model lends 0 bytes.
#
# What happens next depends on the winner. FFT sees that the buffer is too small, and returns at
# once. It ought to report an error, but in MIOpen's source of the time it does not. That second
# flaw is what makes our bug silent. The output is never written, so on a GPU it would hold whatever
# was in that memory before. The model shows such values as NaN.
#
# GEMM checks the buffer only when MIOpen is built for debugging. On `digits` it goes ahead, and writes its matrix past the
# end of the buffer. GPU code has no `IndexError` to stop it, so it runs into memory that is not its
# own. That is the crash.
#
# A winner that needs no scratch is unharmed, because 0 happens to be the right size. That is why
# `audio` worked in the first cell: its winner is direct. `mix` works too, although GEMM wins it.
# Its windows are single pixels, and it skips none of them. So the image already is the matrix, and
# there is nothing to copy. Tests that used only such layers would all pass.
#
# Try that explanation on a new case.

# %% [markdown] tags=["point"]
# ### The cause
#
# - The search learnt two things: FFT wins, and it needs 17.3 MB.
# - The config kept only the name, so the real run is lent 0 bytes.
# - FFT then writes nothing, and reports success: NaN. GEMM overruns its buffer: a crash.
# - A winner that needs no scratch is unharmed, so `audio` works.
#
# ---
# Ask which tests would have passed. Expect "any whose winner needs no scratch". On a 1×1 kernel
# even GEMM needs none, because the image already is the matrix.

# %%
questions.no_memory

# %% [markdown]
# Below, `limit` is the most scratch that TensorFlow will lend. `outcome` runs a layer, checks its
# output, and says what ran.

# %%
print(outcome(RocmBefore(clock=recorded_clock, limit=0), LAYERS["blur"]))

# %% [markdown]
# With no memory to lend, only direct can win, and so the bug is hidden.
#
# **This is a good place for a break.** When you come back, choose *Run > Run All Above Selected
# Cell*.
#
# ## Part. The question that could not be asked
#
# A config with no size looks careless. Yet TensorFlow had used such a config for years, on NVIDIA's
# GPUs, and nothing went wrong. The reason lies in what each library can be asked. Compare the two
# conversations, and look at the first question of the real run.

# %% [markdown] tags=["point"]
# ### Why was a name ever enough?
#
# - cuDNN can be asked for one algorithm's scratch size, before every run.
# - MIOpen, in 2019, gave that number only in the result of Find.
#
# . . .
#
# - Lending the worst case wastes memory. Calling Find again defeats the cache.
# - So the size must be stored: `remember` writes the config, and `scratch_size` reads it.
#
# ---
# Before you show the last two lines, ask for ways to manage without storing the size. Expect "lend
# the worst case" and "search again". For `audio`, the worst case is 14.7 MB and the winner needs 0.

# %% [markdown] tags=["point"]
# ### The same run, with each library
#
# ---
# Ask at which moment MIOpen says 17.3 MB, and how often. Expect "once, in the answer to Find".
# That is the only chance to keep it.

# %% tags=["slide"]
figures.dialogues()

# %% [markdown]
# cuDNN has a function that takes a layer and an algorithm, and returns the scratch size. It runs
# nothing, so TensorFlow can afford to call it before every run. There is no need to store what you
# can ask for again, and so the winner's name was enough.
#
# MIOpen, in June 2019, had no such function. It knew each candidate's size, as your Find did, but
# it offered TensorFlow no way to ask for one. It would give only the worst case. The winner's own
# size came out in one place: the result of Find. So the same config that was enough for cuDNN was
# too little for MIOpen.
#
# Could TensorFlow manage without storing the size? There are two tempting ways.
#
# **Why not lend the worst case every time?** That is always large enough, but it can be far too
# large. On `audio`, the worst case is GEMM's 14.7 MB, and the winner needs nothing. On a nearly
# full GPU, the call would fail for lack of memory that it was never going to use.
#
# **Why not call Find again?** That gives the right size, but only by running the whole race. The
# cache was there to avoid that.
#
# So the size has to be kept from the one moment when it is known.
#
# ### Exercise. Cache the whole decision
#
# Mend the faulty model, by replacing its two methods. Each real run should get exactly the scratch
# that its winner needs, and a hit should not search.
#
# A config can be any object with an attribute `.algorithm`, which `compute` reads. For example,
# `SimpleNamespace(a=1, b=2)` makes an object with the attributes `.a` and `.b`. Keep nothing
# outside the config. (2 lines.)


# %%
class Fixed(RocmBefore):
    def remember(self, best):
        """The config to store, given a result such as ProfileResult("fft", 0.77, 17_305_600)."""
        return ...

    def scratch_size(self, call, config):
        """The bytes for a real run. For the config above, 17_305_600."""
        return ...


ex.fixed.check(Fixed)

# %% [markdown]
# Here are the same two calls on `blur`, with your Find inside the library and your fix inside
# TensorFlow. Then we run all four layers.

# %%
Fixed = ex.fixed.use()
tf = Fixed(library=MIOpen(find=ex.find.use()), clock=recorded_clock)
display(figures.buffers(tf, LAYERS["blur"]))
table(["Layer", "Outcome"], [(name, outcome(tf, layer)) for name, layer in LAYERS.items()])

# %% [markdown]
# Each real run now gets what its winner needs, and no more.
#
# ## Part. The change
#
# The pull request made the same fix. Here it is in the model, where `Rocm` is the mended class. It
# is named after **ROCm**, AMD's software for its GPUs, of which MIOpen is a part. NVIDIA's
# counterpart is called **CUDA**. You will meet both names in the real code.

# %% [markdown] tags=["point"]
# ### The fix has three parts
#
# - The config gets a field for the size.
# - A miss writes it.
# - The real run reads it.
#
# ---
# Ask which of the three parts their own answer had. Expect "all three". Say again that the bug
# never shipped: the feature and the fix arrived together.

# %% [markdown] tags=["point"]
# ### The change, in our model
#
# ---
# `Rocm` is the mended class, named after ROCm, the software for AMD's GPUs. Ask the room to point
# to the write and the read. Expect `remember`, which now keeps the size, and `scratch_size`, which
# gives it back.

# %% tags=["slide"]
diff(RocmBefore, Rocm)

# %% [markdown]
# The fix has three parts: the config gets a field for the size, a miss writes that field, and the
# real run reads it.
#
#
# ## Part. The real change
#
# The real pull request is in C++, and we will find those same three parts in it, a hunk at a time.
# Each row below stands for a statement of the real file, with its real line number, told in our
# words. A `+` marks a row that was added. Rows that do not matter to us are folded away.
#
# First, the field.

# %% [markdown] tags=["point"]
# ### The same three parts, in C++
#
# - Each row is one statement of the real file, in our words. Red means removed, and not wrong.
# - The field is in the config class, and the write is in the code for a miss.
# - The read is in a function that turns a config into an algorithm and a buffer. An **empty config**, which names no algorithm, asks it to search.
# - In C++, a variable that was never set holds garbage, and using it is no error.
#
# ---
# Have the room vote on a line number for each of the two tasks. Ask first what Python does with a
# variable that was never set. Expect "it raises an error". Our model uses 0 for the garbage.

# %% [markdown] tags=["point"]
# ### The config gains a field
#
# ---
# Ask which added row is the field, and which only read and write it. Expect line 866 for the
# field.

# %% tags=["slide"]
real.hunk("A")

# %% [markdown]
# Second, the write. Below is the end of TensorFlow's own `compute`, from the point where it has
# found no config in the cache. Pick a row by clicking it, or with the arrow keys and Space.

# %%
questions.left_out

# %% [markdown]
# Third, the read. It is in another file, in a function that gets MIOpen ready to run. The real run
# hands it the config, and it has to come up with an algorithm and a buffer.
#
# The search goes through this function too, but takes a long branch of its own, which we skip. So
# here are the start and the end of the function, as they were *before* the pull request.

# %%
questions.size_never_set

# %% [markdown]
# Now see what the pull request did to the end of that function.

# %% [markdown] tags=["point"]
# ### The real run reads the size
#
# ---
# Ask which single statement mends the fault that they have just found. Expect line 2735 on the
# right, which sets the size from the config. No user met the old code's fault, because nothing
# called this function yet. The pull request added the callers and this line together.

# %% tags=["slide"]
real.hunk("E")

# %% [markdown]
# On the left is the gap that our faulty model imitates. When the config names an algorithm, nothing
# sets the size. In C++, a number that was never set holds whatever was in that memory before, so the
# buffer could have had any size. Our model uses 0, so that it fails in the same way every time.
#
# No user fell into that gap, because nothing called this function yet. Our pull request added the
# callers, the field and line 2735 together.
#
# ## Part. It still happens
#
# Frameworks still choose an algorithm for each shape, and the choice still decides how much memory
# a layer takes. Here is PyTorch on an ordinary processor, with no GPU. We convolve a 35×35 image,
# and then one that is a pixel wider and taller. PyTorch's **profiler** notes which routines run,
# and how many bytes they take. You need not follow the lines that sift its notes. (`in_pytorch`
# runs the function if you have PyTorch, and shows a recording if you do not.)

# %% [markdown] tags=["point"]
# ### Shapes still choose the algorithm, and its scratch
#
# - The bug is gone, but the search and the scratch are still with us.
# - PyTorch, with no GPU, convolves a 35×35 image of 16 channels with 3×3 filters, and then a 36×36 one.
# - Its profiler notes which routine runs, and the blocks of memory that it takes.
# - How many bytes would the im2col matrix of the first image take, at 4 bytes a value?
#
# ---
# Let them use their formula. Expect 16 channels × 9 weights × 33² windows × 4 bytes = 627,264.


# %% [markdown] tags=["point"]
# ### Is your number among the blocks?
#
# ---
# Expect them to find 627,264 at 35×35: PyTorch ran GEMM. The smaller block is the output. At
# 36×36 a library takes over, and its scratch does not show here.


# %% tags=["slide"]
def one_more_pixel():
    import torch

    w = torch.ones(16, 16, 3, 3)  # 16 filters of 3x3, over 16 channels
    for side in (35, 36):
        x = torch.ones(1, 16, side, side)
        with torch.profiler.profile(profile_memory=True) as profiler:
            torch.nn.functional.conv2d(x, w)
        steps = profiler.events()
        routine = [step.name for step in steps if "conv" in step.name][-1]
        blocks = [step.self_cpu_memory_usage for step in steps if step.self_cpu_memory_usage > 0]
        print(f"{side}x{side}: {routine.removeprefix('aten::')} takes blocks of {blocks} bytes")


in_pytorch(ex, one_more_pixel)

# %% [markdown]
# One more pixel changes the algorithm. (Here PyTorch chooses by a fixed rule about the input's
# size, and runs no race.) At 36×36 it hands the work to a library, `mkldnn`. The one block that we
# see is the output, because the library's scratch does not show in this list.
#
# At 35×35 it uses `_slow_conv2d_forward`, which is its own GEMM. That takes two blocks. The smaller
# is this image's output: 16 filters × 33 × 33 places × 4 bytes = 69,696.
#
# What is the larger one? Ask your own formula.

# %%
im2col_size = ex.im2col_size.use()
im2col_size(conv_layer(channels=16, size=(35, 35), filters=16, kernel=3))

# %% [markdown]
# It is the matrix of windows, to the byte.
#
# For an image one pixel larger, PyTorch chose another algorithm, and even GEMM would have needed
# more. So a decision belongs to one exact shape, which is why the cache's key holds every shape.
# And getting scratch right still causes trouble:
#
# - In [May 2025](https://github.com/ROCm/MIOpen/pull/3715), MIOpen's search was reported to crash
#   when it was lent about 1 GB and needed 5.5 GB.
# - In [November 2025](https://github.com/pytorch/pytorch/issues/166790), a network ran out of memory
#   after an upgrade of PyTorch. One convolution appeared to want more scratch than the whole GPU
#   had.
#
# ## Part. Review this patch
#
# The same fault turns up far from GPUs. A dashboard reads a log of timings, which arrives in chunks
# of lines. The very first line is a header that names the columns, and later chunks have no header.
#
# `find_layout` searches the header for the column that holds the time. The old `Reader` repeats
# that search for every chunk. A colleague's patch, `CachedReader`, searches once and remembers. The
# tests pass. Would you approve?

# %% [markdown] tags=["point"]
# ### Review a patch
#
# - A log of timings arrives in chunks of lines. Only the very first line is a header.
# - `find_layout` searches the header. The old `Reader` does so for every chunk.
# - `CachedReader` searches once, and remembers. The tests pass.
#
# ---
# Ask what they would want to know about any patch that remembers a search. Expect "what the search
# returned, and what is kept". Then show the code.

# %% [markdown] tags=["point"]
# ### Would you approve this patch?
#
# ---
# Take a vote after the diff. Expect some to approve, since the tests pass. The patch keeps the
# column and loses the unit, so a later chunk of a log in another unit is read wrongly. Leave that
# for the exercise to show.

# %% tags=["slide"]
from helpers.algorithm_search.review import CachedReader, Layout, Reader, find_layout

display(source(Layout, find_layout), diff(Reader, CachedReader))

# %% [markdown]
# ### Exercise. Expose the patch
#
# Give a list of chunks on which the two readers disagree. Each chunk is a list of lines, and the
# chunks are passed in order to the `read` of one reader. (1 line.)

# %%
# With [["host,time_ms", "a,5", "b,7"]], a single chunk, both versions give [5.0, 7.0].
chunks = ...

ex.review.check(chunks)

# %% [markdown]
# ## Take it to work
#
# A search found a winner and the size of its scratch. The cache kept the winner. That was enough
# with a library that could be asked for the size again, and broke with one that could not.
#
# **Cache the whole decision, including what cannot be asked for again.** When a patch stores the
# result of a search, ask:
#
# 1. What did the search return, and which parts does the patch drop?
# 2. Can each dropped part be had again, from every library or source that the code works with?
# 3. Does a default, such as 0, stand in for "not known"?
# 4. Does a test use the stored value, in a case where that default would be wrong?

# %%
progress(ex)

# %% [markdown]
# ## Optional: what else is here
#
# Each of these needs only the core, so take any that you like.
#
# | Section | What you do there |
# |:--|:--|
# | Your own code | Find out which layers of your network need the most scratch |
# | Inside the four algorithms | See how FFT and Winograd work |
# | When memory is short | Meet a layer that cannot run at all, and NVIDIA's fallback |
# | When sizes vary | Keep the search from running on every batch |
# | More about keys | Overflow a buffer with a key that leaves something out |
# | A close race | Make noisy searches vote |
# | More of the real change | Read the remaining hunks, and find one more line |
# | Sources | See the history, compare our model with real GPUs, and read its code |
#
# ## Optional: your own code
#
# How much scratch would your layers want? `figures.survey` takes a dictionary of layers and a limit
# on scratch. Below its table, it says which layers need the most, and what the limit would exclude.
# Here is ResNet-18, a well-known image network, with a batch of 32 and a limit of 8 MB.

# %%
from helpers.algorithm_search.examples import resnet18

figures.survey(resnet18(batch=32), limit=8_000_000)

# %% [markdown]
# The hungriest layers are a surprise: they have 1×1 kernels. With a stride of 2, the image is no
# longer the matrix, so GEMM has to copy. For these layers MIOpen copies the whole batch at once, so
# that one matrix product serves every image. Your formula does not know that special case, in which
# a smaller batch does save scratch.
#
# There is no FFT in the table. Our own FFT takes any kernel, as it did for `blur`, but MIOpen's
# took only a few 5×5 layers. For your network, the survey offers FFT only where MIOpen did.
#
# Your GPU's library has other algorithms, so take a survey as a list of layers to watch, and then
# measure. PyTorch runs a search like ours when you set `torch.backends.cudnn.benchmark = True`,
# which is why the first step is then slow.
#
# **Your turn.** Put in your own PyTorch network, and an input of the size that you train on. A
# PyTorch layer does not know the size of its input until it runs, so `layers_of` runs the network
# once and notes each convolution. Afterwards it puts the weights and statistics back as they were.
# Without PyTorch, this cell shows a recording.

# %% tags=["varies"]
from helpers.algorithm_search.pytorch import layers_of, recorded_layers

try:
    import torch
    from torch import nn
except ImportError:
    found = recorded_layers()
else:
    net = nn.Sequential(  # your network here
        nn.Conv2d(3, 32, 7, stride=2, padding=3),
        nn.MaxPool2d(2),
        nn.Conv2d(32, 96, 5, padding="same"),
        nn.Conv2d(96, 96, 3, padding=1, groups=96),
        nn.Conv2d(96, 64, 1),
    )
    found = layers_of(net, torch.zeros(4, 3, 128, 128))
figures.survey(found, limit=2_000_000)

# %% [markdown]
# ## Optional: inside the four algorithms
#
# In code, GEMM is a few lines. `carve` lays an array out inside the borrowed buffer, and raises a
# `MemoryFault` if it does not fit. That error is the model's stand-in for a crash.

# %%
from helpers.algorithm_search.model.gemm import gemm

source(gemm)

# %% [markdown]
# FFT pads each kernel with zeros to the size of the input. It then turns both into waves. The waves
# are also called frequencies. Each is described by one complex number, which holds its height and
# its shift, and all of those numbers are kept in scratch. It multiplies the two sets in pairs, and
# turns the products back.
#
# Winograd has the same three steps, but it changes only a few values at a time, by adding,
# subtracting and halving. A GPU can hold those few inside its cores, so it needs no scratch.

# %%
figures.fft_and_winograd()

# %% [markdown]
# Do the four agree on a whole layer? We compare each with a convolution in higher precision.

# %% tags=["varies"]
from helpers.conv import conv

x, w = LAYERS["tiny"].sample()
exact = conv(x.astype(np.float64), w.astype(np.float64))
for each in candidates(LAYERS["tiny"]):
    error = np.abs(convolve(x, w, algorithm=each.name) - exact).max()
    print(f"{each.name:>8}: largest error {error:.1e}")

# %% [markdown]
# They do, up to float32 rounding. Now for their scratch. `example()` makes a layer with 16 images
# of 28×28, 16 channels, and 32 filters of 5×5. It pads the images, so that the outputs are 28×28
# too. Keywords change it.

# %%
questions.hungriest

# %%
from helpers.algorithm_search import example

layer = example(batch=1)
{each.name: each.scratch_size(layer) for each in candidates(layer)}

# %% [markdown]
# ## Optional: when memory is short
#
# TensorFlow has a **limit** on scratch, and refuses any single request for more. By default it is
# 2³² bytes, which is 4 GiB. Our four layers are nowhere near it.
#
# But a medical scan is a cube of values, and its kernels are small cubes that slide along three
# axes. `NETWORK` holds the seven layers of a small network for such 3D scans. In 3D, MIOpen had
# only GEMM, so a layer whose matrix is refused has nothing to fall back on.

# %%
from helpers.algorithm_search import NETWORK

im2col_size = ex.im2col_size.use()
im2col_size(NETWORK["first"])

# %% [markdown]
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
# The limit shapes the search too. TensorFlow requests the worst case, once, and then calls Find
# with whatever it got.

# %%
questions.between_two_needs

# %%
print(outcome(Rocm(clock=recorded_clock, limit=1_000_000), LAYERS["digits"]))

# %% [markdown]
# The search gets the worst case or nothing, so a limit between two needs shuts out both.
#
# Memory can also run short after the search. For that case, the real config has one more field,
# `algorithm_no_scratch`. With cuDNN, TensorFlow times the candidates itself, and stores there the
# fastest one that needs no scratch. With MIOpen, it asks Find for one result only. In the model,
# `Cuda` is TensorFlow on NVIDIA's GPUs, and `Rocm` on AMD's.

# %%
questions.memory_shrinks

# %%
from helpers.algorithm_search import Cuda

rows = []
for platform in (Cuda, Rocm):
    tf = platform(clock=recorded_clock)
    rows.append((platform.__name__, "plenty", outcome(tf, LAYERS["blur"])))
    tf.free = 2_000_000
    rows.append((platform.__name__, "2 MB", outcome(tf, LAYERS["blur"])))
table(["Platform", "Free memory", "Outcome"], rows)

# %% [markdown]
# Could ROCm keep a fallback too? Not always. In an
# [earlier thread](https://github.com/tensorflow/tensorflow/pull/20708), a MIOpen developer says that
# some convolutions have no algorithm that works without scratch. You met one in 3D.
#
# ## Optional: when sizes vary
#
# A stored size is right only for the layer that it was found for, so the key has to hold every
# shape. That has a price when the shapes keep changing.
#
# We could not record times for hundreds of shapes, so this section uses **simulated** times. They
# come from a formula for an invented device, which is the model's clock unless you give it another.
# The layer is `example()`: 16 images of 28×28, 16 channels, and 32 filters of 5×5. On the invented
# device, FFT wins it. (In NumPy, FFT does not.)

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
# ## Optional: more about keys
#
# Why not shorten the key, so that more calls hit? As in [lesson 1](01_caching_pitfalls.ipynb), a
# stored value is right only while everything it came from is unchanged. The model's method `key`
# returns the whole layer. Suppose that someone tidies it, and returns a copy with the stride
# blanked out.
#
# We try it on `example()`, a layer with 16 images of 28×28, 16 channels, and 32 filters of 5×5. Its
# times are **simulated**, by a formula for an invented device. There FFT wins at stride 1. FFT can
# do no other stride, and GEMM wins those.


# %%
from helpers.algorithm_search import example


class NoStride(Rocm):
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
# ## Optional: a close race
#
# Real timings are noisy, and Find times each candidate only once. In a close race, a slower
# algorithm can win by luck. By default, TensorFlow takes the first winner as final. But its cache
# can be set to wait until several searches agree.
#
# Two searches agree when their configs are equal. So the pull request could not stop at adding a
# field: it had to add that field to the test for equality too.
#
# ### Exercise. A config with a size
#
# Here is the real config as it was before the pull request. Beside the winner it has
# `algorithm_no_scratch`, a second choice for when memory is short. Either may be left unset.
#
# Make it able to hold a `scratch_size` too. Code that already makes configs passes the winner first
# and anything else by name, and it must go on working. An unset size is not the same as 0. Two
# configs should be equal only if they hold the same decision in every field. (About 4 lines.)


# %%
class Config:
    def __init__(self, algorithm=None, algorithm_no_scratch=None):
        self.algorithm = algorithm
        self.algorithm_no_scratch = algorithm_no_scratch

    def __eq__(self, other):
        """Config("gemm", scratch_size=648) == Config("gemm", scratch_size=144) is False."""
        return ...


ex.config.check(Config)

# %% [markdown]
# Now the vote. Each key in the cache has an entry with a **score**, and look-ups miss until that
# score reaches a **threshold**.

# %%
from helpers.algorithm_search import CostModel, Entry, example

# %% [markdown]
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
# To try your rule we need many noisy races, so these times are **simulated**. `CostModel` works
# them out for an invented device, and adds noise. On the layer `example(batch=2)`, GEMM and FFT are
# close. Raise the threshold, and see what it buys and what it costs.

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
    tf = Rocm(clock=CostModel(noise=0.2, seed=seed))
    outputs.append(tf.conv(x, w, padding="same"))
    print(f"{tf.log[-1].algorithm:>4}: first output {outputs[-1].flat[0]:.7f}")
print(f"{np.mean(outputs[0] != outputs[1]):.0%} of the outputs differ")

# %% [markdown]
# That is one way for two runs with the same random seed to drift apart, as a user suspected in
# [pytorch/pytorch #6351](https://github.com/pytorch/pytorch/issues/6351). The gap is not always in
# the last digit. The kernel below only copies the top left value of each window, so both outputs
# should be 1. But Winograd first adds each value to a neighbour, and beside 100 million, a 1 is
# rounded away.

# %%
spiky = np.float32([[[[1, 1, 1e8, 1], [0, 0, 0, 0], [0, 0, 0, 0]]]])
identity = np.float32([[[[1, 0, 0], [0, 0, 0], [0, 0, 0]]]])
for name in ("direct", "winograd"):
    print(f"{name:>8}:", convolve(spiky, identity, algorithm=name).ravel())

# %% [markdown]
# ## Optional: more of the real change
#
# Here is the top of TensorFlow's `compute`, where it looks in the cache.

# %%
real.hunk("B")

# %% [markdown]
# And here is its end again, beside the old code. Lines 1074-1080 ask for the search in an odd way:
# they run the convolution with an empty config. Line 2621 of the other file takes that to mean
# "search". The pull request adds the same ROCm part in five more places: for the two gradients of a
# 2D convolution, and for all three in 3D.

# %%
real.hunk("C")

# %% [markdown]
# A new field has to reach every place that lists the fields. One such place is the test of whether
# two configs are equal, which the cache uses when it waits for several searches to agree.

# %%
questions.unequal_configs

# %%
real.hunk("F")

# %% [markdown]
# ## Optional: sources
#
# The reports in "It still happens" are their authors', and we did not reproduce them.
#
# AMD was moving its code into TensorFlow piece by piece. That is how the function that sets scratch aside
# came to be there before anything called it, with its read of the size switched off.
#
# **The pull request**, by whchung, was merged on 27 June 2019. Its
# [diff](https://github.com/tensorflow/tensorflow/compare/02a851b0920ace06374be7fcfc1521edf2912e5a...5d9766b7f729a2330ddc958d4efc717c03cef23b)
# touches 12 files, and adds no test. Its description says that MIOpen does its own search and
# returns a scratch size, which the config must therefore track. That MIOpen could not be asked for
# one algorithm's size comes from the review thread. The comment in the code gives another reason:
# MIOpen may have no algorithm that works without scratch.
#
# The pull request was the third try at storing the size.
# [#20708](https://github.com/tensorflow/tensorflow/pull/20708) had stored the size as a part of the
# algorithm's description, and a later commit moved it out.
# [#26018](https://github.com/tensorflow/tensorflow/pull/26018) proposed that place again, and was
# closed. AMD's own copy of TensorFlow already ran these convolutions in 2018. On 8 July 2019,
# MIOpen 2.0 added a way to ask for one algorithm's scratch.
#
# **The NaN is our reading** of the source of TensorFlow and of MIOpen 1.8.1. We ran nothing on a
# GPU. `RocmBefore` is no real commit: it joins the pull request's new code to the old config.
#
# **Our recorded times** are the least CPU time of 200 runs, on one thread of an x86-64 server.
# Winograd's win on `tiny` probably owes something to our GEMM, which loops over the 512 images in
# Python.
#
# **Our scratch sizes** follow MIOpen's formulas, which include margins. Those are nearly all of
# FFT's 17.3 MB on `blur`, and NumPy needs temporary arrays besides. Others have published what Find
# told them on real GPUs: a user in [April 2019](https://github.com/ROCm/MIOpen/issues/87), for the
# first layer below, and AMD, with [a later
# MIOpen](https://github.com/ROCm/MIOpen/blob/01b6a315612a5dc4897c83ca3129bb861dda234f/src/kernels/gfx906_60.HIP.fdb.txt).
# We chose layers that show where we differ, too. "Not seen" marks a size that we did not find in
# the report.

# %%
figures.against_real_gpus()

# %% [markdown]
# Your formula for GEMM is right to the byte, and so is ours for FFT going forward. But the
# convolution that works out a gradient has a size of its own, and a real direct algorithm sometimes
# needs scratch. Those are good reasons to store what the library says. The simulated times, which
# some optional sections work out for an invented device, are far from the real ones, and put GEMM
# ahead of direct where the GPU did not.
#
# **What else differs.** MIOpen's FFT took only 5×5 kernels, on four image sizes, so it would not
# have been a candidate for `blur`. We use MIOpen's sizes for cuDNN too. 3D layers did not work on
# ROCm until a later commit, `1e24623`. And a real search ends with one more timed run of the
# winner, in a buffer of its own. The model does that too, and the core's figures leave it out.
# Here it is, as "retry".

# %%
figures.two_calls(Rocm(clock=recorded_clock), LAYERS["blur"])

# %% [markdown]
# The model is in `helpers/algorithm_search/model`. Click a file's name to open it.

# %%
from helpers.algorithm_search import model

browse(model)
