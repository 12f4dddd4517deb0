"""A small TensorFlow.js, laid out like the real one. Read in this order:

1. tensors.py: handles, and the buffers that they share.
2. backends.py: cpu and node, which disagree about dead tensors.
3. engine.py: who frees a tensor (`tidy`), who keeps one alive (`save`), the two passes, and ops.
4. before.py and after.py: the pull request.
5. tape.py and scopes.py: the small records that a tape and a scope are made of.

The engine is called `tf` everywhere, in place of `self` too, so that the code reads as tfjs does.
"""
