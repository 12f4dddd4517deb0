"""The predictions of lesson 4."""

from helpers.aliases import forward
from helpers.decompression.real import change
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
    "We give our compressed model to a runtime that has only old kernels like this one. What "
    "happens?",
    {
        "It refuses to load the model": "It would have to notice. The filter still has its old "
        "shape and type, and nothing in the kernel reads the file's note of what is compressed.",
        "It runs, and the answers are wrong": "Any byte is a valid int8, so packed indices pass "
        "for weights.",
        "It crashes when the packed bytes run out": "The kernel has an address and a shape. It "
        "reads on into whatever comes next in flash, and nothing stops it.",
    },
    answer="It runs, and the answers are wrong",
)

scratch_size = Question(
    "Without compression, running the model takes 640 bytes of RAM. `dense1` has 12,288 weights, "
    "which pack into 4,608 bytes at 3 bits and 1,536 at 1 bit. How many bytes of RAM does the "
    "model take once `dense1` is compressed?",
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


another_model = Question(
    "Another model has three layers, with 2,000, 6,000 and 4,000 weights of one byte each. We "
    "compress all three, to 2 bits. Activations aside, how much RAM does it need?",
    {
        "1,500 bytes": "That is the largest filter while it is packed, in flash. In RAM it is "
        "decoded, and each weight is a whole byte again.",
        "3,000 bytes": "That is all the packed indices together. They stay in flash, and RAM holds "
        "decoded weights.",
        "6,000 bytes": "Each filter is decoded to its full size, but only during its own step. The "
        "three take turns in the room that the largest needs.",
        "12,000 bytes": "That would be so if every layer kept its decoded weights. But only one "
        "layer runs at a time, and the next can use the same bytes.",
    },
    answer="6,000 bytes",
)

books_the_ram = change.find_line(
    "With `dense1` compressed, the plan gained a block of 12,288 bytes. Which statement causes "
    "that block to be in the plan?",
    hunks="BD",
    side="after",
    right={
        91: "This is your `allocate_decompression_scratch_buffer`, and the number that comes back "
        "is the handle. It books room for the whole decoded filter, and it does so in Prepare, "
        "before the plan is made.",
    },
    wrong={
        78: "That runs before the plan is made, but it was there before the change, when the plan "
        "took 640 bytes.",
        94: "That is the right kind of request, for another input. The bias of `dense1` has only "
        "48 values, and we did not compress it.",
        141: "The arithmetic is the reason why the whole filter is needed. But it runs in Eval, "
        "and by then the plan has been made.",
        147: "That runs in Eval, and by then the plan has been made.",
    },
)

fills_the_ram = change.find_line(
    "At every inference, one row turns the filter's packed indices back into weights, and writes "
    "them into that block. Which?",
    hunks="CD",
    side="after",
    right={
        147: "This is your `get_tensor_data` with a handle. It has all that a decoder needs: the "
        "packed bytes, the width and tables, and the handle that says where to write.",
    },
    wrong={
        126: "That fetches what a decoder will need, but decodes nothing. It does not have the "
        "handle, so it would have nowhere to write.",
        141: "The arithmetic never sees an index. One of its arguments has already been decoded "
        "by the time that it runs.",
        151: "That decodes too, but it decodes the bias.",
        154: "That call has no tables and no handle, so it can only return the stored bytes. It is "
        "the old kernel's way, kept for when compression is switched off.",
    },
)

forgotten_kernel = change.find_line(
    "This kernel is given a layer whose filter is compressed. Which statement takes the packed "
    "indices for weights?",
    hunks="E",
    side="before",
    right={
        40: "With no tables and no handle, the call can only return the stored bytes. The "
        "arithmetic then multiplies by them.",
    },
    wrong={
        35: "That has the same fault, but for the bias. Here it is the filter that is compressed.",
        41: "That is about another way to store weights, with no table. A compressed filter keeps "
        "its old type, so it never takes this branch.",
    },
)

__getattr__ = forward(__name__)
