"""Importing this registers the built-in stages."""

from cadvision.analysis import edits, measuring, scale, spotting

__all__ = ["edits", "measuring", "scale", "spotting"]
