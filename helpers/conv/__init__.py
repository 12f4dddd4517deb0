"""The one convolution behind every lesson: PyTorch's layouts, 1 to 3 spatial axes."""

from helpers.conv.forward import conv

__all__ = ["conv"]
