"""Notebook 00: the set-up check, a first exercise, and convolution from nothing."""

from helpers.start.setup import check_setup

__all__ = ["check_setup"]
