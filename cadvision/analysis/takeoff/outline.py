"""The edges of a solid, and rays cast at them."""

from functools import cached_property
from typing import Any

import numpy as np
import shapely

from cadvision.analysis.takeoff.floor import as_complex, as_lines
from cadvision.structures.ragged import expand, offsets_of

_PARTITION = 0.15


class Outline:
    """Every edge has the solid on its left.

    Attributes:
        heading: Each edge's direction, as a unit.
        after: The next edge of its ring.
        turn: The angle from it to that edge, which is above 0 at a corner that juts out.
    """

    def __init__(self, solid: shapely.Geometry) -> None:
        self.solid = solid
        shapely.prepare(solid)
        rings = shapely.get_rings(shapely.orient_polygons(polygons_in(solid)))
        points, counts = as_complex(shapely.get_coordinates(rings)), shapely.get_num_coordinates(rings) - 1
        ring, place = expand(counts)
        first = offsets_of(counts)[ring]
        self.start, self.end = points[first + ring + place], points[first + ring + place + 1]
        self.after = first + (place + 1) % counts[ring]
        self.before = first + (place - 1) % counts[ring]
        self.length = np.abs(self.end - self.start)
        self.heading = np.exp(1j * np.angle(self.end - self.start))
        self.turn = np.angle(self.heading[self.after] / self.heading)

    @cached_property
    def pieces(self) -> np.ndarray:
        return np.stack([self.start, self.end], 1)

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(as_lines(self.pieces))

    @cached_property
    def backed(self) -> np.ndarray:
        """Whether the solid behind each edge is deeper than a partition."""
        behind = (self.start + self.end) / 2 + 1j * _PARTITION * self.heading
        return shapely.contains_xy(self.solid, behind.real, behind.imag)

    def cast(self, origin: np.ndarray, heading: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
        """How far each ray goes before it meets an edge, and which; ``reach`` and -1 if it meets none."""
        rays = np.stack([origin, origin + reach * heading], 1)
        ray, edge = self.tree.query(as_lines(rays))
        share, other = crossing(rays[ray], self.pieces[edge])
        met = (share >= 0) & (share <= 1) & (other >= 0) & (other <= 1)
        nearest = np.flatnonzero(met)[least_of_each(ray[met], share[met])]
        distance, found = np.full(len(origin), float(reach)), np.full(len(origin), -1)
        distance[ray[nearest]], found[ray[nearest]] = reach * share[nearest], edge[nearest]
        return distance, found


def crossing(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the lines through pairs of pieces meet, as a share of each. NaN for parallel ones."""
    u, v, apart = first[:, 1] - first[:, 0], second[:, 1] - second[:, 0], second[:, 0] - first[:, 0]
    area = (u.conj() * v).imag
    area = np.where(np.abs(area) > 1e-12, area, np.nan)
    return (apart.conj() * v).imag / area, (apart.conj() * u).imag / area


def least_of_each(group: np.ndarray, value: np.ndarray) -> np.ndarray:
    """The row of the least value in each group."""
    order = np.lexsort((value, group))
    return order[np.diff(group[order], prepend=-1) > 0]


def weighted_median(values: np.ndarray, weights: np.ndarray, share: float = 0.5) -> float:
    order = np.argsort(values)
    reached = weights[order].cumsum()
    return float(values[order[np.searchsorted(reached, share * reached[-1])]])


def polygons_in(shape: shapely.Geometry | np.ndarray) -> np.ndarray:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return parts[shapely.area(parts) > 0]


def grown(shape: shapely.Geometry | np.ndarray, distance: float | np.ndarray) -> Any:
    """Offset with its corners kept sharp."""
    with np.errstate(all="ignore"):  # GEOS divides by zero at a spike, and then handles it.
        return shapely.buffer(shape, distance, cap_style="square", join_style="mitre", mitre_limit=3)


def hollows_in(solid: shapely.Geometry) -> np.ndarray:
    """The spaces that a solid encloses, each less the parts of the solid that stand in it."""
    parts = polygons_in(solid)
    rings, part = shapely.get_rings(parts, return_index=True)
    hollows = shapely.polygons(rings[np.diff(part, prepend=-1) == 0])
    shells = shapely.polygons(shapely.get_exterior_ring(parts))
    hollow, island = shapely.STRtree(shells).query(hollows, "contains_properly")
    for index in np.unique(hollow):
        hollows[index] = hollows[index].difference(shapely.union_all(shells[island[hollow == index]]))
    return hollows
