"""Caffe2's convolution operator, and the part of AMD's MIOpen that it calls. Read in this order:

1. memory.py: pointers and descriptors. `Pointer.addresses` is the lesson's one formula.
2. base.py: what every version of the operator shares, and what it keeps between calls.
3. before.py: the loop over groups, with its fault, and the older loop that had none.
4. after.py: the pull request, in two halves.
5. miopen.py: the library. Begin at `convolution_forward`.
6. groups.py: the arithmetic that the exercises use. No operator needs it.
"""
