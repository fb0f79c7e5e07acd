"""The room that symbols, and whole drawings, take up."""

import numpy as np
import shapely

from cadvision.geometry.groups import group_boxes
from cadvision.structures.building import Room
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand, offsets_of
from cadvision.structures.symbols import Footprints

_DIRECTIONS = 8
"""How many of a hull's longest edges are tried as a side of its rectangle."""


def footprints(drawing: Drawing, tolerance: float) -> Footprints:
    """Tightest means least perimeter. By area, a door's quarter circle fits a diagonal rectangle as well."""
    rows = np.flatnonzero(drawing.symbol >= 0)
    rows = rows[np.argsort(drawing.symbol[rows], kind="stable")]
    if not len(rows):
        return Footprints.none()
    ids, starts, number = np.unique(drawing.symbol[rows], return_index=True, return_inverse=True)
    boxes = group_boxes(drawing.boxes[rows], number)

    flat = drawing.take(rows).flatten(tolerance)
    hulls = shapely.convex_hull(shapely.linestrings(flat.vertices, indices=np.repeat(number, flat.counts)))
    points, counts = shapely.get_coordinates(hulls) @ [1, 1j], shapely.get_num_coordinates(hulls)
    first, owner = offsets_of(counts)[:-1], expand(counts)[0]
    edges = np.where(np.diff(owner, append=-1) == 0, np.diff(points, append=0), 0)
    longest = np.lexsort((-np.abs(edges), owner))[
        first[:, None] + np.minimum(range(_DIRECTIONS), counts[:, None] - 1)
    ]
    angles = np.pad(np.angle(edges[longest]) % (np.pi / 2), ((0, 0), (1, 0)))

    turned = ((points - points[first][owner])[:, None] * np.exp(-1j * angles)[owner]).view(np.float64)
    low, high = (f.reduceat(turned, first).reshape(len(ids), -1, 2) for f in (np.minimum, np.maximum))
    perimeter = (high - low).sum(2)
    perimeter[:, 0] -= 4 * tolerance  # A round symbol stays upright.
    best = np.arange(len(ids)), perimeter.argmin(1)
    size, angle = (high - low)[best], angles[best]
    centre = points[first] + (high + low)[best] @ [0.5, 0.5j] * np.exp(1j * angle)
    tall = size[:, 1] > size[:, 0] + 2 * tolerance
    size[tall] = size[tall, ::-1]
    centres = np.stack([centre.real, centre.imag], 1)
    return Footprints(ids, rows[starts], boxes, centres, size, angle + tall * np.pi / 2)


def label_spot(room: Room) -> tuple[np.ndarray, float]:
    """The centre and the radius of the largest circle in a room."""
    circle = shapely.maximum_inscribed_circle(shapely.Polygon(room.polygon, room.holes))
    return shapely.get_coordinates(circle)[0], circle.length


def main_body(drawing: Drawing) -> np.ndarray:
    """``(x0, y0, x1, y1)`` around the drawing with a margin, less a few strays far from the rest."""
    if not len(drawing):
        return np.array([0.0, 0.0, 1.0, 1.0])
    low, high = drawing.boxes[:, :2], drawing.boxes[:, 2:]
    few = len(drawing) // 50 + (len(drawing) > 8)
    start, end = np.sort(low, 0)[few], np.sort(high, 0)[-1 - few]
    reach = 1.5 * (end - start).max()
    near = ((low >= start - reach) & (high <= end + reach)).all(1)
    start, end = (low[near].min(0), high[near].max(0)) if near.any() else (start, end)
    margin = 0.02 * (end - start).max() or 1.0
    return np.hstack([start - margin, end + margin])
