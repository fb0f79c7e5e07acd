"""From a map of kinds to the things that are drawn. Lengths are metres, with y up."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import cKDTree
from scipy.special import expit, logit

from cadvision.analysis.views.maps import CELL_METRES, KindMap
from cadvision.structures.ragged import groups

_SURE = 0.85
_M2_A_DOOR, _WITHOUT_SWINGS = 150.0, 0.3
_SCRAP_M2, _PART_M2 = 4.0, 20.0
"""Less than the first is no view. Less than the second is no view beside or inside a plan."""
_ANNEX_SHARE, _ANNEX_METRES = 0.15, 3.0
_INSIDE_SHARE = 0.6
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Body:
    """A building, a table or the like, without the axes and dimensions around it.

    Attributes:
        cells: N×2 centres.
        votes: The sums over its inked cells of the odds of a plan, and of another view.
        doors: How many swings of a door's size lie on it.
    """

    cells: np.ndarray
    votes: np.ndarray
    doors: int

    @cached_property
    def belief(self) -> float:
        """That it is a plan. No section has swings, and a door schedule has few for its size."""
        seen = np.clip(self.votes[0] / max(self.votes.sum(), 1e-9), 0.005, 0.995)
        swings = min(1.4 * np.log1p(self.doors), self.doors * _M2_A_DOOR / self.area)
        return float(expit(logit(seen) + swings - _WITHOUT_SWINGS))

    @property
    def area(self) -> float:
        return len(self.cells) * CELL_METRES**2

    @cached_property
    def hull(self) -> shapely.Geometry:
        return shapely.convex_hull(shapely.linestrings(np.vstack([self.cells, self.cells[:1]]))).buffer(
            CELL_METRES / 2, quad_segs=1
        )

    def joined(self, other: "Body") -> "Body":
        return Body(np.vstack([self.cells, other.cells]), self.votes + other.votes, self.doors + other.doors)

    def lies_in(self, other: "Body") -> float:
        return float(shapely.contains_xy(other.hull, *self.cells.T).mean())


def bodies_in(kinds: KindMap, hinges: np.ndarray) -> list[Body]:
    """Patches of each kind, joined where they are parts of one thing."""
    plan, other = (cv2.blur(kinds.odds[..., kind].astype(np.float32), (3, 3)) for kind in (1, 2))
    drawn = cv2.morphologyEx(kinds.inked.astype(np.uint8), cv2.MORPH_CLOSE, _SQUARE, iterations=2) > 0
    solid = drawn & (kinds.odds[..., 0] < 0.5)
    patches, count = ndimage.label(solid & (plan >= other))
    patches = np.where(solid & (plan < other), ndimage.label(solid & (plan < other))[0] + count, patches)
    row, column = np.nonzero(patches)
    cells = kinds.corner + (np.column_stack([column, row]) + 0.5) * CELL_METRES
    votes = kinds.odds[row, column, 1:].astype(np.float32) * kinds.inked[row, column, None]
    distance, cell = cKDTree(cells).query(hinges)
    doors = np.bincount(cell[distance < 2 * CELL_METRES], minlength=len(cells))
    found = [Body(cells[own], votes[own].sum(0), doors[own].sum()) for own in groups(patches[row, column])]
    return _merged([body for body in found if len(body.cells) > 2])


def _merged(bodies: list[Body]) -> list[Body]:
    """Each joins the nearest larger one that it belongs to, until none does."""
    while True:
        bodies = sorted(bodies, key=lambda body: -body.area)
        tree, hosts = shapely.STRtree([body.hull for body in bodies]), {}
        for index, body in enumerate(bodies):
            near = [at for at in tree.query(body.hull, "dwithin", _ANNEX_METRES).tolist() if at < index]
            near.sort(key=lambda at: (body.hull.distance(bodies[at].hull), -at))
            if (host := next((at for at in near if _belongs(body, bodies[at])), None)) is not None:
                hosts[index] = host
        if not hosts:
            return [body for body in bodies if body.area >= _SCRAP_M2]
        for index in sorted(hosts, reverse=True):
            bodies[hosts[index]] = bodies[hosts[index]].joined(bodies[index])
        bodies = [body for index, body in enumerate(bodies) if index not in hosts]


def _belongs(part: Body, whole: Body) -> bool:
    """``whole`` is the larger."""
    inside, small = part.lies_in(whole) > _INSIDE_SHARE, part.area < _PART_M2
    if (part.belief > 0.5) == (whole.belief > 0.5):
        annex = part.area < _ANNEX_SHARE * whole.area and (small or part.belief > 0.5)
        return inside or annex or _border(part, whole) > 0.3 * np.sqrt(part.area)
    in_two_minds = max(part.belief, 1 - part.belief) < _SURE or max(whole.belief, 1 - whole.belief) < 0.7
    if in_two_minds:
        return inside or small or _border(part, whole) > 0.3 * np.sqrt(part.area)
    return (inside and small) or _border(part, whole) > 0.9 * np.sqrt(part.area)


def _border(first: Body, second: Body) -> float:
    """The length along which their cells touch."""
    a, b = (np.round((body.cells - first.cells[0]) / CELL_METRES) @ (1, 1j) for body in (first, second))
    return float(np.isin(a[:, None] + np.array([1, -1, 1j, -1j]), b).any(1).sum() * CELL_METRES)
