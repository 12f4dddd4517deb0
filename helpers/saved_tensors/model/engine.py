"""The engine makes tensors, frees them, and keeps alive those that a gradient will need."""

import reprlib
from collections.abc import Callable, Collection, Sequence
from functools import partial
from types import MethodType
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from helpers.arguments import one_of
from helpers.arrays import Array, numbers
from helpers.saved_tensors import checks, shape_only
from helpers.saved_tensors.model import after, before
from helpers.saved_tensors.model.backends import BACKENDS
from helpers.saved_tensors.model.scopes import Scope, op, tensors_in
from helpers.saved_tensors.model.tape import Function, Tape, TapeNode, filter_nodes
from helpers.saved_tensors.model.tensors import Buffer, Tensor, TensorLike
from helpers.saved_tensors.more_ops import MoreOps

# Where each version gets the four ops that the pull request changed.
VERSIONS = {"1.0.1": before, "before": before, "after": after, "shape_only": shape_only}


class Memory(NamedTuple):
    tensors: int
    buffers: int
    bytes: int


class Engine(MoreOps):
    """tfjs as of one version ("1.0.1", "before", "after", "shape_only") on "cpu" or "node".

    It inherits only more ops, such as `add` and `sum`, which are written as `square` is below.
    """

    tape: Tape | None = None  # None, unless a function is being differentiated

    def __init__(tf, version: str, backend: str) -> None:
        tf.backend = BACKENDS[one_of("backend", backend, BACKENDS)]
        tf.four_ops = VERSIONS[one_of("version", version, VERSIONS)]
        tf.frees_while_recording = version != "1.0.1"  # the change that made the bug possible
        tf.name = f"Engine({version!r}, {backend!r})"
        tf.scopes: list[Scope] = []
        tf.live: dict[Tensor, None] = {}  # a set that remembers its order

    def __repr__(tf) -> str:
        return tf.name

    # Making tensors, and freeing them.

    def tensor(tf, values: ArrayLike) -> Tensor:
        """A float32 tensor with a buffer of its own."""
        return tf.wrap(checks.floats(values))

    def wrap(tf, array: Array) -> Tensor:
        return Tensor(tf, Buffer(array), array.shape, array.dtype.name)

    def memory(tf) -> Memory:
        """How many handles are alive, how many buffers they point at, and those buffers' bytes."""
        buffers = {x.buffer for x in tf.live}
        return Memory(len(tf.live), len(buffers), sum(buffer.nbytes for buffer in buffers))

    def dispose(tf, tensors: Any) -> None:
        """Dispose one tensor, or each one in a list."""
        for x in tensors_in(tensors):
            x.dispose()

    def keep(tf, x: Tensor) -> Tensor:
        """Exempt this handle from every tidy. Only dispose() ends it now."""
        tf.own("x", x).kept = True
        return x

    def tidy(tf, name: Any, fn: Any = None) -> Any:
        """tidy(fn) or tidy(name, fn): run fn, then dispose what it made and did not return."""
        name, fn = (name, fn) if isinstance(name, str) else ("tidy", name)
        checks.require_function("fn", fn, "a function of no arguments")
        result = None
        tf.scopes.append(Scope(name, []))
        try:
            result = fn()
            return result
        finally:
            tf.end_scope(tensors_in(result))

    def end_scope(tf, spared: Collection[Tensor]) -> None:
        scope = tf.scopes.pop()
        if tf.tape and not tf.frees_while_recording:
            spared = set(scope.tensors)
        for x in scope.tensors:
            if x in spared:
                tf.track(x)  # the scope outside takes it over
            elif not x.kept:
                x.dispose(f"when the scope '{scope.name}' closed")

    def track(tf, x: Tensor) -> None:
        if tf.scopes:
            tf.scopes[-1].tensors.append(x)

    # What an op is made of.

    def run_kernel(
        tf, kernel: Callable[..., Array], *inputs: TensorLike, dtype: str = "float32"
    ) -> Tensor:
        """The result of a NumPy function on the inputs' values, recorded on the tape."""
        tensors = [tf.to_tensor("x", x) for x in inputs]
        arrays = [tf.backend.read(x).astype(np.float64) for x in tensors]  # as JavaScript computes
        with np.errstate(all="ignore"):
            result = np.array(kernel(*arrays), dtype)
        return tf.record(tf.wrap(result), *tensors)

    def record(tf, y: Tensor, *inputs: Tensor) -> Tensor:
        """Note that the running op made y from these inputs."""
        y.origin = tf.scopes[-1].name if tf.scopes else "run_kernel"
        if tf.tape:
            tf.tape.nodes[y] = TapeNode(y.origin, inputs)
        return y

    def with_gradient(tf, y: Tensor, *gradients: Function) -> Tensor:
        """Give y's entry on the tape one gradient function for each of the op's inputs."""
        for gradient in gradients:
            checks.require_function("Each gradient", gradient, "a function of dy")
        if tf.tape:
            tf.tape.nodes[y].gradients = gradients
        return y

    def save(tf, x: Tensor) -> Tensor:
        """A handle on x's buffer that lives until the backward pass is over."""
        if tf.tape is None or not tf.frees_while_recording:
            return x
        saved = tf.keep(tf.clone(x))
        tf.tape.saved.append(saved)
        return saved

    # Differentiation.

    def grad(tf, f: Function) -> Callable[..., Tensor]:
        """The function from x to the gradient of f at x. The seed dy defaults to ones."""
        checks.require_function("f", f, "a function from a tensor to a tensor")

        def at(x: TensorLike, dy: Tensor | None = None) -> Tensor:
            return tf.tidy("grad", lambda: tf.gradient(f, tf.to_tensor("x", x), dy))

        return at

    def gradient(tf, f: Function, x: Tensor, dy: Tensor | None) -> Tensor:
        # A grad inside a grad writes on the outer tape, which gives second derivatives.
        tape = tf.tape or Tape()
        start = len(tape.nodes)
        try:
            result = tf.using(tape, lambda: tf.tidy("forward", lambda: f(x)))
            y = tf.own("The result of f", result)  # all else that nobody saved is now dead
            recorded = list(tape.nodes.items())[start:]
            nodes = filter_nodes(dict(recorded), x, y)
            if not nodes:
                raise ValueError("No ops lead from x to the result of f. Run them all inside f.")
            return tf.tidy("backward", lambda: tf.backpropagate(nodes, x, y, dy))
        finally:
            if tf.tape is None:  # the outermost call
                for saved in tape.saved:
                    saved.dispose("after the backward pass")

    def backpropagate(
        tf, nodes: dict[Tensor, TapeNode], x: Tensor, y: Tensor, dy: Tensor | None
    ) -> Tensor:
        """The gradient of x. A tensor that several ops used gets the sum of what they send back."""
        seed = tf.to_tensor("dy", np.ones(y.shape) if dy is None else dy)
        grads = {y: checks.gradient_for(y, seed, "dy")}
        for output, entry in reversed(nodes.items()):
            checks.require_gradients(entry.name, entry.inputs, entry.gradients)
            name = f"gradient of {entry.name}"
            for source, gradient in zip(entry.inputs, entry.gradients):
                if source is x or source in nodes:
                    dx = tf.tidy(name, partial(gradient, grads[output]))
                    dx = checks.gradient_for(source, dx, f"The {name}")
                    grads[source] = tf.add(grads[source], dx) if source in grads else dx
        return grads[x]

    def using(tf, tape: Tape | None, fn: Callable[[], Any]) -> Any:
        """Run fn while recording on this tape, or with None on no tape."""
        previous, tf.tape = tf.tape, tape
        try:
            return fn()
        finally:
            tf.tape = previous

    # Ops. Each runs a kernel, saves what its gradient needs, and puts that gradient on the tape.

    @op
    def neg(tf, x: Tensor) -> Tensor:
        y = tf.run_kernel(np.negative, x)
        return tf.with_gradient(y, lambda dy: tf.neg(dy))

    @op
    def square(tf, x: Tensor) -> Tensor:
        y = tf.run_kernel(np.square, x)
        saved = tf.save(x)
        return tf.with_gradient(y, lambda dy: tf.mul(dy, tf.mul(saved, 2)))

    @op
    def exp(tf, x: Tensor) -> Tensor:
        y = tf.run_kernel(np.exp, x)
        saved = tf.save(y)  # the output, which is its own slope
        return tf.with_gradient(y, lambda dy: tf.mul(dy, saved))

    @op
    def clone(tf, x: Tensor) -> Tensor:
        """A new handle on the same buffer."""
        x = tf.to_tensor("x", x)
        y = tf.record(Tensor(tf, x.live_buffer(), x.shape, x.dtype), x)
        return tf.with_gradient(y, tf.clone)

    @op
    def zeros_like(tf, x: Tensor) -> Tensor:
        """Whether this needs x alive is up to the backend. In tfjs 1.0 it had no gradient."""
        x = tf.to_tensor("x", x)
        return tf.record(tf.wrap(tf.backend.full_like(x, 0)), x)

    # The ops that the pull request changed. Their bodies are in before.py and after.py.

    @op
    def tile(tf, x: Tensor, reps: Sequence[int]) -> Tensor:
        return tf.four_ops.tile(tf, tf.to_tensor("x", x), reps)

    @op
    def greater_equal(tf, a: TensorLike, b: TensorLike) -> Tensor:
        return tf.four_ops.greater_equal(tf, a, b)

    def arg_reduce(tf, x: Tensor, axis: int, kernel: Callable[..., Array]) -> Tensor:
        return tf.four_ops.arg_reduce(tf, x, axis, kernel)

    # Upkeep: checking arguments, and trying a learner's code.

    def own(tf, name: str, x: object) -> Tensor:
        """`x`, if it is one of this engine's tensors."""
        if isinstance(x, Tensor) and x.tf is tf:
            return x
        given = "a tensor of another engine" if isinstance(x, Tensor) else reprlib.repr(x)
        raise ValueError(f"{name} must be a tensor made by this engine, but got {given}.")

    def to_tensor(tf, name: str, x: TensorLike) -> Tensor:
        """A tensor as it is, and plain numbers as a new tensor."""
        return tf.own(name, x) if isinstance(x, Tensor) else tf.tensor(numbers(name, x))

    def patch(tf, **functions: Callable[..., Any]) -> Self:
        """This engine, with methods replaced by functions that take it as their first argument."""
        for name, function in functions.items():
            method = getattr(type(tf), name, None)
            if not callable(method):
                raise ValueError(f"patch takes methods such as tile or save, but got {name!r}.")
            checks.require_function(name, function)
            is_op = hasattr(method, "__wrapped__")
            setattr(tf, name, MethodType(op(function, name) if is_op else function, tf))
        return tf
