"""The exercises of the review lab, one to a file. Each file gives its patch away."""

from helpers.kit.exercise import gather
from helpers.review_lab import quotes

globals().update(gather(__name__))
quotes.watch_for_missing_quotes()  # here, because every edition of the notebook imports this
