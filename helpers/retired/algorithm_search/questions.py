"""Predictions of earlier editions of lesson 3."""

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
