"""The real change of lesson 4, from data/hunks.json."""

from helpers.kit import RealChange

change = RealChange("decompression")
hunk = change.hunk
