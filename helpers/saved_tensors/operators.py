"""Python's operators on a tensor. JavaScript has none, but a Python reader reaches for them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn


def runs(name: str, swapped: bool = False) -> Callable[..., Any]:
    def operator(x: Any, *others: Any) -> Any:
        return getattr(x.tf, name)(*((*others, x) if swapped else (x, *others)))

    return operator


def refuses(what: str) -> Callable[..., Any]:
    def operator(x: Any, *_: Any) -> NoReturn:
        raise TypeError(
            f"This model's tensors have no {what}. Use an op, such as tf.square(x) or tf.sum(x). "
            "x.shape gives the shape, and x.numpy() the numbers."
        )

    return operator


class Operators:
    """`-x` is `tf.neg(x)`, and so on. Each makes a new tensor, as the op does."""

    __array_priority__ = 100  # so that array * tensor comes here, and not to NumPy

    __neg__ = runs("neg")
    __add__, __radd__ = runs("add"), runs("add", swapped=True)
    __sub__, __rsub__ = runs("sub"), runs("sub", swapped=True)
    __mul__, __rmul__ = runs("mul"), runs("mul", swapped=True)
    __truediv__, __rtruediv__ = runs("div"), runs("div", swapped=True)
    __matmul__, __rmatmul__ = runs("mat_mul"), runs("mat_mul", swapped=True)
    __ge__, __le__ = runs("greater_equal"), runs("greater_equal", swapped=True)
    __lt__, __gt__ = runs("less"), runs("less", swapped=True)
    __pow__ = __rpow__ = refuses("**")
    __abs__, __len__, __getitem__ = refuses("abs()"), refuses("len()"), refuses("indexing")

    def __bool__(self) -> bool:
        return True  # like any object; Python would otherwise ask for its length

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise ValueError(
            "NumPy cannot work on a tensor. Use an op of tf, or take the numbers with x.numpy()."
        )

    if not TYPE_CHECKING:  # or a type checker would take any attribute to exist

        def __getattr__(self, name: str) -> NoReturn:
            problem = f"A tensor has no attribute {name!r}."
            is_public = not name.startswith("_") and name != "tf"
            if is_public and callable(getattr(self.tf, name, None)):
                problem += f" Write tf.{name}(x) in place of x.{name}()."
            raise AttributeError(problem)
