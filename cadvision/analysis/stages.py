"""Importing this registers the built-in stages."""

from cadvision.analysis import measuring, scale, spotting

__all__ = ["measuring", "scale", "spotting"]
