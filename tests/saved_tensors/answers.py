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
    return x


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


def with_operators(tf, w, gradient, rate):
    new = tf.tidy(lambda: w - np.float64(rate) * gradient(w))
    tf.dispose(w)
    return new


def through_numpy(tf, w, gradient, rate):
    values = tf.tidy(lambda: w.numpy() - rate * gradient(w).numpy())
    w.dispose()
    return tf.tensor(values)


def disposes_a_copy(tf, f, x):
    def g(v):
        h = tf.tidy(lambda: v + 0)
        y = f(h)
        h.dispose()
        return y

    try:
        tf.grad(g)(x).dispose()
    except DisposedError as error:
        print(error)
        return np.False_
    return np.True_


class TileAlone(Engine):
    """The notebook's cell, with shapes read before `match` and no scope round tile."""

    def tile(tf, x, reps):
        x_again = tf.save(x)
        y = tf.tile_kernel(x, reps)
        return tf.with_gradient(y, lambda dy: tf.add_slices(x_again * 0, dy))

    def arg_reduce(tf, x, axis, kernel):
        return after.arg_reduce(tf, x, axis, kernel)

    @op
    def greater_equal(tf, a, b):
        left, right = a.shape, b.shape
        y = tf.run_kernel(np.greater_equal, *tf.match(a, b), dtype="bool")
        return tf.with_gradient(y, lambda dy: tf.zeros(left), lambda dy: tf.zeros(right))


def yields_totals(dy, length):
    for i in range(length):
        print(i)
        yield dy[i::length].sum()


RIGHT = {
    "tile_gradient": [
        adds_slices,
        lambda dy, n: [sum(dy[i::n]) for i in range(n)],
        lambda dy, n: map(sum, dy.reshape(-1, n).T),
        lambda dy, n: tuple(sum(np.split(dy, len(dy) // n))),
        yields_totals,
    ],
    "needs": [
        {**solutions.needs, "relu": "input"},
        {**solutions.needs, "tile": "nothing"},  # x's shape follows from dy and reps
        {**solutions.needs, "sin": "Input ", "sum": "SHAPE"},
    ],
    "save": [appends_first, always_clones],
    "repair": [engine_from(after), engine_from(shape_only), TileAlone],
    "survives": [
        survives_on(lambda tf, x: tf.square(x)),
        survives_on(lambda tf, x: tf.add(x, 0)),
        survives_on(lambda tf, x: -x),
        disposes_a_copy,
    ],
    "lean_tile": [remembers_a_shape, by_reshape],
    "step": [disposes_by_hand, disposes_inside, with_operators, through_numpy],
    "review": [
        lambda tf, x: tf.neg(tf.mean(tf.log_sigmoid(tf.mul([1, -1, 1], x)))),
        lambda tf, x: tf.log_sigmoid(tf.softplus(tf.flatten(x))),
        lambda tf, x: -tf.log_sigmoid(2 * x - 1),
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


def none_outside_grad(tf, x):
    if tf.tape:
        return solutions.save(tf, x)


def saves_twice(tf, x):
    return solutions.save(tf, solutions.save(tf, x))


def saves_a_reshape(tf, x):
    if tf.tape is None:
        return x
    tf.tape.saved.append(tf.keep(tf.reshape(x, x.shape)))
    return tf.tape.saved[-1]


def disposes_its_input(tf, x, reps):
    y = after.tile(tf, x, reps)
    x.dispose()
    return y


def swallows_the_crash(tf, f, x):
    solutions.survives(tf, f, x)
    return True


def destroys_x(tf, f, x):
    verdict = solutions.survives(tf, f, x)
    x.dispose()
    return verdict


def keeps_its_zeros(tf, x, reps):
    y = tf.tile_kernel(x, reps)
    return tf.with_gradient(y, lambda dy: tf.add_slices(tf.keep(tf.zeros(x.shape)), dy))


def vectors_only(tf, w, gradient, rate):
    return solutions.step(tf, w, lambda w: tf.reshape(gradient(w), [-1]), rate)


def throws_the_suspect_away(tf, x):
    tf.log_sigmoid(-x)
    return tf.sum(x)


def checkpoint_holding(hold):
    def checkpoint(tf, f, x):
        y = tf.record(tf.using(None, lambda: tf.tidy(lambda: f(x))), x)
        held = hold(tf, x)
        return tf.with_gradient(y, lambda dy: tf.grad(f)(held, dy))

    return checkpoint


def listed(tf, x):
    tf.tape.saved.append(tf.keep(x))
    return x


class SavesY(solutions.Repaired):
    @op
    def tile(tf, x, reps):
        y = tf.tile_kernel(x, reps)
        saved = tf.save(y)
        return tf.with_gradient(y, lambda dy: tf.add_slices(tf.zeros_like(saved), dy))


def zeros_shaped_as_y(tf, x, reps):
    y = tf.tile_kernel(x, reps)
    return tf.with_gradient(y, lambda dy: tf.add_slices(tf.zeros(y.shape), dy))


def catches_runtime_errors(tf, f, x):
    try:
        tf.grad(lambda h: f(-h))(x)
    except RuntimeError:
        return False
    return True


def saves_a_product(tf, x):
    if tf.tape is None:
        return x
    tf.tape.saved.append(tf.keep(x * 1))
    return tf.tape.saved[-1]


def lists_x_too(tf, x):
    if tf.tape is None:
        return x
    twin = tf.keep(tf.clone(x))
    tf.tape.saved += [twin, tf.keep(x)]
    return twin


def disposes_what_has_a_name(tf, w, gradient, rate):
    g = gradient(w)
    new = w - rate * g
    g.dispose()
    w.dispose()
    return new


def saves_its_output_too(tf, f, x):
    y = solutions.checkpoint(tf, f, x)
    tf.save(y)
    return y


def returns_what_append_does(tf, x):
    if tf.tape is None:
        return x
    return tf.tape.saved.append(tf.keep(tf.clone(x)))


def has_no_return_at_all(tf, x):
    solutions.save(tf, x)


def returns_the_list(tf, x):
    solutions.save(tf, x)
    return tf.tape.saved if tf.tape else x


def one_handle_for_each_buffer(tf, x):
    for saved in tf.tape.saved if tf.tape else []:
        if saved.buffer is x.buffer and saved.shape != x.shape:
            return saved
    return solutions.save(tf, x)


def saves_as_float(tf, x):
    return solutions.save(tf, x if x.dtype == "float32" else tf.cast(x, "float32"))


class SavesOnTheEngine(solutions.Repaired):
    @op
    def tile(tf, x, reps):
        y = tf.tile_kernel(x, reps)
        tf.saved = tf.save(x)
        return tf.with_gradient(y, lambda dy: tf.add_slices(tf.zeros_like(tf.saved), dy))


class MakesItsZerosEarly(solutions.Repaired):
    @op
    def tile(tf, x, reps):
        zeros = tf.zeros_like(x)
        return tf.with_gradient(tf.tile_kernel(x, reps), lambda dy: tf.add_slices(zeros, dy))


class ForgetsLambda(solutions.Repaired):
    @op
    def tile(tf, x, reps):
        y = tf.tile_kernel(x, reps)
        return tf.with_gradient(y, tf.add_slices(tf.zeros_like(tf.save(x)), dy))  # noqa: F821


class MisnamesDy(solutions.Repaired):
    @op
    def tile(tf, x, reps):
        y = tf.tile_kernel(x, reps)
        return tf.with_gradient(y, lambda d: tf.add_slices(tf.zeros(x.shape), dy))  # noqa: F821


def shape_on_the_engine(tf, x, reps):
    tf.shape = x.shape
    y = tf.tile_kernel(x, reps)
    return tf.with_gradient(y, lambda dy: tf.add_slices(tf.zeros(tf.shape), dy))


def segment_on_the_engine(tf, f, x):
    tf.segment = f
    y = tf.record(tf.using(None, lambda: tf.tidy(lambda: f(x))), x)
    saved = tf.save(x)
    return tf.with_gradient(y, lambda dy: tf.grad(tf.segment)(saved, dy))


def overwrites_its_total(dy, length):
    for start in range(0, len(dy), length):
        total = dy[start : start + length]
    return total


WRONG = {
    "tile_gradient": [
        (lambda dy, n: dy.reshape(-1, n).sum(0).round(2), "values differ"),
        (lambda dy, n: dy.reshape(-1, n).sum(0, keepdims=True), "shape"),
        (overwrites_its_total, "last copy's share"),
    ],
    "needs": [
        ({**solutions.needs, "sin": np.array(["input", "output"])}, "must be one of"),
        ({**solutions.needs, "sin": input}, "with its quotes"),
        ({"add": "nothing"}, "an entry for 'sin'"),
        ({**solutions.needs, "sin": "Output"}, "output is not enough"),
    ],
    "save": [
        (none_outside_grad, "must still return x"),
        (returns_what_append_does, "returns `None`"),
        (has_no_return_at_all, "`None`"),
        (returns_the_list, "something other than a tensor"),
        (one_handle_for_each_buffer, "reshape(exp(x), [3, 1])"),
        (saves_as_float, "dtype is float32"),
        (lambda tf, x: tf.keep(x * 1), "calls itself"),
        (saves_twice, "tensors=4"),
        (saves_a_reshape, "on node"),
        (saves_a_product, "calls itself"),
        (lists_x_too, "Only your clone"),
        (lambda tf, x: x.clone(), "Write tf.clone(x)"),
    ],
    "repair": [
        (type("Repaired", (TileAlone,), {"tile": op(disposes_its_input)}), "belongs to the caller"),
        (SavesY, "wrong shape"),
        (SavesOnTheEngine, "the first gets the second's shape"),
        (MakesItsZerosEarly, "even one that the op made itself"),
        (ForgetsLambda, "where that name has no value"),
        (MisnamesDy, "where that name has no value"),
    ],
    "survives": [
        (swallows_the_crash, "did not report it"),
        (catches_runtime_errors, "Catch `DisposedError` alone"),
        (survives_on(lambda tf, x: tf.tensor([1, 2, 3])), "does not depend on the argument"),
        (
            lambda tf, f, x: survives_on(Engine.neg)(tf, f, tf.tensor([4, 5, 6])),
            "that you were given",
        ),
        (destroys_x, "disposes `x`"),
        (lambda tf, f, x: tf.grad(f)(x), "That is a tensor"),
        (survives_on(lambda tf, x: x**2), "tf.square(x)"),
        (survives_on(lambda tf, x: np.negative(x)), "x.numpy()"),
    ],
    "lean_tile": [
        (keeps_its_zeros, "tensors=2"),
        (zeros_shaped_as_y, "wrong shape"),
        (shape_on_the_engine, "remember its own"),
    ],
    "step": [
        (lambda tf, w, gradient, rate: w - rate * gradient(w), "You need the tidy"),
        (vectors_only, "broadcast"),
        (disposes_what_has_a_name, "some other tensor stays"),
        (lambda tf, *rest: tf.clone(solutions.step(tf, *rest)), "some other tensor stays"),
    ],
    "review": [(throws_the_suspect_away, "on the way from x to your result is sound")],
    "checkpoint": [
        (checkpoint_holding(lambda tf, x: tf.keep(x)), "kept for ever"),
        (segment_on_the_engine, "checkpoint(tf, transpose, x)"),
        (checkpoint_holding(listed), "x is disposed"),
        (saves_its_output_too, "more than x"),
    ],
}
