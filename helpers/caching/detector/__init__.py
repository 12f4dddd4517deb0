"""The lesson's detector, for any callable object: `search` finds, `sameness` compares."""
