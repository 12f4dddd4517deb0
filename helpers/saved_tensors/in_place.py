"""PyTorch's other way to lose a saved tensor, and its guard: a version counter on each buffer."""

from collections import Counter
from collections.abc import Callable

from helpers.arrays import Array
from helpers.saved_tensors.model.engine import Engine
from helpers.saved_tensors.model.tensors import Buffer, Tensor, TensorLike


class VersionedEngine(Engine):
    """An engine that allows writes in place, and notices when one spoils a saved tensor."""

    def __init__(tf) -> None:
        super().__init__("shape_only", "cpu")  # like PyTorch, it saves no tensor for its shape
        tf.versions: Counter[Buffer] = Counter()
        tf.expected: dict[Tensor, int] = {}

    def add_(tf, x: Tensor, amount: float) -> None:
        """Add to x's buffer in place."""
        x.live_handle().buffer.values += amount
        tf.versions[x.buffer] += 1

    def save(tf, x: Tensor) -> Tensor:
        saved = super().save(x)
        if tf.tape:
            tf.expected[saved] = tf.versions[x.buffer]
        return saved

    def run_kernel(
        tf, kernel: Callable[..., Array], *inputs: TensorLike, dtype: str = "float32"
    ) -> Tensor:
        for x in inputs:
            if not isinstance(x, Tensor) or x not in tf.expected:
                continue
            if tf.versions[x.buffer] != tf.expected[x]:
                raise RuntimeError(
                    f"A saved tensor was modified in place: it is at version "
                    f"{tf.versions[x.buffer]}, and was saved at version {tf.expected[x]}."
                )
        return super().run_kernel(kernel, *inputs, dtype=dtype)
