"""Names that the `five-prs` command no longer uses."""
