"""Closing the gaps in walls that hold no door or window."""

from typing import NamedTuple

import numpy as np
import shapely

from cadvision.analysis.takeoff.floor import Floor, as_lines, as_pairs
from cadvision.analysis.takeoff.jambs import Gap, plugs
from cadvision.analysis.takeoff.masonry import HAIR
from cadvision.analysis.takeoff.outline import Outline, hollows_in, least_of_each
from cadvision.geometry.groups import components

NARROWEST_DOORWAY = 0.55
"""A narrower gap is a piece of wall that was missed."""
_BETWEEN_ENDS, _TO_A_FACE = 1.9, 1.15
"""The widest doorway between two ends of wall, and between an end and the side of another wall."""
_WIDEST_BREACH = 6.5
"""The widest gap that is closed where it would let the outdoors in, as a garage's does."""
_THICKEST_END, _END_EDGES = 0.9, 5
_LEAST_PARTED_M2 = 1.5


class _Ends(NamedTuple):
    """The free ends of walls. ``depth`` is how far each stands out, and ``of_edge`` gives an edge's end or -1."""

    tip: np.ndarray
    heading: np.ndarray
    thickness: np.ndarray
    depth: np.ndarray
    of_edge: np.ndarray


def find_doorways(solid: shapely.Geometry, floor: Floor) -> list[Gap]:
    """A wall that stops is carried on to the next, if the gap is a door's width or leads out of doors."""
    walls = Outline(solid)
    ends = _free_ends(walls)
    width, facing, square = _look_ahead(walls, ends)
    pier = ends.depth < np.maximum(ends.thickness, 0.25)
    stout = pier & (ends.thickness > 0.35)
    paired = facing >= 0
    doorway = np.where(
        paired, (width <= _BETWEEN_ENDS) & ~(stout & stout[facing]), (width <= _TO_A_FACE) & ~pier
    )
    doorway |= width < NARROWEST_DOORWAY
    # Of two ends that face each other, the thinner one speaks for both.
    rank = np.argsort(np.argsort(ends.thickness.round(2), kind="stable"))
    twin = paired & (facing[facing] == np.arange(len(facing))) & (rank[facing] < rank)
    tried = np.flatnonzero((width < _WIDEST_BREACH) & (square | paired) & ~twin & (doorway | ~pier | paired))
    tried = tried[np.argsort(width[tried] + 100 * ~doorway[tried], kind="stable")]
    start = ends.tip[tried] - HAIR * ends.heading[tried]
    gaps = [
        Gap(*values, 1 + int(both))
        for *values, both in zip(
            start, start + (width * ends.heading)[tried], ends.thickness[tried], paired[tried]
        )
    ]
    kept = _uncrossed(gaps)
    return _needed([gaps[index] for index in kept], doorway[tried][kept], solid, floor)


def _free_ends(walls: Outline) -> _Ends:
    """Where the outline goes out along a wall, turns about within a few edges, and comes back."""
    first = np.arange(len(walls.start))
    last, turned, found = walls.after, walls.turn, []
    of_edge, inner = np.full(len(first), -1), []
    for _ in range(_END_EDGES):
        inner.append(last)
        turned, last = turned + walls.turn[last], walls.after[last]
        heading = np.where(walls.length >= walls.length[last], walls.heading, -walls.heading[last])
        corners = np.stack([walls.end, *(walls.end[edge] for edge in inner)], 1) / heading[:, None]
        thickness = corners[:, -1].imag - corners[:, 0].imag
        sides = np.stack([walls.length, walls.length[last]])
        rows = np.flatnonzero(
            (np.abs(turned - np.pi) < 0.35)
            & (thickness > 0)
            & (thickness < _THICKEST_END)
            & (np.ptp(corners.real, axis=1) < np.maximum(0.15, thickness))
            & (np.ptp(corners.imag, axis=1) < thickness + 0.05)
            & (sides.max(0) > 0.05)
            & (of_edge[np.stack(inner)] < 0).all(0)
        )
        of_edge[np.stack(inner)[:, rows]] = sum(len(part[0]) for part in found) + np.arange(len(rows))
        tip = corners.real.max(1) + 0.5j * (corners[:, 0].imag + corners[:, -1].imag)
        values = (tip * heading, heading, (thickness - 2 * HAIR).clip(0), sides.max(0))
        found.append([value[rows] for value in values])
    return _Ends(*map(np.concatenate, zip(*found)), of_edge)  # type: ignore[call-arg]


def _look_ahead(walls: Outline, ends: _Ends) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each end: the gap before it, the end across that gap or -1, and whether it meets a face squarely."""
    half = ends.thickness[:, None] / 2
    offsets = np.hstack([0 * half, half * [-0.8, 0.8], (half + 0.03) * [-1, 1]])
    origin = ends.tip[:, None] + ends.heading[:, None] * (1e-4 + 1j * offsets)
    heading = ends.heading.repeat(offsets.shape[1])
    distance, edge = walls.cast(origin.ravel(), heading, _WIDEST_BREACH)
    facing = np.where(edge >= 0, ends.of_edge[edge], -1)
    facing[(ends.heading[facing] / heading).real > -0.9] = -1
    end, ray = np.divmod(np.arange(len(edge)), offsets.shape[1])
    # The outer rays only look for an end that is a little out of line.
    best = least_of_each(end, distance - 0.1 * (facing >= 0) + 100 * ((ray > 2) & (facing < 0)))
    square = (edge >= 0) & (np.abs((walls.heading[edge] / heading).imag) > 0.65)
    return distance[best] + 2 * HAIR, facing[best], square[best]


def _uncrossed(gaps: list[Gap]) -> np.ndarray:
    """Of gaps that cross, the earlier."""
    lines = as_lines([gap[:2] for gap in gaps])
    kept = np.ones(len(gaps), bool)
    for later, earlier in sorted(zip(*shapely.STRtree(lines).query(lines, "dwithin", HAIR).tolist())):
        kept[later] &= not (earlier < later and kept[earlier])
    return np.flatnonzero(kept)


def _needed(gaps: list[Gap], doorway: np.ndarray, solid: shapely.Geometry, floor: Floor) -> list[Gap]:
    """Close them all, and open again those that only cut a room up."""
    if not gaps:
        return []
    cells = hollows_in(shapely.union_all([solid, *plugs(gaps)]))
    outdoors = len(cells)
    sides = cells_beside(gaps, cells)
    sides[sides < 0] = outdoors
    area = np.append(shapely.area(cells), np.inf)
    width, held = np.array([(gap.width, gap.held) for gap in gaps]).T
    breach = ~doorway & (sides == outdoors).any(1)
    inner = ~doorway & ~breach
    room = components(len(area), *sides[inner].T)
    sides, area = room[sides], np.bincount(room, area)
    parts = (sides[:, 0] != sides[:, 1]) & (area[sides].min(1) > np.where(held == 2, 0.5, _LEAST_PARTED_M2))
    kept = (width < NARROWEST_DOORWAY) | (doorway & (held == 2)) | (parts & ~inner)
    return [gap for gap, keep in zip(gaps, kept) if keep]


def cells_beside(gaps: list[Gap], cells: np.ndarray) -> np.ndarray:
    """G×2: the cell to the left of each gap and the one to its right, or -1."""
    start, end, thickness = np.array([gap[:3] for gap in gaps], complex).reshape(-1, 3).T
    across, sides = 1j * np.exp(1j * np.angle(end - start)), np.full(2 * len(gaps), -1)
    tree = shapely.STRtree(cells)
    for beyond in (0.35, 0.15, 0.04):
        points = ((start + end) / 2)[:, None] + (across * (thickness / 2 + beyond))[:, None] * [1, -1]
        point, cell = tree.query(shapely.points(as_pairs(points.ravel())), "within")
        sides[point] = cell
    return sides.reshape(-1, 2)
