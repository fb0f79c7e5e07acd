"""Which outlines of filled areas are lines in their own right, and which only repeat what is drawn."""

import numpy as np
import shapely

from cadvision.geometry.shapes import grown, lines_of, polygons_in, thickness_of
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import groups

_CRACK = 1e-3
_REACH = 0.05
"""As shares of an area's thickness: a gap that is only rounding, and how near a line must run to its edge."""
_PARALLEL = 0.2
"""The sine of the widest angle between an edge and a line that runs along it."""
_PROBES = np.array([1, 3, 5]) / 6
_FACE = 4
"""A wall's face is straight, and this many times as long as the wall is thick."""


def united(areas: np.ndarray, kind: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Join the areas of one kind that touch, such as the triangles of a wall.

    Returns:
        The areas, in which one member holds each union and the others are empty, and which have changed.
    """
    crack = _CRACK * thickness_of(areas)
    boxes = shapely.box(*(shapely.bounds(areas) + crack[:, None] * (-1, -1, 1, 1)).T)
    pairs = shapely.STRtree(boxes).query(boxes)
    one, other = pairs = pairs[:, (pairs[0] < pairs[1]) & (kind[pairs[0]] == kind[pairs[1]])]
    shapely.prepare(areas)
    changed = np.zeros(len(areas), bool)
    changed[pairs[:, shapely.dwithin(areas[one], areas[other], crack[one])]] = True
    rows, joined = np.flatnonzero(changed), areas.copy()
    joined[rows] = shapely.MultiPolygon()
    for members in (rows[own] for own in groups(kind[rows])):
        gap = np.median(crack[members])
        whole = shapely.simplify(grown(shapely.union_all(grown(areas[members], gap)), -gap), gap / 10)
        parts, _ = polygons_in(np.array([whole]))
        part, member = shapely.STRtree(areas[members]).query(parts, "intersects")
        last = np.full(len(parts), members[0])
        np.maximum.at(last, part, members[member])
        order = np.argsort(last)
        shapely.multipolygons(parts[order], indices=last[order], out=joined)
    return joined, changed


def without_repeated_outlines(
    drawing: Drawing, area: np.ndarray, thickness: np.ndarray, kind: np.ndarray, solid: np.ndarray
) -> Drawing:
    """Drop the outlines that lines already follow, and call those lines ``filled`` instead.

    An area goes or stays whole, by its own share of repeated outline and that of its kind. So a floor's fill
    draws nothing across the doorways, and a wall keeps the jambs that it shares with windows. Of two areas
    with one border, the thinner keeps it. A pattern has no visible edge, and stays only if it is shaped
    like a wall.

    Args:
        area: For each primitive the area that it outlines, or -1 if it is drawn as a line.
        thickness, kind, solid: For each area.
    """
    if not (area >= 0).any():
        return drawing
    edge = np.repeat(np.flatnonzero(area >= 0), len(_PROBES))
    probe, line = _lines_along(drawing, area >= 0, _REACH * thickness[area[edge]])
    rank = np.append(np.argsort(np.argsort(thickness * (1 + 1e-6 * ~solid), kind="stable")), -1)
    earlier = rank[area[line]] < rank[area[edge[probe]]]
    probe, line, weight = probe[earlier], line[earlier], drawing.lengths[edge]

    def share(probes: np.ndarray, group: np.ndarray) -> np.ndarray:
        """For each probe, how much of its group's length these probes stand for."""
        whole = np.bincount(group, weight)
        return (np.bincount(group[probes], weight[probes], len(whole)) / whole.clip(1e-300))[group]

    covered, own = np.unique(probe), area[edge]
    faces = np.flatnonzero((drawing.counts[edge] == 2) & (weight > _FACE * thickness[own]))
    dropped = np.zeros(len(drawing), bool)
    dropped[edge] = share(covered, own) + share(covered, kind[own]) >= 1
    dropped[edge] |= ~solid[own] & (share(faces, kind[own]) < 0.5)
    doubles = (drawing.layer[line] == drawing.layer[edge[probe]]) & ~dropped[line]
    dropped[edge] |= share(np.unique(probe[doubles]), edge) > 0.99
    stood_for = dropped[edge[probe]] & solid[own[probe]]
    outlining = (
        np.bincount(line, weight[probe] * stood_for, len(drawing)) / len(_PROBES) > drawing.lengths / 4
    )
    return drawing.replace(filled=drawing.filled | outlining).take(~dropped)


def _lines_along(drawing: Drawing, edges: np.ndarray, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a probe on the ``edges`` and a primitive within its ``reach`` that does not just cross it."""
    points = drawing.take(edges).points_at(np.append(_PROBES, _PROBES + 1e-3))
    probes, ahead = (half.reshape(-1, 2) for half in np.split(points, 2, axis=1))
    around = shapely.box(*(probes.T - reach), *(probes.T + reach))
    line, probe = shapely.STRtree(around).query(shapely.box(*drawing.boxes.T))
    steps = (drawing.ends[:, 1] - drawing.ends[:, 0]) @ [1, 1j]
    turn = steps[line] * ((ahead - probes) @ [1, -1j])[probe]
    along = (abs(turn.imag) < _PARALLEL * abs(turn)) | (drawing.counts[line] > 2)
    probe, (used, line) = probe[along], np.unique(line[along], return_inverse=True)
    near = shapely.distance(lines_of(drawing.take(used))[line], shapely.points(probes)[probe]) <= reach[probe]
    return probe[near], used[line[near]]
