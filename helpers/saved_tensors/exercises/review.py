"""Expose an op that reads what it never saved."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.kit import Exercise, Mistakes, Scenario
from helpers.saved_tensors import DisposedError, Engine, solutions
from helpers.saved_tensors.exercises.shared import differentiate
from helpers.saved_tensors.measure import Program
from helpers.saved_tensors.model.tensors import Tensor
from helpers.saved_tensors.review import NewOps


def cases() -> Iterator[Scenario]:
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

        def log_sigmoid(tf: NewOps, x: Tensor) -> Tensor:
            y = NewOps.log_sigmoid(tf, x)
            if tf.tape:  # it counts as used only if the backward pass reaches it
                (gradient,) = tf.tape.nodes[y].gradients
                tf.with_gradient(y, partial(noting, gradient))
            return y

        def noting(gradient: Callable, dy: Tensor) -> Tensor:
            used.append(dy)
            return gradient(dy)

        if crashes(NewOps("after", "node").patch(log_sigmoid=log_sigmoid), loss):
            return "a new op's gradient crashes"
        return "the gradient works, this time" if used else "the gradient works"

    yield Scenario("tf = NewOps('after', 'node')\nx = [1, 2, 3]", run)


mistakes = Mistakes()


@mistakes.known(
    "Each op on the way from x to your result is sound. Which gradient reads the values of a "
    "tensor that it did not save?"
)
def suspects_softplus(tf: NewOps, x: Tensor) -> Tensor:
    return tf.softplus(tf.neg(x))


@mistakes.known("That is the op to suspect, but something else is holding its input's buffer.")
def is_rescued_by_exp(tf: NewOps, x: Tensor) -> Tensor:
    return tf.log_sigmoid(tf.exp(x))


@mistakes.known("That would crash with correct ops too. Find a loss that has every right to work.")
def disposes_its_input(tf: NewOps, x: Tensor) -> Tensor:
    x.dispose()
    return tf.log_sigmoid(x)


review = Exercise(
    name="review",
    title="Expose the patch",
    solutions=solutions,
    defines="exposing_loss",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "All three gradients mention `x`. Which of them needs its values, and has not saved it?",
        "Give that op a fresh intermediate, as `survives` did.",
    ],
    why="`log_sigmoid` reads an x that it never saved. `flatten` reads only a shape, and the x in "
    "`softplus` is the saved one.",
)
