"""TFLite Micro, as far as compression touches it. Read in this order:

1. lut.py: the format, done the obvious way.
2. before.py: five kernels. A `Node` is one operator, with its input and output tensors. A
   constant `Tensor` has `data`, and a compressed one has a `lut` too.
3. after.py: the same five after the pull request.
4. context.py: the two calls that they make, and where the decoded weights go.
5. arena.py: the planner, which gives each buffer a place in the head.
6. interpreter.py: prepare, plan, run.
7. tail.py: what lasts for ever, and the pull request's count of it.
"""

from helpers.aliases import forward as _forward

__getattr__ = _forward(__name__)
