"""Save a segment's input, and run the segment again."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.arrays import Array
from helpers.kit import Exercise, Mistake, NotYet, Scenario
from helpers.saved_tensors import Engine, solutions
from helpers.saved_tensors.exercises.shared import (
    VECTOR,
    differentiate,
    left_behind,
    returns_the_original,
)
from helpers.saved_tensors.measure import Checkpoint, Program, activations
from helpers.saved_tensors.model.tensors import Tensor


def cases() -> Iterator[Scenario]:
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

    def afterwards(on_tape: bool, checkpoint: Any) -> str:
        def program(tf: Engine, x: Tensor) -> Tensor:
            return checkpoint(tf, tf.tanh, checkpoint(tf, tf.sin, x))

        gradient(segments["tanh(h)"], "cpu", checkpoint)
        tf = Engine("after", "cpu")
        x = tf.tensor(VECTOR)
        tf.tidy(lambda: differentiate(tf, program, x) if on_tape else program(tf, x).numpy())
        return left_behind(tf, x)

    segments: dict[str, Program] = {
        "tanh(h)": lambda tf, h: tf.tanh(h),
        "mul(h, mean(h))": lambda tf, h: tf.mul(h, tf.mean(h)),
        "tile(square(h), [2])": lambda tf, h: tf.tile(tf.square(h), [2]),
    }
    for backend in ("node", "cpu"):
        for call, f in segments.items():
            label = f"x = {VECTOR}, on {backend}\nf = lambda h: {call}\n"
            label += "gradient of sin(checkpoint(tf, f, neg(x)))"
            yield Scenario(label, partial(gradient, f, backend))
    yield Scenario("9 tanh in a row, in segments of 3", cost)
    for on_tape, what in [(True, "its gradient is"), (False, "it has run outside grad, and is")]:
        label = f"x = {VECTOR}\ntwo checkpoints in a row, once {what} disposed"
        yield Scenario(label, partial(afterwards, on_tape))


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


def saves_both(tf: Engine, x: Tensor, y: Tensor) -> Tensor:
    tf.save(y)
    return tf.save(x)


KEEPS = "The gradient is right, but what you `keep` is never released. `tf.save` lets go again."
MISTAKES = [
    Mistake(checkpoint_with(seeded, lambda tf, x, y: tf.keep(x)), KEEPS),
    Mistake(checkpoint_with(seeded, lambda tf, x, y: tf.keep(tf.clone(x))), KEEPS),
    Mistake(
        checkpoint_with(seeded, saves_both),
        "The gradient is right, but you hold more than x. Running `f` again remakes all the rest.",
    ),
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
        lambda tf, f, x: f(x), "`f` runs on the tape, so its ops save all that they did before."
    ),
]


checkpoint = Exercise(
    name="checkpoint",
    title="Checkpoint",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "To run `f` again in the backward pass you will need its input, alive.",
        "Save x. The gradient function is `lambda dy: tf.grad(f)(saved, dy)`.",
    ],
    why="Only the segment's input stays alive. The inner `grad` remakes the rest when it is "
    "needed, and releases it straight afterwards.",
)
