"""A forward pass that leaves no trace on the model, its inputs or PyTorch's random numbers."""

import copy
import dataclasses
import sys
import weakref
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple, Self

LOOKS = {"__get__", "detach", "untyped_storage"}  # calls that neither write nor make a buffer


def tensors_in(value: Any) -> list[Any]:
    """The tensors in a value, however deep. A sparse one counts as its indices and values."""
    import torch

    if isinstance(value, Mapping):
        value = list(value.values())
    elif dataclasses.is_dataclass(type(value)):
        value = [getattr(value, field.name, None) for field in dataclasses.fields(value)]
    if isinstance(value, list | tuple):
        return [tensor for item in value for tensor in tensors_in(item)]
    if not isinstance(value, torch.Tensor):
        return []
    if hasattr(torch.func, "debug_unwrap"):  # absent from older releases
        value = torch.func.debug_unwrap(value)  # inside vmap, a tensor is a wrapper with no buffer
    if value.is_nested:
        raise ValueError("A nested tensor cannot be measured. Pad it to an ordinary one.")
    if value.is_sparse:
        return [value._indices(), value._values()]
    if value.layout == torch.sparse_csr:
        return [value.crow_indices(), value.col_indices(), value.detach().values()]
    if value.layout != torch.strided:
        raise ValueError(f"A tensor whose layout is {value.layout} cannot be measured.")
    return [value]


def copy_of(inputs: Sequence[Any]) -> Sequence[Any]:
    """The inputs, for a model to do as it likes with. Views and repeats stay views and repeats."""
    import torch

    with torch.inference_mode(False):
        # deepcopy refuses a tensor with a history, so it is given the copies of those.
        results = {id(x): x.clone() for x in tensors_in(inputs) if not x.is_leaf}
        try:
            return copy.deepcopy(inputs, results)
        except (TypeError, RuntimeError) as error:
            raise ValueError(
                "The model runs on a copy of its inputs, and one of them cannot be copied. Pass "
                "only the tensors, and wrap the model in something that supplies the rest."
            ) from error


class Original(NamedTuple):
    """A tensor from outside the forward pass, as it was found."""

    tensor: Any
    data: Any
    grad: Any
    requires_grad: bool
    contents: Any


class Trial(ExitStack):
    """Watches each PyTorch call, copies what comes from outside, and puts it back at the end."""

    def __init__(self, f: Callable[..., Any], inputs: Sequence[Any]) -> None:
        import torch

        super().__init__()
        self.owner = getattr(f, "__self__", f)  # for model.forward, the model
        self.inputs = copy_of(inputs)
        plain = [x for x in tensors_in(self.inputs) if not isinstance(x, torch.nn.Parameter)]
        self.given = {x.untyped_storage() for x in plain}
        self.made = weakref.WeakSet(self.given)
        self.outside: dict[Any, Original] = {}
        self.names: dict[Any, str] = {}
        self.modules: set[int] = set()
        self.called: dict[int, Any] = {}  # by id, each module that Python has called
        self.unwatched = ""  # a call that hid the calls inside it, as torch.cond does
        self.op = "custom op"  # the call that is running, if it is one of PyTorch's own

    def __enter__(self) -> Self:
        import torch

        call = self.call

        class Watch(torch.overrides.TorchFunctionMode):
            def __torch_function__(self, func: Any, _: Any, args: Any = (), kw: Any = None) -> Any:
                return call(func, args, kw or {})

        if isinstance(self.owner, torch.nn.Module):
            self.protect(self.owner)
        self.enter_context(torch.random.fork_rng())
        self.enter_context(torch.inference_mode(False))
        self.enter_context(torch.enable_grad())
        if "torch._dynamo" in sys.modules:  # or a compiled model would compile our watching too
            self.enter_context(torch.compiler.set_stance("force_eager"))
        self.enter_context(torch.nn.modules.module.register_module_forward_pre_hook(self._enter))
        self.enter_context(Watch())
        return self

    def __exit__(self, *error: Any) -> None:
        super().__exit__(*error)
        for buffer, original in self.outside.items():
            put_back(buffer, original)

    def call(self, func: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        name = getattr(func, "__name__", "custom op")
        if name == "backward":
            raise ValueError("f must run a forward pass only, but it calls backward().")
        if getattr(func, "__module__", "") == "torch.ops.higher_order":
            self.unwatched = name
        if name in LOOKS:
            return func(*args, **kwargs)
        for tensor in tensors_in([args, kwargs]):
            self.notice(tensor)
        self.op = name.strip("_")
        result = func(*args, **kwargs)
        self.op = "custom op"
        self.made.update(tensor.untyped_storage() for tensor in tensors_in(result))
        return result

    def notice(self, tensor: Any) -> None:
        buffer = tensor.untyped_storage()
        if buffer not in self.made and buffer not in self.outside:
            is_view = tensor._base is not None and tensor._base.layout == tensor.layout
            base = tensor._base if is_view else tensor
            if base.is_leaf:
                self.outside[buffer] = Original(
                    base, base.data, base.grad, base.requires_grad, contents=buffer.clone()
                )

    def _enter(self, module: Any, _args: Any) -> None:
        self.called[id(module)] = module
        self.protect(module)

    def protect(self, root: Any, _args: Any = ()) -> None:
        """Arrange for a module's attributes, weights and buffers to be put back."""
        from torch.nn.parameter import is_lazy

        if id(root) in self.modules:
            return
        for name, tensor in [*root.named_parameters(), *root.named_buffers()]:
            if is_lazy(tensor):
                raise ValueError(f"{name} is lazy, and has no shape yet. Run the model once first.")
            for part in tensors_in(tensor):
                self.notice(part)
                self.names.setdefault(part.untyped_storage(), name)
        for module in root.modules():
            self.modules.add(id(module))
            for held in containers_in(vars(module)):
                self.callback(refill, held, held.copy())


def containers_in(value: Any) -> list[Any]:
    """The dicts, lists, sets and deques in a value, however deep, with each dataclass's fields."""
    found, seen, waiting = [], set(), [value]
    while waiting:
        value = waiting.pop()
        if dataclasses.is_dataclass(type(value)):
            value = getattr(value, "__dict__", None)
        if isinstance(value, dict | list | set | deque | tuple) and id(value) not in seen:
            seen.add(id(value))
            waiting.extend(value.values() if isinstance(value, dict) else value)
            if not isinstance(value, tuple):
                found.append(value)
    return found


def refill(container: Any, contents: Any) -> None:
    container.clear()
    if isinstance(container, list | deque):
        container.extend(contents)
    else:
        container.update(contents)


def put_back(buffer: Any, original: Original) -> None:
    import torch

    tensor, data, grad, requires_grad, contents = original
    if tensor.requires_grad and not requires_grad:
        tensor.detach_()
    if tensor.shape != data.shape or tensor.untyped_storage() is not buffer:
        tensor.data = data
    tensor.grad = grad
    now, old = (data.new_empty(0, dtype=torch.uint8).set_(b) for b in (buffer, contents))
    # A write through a tensor of our own leaves the version of theirs alone.
    if not data.is_meta and not torch.equal(now[: len(old)], old):
        now[: len(old)] = old
