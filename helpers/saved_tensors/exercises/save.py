"""Keep a buffer alive until the backward pass is over."""

from collections.abc import Callable, Iterator
from typing import Any

from helpers.arrays import Array
from helpers.kit import Exercise, Mistake, NotYet, Scenario
from helpers.saved_tensors import Engine, solutions
from helpers.saved_tensors.exercises.shared import (
    MATRIX,
    VECTOR,
    counters,
    differentiate,
    returns_the_original,
)
from helpers.saved_tensors.measure import Program, between_passes
from helpers.saved_tensors.model.tensors import Tensor


def square_of_neg(tf: Engine, x: Tensor) -> Tensor:
    return tf.square(tf.neg(x))


def disposes_by_hand(tf: Engine, x: Tensor) -> Tensor:
    middle = tf.neg(x)
    y = tf.square(middle)
    middle.dispose()
    return y


def cases() -> Iterator[Scenario]:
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

    def held(tf: Engine, x: Tensor) -> str:
        return counters(between_passes(tf, lambda tf, x: tf.square(x), x))

    def result_with_no_tape(tf: Engine, x: Tensor) -> bool:
        result = tf.tidy(lambda: tf.save(x))
        if not isinstance(result, Tensor) or result.buffer is not x.buffer or result.disposed:
            raise NotYet("Outside `grad`, `save` must still return x, as ops use what it returns.")
        return True

    def of_a_matrix(tf: Engine, x: Tensor) -> Array:
        return differentiate(tf, lambda tf, x: tf.mat_mul(-x, tf.transpose(x)), tf.tensor(MATRIX))

    yield case("memory after tidy(square(neg(x))), with no gradient", no_tape)
    yield case("gradient of square(neg(x))", gradient(square_of_neg), "node")
    yield case("gradient of square(neg(x))", gradient(square_of_neg))
    yield case("the caller's x, after the gradient of square(x)", x_afterwards)
    yield case("gradient of square(h), with h disposed by hand", gradient(disposes_by_hand))
    yield case("memory once the gradient of mul(neg(x), exp(x)) is disposed", memory_afterwards)
    yield case("memory between the two passes of square(x)", held)
    yield case("memory between the two passes of square(x)", held, "node")
    yield case(f"gradient of mat_mul(neg(m), transpose(m)), for m = {MATRIX}", of_a_matrix)
    yield case("save(tf, x), with no gradient", result_with_no_tape)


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


def lists_both(tf: Engine, x: Tensor) -> Tensor:
    if tf.tape:
        tf.tape.saved.append(x)
    return solutions.save(tf, x)


def replaces_the_list(tf: Engine, x: Tensor) -> Tensor:
    saved = solutions.save(tf, x)
    if tf.tape:
        tf.tape.saved = [saved]
    return saved


NO_CLONE = "You keep the caller's own handle, with no clone. "
NO_KEEP = (
    "Your clone is not kept. It was made inside the op's own scope, so it dies as the op returns."
)
MISTAKES = [
    Mistake(lambda tf, x: tf.save(x), "`tf.save` is the function that you are writing."),
    Mistake(
        saving(lambda tf, x: tf.keep(tf.mul(x, 1))),
        "Your `save` calls itself without end, directly or through an op that saves, such as "
        "`mul`. `tf.clone` makes a handle and saves nothing.",
    ),
    Mistake(
        saving(lambda tf, x: tf.keep(x)),
        NO_CLONE + "So the release after the backward pass disposes the caller's x.",
    ),
    Mistake(
        saving(lambda tf, x: tf.keep(x), listed=False),
        NO_CLONE + "So no tidy will ever free it, and its owner can still dispose it too early.",
    ),
    Mistake(
        lambda tf, x: tf.keep(x),
        NO_CLONE + "You do so outside `grad` too, and nothing ever releases it.",
    ),
    Mistake(
        lambda tf, x: tf.keep(tf.clone(x)),
        "A kept clone is the right handle, but nothing ever releases it. Add it to "
        "`tf.tape.saved`, and make none when there is no tape.",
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
    Mistake(lists_both, "The caller's x ends up disposed. Only your clone is yours to release."),
    Mistake(replaces_the_list, "Only the last handle is released. Add to the list each time."),
    Mistake(lambda tf, x: x, "You return x itself, and nothing protects it from its scope."),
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


save = Exercise(
    name="save",
    title="Save",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "The handle x is not yours: its scope or its owner may dispose it at any time. Which "
        "operation gives you one of your own, and which protects it from scopes?",
        "With no tape, return x. Otherwise clone it, keep the clone, add the clone to "
        "`tf.tape.saved`, and return the clone.",
    ],
    why="The clone makes the handle yours, `keep` carries it past every scope, and the list ends "
    "its life on time. It costs no new bytes, only a longer life for old ones.",
)
