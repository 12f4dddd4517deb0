"""The real change of lesson 2, from data/hunks.json."""

from helpers.kit import RealChange

change = RealChange("group_conv")
hunk = change.hunk
