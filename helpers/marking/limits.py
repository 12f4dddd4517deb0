"""How much one hand-in may take. docs/marking.md states each of these."""

MB = 2**20
CELL_SECONDS = 20
NOTEBOOK_SECONDS = 300
NOTEBOOK_BYTES = 50 * MB
INNER_ZIP_BYTES = 200 * MB
ZIP_DEPTH = 3  # a course system's zip may hold a zip from each learner
MEMORY_BYTES = 2048 * MB
WRITTEN_FILE_BYTES = 100 * MB
