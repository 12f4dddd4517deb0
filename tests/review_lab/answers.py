"""Right answers written differently from the reference, and wrong ones, for tests/course."""

import numpy as np

from helpers.review_lab import exercises
from tests.course.mutants import mutants
from tests.review_lab.oracles import EXPOSES, SOUND

RIGHT = {
    "a1": [[[3, 6], [9, 9], [3, 6]], np.array([[1, 4], [1, 4]]), [(1.5, 3.5)] * 2],
    "a3": [("5", 0), [("1\n2\n", 1), ("1\n\n2\n", np.int64(0))], [("-5\r\n70", 0)]],
    "a4": [
        [("A", 3), ("B", 2), ("C", 1), ("A", 0)],
        (["x y", 9], ["z", 9], ["x y", 8]),
        [("a", 1500.5), ("b", 3200), ("b", -1)],
    ],
    "a5": [[255] * 100, [[1, 2], np.zeros(9, int)], [(1,) * 1000], [0] * 300],
    "a7": [[(0, 1, 6, 5), (1, 0, 1, 1)], [[2, 2, 2, 2], [0, 0, 2, 2]]],
    "b1": [
        [(99, 0), *[(0, 0)] * 9, (0, 99)],
        [[51, 1], [2, 2], [3, 3], [4, 51]],
        [(100.5, -10), (0, 0), (0, 0), (600, 2)],
    ],
    "b2": [
        np.arange(12.0).reshape(4, 3)[:, 0],
        [[1, 2, 3], (np.arange(5)[::-1],)],
        [np.arange(730)[::2]],
        [np.array([0, 0, 4, 2, 7])[2::-1]],
        [np.broadcast_to(np.arange(9)[:1], (5,))],
    ],
    "b4": [(["x" * 24, "y" * 24], 0), [(["Mind the gap!"] * 8, 7)], [(["x" * 200, "go"], 1)]],
    "b6": [
        ("notes.txt", "a.py", "b.py", "c.py"),
        [("ab",), ("a",), ("b",), ("c",)],
        [["long"], ["a"], ["b"], ["c"]],
        ["x" * 300, "a", "b", ""],
    ],
    "b7": [["rm", "list", "rm"], np.array(["Help me", "Help me"])],
} | {name: ["Approve", " approved. "] for name in SOUND}

WRONG = {
    "a1": [
        ([(2, 3)], "agree"),
        ([(10, 1)], "No box is large enough"),
        ([(-1, 3)] * 2, "`width` should be a number from 0"),
    ],
    "a2": [([(0, 6, 3), (6, 0, 9)], "agree"), ([(0, 6)], "`(start, end, hour)`")],
    "a3": [
        ([("", 0)], "old code refuses call 1"),
        ([("60.5", 0)], "old code refuses call 1"),
        ([([60, 20], 0)], "`upload` should be"),
    ],
    "a4": [([("ann", 15), ("bo", 12), ("bo", 1)], "agree")],
    "a5": [([[7] * 8], "agree"), ([[256]], "from 0 to 255")],
    "a6": [([[9] * 20, [1]], "agree"), ([[1], []], "In call 2"), ([[-1.5, 2000], [0.1]], "agree")],
    "a7": [([(0, 0, 3, 3), (2, 2, 2, 2)], "old code refuses call 2")],
    "b1": [([(70, 70), (20, 20), (20, 20), (20, 20)], "agree")],
    "b2": [
        ([np.ones(8)[::2]], "agree"),
        ([np.ones(10)[4::-1]], "agree"),
        ([np.array([1, 2, 3, 2, 1])[2::-1]], "agree"),
        ([np.array([1, np.nan, 2])], "no NaN"),
        ([np.ones((2, 2))], "one axis"),
        ([[1, 2, 3]], "totals(np.array([1, 2, 3]))"),
    ],
    "b3": [
        ([np.arange(9), np.arange(3)], "agree"),
        ([np.array([np.nan])], "`sales` should"),
        ([np.ones(2000), np.arange(3)], "agree"),
    ],
    "b4": [([(["x" * 49], 0)], "old code refuses"), ([(["a\0b"], 0)], "printable text")],
    "b5": [(["a", "clear", "b", "undo", "undo", "c", "undo"], "agree")],
    "b6": [(["budget", "a", "b"], "agree")],
    "b7": [
        (["lost", "lost"], "agree"),
        ("mv", "list of 1 to 100 calls"),
        (["mv"] * 101, "101 calls, and the check takes 100 at most"),
    ],
}


def still_exposes(name, code):
    """Many calls expose a patch, so a rule of its own says which changed answers should pass."""
    namespace = {}
    try:
        exec(code, namespace)
        calls = namespace[name]
        steps = getattr(exercises, name).run(calls)  # only to read and admit them
    except Exception:
        return False
    return EXPOSES[name]([step.arguments[0] for step in steps] if name == "b2" else calls)


SAME_MEANING = {
    name: {
        line: "these calls expose the patch too"
        for line, code in mutants(getattr(exercises, name))
        if still_exposes(name, code)
    }
    for name in EXPOSES
}

TYPED = ("a1", 'a1 = "approve"', "a1 = [(2, 4), (2, 4)]")
