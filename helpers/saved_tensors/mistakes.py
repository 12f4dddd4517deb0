"""Plausible wrong answers for lesson 5, each with its diagnosis."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.kit import Mistake
from helpers.saved_tensors import DisposedError, Engine, after, before, op, solutions, trials
from helpers.saved_tensors.measure import Checkpoint, Program
from helpers.saved_tensors.tensors import Tensor

TILE_GRADIENT = [
    Mistake(
        lambda dy, length: dy[:length],
        "That is the first copy's share alone. Every copy affects the loss, so add them all.",
    ),
    Mistake(
        lambda dy, length: dy.reshape(length, -1).sum(axis=1),
        "That adds up neighbours, as if [a, b] had become [a, a, b, b]. It became [a, b, a, b].",
    ),
    Mistake(
        lambda dy, length: dy.reshape(-1, length).mean(axis=0),
        "That averages the copies. A nudge to x moves all of them at once, so their effects add.",
    ),
    Mistake(
        lambda dy, length: dy.reshape(-1, length).sum(axis=1),
        "That gives one total for each copy. You need one for each value of x.",
    ),
    Mistake(
        lambda dy, length: dy[:length] + dy[length : 2 * length],
        "That adds two copies, but there can be any number of them.",
    ),
    Mistake(
        lambda dy, length: dy[:length] + dy[length:],
        "That suits exactly two copies. There can be one, or five.",
    ),
]

NEEDS = [
    Mistake({**solutions.needs, name: choice}, message)
    for (name, choice), message in trials.OBJECTIONS.items()
]


def saving(hold: Callable[[Engine, Tensor], Tensor], listed: bool = True) -> Program:
    """A save that gets its handle from `hold`."""

    def save(tf: Engine, x: Tensor) -> Tensor:
        if tf.tape is None:
            return x
        saved = hold(tf, x)
        if listed:
            tf.tape.saved.append(saved)
        return saved

    return save


def returns_the_original(tf: Engine, x: Tensor) -> Tensor:
    solutions.save(tf, x)
    return x


def assumes_a_tape(tf: Any, x: Tensor) -> Tensor:
    tf.tape.saved.append(tf.keep(tf.clone(x)))
    return tf.tape.saved[-1]


def holds_with_no_tape(tf: Engine, x: Tensor) -> Tensor:
    return solutions.save(tf, x) if tf.tape else tf.keep(tf.clone(x))


def lists_the_original(tf: Engine, x: Tensor) -> Tensor:
    if tf.tape is None:
        return x
    tf.tape.saved.append(x)
    return tf.keep(tf.clone(x))


def replaces_the_list(tf: Engine, x: Tensor) -> Tensor:
    saved = solutions.save(tf, x)
    if tf.tape:
        tf.tape.saved = [saved]
    return saved


NO_CLONE = "You keep the caller's own handle, with no clone. "
NO_KEEP = (
    "Your clone is not kept. It was made inside the op's own scope, so it dies as the op returns."
)
SAVE = [
    Mistake(
        saving(lambda tf, x: tf.keep(x)),
        NO_CLONE + "So the release after the backward pass disposes the caller's x.",
    ),
    Mistake(
        saving(lambda tf, x: tf.keep(x), listed=False),
        NO_CLONE + "So no tidy will ever free it, and its owner can still dispose it too early.",
    ),
    Mistake(saving(lambda tf, x: tf.clone(x)), NO_KEEP),
    Mistake(saving(lambda tf, x: tf.clone(tf.keep(x))), "You keep x itself. " + NO_KEEP),
    Mistake(
        saving(lambda tf, x: tf.keep(tf.clone(x)), listed=False),
        "The gradients are right, but your handle is never released, so each one leaks. Tell "
        "`grad` about it through `tf.tape.saved`.",
    ),
    Mistake(
        returns_the_original,
        "You hold the buffer but return the original handle, which dies with its scope. The "
        "gradient must get your new one.",
    ),
    Mistake(
        saving(lambda tf, x: x),
        "Being listed in `tf.tape.saved` protects nothing: x still dies when its scope closes.",
    ),
    Mistake(
        lists_the_original,
        "You list x for release, and not your clone. So the caller's x dies, and the clone leaks.",
    ),
    Mistake(replaces_the_list, "Only the last handle is released. Add to the list each time."),
    Mistake(lambda tf, x: x, "That is `save` as it was in 1.0.1. It holds nothing."),
    Mistake(assumes_a_tape, "Ops call `save` outside `grad` too, where `tf.tape` is `None`."),
    Mistake(
        holds_with_no_tape,
        "You keep a handle even when there is no tape. No backward pass will come to release it.",
    ),
    Mistake(
        saving(lambda tf, x: tf.keep(tf.tensor(x.numpy()))),
        "That copies the numbers into a second buffer. A second handle on the same one is free.",
    ),
]


def repaired_but(**methods: Callable[..., Tensor]) -> type:
    return type("Repaired", (solutions.Repaired,), methods)


def tile_from(start: Callable[[Engine, Tensor], Callable[[], Tensor]]) -> Callable[..., Tensor]:
    """A tile that runs `start` in the forward pass, and its result in the backward pass."""

    def tile(tf: Engine, x: Tensor, reps: list[int]) -> Tensor:
        y, zeros = tf.tile_kernel(x, reps), start(tf, x)
        return tf.with_gradient(y, lambda dy: tf.add_slices(zeros(), dy))

    return tile


def ignoring(hold: str) -> Callable[..., Tensor]:
    """A tile that holds x, and then uses the original handle."""

    def start(tf: Engine, x: Tensor) -> Callable[[], Tensor]:
        getattr(tf, hold)(x)
        return lambda: tf.zeros_like(x)

    return tile_from(start)


def saves_before_the_transpose(tf: Engine, x: Tensor, axis: int, kernel: Callable) -> Tensor:
    saved = tf.save(x)
    y = tf.run_kernel(lambda v: kernel(v, axis=-1), tf.axis_last(x, axis), dtype="int32")
    return tf.with_gradient(y, lambda dy: tf.zeros_like(saved))


def saves_only_a(tf: Engine, a: Tensor, b: Tensor) -> Tensor:
    a, b = tf.match(a, b)
    y, saved = tf.run_kernel(np.greater_equal, a, b, dtype="bool"), tf.save(a)
    return tf.with_gradient(y, lambda dy: tf.zeros_like(saved), lambda dy: tf.zeros_like(b))


def saves_before_the_cast(tf: Engine, a: Tensor, b: Tensor) -> Tensor:
    left, right = tf.save(a), tf.save(b)
    y = tf.run_kernel(np.greater_equal, *tf.match(a, b), dtype="bool")
    return tf.with_gradient(y, lambda dy: tf.zeros_like(left), lambda dy: tf.zeros_like(right))


REPAIR = [
    Mistake(repaired_but(tile=op(before.tile)), trials.UNSAVED.format("tile")),
    Mistake(repaired_but(arg_reduce=before.arg_reduce), trials.UNSAVED.format("arg_reduce")),
    Mistake(repaired_but(greater_equal=op(saves_only_a)), trials.UNSAVED.format("greater_equal")),
    Mistake(repaired_but(tile=op(ignoring("save"))), trials.CLOSURE.format("tile")),
    Mistake(repaired_but(tile=op(ignoring("keep"))), trials.LEAKS.format("tile")),
    Mistake(
        repaired_but(arg_reduce=saves_before_the_transpose),
        "`arg_reduce` needs zeros in the shape of what its kernel read: x after `axis_last`.",
    ),
    Mistake(
        repaired_but(greater_equal=op(saves_before_the_cast)),
        "`match` may replace an input with a converted one. Save what the kernel read: a and b "
        "after that line.",
    ),
]


def survives_on(prepare: Program, caught: type[Exception] = DisposedError) -> Callable[..., bool]:
    def survives(tf: Engine, f: Callable, x: Tensor) -> bool:
        try:
            tf.grad(lambda x: f(prepare(tf, x)))(x)
        except caught:
            return False
        return True

    return survives


SURVIVES = [
    Mistake(
        survives_on(lambda tf, x: tf.clone(x)),
        "Your test passes the broken `tile`, so somebody is still holding the buffer that `f` was "
        "given. Who? The timeline in Part 4 will show you.",
    ),
    Mistake(
        lambda tf, f, x: bool(tf.grad(lambda x: f(tf.neg(x)))(x)),
        "You have provoked the bug. Now catch the `DisposedError`, and return `False`.",
    ),
    Mistake(
        lambda tf, f, x: not solutions.survives(tf, f, x),
        "The other way round: `True` means that the gradient survived.",
    ),
    Mistake(lambda tf, f, x: bool(tf.grad(f)), trials.NO_GRADIENT),
    Mistake(survives_on(lambda tf, x: tf.neg(x), Exception), trials.TOO_BROAD),
]


def zeros_made_early(tf: Engine, x: Tensor) -> Callable[[], Tensor]:
    zeros = tf.zeros(x.shape)
    return lambda: zeros


LEAN_TILE = [
    Mistake(before.tile, "On node, `zeros_like(x)` needs x's buffer. Use only its shape."),
    Mistake(after.tile, "The gradient is right, but a buffer is still held between the passes."),
    Mistake(
        tile_from(zeros_made_early),
        "Your zeros are made in the forward pass, and die with the op's scope. Make them inside "
        "the gradient function.",
    ),
    Mistake(
        tile_from(lambda tf, x: lambda: tf.zeros([x.shape[0]])),
        "That suits a vector. The zeros need all of x's shape.",
    ),
    Mistake(
        tile_from(lambda tf, x: lambda: tf.zeros(x)),
        "`tf.zeros` takes a shape, and you gave it the tensor.",
    ),
]


def updated(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    return tf.sub(w, tf.mul(rate, gradient(w)))


def never_tidies(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    new_w = updated(tf, w, gradient, rate)
    w.dispose()
    return new_w


def gradient_outside(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    slope = gradient(w)
    return solutions.step(tf, w, lambda w: slope, rate)


def disposes_first(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    w.dispose()
    return tf.tidy(lambda: updated(tf, w, gradient, rate))


def disposes_the_new(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    w = tf.tidy(lambda: updated(tf, w, gradient, rate))
    w.dispose()
    return w


STEP = [
    Mistake(
        lambda tf, *rest: tf.tidy(lambda: updated(tf, *rest)),
        "One tensor is left over from each step. A tidy frees only what was made inside it.",
    ),
    Mistake(
        never_tidies,
        "The old weights go, but the gradient and other results stay. You still need the tidy.",
    ),
    Mistake(gradient_outside, "The gradient is left over. It is a tensor like any other."),
    Mistake(updated, "Nothing is freed. You need the tidy, and one thing more."),
    Mistake(disposes_first, "The old weights are disposed before the update has used them."),
    Mistake(disposes_the_new, "You disposed the new weights. Give the two different names."),
    Mistake(
        lambda tf, w, gradient, rate: solutions.step(tf, w, gradient, -rate),
        "That step goes uphill. Subtract the gradient.",
    ),
]


def disposes_its_input(tf: Engine, x: Tensor) -> Tensor:
    x.dispose()
    return tf.log_sigmoid(x)


REVIEW = [
    Mistake(
        lambda tf, x: tf.softplus(tf.neg(x)),
        "The ops that you tried are sound. Which gradient reads the values of a tensor that it "
        "did not save?",
    ),
    Mistake(
        lambda tf, x: tf.log_sigmoid(tf.exp(x)),
        "That is the op to suspect, but something else is holding its input's buffer.",
    ),
    Mistake(
        disposes_its_input,
        "That would crash with correct ops too. Find a loss that has every right to work.",
    ),
]


def checkpoint_with(
    gradient: Callable[..., Tensor], hold: Callable[..., Tensor] = lambda tf, x, y: tf.save(x)
) -> Checkpoint:
    def checkpoint(tf: Engine, f: Callable, x: Tensor) -> Tensor:
        y = tf.record(tf.using(None, lambda: tf.tidy(lambda: f(x))), x)
        held = hold(tf, x, y)
        return tf.with_gradient(y, lambda dy: gradient(tf, tf.grad(f), held, dy))

    return checkpoint


def seeded(tf: Engine, grad: Callable[..., Tensor], x: Tensor, dy: Tensor) -> Tensor:
    return grad(x, dy)


CHECKPOINT = [
    Mistake(
        lambda tf, f, x: lambda dy: tf.grad(f)(x, dy),
        "That is the gradient function. Return `y` with it attached: `tf.with_gradient(y, ...)`.",
    ),
    Mistake(
        checkpoint_with(seeded, lambda tf, x, y: x),
        "Your gradient runs `f` on an x that nobody saved. That is this lesson's bug again.",
    ),
    Mistake(
        checkpoint_with(seeded, lambda tf, x, y: returns_the_original(tf, x)),
        "You save x, but then use the original handle. Use the one that `save` returns.",
    ),
    Mistake(
        checkpoint_with(seeded, lambda tf, x, y: tf.save(y)),
        "You run `f` again on its output. To retrace its steps, it needs its input.",
    ),
    Mistake(
        checkpoint_with(lambda tf, grad, x, dy: grad(x)),
        "You ignore `dy`, so each segment starts from ones, as if it were the last.",
    ),
    Mistake(
        checkpoint_with(lambda tf, grad, x, dy: tf.mul(dy, grad(x))),
        "Multiplying by `dy` afterwards works only if each output depends on one input. Start the "
        "inner backward pass from `dy`.",
    ),
    Mistake(
        lambda tf, f, x: tf.record(tf.using(None, lambda: f(x)), x),
        "The op has no gradient yet. Return `tf.with_gradient(y, ...)`, as the other ops do.",
    ),
    Mistake(
        lambda tf, f, x: f(x),
        "`f` runs on the tape, so its ops save all that they did before.",
    ),
]
