"""Test an op on a fresh intermediate."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.kit import Exercise, Mistake, NotYet, Scenario
from helpers.saved_tensors import DisposedError, Engine, solutions
from helpers.saved_tensors.exercises.shared import MATRIX, VECTOR
from helpers.saved_tensors.measure import Program
from helpers.saved_tensors.model.tensors import Tensor

NO_GRADIENT = (
    "No gradient of `f` was taken. `tf.grad(g)` only makes a function: call that on `x`, with a "
    "`g` that calls `f`."
)
TOO_BROAD = "Your test blames this bug for other errors too. Catch `DisposedError` alone."


SWALLOWED = "You provoked the crash, but did not report it. Return `False` on a `DisposedError`."


class Witness(Engine):
    """Notes whether a gradient crashed, whatever the answer then made of it."""

    crashed = False

    def gradient(tf, f: Callable, x: Tensor, dy: Tensor | None) -> Tensor:
        try:
            return super().gradient(f, x, dy)
        except DisposedError:
            tf.crashed = True
            raise


def unfinished_op(tf: Engine, x: Tensor) -> Tensor:
    def gradient(dy: Tensor) -> Tensor:
        raise NotImplementedError("This op's gradient has not been written.")

    return tf.with_gradient(tf.run_kernel(abs, x), gradient)


def cases() -> Iterator[Scenario]:
    def run(version: str, backend: str, op: Program, values: list, survives: Any) -> Any:
        tf, recorded = Witness(version, backend), []

        def f(h: Tensor) -> Tensor:
            recorded.append(tf.tape is not None)
            return op(tf, h)

        x = tf.tensor(values)
        verdict = survives(tf, f, x)
        if not any(recorded):
            raise NotYet(NO_GRADIENT)
        if x.disposed:
            raise NotYet("Your test disposes `x`, which its caller still needs.")
        if isinstance(verdict, Tensor):
            raise NotYet("That is a tensor. Return `True` or `False`.")
        if tf.crashed and verdict is True:
            raise NotYet(SWALLOWED)
        return verdict

    def other_error(op: Program, error: type[Exception], survives: Any) -> bool:
        with contextlib.suppress(error):
            if not run("after", "node", op, VECTOR, survives):
                raise NotYet(TOO_BROAD)
        return True

    ops: list[tuple[str, list, Program]] = [
        ("tile(h, [2])", VECTOR, lambda tf, h: tf.tile(h, [2])),
        ("floor(h)", VECTOR, lambda tf, h: tf.floor(h)),
        ("arg_max(h, 1)", MATRIX, lambda tf, h: tf.arg_max(h, 1)),
        ("square(h)", VECTOR, lambda tf, h: tf.square(h)),
        ("greater_equal(h, 2)", VECTOR, lambda tf, h: tf.greater_equal(h, 2)),
        ("sum(h)", MATRIX, lambda tf, h: tf.sum(h)),
    ]
    for version, backend in [("before", "node"), ("after", "node"), ("before", "cpu")]:
        for call, values, op in ops:
            label = f"tf = Engine({version!r}, {backend!r})\nf = lambda h: tf.{call}\nx = {values}"
            yield Scenario(label, partial(run, version, backend, op, values))
    yield Scenario(
        "an op with no gradient, for which grad raises ValueError",
        partial(other_error, lambda tf, h: tf.less(h, 0), ValueError),
    )
    yield Scenario(
        "an op whose gradient raises NotImplementedError, which is a kind of RuntimeError",
        partial(other_error, unfinished_op, NotImplementedError),
    )


def survives_on(prepare: Program, caught: type[Exception] = DisposedError) -> Callable[..., bool]:
    def survives(tf: Engine, f: Callable, x: Tensor) -> bool:
        try:
            tf.grad(lambda x: f(prepare(tf, x)))(x)
        except caught:
            return False
        return True

    return survives


MISTAKES = [
    Mistake(
        survives_on(lambda tf, x: tf.clone(x)),
        "Your test passes the broken `tile`, so somebody is still holding the buffer that `f` was "
        "given. Who? The timeline of the five programs will show you.",
    ),
    Mistake(
        lambda tf, f, x: bool(tf.grad(lambda x: f(tf.neg(x)))(x)),
        "You have provoked the bug. Now catch the `DisposedError`, and return `False`.",
    ),
    Mistake(
        lambda tf, f, x: not solutions.survives(tf, f, x),
        "The other way round: `True` means that the gradient survived.",
    ),
    Mistake(lambda tf, f, x: bool(tf.grad(f)), NO_GRADIENT),
    Mistake(survives_on(lambda tf, x: tf.neg(x), Exception), TOO_BROAD),
]


survives = Exercise(
    name="survives",
    title="The test that would have caught it",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Which of the five programs crashed? Put `f` in the place of `tile`.",
        "Run `tf.grad(lambda x: f(tf.neg(x)))(x)` in a `try`, and catch `DisposedError`.",
    ],
    why="The op gets a fresh intermediate: a buffer that nobody will hold unless the op itself "
    "saves it. In a real model most inputs are like that, and in unit tests few are.",
)
