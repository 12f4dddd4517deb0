"""The predictions of lesson 4."""

from helpers.kit import Question

clustered_size = Question(
    "We cluster `dense1` so that each channel has only 8 distinct values. What happens to the "
    "size of the file?",
    {
        "It shrinks by about a quarter": "That is where we are heading. But so far only the "
        "values have changed, and each weight is still an int8.",
        "It stays the same": "A byte takes the same room whatever value it holds.",
        "It grows a little": "Nothing has been added to the file. Each weight was overwritten "
        "where it stood.",
    },
    answer="It stays the same",
)

read_by_hand = Question(
    "Those two bytes hold three indices of 3 bits each. What are they?",
    {
        "5, 3, 3": "The third index has only two of its bits in the first byte. Take one more "
        "from the second.",
        "7, 5, 2": "That reads the first byte from the right. Start at the left.",
        "5, 3, 6": "101, 011, and then 11 with the first 0 of the next byte.",
    },
    answer="5, 3, 6",
)

wrong_axis = Question(
    "Suppose that a decoder always takes the channel from axis 0. What does it do with the "
    "depthwise filter, of shape (1, 4, 4, 32)?",
    {
        "It gives wrong weights, and no error": "Axis 0 has length 1, so all 32 channels use the "
        "first table. Every index is valid there too.",
        "It raises an IndexError": "Every table has the same length, so an index that is valid in "
        "one is valid in all of them.",
        "It gives the right weights in another order": "Each index stays in its place. It is the "
        "table that changes.",
    },
    answer="It gives wrong weights, and no error",
)

break_even = Question(
    "`conv1` has 9 weights in each channel, at one byte each. Work out one channel's packed "
    "indices plus its table. Metadata aside, what is the largest width that saves flash?",
    {
        "7 bits": "Seven bits are fewer than eight, but each channel would also carry a table "
        "of 128 bytes.",
        "3 bits": "The table has 8 bytes and the indices need 27 bits. That is over 11 bytes.",
        "2 bits": "4 bytes of table and 18 bits of indices make 6.25. At 3 bits it is over 11.",
        "None saves any": "At 1 bit the table has 2 bytes and the indices a little over 1.",
    },
    answer="2 bits",
)

old_kernel = Question(
    "We give our compressed model to a runtime that has only these old kernels. What happens?",
    {
        "It refuses to load the model": "It would need a reason. The filter still has its old "
        "shape and type, and nothing in the kernel asks whether it is compressed.",
        "It runs, and the answers are wrong": "Any byte is a valid int8, so packed indices pass "
        "for weights.",
        "It crashes when the packed bytes run out": "The kernel has an address and a shape. It "
        "reads on into whatever comes next in flash, and nothing stops it.",
    },
    answer="It runs, and the answers are wrong",
)

scratch_size = Question(
    "The head is 640 bytes without compression. `dense1` has 12,288 weights, which pack into "
    "4,608 bytes at 3 bits and 1,536 at 1 bit. How large is the head once it is compressed?",
    {
        "Still 640: weights live in flash": "The packed ones do. But your kernel asked for "
        "somewhere to decode them.",
        "About 5,000 at 3 bits, and 2,000 at 1 bit": "Those are the packed sizes. The scratch "
        "holds what comes out of the decoder.",
        "Over 12,000 at either width": "The scratch holds the whole filter, decoded, and that is "
        "one byte for each weight.",
    },
    answer="Over 12,000 at either width",
)

failing_test = Question(
    "The growth is real, and understood. How did the pull request make the test pass?",
    {
        "It widened the band from 3% to 10%": "That would pass. But a build without compression "
        "could then grow by 84 bytes unnoticed, and every figure in the test shares the band.",
        "It expected 920 or 840, depending on the flag": "Each build keeps a narrow band "
        "around its own true figure.",
        "It changed the expected value to 920": "Builds without compression still use 840, "
        "and the test fails on shrinking as well as on growth.",
    },
    answer="It expected 920 or 840, depending on the flag",
)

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
