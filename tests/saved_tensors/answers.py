"""Other right answers to the exercises of lesson 5."""

import numpy as np

from helpers.saved_tensors import DisposedError, Engine, op, shape_only, solutions
from helpers.saved_tensors.model import after


def adds_slices(dy, length):
    total = np.zeros(length)
    for start in range(0, len(dy), length):
        total += dy[start : start + length]
    return total


def appends_first(tf, x):
    if tf.tape:
        tf.tape.saved.append(tf.clone(x))
        return tf.keep(tf.tape.saved[-1])


def always_clones(tf, x):
    twin = tf.clone(x)
    if tf.tape is not None:
        tf.keep(twin)
        tf.tape.saved += [twin]
    return twin


def engine_from(module):
    class Repaired(Engine):
        tile = op(module.tile)
        arg_reduce = module.arg_reduce
        greater_equal = op(module.greater_equal)

    return Repaired


def survives_on(prepare):
    def survives(tf, f, x):
        try:
            return tf.grad(lambda v: tf.sum(f(prepare(tf, v))))(x).shape == x.shape
        except DisposedError:
            return False

    return survives


def remembers_a_shape(tf, x, reps):
    shape = list(x.shape)
    y = tf.tile_kernel(x, reps)
    return tf.with_gradient(y, lambda dy: tf.add_slices(np.zeros(shape), dy))


def by_reshape(tf, x, reps):
    def gradient(dy):
        split = [n for pair in zip(reps, x.shape) for n in pair]
        return tf.sum(tf.reshape(dy, split), list(range(0, len(split), 2)))

    return tf.with_gradient(tf.tile_kernel(x, reps), gradient)


def disposes_by_hand(tf, w, gradient, rate):
    g = gradient(w)
    change = tf.mul(g, -rate)
    new = tf.add(w, change)
    for old in (g, change, w):
        old.dispose()
    return new


def disposes_inside(tf, w, gradient, rate):
    def update():
        new = tf.sub(w, tf.mul(rate, gradient(w)))
        w.dispose()
        return new

    return tf.tidy(update)


def checkpoint_with(gradient):
    def checkpoint(tf, f, x):
        saved = tf.save(x)
        y = tf.record(tf.using(None, lambda: tf.tidy(lambda: f(x))), x)
        return tf.with_gradient(y, lambda dy: gradient(tf, f, saved, dy))

    return checkpoint


RIGHT = {
    "tile_gradient": [adds_slices, lambda dy, n: [sum(dy[i::n]) for i in range(n)]],
    "needs": [
        {**solutions.needs, "relu": "input"},
        {**solutions.needs, "tile": "nothing"},  # x's shape follows from dy and reps
    ],
    "save": [appends_first, always_clones],
    "repair": [engine_from(after), engine_from(shape_only)],
    "survives": [
        survives_on(lambda tf, x: tf.square(x)),
        survives_on(lambda tf, x: tf.add(x, 0)),
    ],
    "lean_tile": [remembers_a_shape, by_reshape],
    "step": [disposes_by_hand, disposes_inside],
    "review": [
        lambda tf, x: tf.neg(tf.mean(tf.log_sigmoid(tf.mul([1, -1, 1], x)))),
        lambda tf, x: tf.log_sigmoid(tf.softplus(tf.flatten(x))),
    ],
    "checkpoint": [
        checkpoint_with(lambda tf, f, x, dy: tf.grad(f)(x, dy=dy)),
        checkpoint_with(lambda tf, f, x, dy: tf.grad(lambda h: tf.sum(tf.mul(f(h), dy)))(x)),
    ],
}

# Changed lines of a reference that leave it right, each with the reason.
SAME_MEANING = {
    "tile_gradient": {"return dy.reshape(-2, length).sum(axis=0)": "NumPy reads -2 as -1"},
}

# An exercise, a known mistake and a right answer, as typed into the browser.
TYPED = (
    "tile_gradient",
    "def tile_gradient(dy, length):\n    return dy[:length]",
    "def tile_gradient(dy, length):\n    return sum(dy.reshape(-1, length))",
)

WRONG = {}
