"""What a take-off measures. Points are in the drawing's coordinates, and ``view`` is a view's id."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Wall:
    """A run of one thickness. ``points`` (N×2) is its centre line, which goes on across its openings."""

    view: int
    points: np.ndarray
    thickness_m: float
    length_m: float
    outer: bool = False


@dataclass(frozen=True, eq=False)
class Opening:
    """The gap in a wall that the door or window ``symbol`` fills. ``jambs`` (2×2) lie on the centre line."""

    symbol: int
    jambs: np.ndarray
    width_m: float
    mark: str = ""


@dataclass(frozen=True, eq=False)
class Room:
    """``polygon`` (N×2, not closed) follows the walls' inner faces, and runs straight across doors."""

    id: int
    view: int
    polygon: np.ndarray
    area_m2: float
    perimeter_m: float
    holes: Sequence[np.ndarray] = ()
    name: str = ""
