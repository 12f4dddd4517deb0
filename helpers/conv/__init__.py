"""The one convolution behind every lesson: PyTorch's layouts, 1 to 3 spatial axes."""

from helpers.aliases import forward as _forward
from helpers.conv.backward import conv_backward, conv_transpose
from helpers.conv.forward import conv

__all__ = ["conv", "conv_backward", "conv_transpose"]
__getattr__ = _forward(__name__)
