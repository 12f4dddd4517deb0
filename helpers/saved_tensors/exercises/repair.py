"""Make the pull request's change."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario, Verdict
from helpers.kit.exercise import RetiredMistake
from helpers.kit.reading import blanks
from helpers.saved_tensors import DisposedError, Engine, op, solutions
from helpers.saved_tensors.exercises.shared import (
    BLOCK,
    MATRIX,
    TILE_SLIPS,
    VECTOR,
    differentiate,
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


def total(tf: Engine, *results: Tensor) -> Tensor:
    first, second = (tf.sum(tf.cast(y, "float32")) for y in results)
    return tf.add(first, second)


# For each method that the pull request changed: a call, the values of x, and the call as code.
CALLS: dict[str, list[tuple[str, list, Program]]] = {
    "tile": [
        ("tile(h, [2])", VECTOR, lambda tf, h: tf.tile(h, [2])),
        ("tile(h, [3, 2])", MATRIX, lambda tf, h: tf.tile(h, [3, 2])),
        ("tile(h, [1, 4, 1])", BLOCK, lambda tf, h: tf.tile(h, [1, 4, 1])),
        ("tile(tile(h, [2]), [3])", VECTOR, lambda tf, h: tf.tile(tf.tile(h, [2]), [3])),
    ],
    "arg_reduce": [
        ("arg_max(h)", VECTOR, lambda tf, h: tf.arg_max(h)),
        ("arg_min(h, 1)", MATRIX, lambda tf, h: tf.arg_min(h, 1)),
        ("arg_max(h, 0)", MATRIX, lambda tf, h: tf.arg_max(h, 0)),
        (
            "sum(arg_max(h, 0)) + sum(arg_max(h, 1))",
            MATRIX,
            lambda tf, h: total(tf, tf.arg_max(h, 0), tf.arg_max(h, 1)),
        ),
    ],
    "greater_equal": [
        ("greater_equal(h, 3)", VECTOR, lambda tf, h: h >= tf.tensor(3)),
        ("greater_equal(3, h)", VECTOR, lambda tf, h: tf.tensor(3) >= h),
        ("greater_equal(h, [[0], [3]])", VECTOR, lambda tf, h: h >= tf.tensor([[0], [3]])),
        ("greater_equal(arg_max(h), 0.5)", VECTOR, lambda tf, h: tf.arg_max(h) >= tf.tensor(0.5)),
        (
            "sum(greater_equal(h, sum(h))) + sum(greater_equal(sum(h), h))",
            VECTOR,
            lambda tf, h: total(tf, h >= tf.sum(h), tf.sum(h) >= h),
        ),
    ],
}
UNSAVED = (
    "The gradient of `{}` uses a buffer that has been freed. Any tensor that it takes from the "
    "forward pass, even one that the op made itself, dies with its scope unless it is saved. And "
    "`tf.save` must run in the forward pass: inside the gradient function is too late."
)
CLOSURE = (
    "`{}` keeps the buffer alive, but its gradient uses a handle that is dead. Node forgives that, "
    "and other backends need not. Use the handle that `save` returns."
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

    backends = {False: "node", True: "a test backend that refuses dead handles"}
    for name, calls in CALLS.items():
        for (call, values, program), strict in itertools.product(calls, backends):
            label = f"x = {values}; h = neg(x)\ngradient of {call}, on {backends[strict]}"
            yield Scenario(label, partial(run, name, values, program, strict))


def repaired_but(name: str, method: Callable[..., Tensor]) -> type:
    """The reference, with one method replaced."""
    return type("Repaired", (solutions.Repaired,), {name: op(method, name)})


def wrong(name: str, message: str) -> Callable[[Callable[..., Tensor]], None]:
    """A decorator for a wrong version of the method with this name."""
    kind = Mistake if name == "tile" else RetiredMistake  # today's cell asks for tile alone
    return lambda method: mistakes.append(kind(repaired_but(name, method), message))


mistakes = Mistakes(Mistake(repaired_but("tile", tile), message) for tile, message in TILE_SLIPS)
wrong("tile", UNSAVED.format("tile"))(before.tile)
wrong("arg_reduce", UNSAVED.format("arg_reduce"))(before.arg_reduce)


@wrong("tile", CLOSURE.format("tile"))
@tile_from
def ignores_what_save_returns(tf: Engine, x: Tensor) -> Callable[[], Tensor]:
    tf.save(x)
    return lambda: tf.zeros_like(x)


@wrong("tile", LEAKS.format("tile"))
@tile_from
def keeps_x(tf: Engine, x: Tensor) -> Callable[[], Tensor]:
    tf.keep(x)
    return lambda: tf.zeros_like(x)


@wrong("tile", "Your gradient has x's own values added to it. Start from zeros.")
@tile_from
def starts_from_x(tf: Engine, x: Tensor) -> Callable[[], Tensor]:
    saved = tf.save(x)
    return lambda: saved


@wrong(
    "arg_reduce",
    "`arg_reduce` needs zeros in the shape of what its kernel read: x after `axis_last`.",
)
def saves_before_the_transpose(tf: Engine, x: Tensor, axis: int, kernel: Callable) -> Tensor:
    saved = tf.save(x)
    y = tf.run_kernel(lambda v: kernel(v, axis=-1), tf.axis_last(x, axis), dtype="int32")
    return tf.with_gradient(y, lambda dy: tf.zeros_like(saved))


@wrong("greater_equal", UNSAVED.format("greater_equal"))
def saves_only_a(tf: Engine, a: Tensor, b: Tensor) -> Tensor:
    a, b = tf.match(a, b)
    y = tf.run_kernel(np.greater_equal, a, b, dtype="bool")
    saved = tf.save(a)
    return tf.with_gradient(y, lambda dy: tf.zeros_like(saved), lambda dy: tf.zeros_like(b))


@wrong(
    "greater_equal",
    "`match` may replace an input with a converted one. Save what the kernel read: a and b after "
    "that line.",
)
def saves_before_the_cast(tf: Engine, a: Tensor, b: Tensor) -> Tensor:
    left, right = tf.save(a), tf.save(b)
    y = tf.run_kernel(np.greater_equal, *tf.match(a, b), dtype="bool")
    return tf.with_gradient(y, lambda dy: tf.zeros_like(left), lambda dy: tf.zeros_like(right))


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
    mistakes=mistakes,
    hints=[
        "`square` has the same problem to solve: its gradient needs x. How does it get one that is "
        "still alive?",
        "Write `saved = tf.save(x)` outside the gradient. "
        "The gradient is `lambda dy: tf.add_slices(tf.zeros_like(saved), dy)`.",
    ],
    why="No gradient now touches a tensor that may be dead, so it no longer matters which backend "
    "would have forgiven that. The pull request repairs three other ops as well.",
)
