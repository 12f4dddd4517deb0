"""The predictions of lesson 3."""

from helpers.algorithm_search.real import change
from helpers.aliases import forward
from helpers.kit import Question

__getattr__ = forward(__name__)


one_winner = Question(
    "We are about to race the algorithms on these four layers. How many different winners will "
    "there be?",
    {
        "One: GEMM, because matrix products are so fast": "They are, but GEMM has to copy every "
        "window first. When there is only one filter to use the copy, that is poor value.",
        "Two: FFT for the huge kernel, and GEMM for the rest": "FFT does suit the huge kernel. But "
        "GEMM's copying does not pay on every other layer.",
        "Four: each algorithm wins once": "Each has a kind of layer that suits it. We chose these "
        "four layers to show that.",
    },
    answer="Four: each algorithm wins once",
)


which_calls = Question(
    "The first call on `blur` gave NaN. That was a miss, so it searched. What will a second call "
    "on `blur` do?",
    {
        "Give the right answer, now that the cache is filled": "The first call had filled it "
        "before its real run. Look at what the last two lines of `compute` use, on each call.",
        "Search again, because the first call failed": "Nothing raised an error, so TensorFlow "
        "does not know that it failed. The config is in the cache, and this call is a hit.",
        "Give NaN again, with no search": "Miss or hit, the output comes from the last two lines "
        "of `compute`. They never see `best`, and they get the same config both times.",
    },
    answer="Give NaN again, with no search",
)

no_memory = Question(
    "You start the faulty model afresh, with an empty cache, and forbid it to lend any scratch, "
    "even to Find. What happens to the layer that gave NaN?",
    {
        "NaN again": "That needs a winner that wants scratch. Which algorithms can Find time now?",
        "An error: no algorithm fits": "Direct needs no scratch, so it fits even in 0 bytes.",
        "The right answer": "Only direct can win, and for direct, 0 is the right size. Less memory "
        "hides the bug.",
    },
    answer="The right answer",
)


left_out = change.find_line(
    "Delete one of these statements, and you have our faulty model: the search works, the winner "
    "is remembered, and its real run fails. Which one?",
    hunks="C",
    side="after",
    right={
        1086: "The record is thrown away when the miss ends, so this is the last chance to keep "
        "the size. With the line above it, this is your `remember`.",
    },
    wrong={
        1072: "That lends scratch to the search, and in our faulty model the search ran well.",
        1073: "This record is our `best`. It gets the size, but it is not what the cache keeps.",
        1074: "This is our `search`. It learns the size, as ours did. What keeps it?",
        1085: "Our faulty `remember` did this much: it kept the winner's name.",
        1088: "This is our `store`. Without it, not even the winner would be remembered.",
        1096: "That object lends whatever size it is asked for. It does not know the right one.",
        1097: "By now it is too late: the real run has only the config to go on.",
    },
)

size_never_set = change.find_line(
    "This is the code before the pull request. Follow a real run through it, with a config that "
    "names FFT. Which statement uses a size that nothing has set?",
    hunks="DE",
    side="before",
    right={
        2744: "The config names an algorithm, so the search's branch is skipped. "
        "Nothing else sets the size, and this statement lends a buffer by it.",
    },
    wrong={
        2618: "That reads the winner's name, which the config does have.",
        2619: "That is where the variable starts with no value, which does no harm yet. Which "
        "statement goes on to use it?",
        2621: "That branch does set the size. But a real run skips it.",
        2734: "A real run does come this way, but that statement is about the algorithm.",
        2735: "This is where the size should have been set. But a comment does nothing, so keep "
        "going: what runs next?",
    },
)

unequal_configs = change.find_line(
    "Two configs name the same algorithms, with different sizes. Which statement makes them "
    "unequal?",
    hunks="F",
    side="after",
    right={856: "The first two tests compare only algorithms, and those match."},
    wrong={
        854: "That compares the winners, which are the same here.",
        855: "Its name mentions scratch, but this field holds the second choice of algorithm.",
        858: "That only turns the answer round. Which test gave the answer?",
    },
)

between_two_needs = Question(
    "For `digits`, FFT needs 2.2 MB, GEMM 0.06 MB and direct none. GEMM is the fastest. You set "
    "the limit to 1 MB. Which one runs?",
    {
        "GEMM": "It would, if Find were given 1 MB. But TensorFlow requests the worst case, and "
        "does not come back with a smaller request.",
        "Direct": "TensorFlow requests 2.2 MB and is refused, so Find gets nothing at all. GEMM "
        "would have fitted, but is never timed.",
        "None: the refusal is an error": "This refusal is not fatal. The search carries on with "
        "an empty buffer.",
    },
    answer="Direct",
)


memory_shrinks = Question(
    "Both platforms have chosen FFT for a layer. Then the rest of the network grows, until only "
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


new_sizes = Question(
    "With the fix in, `example()` takes 0.7 ms on a hit. Now every batch is cropped to a size not "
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


hungriest = Question(
    "Give `example()` a single image, which takes 0.05 MB. Which needs the most scratch?",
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
