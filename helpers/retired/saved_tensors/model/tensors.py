"""What release 0.2 called the type of an engine."""

from typing import Any

TF = Any
