"""What only an earlier release still uses. Nothing current imports it.

The folders mirror `helpers/`: a name that has left `helpers.caching.figures` is looked for in
`helpers.retired.caching.figures`. `helpers/aliases.py` does the looking.
"""
