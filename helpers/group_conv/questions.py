"""The predictions of lesson 2."""

from helpers.kit import Question

poke = Question(
    "A layer has 6 input channels, 12 filters and 3 groups. You change input channel 2, counting "
    "from 0. Which output channels move?",
    {
        "All 12": "That is a dense layer, where every filter reads every channel.",
        "2 and 3": "Those are the input channels of its group. The filters are shared out too, "
        "and there are twice as many of them.",
        "4, 5, 6 and 7": "Channels 2 and 3 are group 1, and so are the second four filters.",
        "2, 5, 8 and 11": "That would follow if channels were dealt out in turn, like cards. A "
        "group is a run of neighbours.",
    },
    answer="4, 5, 6 and 7",
)

depthwise = Question(
    "Now make that layer depthwise: 6 input channels, 12 filters, 6 groups. How many separate "
    "3×3 kernels does it learn?",
    {
        "1, which all the channels share": "A common reading of the word, but nothing is shared. "
        "Slide the groups to 6 below, and count the weights.",
        "6, one for each input channel": "That would make only 6 outputs. Each of the 12 filters "
        "has weights of its own.",
        "72, one for each channel and filter": "That is the dense layer. Here a filter reads a "
        "single channel.",
        "12, one for each filter": "Each filter reads one channel, and each channel feeds two.",
    },
    answer="12, one for each filter",
)

speed = Question(
    "You run `batched` on a layer of 32 channels and 32 filters, first dense and then with 8 "
    "groups: an eighth of the multiply-adds. How much faster is it on your CPU?",
    {
        "Less than 6 times": "On most machines. See what yours says.",
        "6 to 10 times": "That would follow if multiply-adds were the only work. Measure it.",
        "More than 10 times": "Each product is smaller, but a "
        "processor gets less done per second on small ones. Measure it.",
    },
    answer="Less than 6 times",
)

why_not = Question(
    "Look at your `batched` again. What holds the grouped layer back?",
    {
        "Python loops over the groups": "It need not: one `@` does all the groups.",
        "It multiplies by the zeros outside the blocks": "Those zeros exist only in "
        "`block_diagonal`. `batched` never sees them.",
        "Some of the work does not depend on the groups": "Which line never mentions `groups`? "
        "The next cell times it apart from the product.",
    },
    answer="Some of the work does not depend on the groups",
)

batch_of_two = Question(
    "Now two images: memory holds 1, 2, 3, 4, and the weights are still 10 and 100. The "
    "descriptor has shape (2, 1, 1, 1) and is packed. What does the loop leave in `y`?",
    {
        "10, 200, 30, 400": "That is the right convolution. For it, call 0 would have to jump "
        "from the 1 to the 3. What is its stride between images?",
        "10, 200, nan, nan": "That would follow if the second image were ignored. But the "
        "descriptor says two images, so each call writes two outputs.",
        "10, 20, 300, nan": "Call 0 does write 10 and 20. Where does call 1 start?",
        "10, 20, 300, 400": "Call 0 does read 1 and 2. But the pointer then moves on by one "
        "group, which is a single element.",
        "10, 200, 300, nan": "Call 0 takes 1 and 2 for its two images. Call 1 starts one element "
        "later, and takes 2 and 3.",
    },
    answer="10, 200, 300, nan",
)

rebuilds = Question(
    "A new operator gets inputs of shapes A, A, B, B, A, with the same weights. How many of the "
    "five calls build an input descriptor?",
    {
        "2": "That would need a descriptor kept for each shape. The operator has only one, and "
        "remembers only the last shape.",
        "3": "The first A, the first B, and the return to A.",
        "5": "That was so before the pull request. A repeated shape now builds nothing.",
    },
    answer="3",
)

training = Question(
    "The optimiser changes every weight, and you call the operator on the same shapes. What then?",
    {
        "Nothing is rebuilt, and the output is right": "A descriptor says how to read the "
        "weights. The values come through the pointer, afresh at each call.",
        "Nothing is rebuilt, so the old weights are used": "That would follow if a descriptor "
        "held values. It holds a shape and strides.",
        "The weights' descriptor is rebuilt": "The check compares shapes, and training changes "
        "only values.",
    },
    answer="Nothing is rebuilt, and the output is right",
)

old_gradient = Question(
    "The old gradient operator had a loop over groups too, with the same offsets as the "
    "forward one. Read its constructor at stop 5, or guess if you have no network. What did a "
    "grouped layer get from it?",
    {
        "Wrong gradients, for a batch of two or more": "That is what the forward loop did, but a "
        "loop has to run to do harm. What does the constructor require of the group count?",
        "Right gradients, since it went image by image": "The constructor settles the matter "
        "before any image arrives. What does it require of the group count?",
        "Nothing: the operator refused the layer": "The constructor insisted on one group, so the "
        "grouped branch was dead code. The pull request removes both, so it lifts one limit as "
        "well as adding one.",
    },
    answer="Nothing: the operator refused the layer",
)

flag = Question(
    "The obvious repair is to set `best_algo_found = False` before each `search`. What does the "
    "16×16 image get then?",
    {
        "The right answer": "The search would run again. Read it once more: is the flag its "
        "only guard?",
        "The same error": "That error was about a missing program, and the search builds one. It "
        "needs something else to do so.",
        "A different error": "There is a second guard in `search`.",
    },
    answer="A different error",
)

still_stale = Question(
    'With `pad="same"` and your new `search`, the image size changes and the weights do not. '
    "Which stored value can still be stale?",
    {
        "The weights' descriptor": "It is made from the weights' shape alone, which is unchanged.",
        "The convolution descriptor": "It holds the padding, which now depends on the image. Yet "
        "it is rebuilt only for new weight shapes.",
        "The workspace": "Your `search` renews that whenever a shape changes.",
        "None of them": "Go back to the table of the last-shape check. For each row, ask what "
        "its values are made from.",
    },
    answer="The convolution descriptor",
)
