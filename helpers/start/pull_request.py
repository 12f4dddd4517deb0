"""The two sides of the pull request that notebook 00 makes up."""

BEFORE = """
def describe(length, size):
    # Used in erorr messages.
    return f"{size} weights along {length} values"


def count_windows(length, size):
    last_start = length - size
    return last_start
"""

AFTER = """
def describe(length, size):
    # Used in error messages.
    return f"{size} weights along {length} values"


def count_windows(length, size):
    last_start = length - size
    return last_start + 1
"""
