"""Keep a buffer alive until the backward pass is over."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.arrays import Array
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario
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

RETURNS_NONE = (
    "Inside `grad`, your `save` returns `None`. The op needs the new handle for its gradient, so "
    "`save` must return it."
)
NO_HANDLE = "Inside `grad`, your `save` returns something other than a tensor. Return one handle."


def square_of_neg(tf: Engine, x: Tensor) -> Tensor:
    return tf.square(tf.neg(x))


def disposes_by_hand(tf: Engine, x: Tensor) -> Tensor:
    middle = tf.neg(x)
    y = tf.square(middle)
    middle.dispose()
    return y


def checked(save: Any, tf: Engine, x: Tensor) -> Any:
    """Refuse a result that is no tensor here, before a gradient trips over it."""
    saved = save(tf, x)
    if tf.tape and not isinstance(saved, Tensor):
        raise NotYet(RETURNS_NONE if saved is None else NO_HANDLE)
    return saved


def cases() -> Iterator[Scenario]:
    def case(label: str, trial: Callable[[Engine, Tensor], Any], backend: str = "cpu") -> Scenario:
        def run(save: Any) -> Any:
            tf = Engine("after", backend).patch(save=partial(checked, save))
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

    def one_handle_twice(tf: Engine, x: Tensor) -> Tensor:
        h = tf.neg(x)
        return tf.mul(h, h)

    def two_shapes(tf: Engine, x: Tensor) -> Tensor:
        return tf.square(tf.reshape(tf.exp(x), [3, 1]))  # on cpu, one buffer is saved as both

    def of_whole_numbers(tf: Engine, x: Tensor) -> str:
        kinds = []

        def program(tf: Engine, x: Tensor) -> Tensor:
            kinds.append(tf.save(tf.cast(x, "int32")).dtype)
            return tf.neg(x)

        differentiate(tf, program, x)
        return f"the saved handle's dtype is {kinds[0]}"

    def twice(tf: Engine, x: Tensor) -> list[Array]:
        return [differentiate(tf, lambda tf, x: tf.square(x), x) for _ in range(2)]

    yield case("memory after tidy(square(neg(x))), with no gradient", no_tape)
    yield case("gradient of square(neg(x))", gradient(square_of_neg), "node")
    yield case("gradient of square(neg(x))", gradient(square_of_neg))
    yield case("the caller's x, after the gradient of square(x)", x_afterwards)
    yield case("gradient of square(h), with h disposed by hand", gradient(disposes_by_hand))
    yield case("memory once the gradient of mul(neg(x), exp(x)) is disposed", memory_afterwards)
    yield case("memory between the two passes of square(x)", held)
    yield case("memory between the two passes of square(x)", held, "node")
    yield case(f"gradient of mat_mul(neg(m), transpose(m)), for m = {MATRIX}", of_a_matrix)
    yield case("gradient of mul(h, h), for h = neg(x)", gradient(one_handle_twice))
    yield case("gradient of square(reshape(exp(x), [3, 1]))", gradient(two_shapes))
    yield case("save(tf, cast(x, 'int32')), inside grad", of_whole_numbers)
    yield case("gradient of square(x), taken twice", twice)
    yield case("save(tf, x), with no gradient", result_with_no_tape)


def saving(hold: Callable[[Engine, Tensor], Tensor]) -> Program:
    """A save that gets its handle from `hold`, and lists it for release."""

    def save(tf: Engine, x: Tensor) -> Tensor:
        if tf.tape is None:
            return x
        saved = hold(tf, x)
        tf.tape.saved.append(saved)
        return saved

    return save


mistakes = Mistakes()
ENDLESS = (
    "Your `save` calls itself without end. `tf.save` is the function that you are writing, and "
    "ops such as `mul` call it too. `tf.clone` makes a handle and saves nothing."
)
NO_CLONE = "What you protect is the caller's own handle, and not a new one. "
NO_KEEP = (
    "Your new handle is not kept, so a scope disposes it before the backward pass. It then does "
    "nothing to hold the buffer."
)


@mistakes.known(ENDLESS)
def calls_itself(tf: Engine, x: Tensor) -> Tensor:
    return tf.save(x)


mistakes.append(Mistake(saving(lambda tf, x: tf.keep(tf.mul(x, 1))), ENDLESS))


@mistakes.known(RETURNS_NONE)
def forgets_to_return(tf: Engine, x: Tensor) -> Tensor | None:
    saved = solutions.save(tf, x)
    return None if tf.tape else saved


@mistakes.known(NO_CLONE + "So the release after the backward pass disposes the caller's x.")
@saving
def keeps_and_lists_x(tf: Engine, x: Tensor) -> Tensor:
    return tf.keep(x)


@mistakes.known(NO_CLONE + "So no tidy will ever free it, and its owner can still dispose it.")
def keeps_x_on_a_tape(tf: Engine, x: Tensor) -> Tensor:
    return tf.keep(x) if tf.tape else x


@mistakes.known(NO_CLONE + "You do so outside `grad` too, and nothing ever releases it.")
def always_keeps_x(tf: Engine, x: Tensor) -> Tensor:
    return tf.keep(x)


@mistakes.known(
    "A kept clone is the right handle, but nothing ever releases it. Add it to `tf.tape.saved`, "
    "and make none when there is no tape."
)
def always_keeps_a_clone(tf: Engine, x: Tensor) -> Tensor:
    return tf.keep(tf.clone(x))


@mistakes.known(NO_KEEP)
@saving
def only_clones(tf: Engine, x: Tensor) -> Tensor:
    return tf.clone(x)


@mistakes.known("You keep x itself. " + NO_KEEP)
@saving
def keeps_and_then_clones(tf: Engine, x: Tensor) -> Tensor:
    return tf.clone(tf.keep(x))


@mistakes.known(
    "The gradients are right, but your handle is never released, so its buffer is never freed. "
    "Tell `grad` about it through `tf.tape.saved`."
)
def lists_nothing(tf: Engine, x: Tensor) -> Tensor:
    return tf.keep(tf.clone(x)) if tf.tape else x


mistakes.known(
    "The buffer stays alive, but the handle that you return dies with its scope. The gradient must "
    "get the handle that is kept."
)(returns_the_original)


@mistakes.known("Being listed in `tf.tape.saved` protects nothing: x still dies with its scope.")
@saving
def only_lists(tf: Engine, x: Tensor) -> Tensor:
    return x


@mistakes.known(
    "After the backward pass the caller's x is dead, and your new handle is still alive. It should "
    "be the other way round. Which one is in `tf.tape.saved`?"
)
def lists_the_original(tf: Engine, x: Tensor) -> Tensor:
    if tf.tape is None:
        return x
    tf.tape.saved.append(x)
    return tf.keep(tf.clone(x))


@mistakes.known("The caller's x ends up disposed. Only your clone is yours to release.")
def lists_both(tf: Engine, x: Tensor) -> Tensor:
    if tf.tape:
        tf.tape.saved.append(x)
    return solutions.save(tf, x)


@mistakes.known("Only the last handle is released. Add to the list each time.")
def replaces_the_list(tf: Engine, x: Tensor) -> Tensor:
    saved = solutions.save(tf, x)
    if tf.tape:
        tf.tape.saved = [saved]
    return saved


@mistakes.known(
    "Your code uses a tensor as if it were a list. To put one handle in `tf.tape.saved`, use "
    "`append`."
)
def extends_by_a_tensor(tf: Any, x: Tensor) -> Tensor:
    if tf.tape:
        tf.tape.saved += tf.keep(tf.clone(x))
    return x


@mistakes.known("Nothing protects the handle that you return, so it dies when its scope closes.")
def does_nothing(tf: Engine, x: Tensor) -> Tensor:
    return x


@mistakes.known("Ops call `save` outside `grad` too, where `tf.tape` is `None`.")
def assumes_a_tape(tf: Any, x: Tensor) -> Tensor:
    tf.tape.saved.append(tf.keep(tf.clone(x)))
    return tf.tape.saved[-1]


@mistakes.known(
    "You keep a handle even when there is no tape. No backward pass will come to release it."
)
def holds_with_no_tape(tf: Engine, x: Tensor) -> Tensor:
    return solutions.save(tf, x) if tf.tape else tf.keep(tf.clone(x))


@mistakes.known(
    "That copies the numbers into a second buffer. A second handle on the same one costs no bytes."
)
@saving
def copies(tf: Engine, x: Tensor) -> Tensor:
    return tf.keep(tf.tensor(x.numpy()))


save = Exercise(
    name="save",
    title="Save",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "The handle x is not yours: its scope or its owner may dispose it at any time. Which "
        "operation gives you one of your own, and which protects it from scopes?",
        "With no tape, return x. Otherwise clone it, keep the clone, add the clone to "
        "`tf.tape.saved`, and return the clone.",
    ],
    why="The clone makes the handle yours, `keep` carries it past every scope, and the list ends "
    "its life on time. It costs no new bytes, only a longer life for old ones.",
)
