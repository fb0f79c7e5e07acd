"""Closing the gaps in walls that hold no door or window."""

from typing import NamedTuple

import numpy as np
import shapely

from cadvision.analysis.takeoff.floor import as_lines
from cadvision.analysis.takeoff.jambs import Gap, plugs
from cadvision.analysis.takeoff.masonry import HAIR
from cadvision.analysis.takeoff.outline import Outline, crossing, hollows_in, least_of_each
from cadvision.analysis.takeoff.rooms import cells_beside, is_terrace
from cadvision.geometry.groups import components

NARROWEST_DOORWAY = 0.55
"""A narrower gap is a piece of wall that was missed."""
_BETWEEN_ENDS, _TO_A_FACE = 1.9, 1.15
"""The widest doorway between two ends of wall, and between an end and the side of another wall."""
_WIDEST_BREACH, _WIDEST_CORNER = 6.5, 1.5
"""The widest gap that is closed where it would let the outdoors in: in a wall, and at a corner."""
_THICKEST_END, _END_EDGES = 0.9, 5
_LEAST_PARTED_M2 = 1.5


class _Ends(NamedTuple):
    """Free ends of walls. ``depth`` is how far each stands out; ``of_edge`` gives an edge's end or -1."""

    tip: np.ndarray
    heading: np.ndarray
    thickness: np.ndarray
    depth: np.ndarray
    of_edge: np.ndarray


def find_doorways(solid: shapely.Geometry, doors: list[Gap], windows: list[Gap]) -> list[Gap]:
    """A wall that stops is carried on to the next, if the gap is a door's width or leads out of doors."""
    walls = Outline(solid)
    ends = _free_ends(walls)
    width, facing, square = _look_ahead(walls, ends)
    pier = ends.depth < np.maximum(ends.thickness, 0.25)
    stout, paired = pier & (ends.thickness > 0.35), facing >= 0
    between = paired & (width <= _BETWEEN_ENDS) & ~(stout & stout[facing])
    doorway = between | (square & ~pier & (width <= _TO_A_FACE))
    doorway |= (width < NARROWEST_DOORWAY) & (square | paired)
    partner, to_corner = _corners(ends, width, ~doorway)
    cornered = partner >= 0
    width, paired = np.where(cornered, to_corner, width), paired & ~cornered
    # Of two ends that face each other, the thinner one speaks for both.
    rank = np.argsort(np.argsort(ends.thickness.round(2), kind="stable"))
    twin = paired & paired[facing] & (facing[facing] == np.arange(len(facing))) & (rank[facing] < rank)
    breach = cornered | (paired & (width < _WIDEST_BREACH)) | (square & ~pier & (width < _WIDEST_BREACH / 2))
    tried = np.flatnonzero((doorway | breach) & ~twin)
    tried = tried[np.argsort(width[tried] + 100 * ~doorway[tried], kind="stable")]
    start = ends.tip - HAIR * ends.heading
    spans = np.stack([start, start + width * ends.heading], 1)
    tried = _uncrossed(spans, tried, partner)
    gaps = [Gap(spans[end, 0], spans[end, 1], ends.thickness[end], 1 + int(paired[end])) for end in tried]
    return _needed(gaps, doorway[tried], solid, doors, windows) if gaps else []


def gaps_at_ends(solid: shapely.Geometry) -> list[Gap]:
    """From each free end of a wall to the solid ahead of it. Two ends that face each other give two."""
    walls = Outline(solid)
    ends = _free_ends(walls)
    start, width = ends.tip - HAIR * ends.heading, _look_ahead(walls, ends)[0]
    return list(map(Gap, start, start + width * ends.heading, ends.thickness))


def _free_ends(walls: Outline) -> _Ends:
    """Where the outline goes out along a wall, turns about within a few edges, and comes back."""
    first = np.arange(len(walls.start))
    last, turned = walls.after, walls.turn
    found: list[list[np.ndarray]] = []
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
    """For each end: the gap before it, the end across that or -1, and whether it meets a face squarely."""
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


def _corners(ends: _Ends, clear: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each end, another with which it would make a corner or -1, and how far it must go on."""
    rays = np.stack([ends.tip, ends.tip + ends.heading * np.minimum(clear, _WIDEST_CORNER)], 1)
    lines = as_lines(rays)
    one, other = shapely.STRtree(lines).query(lines, "intersects")
    across = free[one] & free[other] & (np.abs((ends.heading[one] / ends.heading[other]).imag) > 0.5)
    one, other = one[across], other[across]
    own, others = crossing(rays[one], rays[other]) * np.abs(np.diff(rays)[:, 0])[[one, other]]
    best = least_of_each(one, own + others)
    partner, distance = np.full(len(free), -1), np.zeros(len(free))
    partner[one[best]], distance[one[best]] = other[best], (own + ends.thickness[other] / 2)[best] + HAIR
    return np.where(partner[partner] == np.arange(len(free)), partner, -1), distance


def _uncrossed(spans: np.ndarray, tried: np.ndarray, partner: np.ndarray) -> np.ndarray:
    """Of spans that cross and are not partners, the one that is tried first."""
    lines, kept = as_lines(spans[tried]), np.ones(len(tried), bool)
    for later, earlier in sorted(zip(*shapely.STRtree(lines).query(lines, "dwithin", HAIR).tolist())):
        kept[later] &= not (earlier < later and kept[earlier] and partner[tried[later]] != tried[earlier])
    return tried[kept]


def _needed(
    gaps: list[Gap], doorway: np.ndarray, solid: shapely.Geometry, doors: list[Gap], windows: list[Gap]
) -> list[Gap]:
    """Close them all, and open again those that only cut a room up, or that take in a porch."""
    cells = hollows_in(shapely.union_all([solid, *plugs(gaps)]))
    sides = cells_beside(gaps, cells)
    inner = ~doorway & (sides >= 0).all(1)
    room = np.append(components(len(cells), *sides[inner].T), -1)
    sides, doors_at, windows_at = room[sides], *(room[cells_beside(g, cells)] for g in (doors, windows))
    area = np.append(np.bincount(room[:-1], shapely.area(cells)), np.inf)
    porch = np.append(is_terrace(len(area) - 1, doors_at, windows_at), False)
    width, held = np.array([(gap.width, gap.held) for gap in gaps]).T
    parts = (sides[:, 0] != sides[:, 1]) & (area[sides].min(1) > np.where(held == 2, 0.5, _LEAST_PARTED_M2))
    parts &= doorway | ~porch[sides].any(1)
    kept = (width < NARROWEST_DOORWAY) | (doorway & (held == 2)) | (parts & ~inner)
    return [gap for gap, keep in zip(gaps, kept) if keep]
