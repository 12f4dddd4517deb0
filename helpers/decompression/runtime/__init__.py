"""The model made fit for real files: fast paths, argument checks and clustering."""
