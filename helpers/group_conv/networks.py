"""The layers of real networks' blocks, where a 224×224 image has shrunk to 56×56."""

from typing import NamedTuple


class Layer(NamedTuple):
    """A convolution with a square kernel and a square output."""

    channels: int
    filters: int
    kernel: int
    groups: int = 1
    size: int = 56


# ResNeXt-50 (32×4d) and ResNet-50 as torchvision builds them, and MobileNet v1's third block.
BLOCKS = {
    "ResNet-50": [Layer(256, 64, 1), Layer(64, 64, 3), Layer(64, 256, 1)],
    "ResNeXt-50": [Layer(256, 128, 1), Layer(128, 128, 3, groups=32), Layer(128, 256, 1)],
    "One dense 3×3 layer": [Layer(128, 128, 3)],
    "MobileNet v1": [Layer(128, 128, 3, groups=128), Layer(128, 128, 1)],
}
