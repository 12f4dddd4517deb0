"""Issue 31. A test here fails before the fix, and passes after it."""
