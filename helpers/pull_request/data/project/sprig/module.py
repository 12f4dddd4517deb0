"""The base class of layers and models: it finds their parameters, and hands their values about."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from sprig.tensor import Parameter, Tensor


class Module:
    """Subclass this, keep parameters and other modules in attributes, and write `forward`."""

    def forward(self, x: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} has no forward method.")

    def __call__(self, x: Tensor | ArrayLike) -> Tensor:
        return self.forward(x if isinstance(x, Tensor) else Tensor(x))

    def children(self) -> dict[str, "Module"]:
        """The modules directly inside this one, by name."""
        return {name: value for name, value in vars(self).items() if isinstance(value, Module)}

    def walk(self, prefix: str = "") -> Iterator[tuple[str, "Module"]]:
        """This module and every one inside it, each with a prefix such as "encoder.0."."""
        yield prefix, self
        for name, child in self.children().items():
            yield from child.walk(f"{prefix}{name}.")

    def parameters(self) -> dict[str, Parameter]:
        """Every parameter, however deep, by a name such as "encoder.0.weight"."""
        found = {}
        for prefix, module in self.walk():
            for name, value in vars(module).items():
                if isinstance(value, Parameter):
                    found[prefix + name] = value
        return found

    def state(self) -> dict[str, np.ndarray]:
        """A snapshot of the parameters' values, to go back to with `load_state`."""
        return {name: parameter.data for name, parameter in self.parameters().items()}

    def load_state(self, state: Mapping[str, ArrayLike]) -> None:
        """Give each parameter the values that `state` holds under its name."""
        parameters = self.parameters()
        for name, parameter in parameters.items():
            if name not in state or np.shape(state[name]) != parameter.shape:
                raise ValueError(f"The state needs {name!r}, with shape {parameter.shape}.")
        for name, parameter in parameters.items():
            parameter.data = np.array(state[name], np.float32)
