"""A labelled house whose take-off is known, drawn in the ways that walls are drawn."""

import numpy as np
import shapely

from cadvision.analysis.takeoff.building import FindWallsAndRooms
from cadvision.analysis.takeoff.joining import JoinOpenings
from cadvision.analysis.takeoff.leaves import FindBareLeaves
from cadvision.analysis.takeoff.marks import MarkOpenings
from cadvision.analysis.takeoff.openings import MeasureOpenings
from cadvision.analysis.takeoff.room_labels import NameRooms
from cadvision.geometry.symbols import with_symbols
from cadvision.structures.classes import FLOORPLANCAD
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.sheet import Sheet

WALL, DOOR, WINDOW, TABLE = map(FLOORPLANCAD.names.index, ("wall", "single door", "window", "table"))
OUTER = shapely.box(-0.15, -0.15, 8.15, 5.15) - shapely.box(0.15, 0.15, 7.85, 4.85)
INNER = shapely.box(2.95, 0, 3.05, 5)
GAPS = shapely.union_all(
    [shapely.box(2.9, 1, 3.1, 1.9), shapely.box(4, 4.8, 5.5, 5.2), shapely.box(5, -1, 6, 1)]
)
BODY = (OUTER | INNER) - GAPS
AREAS = [2.8 * 4.7, 4.8 * 4.7]


def edges(shape):
    chains = [
        shapely.get_coordinates(part) for part in shapely.get_parts(shape.boundary if shape.area else shape)
    ]
    return np.vstack([np.stack([chain[:-1], chain[1:]], 1) for chain in chains])


def part(lines, label=WALL, symbol=-1, **columns):
    lines = edges(lines) if isinstance(lines, shapely.Geometry) else lines
    return Drawing.from_lines(lines, label=label, symbol=symbol, metres_per_unit=1.0, **columns)


def door(hinge, latch, tip, symbol, swing_symbol=None):
    swing = dict(label=DOOR, symbol=symbol if swing_symbol is None else swing_symbol)
    arc = Drawing.from_arrays([hinge, latch, tip], [3], np.pi / 2, **swing)
    return Drawing.concatenate([part([[hinge, tip]], DOOR, symbol), arc])


def fittings():
    """A 0.9 m inner door, a 1 m front door, a 1.5 m window with a longer sill, and a table."""
    window = [[(4, y), (5.5, y)] for y in (4.85, 5, 5.15)] + [[(3.9, 5.22), (5.6, 5.22)]]
    return [
        door((3.05, 1.04), (3.05, 1.86), (3.87, 1.04), 0),
        door((6, 0.15), (5, 0.15), (6, 1.15), 1),
        part(window, WINDOW, 2),
        part(shapely.box(1, 2, 2, 3), TABLE, 3),
    ]


def house(*walls):
    """8 m by 5 m between the centres of 0.3 m walls, parted at x = 3 by one of 0.1 m."""
    return Drawing.concatenate([*(walls or [part(BODY)]), *fittings()]).numbered()


def measured(source, **sheet):
    plan = source if isinstance(source, Plan) else Plan.of(Sheet(source, **sheet), "house.dxf")
    plan = with_symbols(JoinOpenings()(FindBareLeaves()(plan, None), None))
    for stage in (MeasureOpenings, FindWallsAndRooms, MarkOpenings, NameRooms):
        plan = stage()(plan, None)
    return plan
