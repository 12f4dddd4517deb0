"""The reference answers: an approval, or calls that expose the patch."""

import numpy as np

a1 = [(2, 3), (2, 3)]
a2 = "approve"
a3 = [("60\n80", 0)]
a4 = [("ann", 15), ("bo", 12), ("ann", 10)]
a5 = [[7] * 9]
a6 = "approve"
a7 = [(0, 0, 3, 3), (0, 0, 2, 2)]

b1 = [(70, 70), (20, 20), (20, 20), (80, 80)]
b2 = [np.array([1, 90, 2, 90, 3])[::2]]
b3 = "approve"
b4 = [(["please see the staff", "please see the driver", "no entry"], 2)]
b5 = "approve"
b6 = ["budget", "a", "b", "c"]
b7 = ["mv", "mv"]
