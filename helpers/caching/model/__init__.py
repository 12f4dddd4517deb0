"""Keras's Conv1D in five versions, which differ only in what they store. Read in this order:

1. layer.py: what every version shares, and `fresh`.
2. versions.py: `Conv1DBefore` and `Conv1DAfter` are the pull request. The others came earlier or
   later.
3. histories.py: edits and calls as data, random ones, and shrinking.
4. ops.py: the op that a layer calls. Only `convolution` matters outside the older versions.
"""
