"""Importing this registers the built-in stages."""

from cadvision.analysis import edits, measuring, outlining, scale, spotting, user_rules, views
from cadvision.analysis.takeoff import building, joining, leaves, marks, openings, room_labels

__all__ = [
    "building",
    "edits",
    "joining",
    "leaves",
    "marks",
    "measuring",
    "openings",
    "outlining",
    "room_labels",
    "scale",
    "spotting",
    "user_rules",
    "views",
]
