"""Issue 34. A test here fails before the fix, and passes after it."""
