"""The course's notebooks, as files.

reader.py     bytes to a notebook, or the reason why not
cells.py      what can be told from a cell's text
outline.py    what one notebook asks of a learner
manifest.py   the outlines of every edition, which the build writes to course.json
copies.py     the copies that learners work in
stills.py     what is kept of a widget when a notebook is saved
"""

from helpers.aliases import forward
from helpers.notebooks.cells import checked_in, lesson_of, text_of
from helpers.notebooks.manifest import originals
from helpers.notebooks.reader import STAMP, SVG, WIDGET, Notebook, read

__all__ = [
    "STAMP",
    "SVG",
    "WIDGET",
    "Notebook",
    "checked_in",
    "lesson_of",
    "originals",
    "read",
    "text_of",
]
__getattr__ = forward(__name__)
