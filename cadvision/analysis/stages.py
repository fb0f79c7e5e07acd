"""Importing this registers the built-in stages."""

from cadvision.analysis import edits, measuring, scale, spotting
from cadvision.analysis.takeoff import building, marks, openings, room_labels

__all__ = ["building", "edits", "marks", "measuring", "openings", "room_labels", "scale", "spotting"]
