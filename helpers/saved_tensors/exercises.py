"""The exercises of lesson 5, in the order of the notebook."""

from helpers.kit import Exercise
from helpers.saved_tensors import mistakes, solutions, trials

tile_gradient = Exercise(
    name="tile_gradient",
    title="The gradient of tile",
    solutions=solutions,
    cases=trials.tile_gradient_cases,
    mistakes=mistakes.TILE_GRADIENT,
    hints=[
        "Cut `dy` into pieces as long as x. Each piece is the gradient for one copy.",
        "`dy.reshape(-1, length)` puts one piece in each row. Add up the rows.",
    ],
    why="A value that is used several times gets the sum of its gradients. Notice that you needed "
    "x's length, and none of its values.",
)

needs = Exercise(
    name="needs",
    title="The least that will do",
    solutions=solutions,
    cases=trials.needs_cases,
    mistakes=mistakes.NEEDS,
    hints=[
        "Write each gradient as `dy` times a slope. Is the slope the same everywhere?",
        "If it is, ask whether `dy` already has the right shape. If it is not, ask whether you "
        "can read the slope off y.",
    ],
    why="Only a slope that varies needs numbers. `relu` can use its input or its output, which are "
    "positive in the same places. `tile` can even do without a shape, if it remembers how many "
    "copies it made.",
)

save = Exercise(
    name="save",
    title="Save",
    solutions=solutions,
    cases=trials.save_cases,
    mistakes=mistakes.SAVE,
    hints=[
        "The handle x is not yours: its scope or its owner may dispose it at any time. Which "
        "operation of Part 2 gives you one of your own, and which protects it from scopes?",
        "With no tape, return x. Otherwise clone it, keep the clone, add the clone to "
        "`tf.tape.saved`, and return the clone.",
    ],
    why="The clone makes the handle yours, `keep` carries it past every scope, and the list ends "
    "its life on time. It costs no new bytes, only a longer life for old ones.",
)

repair = Exercise(
    name="repair",
    title="Repair the four ops",
    solutions=solutions,
    defines="Repaired",
    cases=trials.repair_cases,
    mistakes=mistakes.REPAIR,
    hints=[
        "Follow `square`: one line to save, then the old last line with one name changed.",
        "For `tile`: `saved = tf.save(x)`, then `tf.zeros_like(saved)` in the gradient. "
        "`greater_equal` has two inputs to save.",
    ],
    why="No gradient now touches a tensor that may be dead, so it no longer matters which backend "
    "would have forgiven that.",
)

survives = Exercise(
    name="survives",
    title="The test that would have caught it",
    solutions=solutions,
    cases=trials.survives_cases,
    mistakes=mistakes.SURVIVES,
    hints=[
        "Which of the five programs crashed? Put `f` in the place of `tile`.",
        "Run `tf.grad(lambda x: f(tf.neg(x)))(x)` in a `try`, and catch `DisposedError`.",
    ],
    why="The op gets a fresh intermediate: a buffer that nobody will hold unless the op itself "
    "saves it. In a real model most inputs are like that, and in unit tests few are.",
)

lean_tile = Exercise(
    name="lean_tile",
    title="Save nothing",
    solutions=solutions,
    cases=trials.lean_tile_cases,
    mistakes=mistakes.LEAN_TILE,
    hints=[
        "A dead handle still knows its `.shape`.",
        "Take the old last line of `tile`, and put `tf.zeros(x.shape)` in place of `zeros_like`.",
    ],
    why="A shape is a few integers, and it needs no buffer on any backend.",
)

step = Exercise(
    name="step",
    title="Stop the leak",
    solutions=solutions,
    cases=trials.step_cases,
    mistakes=mistakes.STEP,
    hints=[
        "The tensors that pile up are outputs of `sub`. What is each of them one step later?",
        "Work out the new weights in the tidy, dispose the old ones, and return the new.",
    ],
    why="A tidy spares what it returns, so someone must dispose that later. Weights that are "
    "replaced at each step are the classic case.",
)

review = Exercise(
    name="review",
    title="Expose the patch",
    solutions=solutions,
    defines="exposing_loss",
    cases=trials.review_cases,
    mistakes=mistakes.REVIEW,
    hints=[
        "All three gradients mention `x`. Which of them needs its values, and has not saved it?",
        "Give that op a fresh intermediate, as `survives` did.",
    ],
    why="`log_sigmoid` reads an x that it never saved. `flatten` reads only a shape, and the x in "
    "`softplus` is the saved one.",
)

checkpoint = Exercise(
    name="checkpoint",
    title="Checkpoint (optional)",
    solutions=solutions,
    cases=trials.checkpoint_cases,
    mistakes=mistakes.CHECKPOINT,
    hints=[
        "To run `f` again in the backward pass you will need its input, alive.",
        "Save x. The gradient function is `lambda dy: tf.grad(f)(saved, dy)`.",
    ],
    why="Only the segment's input stays alive. The inner `grad` remakes the rest when it is "
    "needed, and releases it straight afterwards.",
)
