"""Pull request 49. A test here passes before the patch, and fails after it."""
