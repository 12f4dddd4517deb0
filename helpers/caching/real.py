"""The real change of lesson 1, from data/hunks.json."""

from helpers.kit import RealChange

change = RealChange("caching")
hunk = change.hunk
