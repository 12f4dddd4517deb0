"""Pull request 47. A test here passes before the patch, and fails after it."""
