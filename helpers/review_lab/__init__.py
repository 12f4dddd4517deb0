"""The review lab: each patch is a file in `before/`, and the file of that name in `after/`."""
