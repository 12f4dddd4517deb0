"""The layers that the lesson uses, and a one-line account of running one."""

from typing import Any

import numpy as np

from helpers.algorithm_search.model.errors import ConvError
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.ops import ConvOps
from helpers.algorithm_search.parameters import conv_layer
from helpers.conv import conv


def example(**changes: Any) -> ConvParameters:
    """16 images of 28x28 with 16 channels, under 32 filters of 5x5, with any of that changed."""
    usual: dict[str, Any] = {"batch": 16, "channels": 16, "size": (28, 28), "filters": 32}
    usual |= {"kernel": 5, "padding": "same"} | changes
    stride = usual.pop("stride", 1)
    usual["padding"] = conv_layer(**usual).padding  # the same zeros whatever the stride
    return conv_layer(**usual, stride=stride)


# The convolutions of a small network for 3D scans, which shrinks a cube and then grows it again.
NETWORK = {
    name: example(batch=1, channels=channels, size=(side,) * 3, filters=filters, kernel=3)
    for name, channels, side, filters in [
        ("first", 1, 112, 32),
        ("down 1", 32, 56, 64),
        ("down 2", 64, 28, 256),
        ("middle", 256, 14, 256),
        ("up 2", 256, 28, 128),
        ("up 1", 128, 56, 32),
        ("last", 32, 112, 2),
    ]
}


def resnet18(batch: int = 32) -> dict[str, ConvParameters]:
    """The 20 convolutions of ResNet-18 on 224x224 images, by the names that PyTorch users know."""

    def layer(channels: int, side: int, filters: int, kernel: int, stride: int) -> ConvParameters:
        shapes: dict[str, Any] = {"batch": batch, "channels": channels, "size": (side, side)}
        return example(**shapes, filters=filters, kernel=kernel, stride=stride)

    layers = {"conv1": layer(3, 224, 64, kernel=7, stride=2)}
    channels, side = 64, 56
    for stage, filters in enumerate([64, 128, 256, 512], 1):
        stride = filters // channels  # a stage that doubles the channels halves the sides
        usual = layer(filters, side // stride, filters, kernel=3, stride=1)
        layers[f"layer{stage}.0.conv1"] = layer(channels, side, filters, kernel=3, stride=stride)
        layers[f"layer{stage}.0.conv2"] = usual
        if stride > 1:
            shortcut = layer(channels, side, filters, kernel=1, stride=stride)
            layers[f"layer{stage}.0.downsample.0"] = shortcut
        layers[f"layer{stage}.1.conv1"] = layers[f"layer{stage}.1.conv2"] = usual
        channels, side = filters, side // stride
    return layers


# The (height, width) of each batch of a training run that crops at random, and the time allowed.
CROPS = [(h, w) for h, w in np.random.default_rng(0).integers(17, 49, (1000, 2)).tolist()]
BUDGET_MS = 1500


def outcome(tf: ConvOps, layer: ConvParameters) -> str:
    """What comes of running a layer on random values, judged against helpers.conv."""
    x, w = layer.sample()
    try:
        y = tf.conv(x, w, **layer.settings)
    except ConvError as error:
        return f"{type(error).__name__}: {error}"
    tolerance = np.finfo(y.dtype).eps ** 0.5 * w[0].size ** 0.5
    right = np.allclose(y, conv(x, w, **layer.settings), atol=tolerance)
    ran, finding = tf.log[-1], "right" if right else "NaN" if np.isnan(y).any() else "wrong"
    return f"{finding}: {ran.algorithm} with {ran.size:,} bytes of scratch"
