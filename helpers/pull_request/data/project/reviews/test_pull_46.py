"""Pull request 46. A test here passes before the patch, and fails after it."""
