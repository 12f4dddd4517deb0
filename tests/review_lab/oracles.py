"""For each patch: random calls, and a rule for which calls expose it that runs neither version."""

from itertools import groupby, pairwise

import numpy as np
from hypothesis import strategies as st

SOUND = {"a2", "a6", "b3", "b5"}
LESSON = {"a1": 3, "a3": 5, "a4": 1, "a5": 4, "a7": 2, "b1": 5, "b2": 2, "b4": 4, "b6": 1, "b7": 3}


def a1(calls):
    turned = [(w, h) for w, h in calls if (w <= 2 < h <= 4) or (w <= 4 < h <= 6)]
    return len(set(turned)) < len(turned)


def a3(calls):
    return any(forgiven == 0 for _, forgiven in calls)


def a4(calls):
    """Someone in the lead changes rating, unseen by the patch, and the order changes."""
    ratings, leaders = {}, []
    for player, rating in calls:
        ratings[player] = rating
        now = sorted(sorted(ratings), key=ratings.get, reverse=True)[:2]
        if len(leaders) == 2 and player == leaders[0] and rating < ratings[leaders[1]]:
            return True
        leaders = now
    return False


def a5(calls):
    return any(len(list(run)) > 8 for pattern in calls for _, run in groupby(pattern))


def a7(calls):
    pairs = pairwise(calls)
    return any(last[3] < 6 and (top > 0 or height > 1) for last, (top, _, height, _) in pairs)


def b1(calls):
    """The first of a pair is read from the latest capture that used the same frame."""
    hot = [i for i, call in enumerate(calls) if max(call) > 50]
    return any(calls[i] != calls[j - (j - i) % 3] for i, j in zip(hot[::2], hot[1::2]))


def b2(calls):
    """True of arrays cut from distinct, growing values, as the ones below are."""
    return any(len(rain) >= 3 and not rain.flags.c_contiguous for rain in calls)


def b4(calls):
    pages = [messages[number // 4 * 4 :][:4] for messages, number in calls]
    return any(sum(map(len, page)) + len(page) - 1 > 48 for page in pages)


def b6(calls):
    menus = [list(dict.fromkeys(calls[i::-1]))[:3] for i in range(len(calls))]
    return any(max(map(len, new)) < max(map(len, old)) for old, new in pairwise(menus))


def b7(calls):
    far = [word for word in calls if word not in ("list", "lost", "move", "mov", "delete")]
    return len(set(far)) < len(far)


EXPOSES = {rule.__name__: rule for rule in (a1, a3, a4, a5, a7, b1, b2, b4, b6, b7)}
EXPOSES |= {name: lambda calls: False for name in SOUND}


def some(strategy, most=12):
    return st.lists(strategy, min_size=1, max_size=most)


def one_of(*values):
    return st.sampled_from(values)


@st.composite
def zooms(draw):
    calls, height, width = [], 6, 6
    for _ in range(draw(st.integers(1, 4))):
        top, left = draw(st.integers(0, height - 1)), draw(st.integers(0, width - 1))
        height, width = draw(st.integers(1, height - top)), draw(st.integers(1, width - left))
        calls.append((top, left, height, width))
    return calls


@st.composite
def views(draw):
    values = np.arange(1, 61, dtype=draw(one_of("i2", "i4", "f4", "f8"))) ** 2
    return values[:: draw(one_of(1, 1, 1, 2, 5, -1, -3))][: draw(st.integers(1, 12))]


marks = st.lists(st.integers(0, 100).map(str), min_size=4, max_size=8).map("\n".join)
runs = some(st.tuples(st.integers(0, 3), st.integers(1, 9)), 4)
messages = some(one_of("go", "no entry", "please see the staff"), 9)
CALLS = {
    "a1": some(st.tuples(one_of(1, 2, 2.5, 5, 9), one_of(2, 3, 4.5, 7)), 20),
    "a2": some(st.tuples(st.integers(0, 6), st.integers(0, 6), st.integers(0, 23)), 40),
    "a3": some(st.tuples(marks, st.integers(0, 3)), 3),
    "a4": some(st.tuples(one_of("ann", "bo", "cy", "di"), st.integers(0, 5))),
    "a5": some(runs.map(lambda runs: [level for level, n in runs for _ in range(n)]), 2),
    "a6": some(some(st.integers(0, 999) | st.floats(-1e6, 1e6), 20)),
    "a7": zooms(),
    "b1": some(st.tuples(one_of(10, 50, 51), one_of(10, 20, 30, 90))),
    "b2": some(views(), 3),
    "b3": some(views() | some(st.floats(-1e6, 1e6), 30).map(np.array)),
    "b4": some(messages.flatmap(lambda m: st.tuples(st.just(m), st.integers(0, len(m) - 1))), 2),
    "b5": some(one_of("undo", "undo", "clear", "tea", "milk"), 40),
    "b6": some(one_of("a", "b", "map", "notes", "budget")),
    "b7": some(one_of("list", "lost", "mov", "mv", "dlt", "delete"), 6),
}
