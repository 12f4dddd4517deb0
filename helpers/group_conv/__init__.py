"""Lesson 2: grouped convolution, and Caffe2's operator on a small model of MIOpen."""

from helpers.group_conv.data import photos
from helpers.group_conv.groups import block_diagonal, fold, unroll
from helpers.group_conv.inspection import outcome
from helpers.group_conv.memory import MemoryFault, Pointer, TensorDescriptor, malloc
from helpers.group_conv.miopen import MIOpen, MIOpenError
from helpers.group_conv.ops import ConvOpAfter, ConvOpBefore, ConvOpNative, ConvOpPerImage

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
