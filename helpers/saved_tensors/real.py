"""The real change of lesson 5, from data/hunks.json."""

from helpers.kit import RealChange

change = RealChange("saved_tensors")
hunk = change.hunk
