"""Functions of release 0.2 that are now methods of `Engine`."""

from helpers.saved_tensors.model.engine import Engine

clone = Engine.clone
exp = Engine.exp
neg = Engine.neg
ones_like = Engine.ones_like
square = Engine.square
zeros_like = Engine.zeros_like
