"""What the two vendors' libraries share here: the same algorithms, run in the same way."""

from typing import NamedTuple

from helpers.algorithm_search.algorithms import ALGORITHMS, Algorithm
from helpers.algorithm_search.model.errors import MemoryFault, NotApplicable
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.scratch import Scratch
from helpers.arguments import one_of
from helpers.arrays import Array
from helpers.conv import conv_backward

DIRECTIONS = ("forward", "backward_data", "backward_filter")


class Call(NamedTuple):
    """One request for a convolution. Choosing by a cost model needs no operands."""

    layer: ConvParameters
    direction: str = "forward"
    operands: tuple[Array, ...] = ()  # (x, w), or (dy, x, w) going backward


class Library:
    def candidates(self, call: Call) -> list[Algorithm]:
        """The algorithms that can compute this call, given enough scratch."""
        return [each for each in ALGORITHMS.values() if not self.obstacle(each, call)]

    def obstacle(self, algorithm: Algorithm, call: Call) -> str | None:
        if len(call.layer.size) == 3 and algorithm.name == "fft":
            return "a 2D layer"
        return algorithm.obstacle(call.layer)

    def execute(self, call: Call, name: str, scratch: Scratch) -> Array:
        """The result of the call, by this algorithm and in this scratch buffer."""
        algorithm, layer = ALGORITHMS[one_of("algorithm", name, ALGORITHMS)], call.layer
        if obstacle := self.obstacle(algorithm, call):
            raise NotApplicable(f"{name} needs {obstacle}.")
        if not call.operands:
            raise ValueError(
                "A plan has no arrays to run on. Use a CostModel clock, or call conv()."
            )
        if call.direction == "forward":
            x, w = call.operands
            return algorithm.compute(layer, x, w, scratch)
        # Going backward, all algorithms share one arithmetic. Only their claims differ.
        if scratch.nbytes < (needed := algorithm.scratch_size(layer)):
            raise MemoryFault(
                f"Writing {needed:,} bytes into a scratch buffer of {scratch.nbytes:,}."
            )
        dx, dw, _ = conv_backward(*call.operands, **layer.settings)
        return dx if call.direction == "backward_data" else dw
