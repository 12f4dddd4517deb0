"""Functions of release 0.2 that are now methods of `Engine`."""

from helpers.saved_tensors.model.engine import Engine

backpropagate = Engine.backpropagate
