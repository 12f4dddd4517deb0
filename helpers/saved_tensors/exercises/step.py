"""Train without a leak."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.arrays import Array
from helpers.kit import Exercise, Mistakes, NotYet, Scenario
from helpers.saved_tensors import Engine, solutions
from helpers.saved_tensors.exercises.shared import VECTOR
from helpers.saved_tensors.model.tensors import Tensor


def cases() -> Iterator[Scenario]:
    def train(steps: int, rate: float, step: Any, start: list = VECTOR) -> tuple[Array, str]:
        tf, gradients = Engine("after", "node"), []
        target, history = tf.tensor([1, 1, -2]), [tf.tensor(start)]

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
    matrix = [[0.3, -1.7, 0.01], [2.2, 0.9, -40]]
    label = f"w = {matrix}, rate = 2.0, and the same loss\n2 steps"
    yield Scenario(label, lambda step: train(2, 2.0, step, matrix)[0])
    yield Scenario("memory after 3 steps", lambda step: train(3, 0.1, step)[1])


mistakes = Mistakes()


@mistakes.known(
    "The numbers are right, but the old weights and each result on the way stay alive. You need "
    "the tidy, and one thing more."
)
def updated(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    return tf.sub(w, tf.mul(rate, gradient(w)))


@mistakes.known(
    "One tensor is left over from each step. A tidy frees only what was made inside it."
)
def only_tidies(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    return tf.tidy(lambda: updated(tf, w, gradient, rate))


@mistakes.known(
    "The old weights go, but the gradient and other results stay. A tidy round them would free "
    "them."
)
def never_tidies(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    new_w = updated(tf, w, gradient, rate)
    w.dispose()
    return new_w


@mistakes.known("The gradient is left over. It is a tensor like any other.")
def gradient_outside(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    slope = gradient(w)
    return solutions.step(tf, w, lambda w: slope, rate)


@mistakes.known(
    "The old weights and the gradient go, but some other tensor stays. Each op and operator makes "
    "one, even if you give it no name. A tidy round them frees all but its result."
)
def misses_the_product(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    slope = gradient(w)
    new_w = never_tidies(tf, w, lambda w: slope, rate)
    slope.dispose()
    return new_w


@mistakes.known("The old weights are disposed before the update has used them.")
def disposes_first(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    w.dispose()
    return only_tidies(tf, w, gradient, rate)


@mistakes.known("The weights that you return have been disposed. It is the old ones that must go.")
def disposes_the_new(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    w = only_tidies(tf, w, gradient, rate)
    w.dispose()
    return w


@mistakes.known("That step goes uphill. Subtract the gradient.")
def adds(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    return solutions.step(tf, w, gradient, -rate)


@mistakes.known("That subtracts the whole gradient. Multiply it by `rate` first.")
def ignores_the_rate(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    return solutions.step(tf, w, gradient, 1)


step = Exercise(
    name="step",
    title="Stop the leak",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "The tensors that pile up are outputs of `sub`. What is each of them one step later?",
        "Work out the new weights in the tidy, dispose the old ones, and return the new.",
    ],
    why="A tidy spares what it returns, so someone must dispose that later. Weights that are "
    "replaced at each step are the classic case.",
)
