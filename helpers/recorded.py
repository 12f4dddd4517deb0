"""The recordings of the real frameworks, which each lesson keeps in its `data` folder."""

import json
from pathlib import Path
from typing import Any


def data_file(lesson: str, name: str) -> Path:
    return Path(__file__).parent / lesson / "data" / name


def recording(lesson: str, name: str = "recorded") -> Any:
    """`helpers/LESSON/data/NAME.json`. Its `method` says how it was made."""
    return json.loads(data_file(lesson, f"{name}.json").read_text(encoding="utf-8"))
