"""Make the pull request's change."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.kit import Exercise, Mistake, NotYet, Scenario, Verdict
from helpers.kit.reading import blanks
from helpers.saved_tensors import DisposedError, Engine, op, solutions
from helpers.saved_tensors.exercises.shared import (
    BLOCK,
    MATRIX,
    VECTOR,
    WRONG_SHAPE,
    differentiate,
    passes_dy_on,
    tile_from,
)
from helpers.saved_tensors.measure import Program
from helpers.saved_tensors.model import before
from helpers.saved_tensors.model.backends import Cpu
from helpers.saved_tensors.model.tensors import Tensor


class Strict(Cpu):
    """Checks the handle in zeros_like too, as tfjs did for the spelling x.zerosLike()."""

    def full_like(self, x: Tensor, value: int) -> Array:
        return np.full_like(self.read(x), value)


FOUR_OPS: list[tuple[str, str, list, Program]] = [
    ("tile", "tile(h, [2])", VECTOR, lambda tf, h: tf.tile(h, [2])),
    ("tile", "tile(h, [3, 2])", MATRIX, lambda tf, h: tf.tile(h, [3, 2])),
    ("tile", "tile(h, [1, 4, 1])", BLOCK, lambda tf, h: tf.tile(h, [1, 4, 1])),
    ("arg_reduce", "arg_max(h)", VECTOR, lambda tf, h: tf.arg_max(h)),
    ("arg_reduce", "arg_min(h, 1)", MATRIX, lambda tf, h: tf.arg_min(h, 1)),
    ("arg_reduce", "arg_max(h, 0)", MATRIX, lambda tf, h: tf.arg_max(h, 0)),
    (
        "greater_equal",
        "greater_equal(h, 3)",
        VECTOR,
        lambda tf, h: tf.greater_equal(h, tf.tensor(3)),
    ),
    (
        "greater_equal",
        "greater_equal(3, h)",
        VECTOR,
        lambda tf, h: tf.greater_equal(tf.tensor(3), h),
    ),
    (
        "greater_equal",
        "greater_equal(h, [[0], [3]])",
        VECTOR,
        lambda tf, h: tf.greater_equal(h, tf.tensor([[0], [3]])),
    ),
    (
        "greater_equal",
        "greater_equal(arg_max(h), 0.5)",
        VECTOR,
        lambda tf, h: tf.greater_equal(tf.arg_max(h), tf.tensor(0.5)),
    ),
]
UNSAVED = (
    "The gradient of `{}` uses a buffer that has been freed. Any tensor that it takes from the "
    "forward pass must go through `tf.save`, outside the `lambda`, which runs too late."
)
CLOSURE = (
    "`{}` keeps the buffer alive, but its gradient uses the original handle, which is dead. "
    "That works on node by luck. Use the handle that `save` returns."
)
LEAKS = "`{}` leaves a tensor behind. `keep` alone lasts for ever, whereas `save` lets go again."


def cases() -> Iterator[Scenario]:
    def run(name: str, values: list, program: Program, strict: bool, engine: Any) -> Any:
        if not issubclass(engine, Engine):
            raise NotYet("`Repaired` must be a subclass of `Engine`.")
        tf = engine("before", "node")
        tf.backend = Strict() if strict else tf.backend
        x = tf.tensor(values)
        y = tf.tidy(lambda: program(tf, tf.neg(x)).numpy())
        dy = np.arange(1, y.size + 1).reshape(y.shape) / 8
        try:
            dx = tf.tidy(lambda: tf.grad(lambda x: program(tf, tf.neg(x)))(x, dy).numpy())
        except DisposedError:
            raise NotYet((CLOSURE if strict else UNSAVED).format(name)) from None
        if tf.memory().tensors != 1:
            raise NotYet(LEAKS.format(name))
        try:
            differentiate(tf, program, x)
        finally:
            if x.disposed or x.kept:
                raise NotYet(f"`{name}` disposes or keeps its input, which belongs to the caller.")
        return {"output": y, "dtype": y.dtype.name, "gradient": dx}

    for name, call, values, program in FOUR_OPS:
        for strict, where in [(False, "node"), (True, "a test backend that refuses dead handles")]:
            label = f"x = {values}; h = neg(x)\ngradient of {call}, on {where}"
            yield Scenario(label, partial(run, name, values, program, strict))


def repaired_but(**methods: Callable[..., Tensor]) -> type:
    return type("Repaired", (solutions.Repaired,), methods)


def ignoring(hold: str) -> Callable[..., Tensor]:
    """A tile that holds x, and then uses the original handle."""

    def start(tf: Engine, x: Tensor) -> Callable[[], Tensor]:
        getattr(tf, hold)(x)
        return lambda: tf.zeros_like(x)

    return tile_from(start)


def starts_from_x(tf: Engine, x: Tensor) -> Callable[[], Tensor]:
    saved = tf.save(x)
    return lambda: saved


class PassesDyOn(solutions.Repaired):
    @op
    def tile(tf, x: Tensor, reps: Sequence[int]) -> Tensor:  # the engine's error quotes it
        return passes_dy_on(tf, x, reps)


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


MISTAKES = [
    Mistake(repaired_but(tile=op(before.tile)), UNSAVED.format("tile")),
    Mistake(repaired_but(arg_reduce=before.arg_reduce), UNSAVED.format("arg_reduce")),
    Mistake(repaired_but(greater_equal=op(saves_only_a)), UNSAVED.format("greater_equal")),
    Mistake(repaired_but(tile=op(ignoring("save"))), CLOSURE.format("tile")),
    Mistake(repaired_but(tile=op(ignoring("keep"))), LEAKS.format("tile")),
    Mistake(PassesDyOn, WRONG_SHAPE),
    Mistake(
        repaired_but(tile=op(tile_from(starts_from_x))),
        "Your gradient has x's own values added to it. Start from zeros, with `tf.zeros_like`.",
    ),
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


class Repair(Exercise):
    def check(self, answer: Any) -> Verdict:
        """Release 0.1's cell had four blanks. With all of them left, nothing was attempted."""
        untouched = len(blanks(answer)) == 4
        if untouched:
            answer = ...
        return super().check(answer)


repair = Repair(
    name="repair",
    title="Repair tile",
    solutions=solutions,
    defines="Repaired",
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Follow `square`: one line to save, then the old last line with one name changed.",
        "For `tile`: `saved = tf.save(x)`, outside the gradient. "
        "The gradient is `lambda dy: tf.add_slices(tf.zeros_like(saved), dy)`.",
    ],
    why="No gradient now touches a tensor that may be dead, so it no longer matters which backend "
    "would have forgiven that. The other three ops take the same edit.",
)
