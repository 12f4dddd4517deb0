"""Answers are now read as source, and not as bytecode."""

HOUSEKEEPING = {"RESUME", "NOP", "COPY_FREE_VARS", "MAKE_CELL"}
