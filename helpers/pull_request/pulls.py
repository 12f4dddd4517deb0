"""The three pull requests that learners review."""

from typing import NamedTuple

from helpers.pull_request.files import Edit


class Pull(NamedTuple):
    """`repair` takes the fault out of the patch, and leaves the rest. A sound patch has none."""

    patch: list[Edit]
    repair: list[Edit]


IN_PLACE = Pull(
    patch=[
        Edit(
            "sprig/tensor.py",
            "        self.version += 1\n",
            '''\
        self.version += 1

    def subtract(self, change: np.ndarray) -> None:
        """Take `change` off the present values."""
        self.data -= change
        self.version += 1
''',
        ),
        Edit(
            "sprig/training.py",
            """\
            velocity = self.momentum * velocity + parameter.grad
            self._velocities[parameter] = velocity
            parameter.assign(parameter.data - self.rate * velocity)
""",
            """\
            velocity *= self.momentum
            velocity += parameter.grad
            parameter.subtract(self.rate * velocity)
""",
        ),
        Edit(
            "tests/test_training.py",
            "",
            """

def test_a_step_counts_as_a_change():
    layer = Linear(1, 1)
    layer([[1]]).sum().backward()
    SGD(layer, rate=1).step()
    assert layer.weight.version == 1
""",
        ),
    ],
    repair=[
        Edit(
            "sprig/tensor.py",
            "self.data -= change",
            "self.data = np.array(self.data - change, np.float32)",
        )
    ],
)

REMEMBERED_PARAMETERS = Pull(
    patch=[
        Edit(
            "sprig/module.py",
            "    def forward(self",
            """\
    _found: dict[str, Parameter] | None = None

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if name != "_found":
            self._found = None  # the new value may be a parameter or a module

    def forward(self""",
        ),
        Edit(
            "sprig/module.py",
            "        found = {}\n",
            """\
        if self._found is None:
            self._found = self._find_parameters()
        return dict(self._found)

    def _find_parameters(self) -> dict[str, Parameter]:
        found = {}
""",
        ),
        Edit(
            "sprig/layers.py",
            "        self.layers.append(layer)\n",
            "        self.layers.append(layer)\n        self._found = None\n",
        ),
        Edit(
            "tests/test_layers.py",
            "",
            """

def test_parameters_follow_a_change():
    model = Sequential(Linear(2, 2))
    assert len(model.parameters()) == 2
    model.append(Linear(2, 2))
    assert len(model.parameters()) == 4
    model.layers = [ReLU()]
    assert model.parameters() == {}
""",
        ),
    ],
    repair=[Edit("sprig/module.py", "if self._found is None:", "if True:")],
)

PACKED_MASK = Pull(
    patch=[
        Edit(
            "sprig/masks.py",
            "",
            '''\
"""Arrays of True and False in one bit a value, where NumPy takes a byte."""

import numpy as np


class PackedMask:
    def __init__(self, mask: np.ndarray) -> None:
        self.shape, self.size = mask.shape, mask.size
        self.bits = np.packbits(mask.ravel())

    def unpack(self) -> np.ndarray:
        flat = np.unpackbits(self.bits, count=self.size)
        return flat.view(bool).reshape(self.shape)
''',
        ),
        Edit("sprig/ops.py", "from sprig.t", "from sprig.masks import PackedMask\nfrom sprig.t"),
        Edit("sprig/ops.py", "positive = x.data > 0", "positive = PackedMask(x.data > 0)"),
        Edit("sprig/ops.py", "[grad * positive]", "[grad * positive.unpack()]"),
        Edit(
            "tests/test_masks.py",
            "",
            """\
import numpy as np

from sprig.masks import PackedMask


def test_a_mask_comes_back_as_it_went_in():
    mask = np.arange(16).reshape(2, 8) % 3 == 0
    assert (PackedMask(mask).unpack() == mask).all()
""",
        ),
    ],
    repair=[],
)

PULLS = {46: IN_PLACE, 47: REMEMBERED_PARAMETERS, 49: PACKED_MASK}
