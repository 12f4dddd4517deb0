"""The engine makes tensors, frees them, and keeps alive those that a gradient will need."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers.arguments import one_of
from helpers.arrays import Array
from helpers.saved_tensors import checks, more_ops as more, patching, shape_only
from helpers.saved_tensors.model import after, before, ops
from helpers.saved_tensors.model.backends import BACKENDS
from helpers.saved_tensors.model.scopes import Scope, op, tensors_in
from helpers.saved_tensors.model.tape import Function, Tape, TapeNode, backpropagate, filter_nodes
from helpers.saved_tensors.model.tensors import Buffer, Tensor

# Where each version gets the four ops that the pull request changed.
VERSIONS = {"1.0.1": before, "before": before, "after": after, "shape_only": shape_only}


class Memory(NamedTuple):
    tensors: int
    buffers: int
    bytes: int


class Engine:
    """tfjs as of one version ("1.0.1", "before", "after", "shape_only") on "cpu" or "node"."""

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
        tf, kernel: Callable[..., Array], *inputs: Tensor, dtype: str = "float32"
    ) -> Tensor:
        """The result of a NumPy function on the inputs' values, recorded on the tape."""
        inputs = tuple(tf.to_tensor("x", x) for x in inputs)
        arrays = [tf.backend.read(x).astype(np.float64) for x in inputs]  # as JavaScript computes
        with np.errstate(all="ignore"):
            return tf.record(tf.wrap(np.array(kernel(*arrays), dtype)), *inputs)

    def record(tf, y: Tensor, *inputs: Tensor) -> Tensor:
        """Note that the running op made y from these inputs."""
        y.origin = tf.scopes[-1].name if tf.scopes else "run_kernel"
        if tf.tape:
            tf.tape.nodes[y] = TapeNode(y.origin, inputs)
        return y

    def with_gradient(tf, y: Tensor, *gradients: Function) -> Tensor:
        """Give the node that made y one gradient function for each of its inputs."""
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
        return lambda x, dy=None: tf.tidy("grad", lambda: tf.gradient(f, tf.to_tensor("x", x), dy))

    def gradient(tf, f: Function, x: Tensor, dy: Tensor | None) -> Tensor:
        # A grad inside a grad writes on the outer tape, which gives second derivatives.
        tape = tf.tape or Tape()
        start = len(tape.nodes)
        try:
            result = tf.using(tape, lambda: tf.tidy("forward", lambda: f(x)))
            y = tf.own("The result of f", result)  # all else that nobody saved is now dead
            nodes = filter_nodes(dict(list(tape.nodes.items())[start:]), x, y)
            if not nodes:
                raise ValueError("No ops lead from x to the result of f. Run them all inside f.")
            return tf.tidy("backward", lambda: tf.backpropagate(nodes, x, y, dy))
        finally:
            if tf.tape is None:  # the outermost call
                for saved in tape.saved:
                    saved.dispose("after the backward pass")

    def using(tf, tape: Tape | None, fn: Callable[[], Any]) -> Any:
        """Run fn while recording on this tape, or with None on no tape."""
        previous, tf.tape = tf.tape, tape
        try:
            return fn()
        finally:
            tf.tape = previous

    # The ops. Each is a plain function of `tf`, written in another file.

    @op
    def tile(tf, x: Tensor, reps: Sequence[int]) -> Tensor:
        return tf.four_ops.tile(tf, tf.to_tensor("x", x), reps)

    @op
    def greater_equal(tf, a: Tensor, b: Tensor) -> Tensor:
        return tf.four_ops.greater_equal(tf, a, b)

    def arg_reduce(tf, x: Tensor, axis: int, kernel: Callable[..., Array]) -> Tensor:
        return tf.four_ops.arg_reduce(tf, x, axis, kernel)

    clone, neg, square, exp = ops.clone, ops.neg, ops.square, ops.exp
    zeros_like, ones_like = ops.zeros_like, ops.ones_like

    # The rest is more of the same, or upkeep, and lives beside the model.
    add, sub, mul, div, mat_mul = more.add, more.sub, more.mul, more.div, more.mat_mul
    sin, cos, tanh, log, floor = more.sin, more.cos, more.tanh, more.log, more.floor
    relu, step, sigmoid, log_sigmoid = more.relu, more.step, more.sigmoid, more.log_sigmoid
    sum, mean, arg_max, arg_min, less = more.sum, more.mean, more.arg_max, more.arg_min, more.less
    zeros, reshape, cast, transpose = more.zeros, more.reshape, more.cast, more.transpose
    match, sum_to, axis_last = more.match, more.sum_to, more.axis_last
    tile_kernel, add_slices, backpropagate = more.tile_kernel, more.add_slices, backpropagate
    own, to_tensor, patch = checks.own, checks.to_tensor, patching.patch
