"""Names that the kit no longer uses."""
