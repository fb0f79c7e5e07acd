"""The walls as they were drawn, and the true take-off that follows from them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely

from cadvision.datasets.plans import layout
from cadvision.datasets.plans.pen import Point
from cadvision.structures.building import Opening, Room, Wall

_GRID = 1e-5
_HAIR = 1e-4
"""Half the thickness that makes a single line enclose something."""
_LEAST_ROOM_M2 = 0.25


@dataclass
class Fabric:
    """Noted while drawing, which costs nothing. Measuring is left until somebody asks.

    Attributes:
        runs: Each wall's centre line and thickness, which is 0 for a single line.
        fences: The same for garden walls, which make no rooms.
        masses: What the walls cover, with their piers and ducts, and unbroken at their openings.
        gaps: Each door's or window's symbol and its two jambs.
    """

    runs: list[tuple[Sequence[Point], float]] = field(default_factory=list)
    fences: list[tuple[Sequence[Point], float]] = field(default_factory=list)
    masses: list[shapely.Geometry] = field(default_factory=list)
    gaps: list[tuple[int, Point, Point]] = field(default_factory=list)

    def openings(self) -> list[Opening]:
        return [
            Opening(symbol, np.array([start, end]), float(np.hypot(*np.subtract(end, start))))
            for symbol, start, end in sorted(self.gaps)
        ]

    def rooms(self, uses: Sequence[layout.Room]) -> list[Room]:
        """Whatever the walls enclose. A bare doorway parts two rooms, and columns are not deducted."""
        solid = self._solid()
        floors = shapely.get_parts(shapely.simplify(shapely.difference(_filled(solid), solid), 3 * _HAIR))
        rooms: list[Room] = []
        for floor in floors[shapely.area(floors) > _LEAST_ROOM_M2]:
            x, y = floor.representative_point().coords[0]
            names = [r.use for r in uses if r.box[0] <= x <= r.box[2] and r.box[1] <= y <= r.box[3]]
            outer, *holes = (shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(floor))
            rooms.append(Room(len(rooms), 0, outer, floor.area, floor.length, holes, [*names, "bay"][0]))
        return rooms

    def walls(self) -> list[Wall]:
        """Runs are joined while they go straight on at one thickness, and parted where they come indoors."""
        indoors = _filled(self._solid())
        lines = shapely.set_precision([shapely.LineString(points) for points, _ in self.runs], _GRID)
        tips = shapely.get_coordinates(shapely.boundary(lines))
        alike = defaultdict(list)
        for index, (points, thick) in enumerate(self.runs):
            for piece in [np.array(points)] if len(points) > 2 else _cut(np.array(points), tips):
                start, end = piece[len(piece) // 2 - 1 :][:2] @ [1, 1j]
                heading = (end - start) / abs(end - start)
                sides = (start + end) / 2 + np.array([1j, -1j]) * heading * (thick / 2 + 0.02)
                outer = not shapely.contains_xy(indoors, sides.real, sides.imag).all()
                course = index if len(points) > 2 else np.round(heading**2, 4)
                alike[thick, outer, len(points) > 2, course].append(shapely.LineString(piece.round(5)))
        joined = [
            (shapely.get_coordinates(shapely.simplify(line, _HAIR)), thick, outer)
            for (thick, outer, *_), pieces in alike.items()
            for line in shapely.get_parts(shapely.line_merge(shapely.multilinestrings(pieces)))
        ]
        joined += [(np.array(points), thick, True) for points, thick in self.fences]
        return [
            Wall(0, points, thick, shapely.LineString(points).length, out) for points, thick, out in joined
        ]

    def _solid(self) -> shapely.Geometry:
        thin = [shapely.LineString(points) for points, thick in self.runs if not thick]
        hairs = shapely.buffer(thin, _HAIR, cap_style="square", join_style="mitre")
        return shapely.union_all([*self.masses, *hairs], grid_size=_GRID)


def _filled(shape: shapely.Geometry) -> shapely.Geometry:
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(shape))))


def _cut(line: np.ndarray, tips: np.ndarray) -> list[np.ndarray]:
    """The pieces of a straight line between the points that lie on it."""
    start, end = line @ [1, 1j]
    shares = (tips @ [1, 1j] - start) / (end - start)
    inside = (np.abs(shares.imag) < _HAIR) & (np.abs(shares.real - 0.5) < 0.499)
    stops = line[0] + np.unique([0, 1, *shares.real[inside].round(6)])[:, None] * (line[1] - line[0])
    return list(np.stack([stops[:-1], stops[1:]], 1))
