"""The cases that the answers of lesson 5 are tried on, smallest first."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.kit import Call, NotYet, Scenario
from helpers.saved_tensors import DisposedError, Engine
from helpers.saved_tensors.backends import Cpu
from helpers.saved_tensors.measure import Program, activations, between_passes
from helpers.saved_tensors.review import NewOps
from helpers.saved_tensors.tensors import Tensor

VECTOR, MATRIX = [2, -3, 5], [[1, 5, 3, -2], [4, 2, 6, 0]]


def tile_gradient_cases() -> Iterator[Call]:
    yield Call(np.array([1, 2, 3, 10, 20, 30]), 3)
    rng = np.random.default_rng(5)
    for length, copies in [(2, 3), (1, 4), (4, 1), (3, 5)]:
        yield Call(rng.integers(-90, 90, length * copies) / 4, length)


WORDS = ("input", "output", "shape", "nothing")
# Why a choice is wrong. A choice that is not listed is right.
OBJECTIONS = {
    ("add", "input"): "`add` passes `dy` on unchanged, whatever numbers went in.",
    ("add", "shape"): "`add` needs shapes only when it broadcasts. Here `dy` has the right one.",
    ("add", "output"): "`add` passes `dy` on unchanged, whatever numbers came out.",
    ("sin", "output"): "`sin`'s output is not enough: sin 0 and sin π are both 0, with slopes of "
    "1 and -1.",
    ("sin", "shape"): "`sin` has a different slope at each point, and a shape holds no points.",
    ("sin", "nothing"): "`sin` has a different slope at each point, so it must know the point.",
    ("exp", "input"): "`exp` could use its input, but only by running `exp` again. That number "
    "has been worked out once already.",
    ("exp", "shape"): "`exp` has a different slope at each point, and a shape holds no points.",
    ("exp", "nothing"): "`exp` has a different slope at each point, so it needs some numbers.",
    ("relu", "shape"): "`relu` must know which values were positive, and a shape does not say.",
    ("relu", "nothing"): "`relu` lets `dy` through in some places only. It must know which.",
    ("sum", "input"): "`sum` has a slope of 1 for every value, so the values do not matter.",
    ("sum", "output"): "`sum`'s output is one number, which does not say how many went in.",
    ("sum", "nothing"): "`sum` gets a single number as `dy`. How many copies must it hand back?",
    ("tile", "input"): "`tile` reads no value of x. Look at what your `tile_gradient` was given.",
    ("tile", "output"): "`tile` reads no value of y. Look at what your `tile_gradient` was given.",
}


def needs_cases() -> Iterator[Scenario]:
    def judge(name: str, needs: Any) -> bool:
        if not isinstance(needs, dict) or name not in needs:
            raise NotYet(f"`needs` must be a dictionary with an entry for {name!r}.")
        if needs[name] not in WORDS:
            raise NotYet(f"The entry for {name!r} must be one of {', '.join(map(repr, WORDS))}.")
        if (name, needs[name]) in OBJECTIONS:
            raise NotYet(OBJECTIONS[name, needs[name]])
        return True

    for name in ["add", "sin", "exp", "relu", "sum", "tile"]:
        yield Scenario(f"needs[{name!r}]", partial(judge, name))


def differentiate(tf: Engine, program: Program, x: Tensor) -> Array:
    """A gradient's values, leaving no tensor of ours behind."""
    return tf.tidy(lambda: tf.grad(lambda x: program(tf, x))(x).numpy())


def counters(memory: tuple[int, ...]) -> str:
    return "tensors={}, buffers={}, bytes={}".format(*memory)


def square_of_neg(tf: Engine, x: Tensor) -> Tensor:
    return tf.square(tf.neg(x))


def disposes_by_hand(tf: Engine, x: Tensor) -> Tensor:
    middle = tf.neg(x)
    y = tf.square(middle)
    middle.dispose()
    return y


def save_cases() -> Iterator[Scenario]:
    def case(label: str, trial: Callable[[Engine, Tensor], Any], backend: str = "cpu") -> Scenario:
        def run(save: Any) -> Any:
            tf = Engine("after", backend).patch(save=save)
            return trial(tf, tf.tensor(VECTOR))

        return Scenario(f"x = {VECTOR}, on {backend}\n{label}", run)

    def gradient(program: Program) -> Callable[[Engine, Tensor], Array]:
        return lambda tf, x: differentiate(tf, program, x)

    def x_afterwards(tf: Engine, x: Tensor) -> str:
        differentiate(tf, lambda tf, x: tf.square(x), x)
        return "x is disposed" if x.disposed else "x is kept for ever" if x.kept else "x is alive"

    def memory_afterwards(tf: Engine, x: Tensor) -> str:
        differentiate(tf, lambda tf, x: tf.mul(tf.neg(x), tf.exp(x)), x)
        return counters(tf.memory())

    def no_tape(tf: Engine, x: Tensor) -> str:
        tf.tidy(lambda: square_of_neg(tf, x).numpy())
        return counters(tf.memory())

    def bytes_held(tf: Engine, x: Tensor) -> str:
        return f"{between_passes(tf, lambda tf, x: tf.square(x), x).bytes} bytes"

    yield case("memory after tidy(square(neg(x))), with no gradient", no_tape)
    yield case("gradient of square(neg(x))", gradient(square_of_neg), "node")
    yield case("gradient of square(neg(x))", gradient(square_of_neg))
    yield case("the caller's x, after the gradient of square(x)", x_afterwards)
    yield case("gradient of square(h), with h disposed by hand", gradient(disposes_by_hand))
    yield case("memory once the gradient of mul(neg(x), exp(x)) is disposed", memory_afterwards)
    yield case("memory between the two passes of square(x)", bytes_held)


class Strict(Cpu):
    """Checks the handle in zeros_like too, as tfjs did for the spelling x.zerosLike()."""

    def full_like(self, x: Tensor, value: int) -> Array:
        return np.full_like(self.read(x), value)


FOUR_OPS: list[tuple[str, str, list, Program]] = [
    ("tile", "tile(h, [2])", VECTOR, lambda tf, h: tf.tile(h, [2])),
    ("tile", "tile(h, [3, 2])", MATRIX, lambda tf, h: tf.tile(h, [3, 2])),
    ("arg_reduce", "arg_max(h)", VECTOR, lambda tf, h: tf.arg_max(h)),
    ("arg_reduce", "arg_min(h, 1)", MATRIX, lambda tf, h: tf.arg_min(h, 1)),
    ("arg_reduce", "arg_max(h, 0)", MATRIX, lambda tf, h: tf.arg_max(h, 0)),
    ("greater_equal", "greater_equal(h, 3)", VECTOR, lambda tf, h: tf.greater_equal(h, 3)),
    ("greater_equal", "greater_equal(3, h)", VECTOR, lambda tf, h: tf.greater_equal(3, h)),
    (
        "greater_equal",
        "greater_equal(h, [[0], [3]])",
        VECTOR,
        lambda tf, h: tf.greater_equal(h, [[0], [3]]),
    ),
    (
        "greater_equal",
        "greater_equal(arg_max(h), 0.5)",
        VECTOR,
        lambda tf, h: tf.greater_equal(tf.arg_max(h), 0.5),
    ),
]
UNSAVED = (
    "The gradient of `{}` still needs a buffer that has been freed. Save each input that it uses, "
    "and do so outside the `lambda`, which runs too late."
)
CLOSURE = (
    "`{}` keeps the buffer alive, but its gradient uses the original handle, which is dead. "
    "That works on node by luck. Use the handle that `save` returns."
)
LEAKS = "`{}` leaves a tensor behind. `keep` alone lasts for ever, whereas `save` lets go again."


def repair_cases() -> Iterator[Scenario]:
    def run(name: str, values: list, program: Program, strict: bool, engine: Any) -> Any:
        if not issubclass(engine, Engine):
            raise NotYet("`Repaired` must be a subclass of `Engine`.")
        tf = engine("before", "node")
        tf.backend = Strict() if strict else tf.backend
        x = tf.tensor(values)
        y = tf.tidy(lambda: program(tf, tf.neg(x)).numpy())
        dy = np.arange(1, y.size + 1).reshape(y.shape)
        try:
            dx = tf.tidy(lambda: tf.grad(lambda x: program(tf, tf.neg(x)))(x, dy).numpy())
        except DisposedError:
            raise NotYet((CLOSURE if strict else UNSAVED).format(name)) from None
        if tf.memory().tensors != 1:
            raise NotYet(LEAKS.format(name))
        return {"output": y, "dtype": y.dtype.name, "gradient": dx}

    for name, call, values, program in FOUR_OPS:
        for strict, where in [(False, "node"), (True, "a test backend that refuses dead handles")]:
            label = f"x = {values}; h = neg(x)\ngradient of {call}, on {where}"
            yield Scenario(label, partial(run, name, values, program, strict))


NO_GRADIENT = (
    "No gradient of `f` was taken. `tf.grad(g)` only makes a function: call that on `x`, with a "
    "`g` that calls `f`."
)
TOO_BROAD = "Your test blames this bug for any error at all. Catch `DisposedError` alone."


def survives_cases() -> Iterator[Scenario]:
    def run(version: str, backend: str, op: Program, values: list, survives: Any) -> Any:
        tf, recorded = Engine(version, backend), []

        def f(h: Tensor) -> Tensor:
            recorded.append(tf.tape is not None)
            return op(tf, h)

        verdict = survives(tf, f, tf.tensor(values))
        if not any(recorded):
            raise NotYet(NO_GRADIENT)
        return verdict

    def other_error(survives: Any) -> bool:
        with contextlib.suppress(ValueError):
            if not run("after", "node", lambda tf, h: tf.less(h, 0), VECTOR, survives):
                raise NotYet(TOO_BROAD)
        return True

    ops: list[tuple[str, list, Program]] = [
        ("tile(h, [2])", VECTOR, lambda tf, h: tf.tile(h, [2])),
        ("floor(h)", VECTOR, lambda tf, h: tf.floor(h)),
        ("arg_max(h, 1)", MATRIX, lambda tf, h: tf.arg_max(h, 1)),
        ("square(h)", VECTOR, lambda tf, h: tf.square(h)),
    ]
    for version, backend in [("before", "node"), ("after", "node"), ("before", "cpu")]:
        for call, values, op in ops:
            label = f"tf = Engine({version!r}, {backend!r})\nf = lambda h: tf.{call}\nx = {values}"
            yield Scenario(label, partial(run, version, backend, op, values))
    yield Scenario("an op with no gradient, for which grad raises ValueError", other_error)


def lean_tile_cases() -> Iterator[Scenario]:
    def gradient(values: list, reps: list[int], tile: Any) -> Array:
        tf = Engine("before", "node").patch(tile=tile)
        x = tf.tensor(values)
        return differentiate(tf, lambda tf, x: tf.sin(tf.tile(tf.neg(x), reps)), x)

    def held(tile: Any) -> str:
        tf = Engine("before", "node").patch(tile=tile)
        x = tf.tensor(VECTOR)
        return counters(between_passes(tf, lambda tf, x: tf.sum(tf.tile(tf.neg(x), [2])), x))

    inputs: list[tuple[list, list[int]]] = [(VECTOR, [2]), (MATRIX, [3, 2])]
    for values, reps in inputs:
        label = f"x = {values}, on node\ngradient of sin(tile(neg(x), {reps}))"
        yield Scenario(label, partial(gradient, values, reps))
    yield Scenario(f"x = {VECTOR}\nmemory between the two passes of sum(tile(neg(x), [2]))", held)


def step_cases() -> Iterator[Scenario]:
    def train(steps: int, rate: float, step: Any) -> tuple[Array, str]:
        tf, gradients = Engine("after", "node"), []
        target, history = tf.tensor([1, 1, -2]), [tf.tensor(VECTOR)]

        def gradient(w: Tensor) -> Tensor:
            gradients.append(tf.grad(lambda w: tf.square(tf.sub(w, target)))(w))
            return gradients[-1]

        for _ in range(steps):
            history.append(step(tf, history[-1], gradient, rate))
            if not isinstance(history[-1], Tensor):
                raise NotYet("`step` must return the new weights, as a tensor.")
        left = {
            "old weights" if x in history else "gradients" if x in gradients else "other results"
            for x in tf.live
            if x not in (history[-1], target)
        }
        return history[-1].numpy(), f"left over: {', '.join(sorted(left)) or 'nothing'}"

    def weights(steps: int, rate: float, step: Any) -> Array:
        return train(steps, rate, step)[0]

    for steps, rate in [(1, 0.25), (3, 0.1)]:
        label = f"w = {VECTOR}, rate = {rate}, loss = square(w - [1, 1, -2])\n{steps} step(s)"
        yield Scenario(label, partial(weights, steps, rate))
    yield Scenario("memory after 3 steps", lambda step: train(3, 0.1, step)[1])


def review_cases() -> Iterator[Scenario]:
    def crashes(tf: Engine, loss: Program) -> bool:
        try:
            differentiate(tf, loss, tf.tensor([1, 2, 3]))
        except DisposedError:
            return True
        return False

    def run(loss: Any) -> str:
        if crashes(NewOps("after", "node").patch(log_sigmoid=Engine.log_sigmoid), loss):
            return "it crashes even with the patch corrected"
        used = []

        def log_sigmoid(tf: Engine, x: Tensor) -> Tensor:
            used.append(x)
            return NewOps.log_sigmoid(tf, x)

        if crashes(NewOps("after", "node").patch(log_sigmoid=log_sigmoid), loss):
            return "a new op's gradient crashes"
        return "the gradient works, this time" if used else "the gradient works"

    yield Scenario("tf = NewOps('after', 'node')\nx = [1, 2, 3]", run)


def checkpoint_cases() -> Iterator[Scenario]:
    def gradient(segment: Program, backend: str, checkpoint: Any) -> Array:
        def program(tf: Engine, x: Tensor) -> Tensor:
            y = checkpoint(tf, partial(segment, tf), tf.neg(x))
            if callable(y):
                raise NotYet("`checkpoint` should return a tensor, not a function.")
            return tf.sin(y)

        tf = Engine("after", backend)
        return differentiate(tf, program, tf.tensor(VECTOR))

    def cost(checkpoint: Any) -> str:
        gradient(segments["tanh(h)"], "cpu", checkpoint)  # refuses a malformed answer
        seen = activations(checkpoint, 3, 9)
        return f"{seen.after_forward} outputs held between the passes; {seen.tanh_calls} tanh calls"

    segments: dict[str, Program] = {
        "tanh(h)": lambda tf, h: tf.tanh(h),
        "mul(h, mean(h))": lambda tf, h: tf.mul(h, tf.mean(h)),
    }
    for backend in ("node", "cpu"):
        for call, f in segments.items():
            label = f"x = {VECTOR}, on {backend}\nf = lambda h: {call}\n"
            label += "gradient of sin(checkpoint(tf, f, neg(x)))"
            yield Scenario(label, partial(gradient, f, backend))
    yield Scenario("9 tanh in a row, in segments of 3", cost)
