"""Questions of the second edition."""

from helpers.kit import Question

real_bias = Question(
    "At stop 4, the test's compressed bias is a single byte. Find the byte, its bit width and its "
    "table. What does it decode to?",
    {
        "24": "That is the byte itself, hexadecimal 18, as an old kernel would begin to read it. "
        "It holds three indices of 2 bits.",
        "0, 1, 2": "Those are the indices: hexadecimal 18 is 00 01 10 00. Now look them up. The "
        "test passes the plain bias, from line 46, as the table.",
        "1, 2, 3": "Hexadecimal 18 is 00 01 10 00, so the indices are 0, 1 and 2. The table is "
        "the plain test's own bias: 1, 2, 3.",
    },
    answer="1, 2, 3",
)


real_vision = Question(
    "Where does that kernel keep its decoded filter?",
    {
        "In scratch, refilled on every inference": "That is the portable kernel. Here the call "
        "that decodes is in Prepare, which runs only once.",
        "In the tail, for ever": "Prepare decodes once into a temporary buffer, and keeps a "
        "reordered copy in the tail. That saves time, but now the layers' RAM adds up.",
        "Nowhere: it multiplies by the packed indices": "The arithmetic never sees an index. "
        "Prepare decodes the whole filter, and then has to keep the result somewhere.",
    },
    answer="In the tail, for ever",
)
