"""What a take-off measures. Points are in the drawing's coordinates, and ``view`` is a view's id."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

AREA_TOLERANCE = 0.05
"""A printed area that differs from ours by a larger share is reported."""


@dataclass(frozen=True, eq=False)
class Wall:
    """A run of one thickness. ``points`` (N×2) is its centre line, which goes on across its openings.

    Attributes:
        thickness_m: 0 for a wall that is drawn as one line.
        length_m: Gross, so with its openings.
        outer: Whether one of its faces is out of doors.
        openings_m: How much of its length is doors, windows and doorways.
        glazed: Whether it is curtain wall.
    """

    view: int
    points: np.ndarray
    thickness_m: float
    length_m: float
    outer: bool = False
    openings_m: float = 0.0
    glazed: bool = False

    @property
    def net_length_m(self) -> float:
        return self.length_m - self.openings_m


@dataclass(frozen=True, eq=False)
class Opening:
    """The gap in a wall that the door or window ``symbol`` fills. ``jambs`` (2×2) lie on the centre line.

    Attributes:
        mark: Its name in the drawing's own schedule, such as ``D2``.
        wall: Its wall's place in ``Plan.walls``, or None if it lies in no wall that was found.
        rooms: The ids of the rooms on its two sides; fewer where a side is out of doors.
        hinge: ``left``, ``right`` or ``both``, as seen from the side that the door opens towards.
            Empty where no swing is drawn.
        swing: The unit vector across the wall towards that side.
        opens_into: The id of the room on that side.
        thickness_m: Of the wall at the jambs. None where it stands free of walls, as a cubicle's door does.
    """

    symbol: int
    jambs: np.ndarray
    width_m: float
    mark: str = ""
    wall: int | None = None
    rooms: Sequence[int] = ()
    hinge: str = ""
    swing: tuple[float, float] | None = None
    opens_into: int | None = None
    thickness_m: float | None = None


@dataclass(frozen=True, eq=False)
class Room:
    """``polygon`` (N×2, not closed) follows the walls' inner faces, and runs straight across doors.

    Attributes:
        id: Its place in ``Plan.rooms``.
        holes: Around free-standing walls and columns. They count in neither the area nor the perimeter.
        number: As the drawing prints it, such as ``1.04``.
        printed_area_m2: The area that the drawing prints in it.
        symbols: The ids of the symbols that stand in it, doors and windows apart.
        outdoor: Whether it is a balcony, a terrace or a void, and so no part of the floor area.
    """

    id: int
    view: int
    polygon: np.ndarray
    area_m2: float
    perimeter_m: float
    holes: Sequence[np.ndarray] = ()
    name: str = ""
    number: str = ""
    printed_area_m2: float | None = None
    symbols: Sequence[int] = ()
    outdoor: bool = False

    @property
    def title(self) -> str:
        return f"{self.number} {self.name}".strip() or f"room {self.id}"

    @property
    def differs_from_print(self) -> bool:
        printed = self.printed_area_m2
        return printed is not None and abs(self.area_m2 - printed) > AREA_TOLERANCE * printed
