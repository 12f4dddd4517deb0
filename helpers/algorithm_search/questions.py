"""The predictions of lesson 3."""

from helpers.kit import Question

fastest = Question(
    "Take the layer that failed: 16 images of 28×28, 16 channels, 32 filters of 5×5. Which "
    "algorithm is fastest?",
    {
        "Direct, because it copies nothing": "It saves the copying, but does all 160 million "
        "multiplications, and does them slowly.",
        "GEMM, because matrix products are fast": "It beats direct. But it too does all 160 "
        "million multiplications, and FFT, whose cost hardly grows with the kernel, does not.",
        "FFT, because the kernel is large": "Its cost barely depends on the kernel's size, and "
        "each transformed kernel serves all 16 images.",
        "Winograd, because it saves multiplications": "It would, but our Winograd takes only "
        "3×3 kernels. An algorithm has to apply before it can win.",
    },
    answer="FFT, because the kernel is large",
)

hungriest = Question(
    "Give our layer a single image, which takes 0.05 MB. Which needs the most scratch?",
    {
        "GEMM, for its copies of the windows": "Those take 1.25 MB, which is 25 times the image. "
        "But FFT pads each of the 512 small kernels to the size of an image, and needs 5.7 MB.",
        "FFT, for its frequencies": "Each of the 512 small kernels becomes as large as a padded "
        "image, however few images there are. In all, 5.7 MB.",
        "None needs more than the image takes": "Scratch is often far larger than the data. Here "
        "one algorithm needs over 100 times as much.",
    },
    answer="FFT, for its frequencies",
)

middling_limit = Question(
    "For our layer, FFT needs 7.8 MB, GEMM 1.25 MB and direct none. You set TensorFlow's limit "
    "to 4 MB. Which one runs?",
    {
        "Direct": "TensorFlow asks for 7.8 MB and is refused, so Find gets nothing at all. GEMM "
        "would have fitted, but is never timed.",
        "GEMM": "It would, if Find were given 4 MB. But TensorFlow asks for the worst case, and "
        "does not come back with a smaller request.",
        "None: the refusal is an error": "This refusal is not fatal. The search carries on with "
        "an empty buffer.",
    },
    answer="Direct",
)

no_memory = Question(
    "The 5×5 layer gives NaN. You set the scratch limit to 0, and run it in a new process. What "
    "happens?",
    {
        "NaN again": "That needs a winner that wants scratch. Which algorithms can Find time now?",
        "An error: no algorithm fits": "That happens in 3D. In 2D, direct needs no scratch.",
        "The right answer": "Only direct can win, and for direct, 0 is the right size.",
    },
    answer="The right answer",
)

new_sizes = Question(
    "With the fix in, our layer takes 0.7 ms on a hit. Now every batch is cropped to a size not "
    "seen before, close to 28×28. About how long does a call take?",
    {
        "The same: FFT still wins": "It does, but the cache cannot know: the size is in the key.",
        "Over 10 times as long": "Each call is a miss, and a search also runs the losers, which "
        "are the slow ones.",
        "3 times as long, for 3 candidates": "That would follow if each were as fast as the "
        "winner. But direct alone takes 7 times as long.",
    },
    answer="Over 10 times as long",
)

memory_shrinks = Question(
    "Both platforms have chosen FFT for our layer. Then the rest of the model grows, until only "
    "2 MB are free. What does the next call do?",
    {
        "Both search again, and choose GEMM": "Free memory is not in the key, so this is a hit.",
        "ROCm runs direct, and CUDA fails": "One of them did store a second choice. Look back at "
        "the fields of the config.",
        "Both fall back on direct": "That takes a stored second choice. On ROCm, TensorFlow asks "
        "Find for one result only.",
        "CUDA runs direct, and ROCm fails": "CUDA falls back on `algorithm_no_scratch`, which "
        "ROCm never fills in.",
    },
    answer="CUDA runs direct, and ROCm fails",
)

shared_cache = Question(
    "Suppose that the three directions shared one cache, and FFT wins going forward. What could "
    "go wrong?",
    {
        "A direction gets a winner that cannot do its work": "The directions are different "
        "computations, with different candidates.",
        "Nothing: equal shapes mean equal work": "The shapes are equal, but the candidates need "
        "not be. The direction is an input to the search, so it has to be part of the key.",
        "The gradients come back as the forward output": "The cache holds configs, and never "
        "outputs. Each call still does its own arithmetic.",
    },
    answer="A direction gets a winner that cannot do its work",
)

stated_reason = Question(
    "Read the comment above the class (stop 1). What reason does it give for the new field?",
    {
        "MIOpen cannot be asked for one algorithm's size": "That is this lesson's reason, and it "
        "comes from the review thread. The comment, on lines 828 to 834, gives another.",
        "MIOpen may have no algorithm that works without scratch": "So 0 is not a safe "
        "guess. The missing question, which is why the size must be stored, is in the review "
        "thread. Read both a diff and its discussion.",
        "Storing the size saves a call to the library": "Speed is not the point: on CUDA, "
        "TensorFlow makes that call every time. Look at lines 828 to 834.",
    },
    answer="MIOpen may have no algorithm that works without scratch",
)
