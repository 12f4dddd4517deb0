"""Test an op on a fresh intermediate."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.kit import Exercise, Mistakes, NotYet, Scenario
from helpers.saved_tensors import DisposedError, Engine, solutions
from helpers.saved_tensors.exercises.shared import MATRIX, VECTOR
from helpers.saved_tensors.measure import Program
from helpers.saved_tensors.model.tensors import Tensor

NO_GRADIENT = (
    "`f` never ran while a gradient was being taken. That needs two things: a function `g` that "
    "calls `f`, and the call `tf.grad(g)(x)`."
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
        ("tile(h, [1, 3])", MATRIX, lambda tf, h: tf.tile(h, [1, 3])),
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


mistakes = Mistakes()


@mistakes.known(
    "Your test passes the broken `tile`, so somebody is still holding the buffer that `f` was "
    "given. The caller holds any tensor that was made outside `grad`, and an op such as `exp` "
    "holds its own output."
)
def gives_f_a_held_buffer(tf: Engine, f: Callable, x: Tensor) -> bool:
    try:
        tf.grad(f)(x)
    except DisposedError:
        return False
    return True


@mistakes.known("You have provoked the bug. Now catch the `DisposedError`, and return `False`.")
def lets_it_crash(tf: Engine, f: Callable, x: Tensor) -> bool:
    tf.grad(lambda x: f(tf.neg(x)))(x)
    return True


@mistakes.known("The other way round: `True` means that the gradient survived.")
def inverted(tf: Engine, f: Callable, x: Tensor) -> bool:
    return not solutions.survives(tf, f, x)


@mistakes.known("When the gradient survives, your test returns `None`. It should return `True`.")
def never_says_yes(tf: Engine, f: Callable, x: Tensor) -> bool | None:
    return None if solutions.survives(tf, f, x) else False


@mistakes.known(
    "Your test gives `f` a vector, even when `x` is a matrix. Some ops need the shape of `x`, so "
    "take the gradient at the `x` that you were given."
)
def ignores_x(tf: Engine, f: Callable, x: Tensor) -> bool:
    return solutions.survives(tf, f, tf.tensor([1, 2, 3]))


@mistakes.known(
    "What you give `f` does not depend on the argument of the function that `grad` runs, so there "
    "is no gradient to take. Make the input of `f` from that argument, with an op."
)
def breaks_the_chain(tf: Engine, f: Callable, x: Tensor) -> bool:
    tf.grad(lambda x: f(tf.tensor([1, 2, 3])))(x)
    return True


@mistakes.known(NO_GRADIENT)
def never_calls_it(tf: Engine, f: Callable, x: Tensor) -> bool:
    tf.grad(f)
    return True


@mistakes.known(TOO_BROAD)
def catches_everything(tf: Engine, f: Callable, x: Tensor) -> bool:
    try:
        return solutions.survives(tf, f, x)
    except Exception:
        return False


survives = Exercise(
    name="survives",
    title="The test that would have caught it",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Which of the five programs crashed? Put `f` in the place of `tile`.",
        "Run `tf.grad(lambda x: f(tf.neg(x)))(x)` in a `try`, and catch `DisposedError`.",
    ],
    why="The op gets a fresh intermediate: a buffer that nobody will hold unless the op itself "
    "saves it. In a real model most inputs are like that, and in unit tests few are.",
)
