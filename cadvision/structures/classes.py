"""Class tables: what a spotting model can tell apart."""

import math
import re
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

BACKGROUND = 0
IGNORE = -1
"""The label of a primitive that takes no part in losses and metrics."""


@dataclass(frozen=True)
class SymbolClass:
    """A thing is counted, symbol by symbol; stuff is not. ``radius`` is the grouping bandwidth in metres."""

    name: str
    thing: bool
    colour: str
    radius: float = 0.0

    def __post_init__(self) -> None:
        # Class tables arrive in weights files and labelled SVGs, and their colours go into what we write.
        if not (isinstance(self.name, str) and self.name):
            raise ValueError(f"{self.name!r} is not a class name")
        if not re.fullmatch("#[0-9a-fA-F]{6}", str(self.colour)):
            raise ValueError(f"the colour of {self.name} is not of the form #rrggbb")
        if self.thing and not 0 < self.radius < math.inf:
            raise ValueError(f"the radius of {self.name} is not a length above 0")


@dataclass(frozen=True)
class ClassTable:
    """Classes by label. Label 0 is always the background."""

    entries: tuple[SymbolClass, ...]

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, label: int) -> SymbolClass:
        return self.entries[label]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(entry.name for entry in self.entries)

    @cached_property
    def is_thing(self) -> np.ndarray:
        return np.array([entry.thing for entry in self.entries])

    def to_plain(self) -> list[dict[str, Any]]:
        """The form kept in configs and weights files, which leaves the background out."""
        return [asdict(entry) for entry in self.entries[1:]]

    @classmethod
    def from_plain(cls, rows: list[dict[str, Any]]) -> "ClassTable":
        return cls((SymbolClass("background", False, "#b4b4b4"), *(SymbolClass(**row) for row in rows)))


_FLOORPLANCAD = [
    ("single door", "#e6194b", 0.4),
    ("double door", "#f0629b", 0.6),
    ("sliding door", "#b5175e", 0.6),
    ("folding door", "#ff7f6e", 0.6),
    ("revolving door", "#8e0b2b", 0.6),
    ("rolling door", "#c9574a", 0.6),
    ("window", "#1e78ff", 0.4),
    ("bay window", "#1440b4", 0.4),
    ("blind window", "#6aa6e8", 0.4),
    ("opening symbol", "#7c86b8", 0.4),
    ("sofa", "#2e9e44", 0.6),
    ("bed", "#7cb518", 1.6),
    ("chair", "#12c48b", 0.3),
    ("table", "#9a6324", 0.6),
    ("tv cabinet", "#6b7d1f", 0.4),
    ("wardrobe", "#c58b3c", 0.4),
    ("cabinet", "#b8a200", 0.3),
    ("gas stove", "#d9480f", 0.4),
    ("sink", "#00b3d6", 0.3),
    ("refrigerator", "#4f8a6e", 0.6),
    ("air conditioner", "#79b8a0", 0.6),
    ("bath", "#3fc1c9", 0.6),
    ("bath tub", "#087f8c", 0.6),
    ("washing machine", "#56701a", 0.6),
    ("squat toilet", "#8f6bd6", 0.2),
    ("urinal", "#c77dff", 0.2),
    ("toilet", "#7b2cbf", 0.4),
    ("stairs", "#ff8c00", 1.6),
    ("elevator", "#d42ad4", 1.6),
    ("escalator", "#e0a800", 6.4),
    ("row chairs", "#1b6b3a", 0.0),
    ("parking spot", "#a68a7b", 0.0),
    ("wall", "#1c1c24", 0.0),
    ("curtain wall", "#3d5a80", 0.0),
    ("railing", "#8c4a5e", 0.0),
]
FLOORPLANCAD = ClassTable.from_plain(
    [
        dict(name=name, thing=radius > 0, colour=colour, radius=radius)
        for name, colour, radius in _FLOORPLANCAD
    ]
)
"""FloorPlanCAD's classes. A label is the class's id in the first release."""
