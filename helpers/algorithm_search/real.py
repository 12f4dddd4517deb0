"""The real change of lesson 3, from data/hunks.json."""

from helpers.kit import RealChange

change = RealChange("algorithm_search")
hunk = change.hunk
