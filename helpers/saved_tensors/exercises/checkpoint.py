"""Save a segment's input, and run the segment again."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.arrays import Array
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario
from helpers.saved_tensors import Engine, solutions
from helpers.saved_tensors.exercises.shared import (
    MATRIX,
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

    def two_in_a_row(checkpoint: Any) -> Array:
        def program(tf: Engine, x: Tensor) -> Tensor:
            return checkpoint(tf, tf.sin, checkpoint(tf, tf.transpose, x))

        gradient(segments["tanh(h)"], "cpu", checkpoint)
        tf = Engine("after", "cpu")
        return differentiate(tf, program, tf.tensor(MATRIX))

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
    label = f"x = {MATRIX}\ngradient of checkpoint(tf, sin, checkpoint(tf, transpose, x))"
    yield Scenario(label, two_in_a_row)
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


def wrong_hold(message: str) -> Callable[[Callable[..., Tensor]], None]:
    """A decorator for a wrong way to hold what the gradient runs `f` on."""
    return lambda hold: mistakes.append(Mistake(checkpoint_with(seeded, hold), message))


mistakes = Mistakes()
KEEPS = "The gradient is right, but a handle is kept for ever. `tf.save` lets go again."


@wrong_hold(KEEPS)
def keeps_x(tf: Engine, x: Tensor, y: Tensor) -> Tensor:
    return tf.keep(x)


@wrong_hold(KEEPS)
def keeps_a_clone(tf: Engine, x: Tensor, y: Tensor) -> Tensor:
    return tf.keep(tf.clone(x))


@wrong_hold("The gradient is right, but you hold more than x. Running `f` again remakes the rest.")
def saves_both(tf: Engine, x: Tensor, y: Tensor) -> Tensor:
    tf.save(y)
    return tf.save(x)


@wrong_hold("Your gradient runs `f` on an x that nobody saved. That is this lesson's bug again.")
def saves_nothing(tf: Engine, x: Tensor, y: Tensor) -> Tensor:
    return x


@wrong_hold(
    "x's buffer is alive, but your gradient uses a dead handle. Use the one that `save` returns."
)
def ignores_what_save_returns(tf: Engine, x: Tensor, y: Tensor) -> Tensor:
    return returns_the_original(tf, x)


@wrong_hold("You run `f` again on its output. To retrace its steps, it needs its input.")
def saves_the_output(tf: Engine, x: Tensor, y: Tensor) -> Tensor:
    return tf.save(y)


@mistakes.known("Your gradient ignores `dy`. Each segment starts from ones, as if it were last.")
@checkpoint_with
def ignores_dy(tf: Engine, grad: Callable[..., Tensor], x: Tensor, dy: Tensor) -> Tensor:
    return grad(x)


@mistakes.known(
    "Multiplying by `dy` afterwards works only if each output depends on one input. Start the "
    "inner backward pass from `dy`."
)
@checkpoint_with
def multiplies_by_dy(tf: Engine, grad: Callable[..., Tensor], x: Tensor, dy: Tensor) -> Tensor:
    return tf.mul(dy, grad(x))


@mistakes.known(
    "You return a function. Return `y`, with its gradient attached: `tf.with_gradient(y, ...)`."
)
def returns_the_gradient(tf: Engine, f: Callable, x: Tensor) -> Callable:
    return lambda dy: tf.grad(f)(x, dy)


@mistakes.known("The op has no gradient yet. Return `tf.with_gradient(y, ...)`, as other ops do.")
def has_no_gradient(tf: Engine, f: Callable, x: Tensor) -> Tensor:
    return tf.record(tf.using(None, lambda: f(x)), x)


@mistakes.known("`f` runs on the tape, so its ops save all that they did before.")
def only_calls_f(tf: Engine, f: Callable, x: Tensor) -> Tensor:
    return f(x)


checkpoint = Exercise(
    name="checkpoint",
    title="Checkpoint",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "To run `f` again in the backward pass you will need its input, alive.",
        "Save x. The gradient function is `lambda dy: tf.grad(f)(saved, dy)`.",
    ],
    why="Only the segment's input stays alive. The inner `grad` remakes the rest when it is "
    "needed, and releases it straight afterwards.",
)
