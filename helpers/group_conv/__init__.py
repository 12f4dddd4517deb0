"""Lesson 2: grouped convolution, and Caffe2's operator on a small model of MIOpen."""

from helpers.aliases import forward as _forward
from helpers.group_conv.data import photos
from helpers.group_conv.inspection import outcome
from helpers.group_conv.model.after import ConvOpAfter, ConvOpNative
from helpers.group_conv.model.before import ConvOpBefore, ConvOpPerImage
from helpers.group_conv.model.groups import block_diagonal, fold, unroll
from helpers.group_conv.model.memory import MemoryFault, Pointer, TensorDescriptor, malloc
from helpers.group_conv.model.miopen import MIOpen, MIOpenError

__all__ = [
    "ConvOpAfter",
    "ConvOpBefore",
    "ConvOpNative",
    "ConvOpPerImage",
    "MIOpen",
    "MIOpenError",
    "MemoryFault",
    "Pointer",
    "TensorDescriptor",
    "block_diagonal",
    "fold",
    "malloc",
    "outcome",
    "photos",
    "unroll",
]
__getattr__ = _forward(__name__)
