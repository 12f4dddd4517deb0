"""The predictions of lesson 2."""

from helpers.aliases import forward
from helpers.group_conv.real import change
from helpers.kit import Question

poke = Question(
    "A layer has 6 input channels, 12 filters and 3 groups. You change input channel 2, counting "
    "from 0. Which output channels move?",
    {
        "All 12": "That is an ordinary layer, where every filter reads every channel.",
        "2 and 3": "Those are the input channels of its group. The filters are shared out too, "
        "and there are twice as many of them.",
        "4, 5, 6 and 7": "Each group has 2 channels and 4 filters. Group 0 has channels 0 and 1, "
        "and filters 0 to 3. Group 1 has channels 2 and 3, and filters 4 to 7.",
        "2, 5, 8 and 11": "That would follow if channels were dealt out in turn, like cards. A "
        "group is a run of neighbours.",
    },
    answer="4, 5, 6 and 7",
)

depthwise = Question(
    "A depthwise layer has 6 input channels, 12 filters and 6 groups. How many separate "
    "3×3 kernels does it learn?",
    {
        "1, which all the channels share": "A common reading of the word, but nothing is shared. "
        "Each filter has a kernel of its own.",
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

corner = Question(
    "The slice `table[:2, :3]` is the top left corner of our table: a b c, and below that e f g. "
    "Its shape is (2, 3), and nothing has moved in memory. What are its strides?",
    {
        "(3, 1)": "Those are the packed strides for shape (2, 3). But 3 addresses on from a is d, "
        "which is not in the corner. Where is e?",
        "(4, 1)": "The letter e is still 4 addresses on from a, because d still lies in between.",
        "(2, 3)": "That is its shape. Strides are distances in memory: from a down to e, and "
        "from a across to b.",
    },
    answer="(4, 1)",
)

first_call = Question(
    "Memory holds 11, 12, 13, 21, 22, 23. Call 0 gets a pointer to address 0, and a descriptor "
    "that was made from one group's shape, (2, 1, 1, 1). Which values does it read?",
    {
        "11 and 21": "Those are the two reds, which it should read. They lie 3 apart. Could the "
        "library work out a 3 from the shape (2, 1, 1, 1)?",
        "11 and 12": "The packed strides of (2, 1, 1, 1) are (1, 1, 1, 1). So the library looks "
        "for the second image 1 address after the first.",
        "11 alone": "The shape begins with 2, so the library reads two images of one value each.",
        "11, 12 and 13": "That is one image of three channels. The shape says two images of one "
        "channel.",
    },
    answer="11 and 12",
)

which_test = Question(
    "You may add one test of the old loop, with random inputs and weights. Which one would catch "
    "the fault?",
    {
        "1 image, 32 groups": "With one image, the library never steps to a second. The wrong "
        "stride is never used.",
        "64 images, 1 group": "With one group, no other channels lie between the images. The "
        "packed stride is then the true one.",
        "2 images, 2 groups": "It needs a second image to step to, and a second group in the way.",
    },
    answer="2 images, 2 groups",
)

batch_of_two = Question(
    "Take two images of one pixel, with two channels in two groups. Memory holds 1, 2, 3, 4, and "
    "the weights are 10 and 100. The descriptor has shape (2, 1, 1, 1) and is packed. What does "
    "the loop leave in `y`?",
    {
        "10, 200, 30, 400": "That is the right convolution. For it, call 0 would have to jump "
        "from the 1 to the 3. What is its stride between images?",
        "10, 200, nan, nan": "That would follow if the second image were ignored. But the "
        "descriptor says two images, so each call writes two outputs.",
        "10, 20, 300, nan": "Call 0 does write 10 and 20. Where does call 1 start?",
        "10, 20, 300, 400": "Call 0 does read 1 and 2. But the pointer then moves on by one "
        "group, which is a single address.",
        "10, 200, 300, nan": "Call 0 takes 1 and 2 for its two images. Call 1 starts one address "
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

wrong_place = change.find_line(
    "In the old code, which statement makes the library look for the second input image in the "
    "wrong place?",
    hunks="BD",
    side="before",
    right={
        261: "This is our `describe_group`. It gives all the images but only one group's "
        "channels, and no strides. So the library steps over one group to reach the next image, "
        "where it should step over a whole image.",
    },
    wrong={
        273: "Close: this is the same fault, for the output. The question asks about the input.",
        288: "That is the step from one group to the next, and it is right. The faulty step is "
        "from one image to the next. What does the library work that out from?",
        289: "That is the step from one group of the output to the next, and it is right.",
        326: "A loop over groups is a sound plan: it was yours too. What is each call told?",
        328: "This is where the wrong values are read, but its pointers are right. The library "
        "was misled earlier.",
    },
)

right_place = change.find_line(
    "In the new code, the library finds the second input image where it really is. Which "
    "statement gives it the right stride between input images?",
    hunks="B",
    side="after",
    right={
        256: "It gives all of the channels, where the old statement gave one group's. It still "
        "passes no strides, but the packed strides of this shape are the true ones.",
    },
    wrong={
        255: "That is Caffe2's own note of the shape. The library never sees it.",
        272: "The library needs this to do the cutting itself. But it works out strides from an "
        "array's shape, and not from the number of groups.",
        275: "That is about the weights. Each filter does have only one group's channels, so this "
        "shape is the whole array's. Look for the input.",
        293: "Close: this mends the same stride for the output. The question asks about the input.",
    },
)

search_once = change.find_line(
    "Here is the real search, which is inside the check for a new shape. A second shape arrives. "
    "Which statement keeps the search from running again?",
    hunks="C",
    side="after",
    right={
        301: "The search runs only while the flag is false. Line 332 sets the flag after the "
        "first search, and nothing clears it when a shape changes.",
        332: "This sets the flag after the first search, and nothing clears it when a shape "
        "changes. So the test on line 301 never passes again.",
    },
    wrong={311: "That guards only the workspace. A second shape never gets this far."},
)

dead_loop = change.find_line(
    "The old gradient operator had a loop over groups too, with the same offsets. Yet it never "
    "gave a wrong gradient. Which statement of its constructor is the reason?",
    hunks="E",
    side="before",
    right={
        158: "No grouped layer got past the constructor, so the loop could never run. The pull "
        "request removes both the refusal and the loop.",
    },
    wrong={161: "That is about the bias, and lets a grouped layer through."},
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
        "None of them": "Go back to what `set_up` rebuilds, and when. For each descriptor, ask "
        "what its values are made from.",
    },
    answer="The convolution descriptor",
)


__getattr__ = forward(__name__)
