"""A small TensorFlow.js, laid out like the real one. Read in this order:

1. tensors.py: handles, and the buffers that they share.
2. backends.py: cpu and node, which disagree about dead tensors.
3. engine.py: who frees a tensor (`tidy`, `keep`), and who keeps one alive (`save`, `grad`).
4. ops.py: one op of each kind: it saves nothing, its input, or its output.
5. before.py and after.py: the pull request.
6. tape.py and scopes.py: the backward pass, and the small parts that a scope is made of.

The engine is called `tf` everywhere, in place of `self` too, so that the code reads as tfjs does.
"""
