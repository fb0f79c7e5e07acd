"""What the steps share, for drawings that are all chains. Points are complex numbers where angles matter."""

import numpy as np
import shapely

from cadvision.errors import CadvisionError
from cadvision.geometry.groups import dense_ids
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand, offsets_of

CORNER = np.radians(35)
"""The sharpest turn between two chords of one curve."""
MAX_OVERLAPS = 20_000_000
"""Pairs of a fill or a mask and a shape near it. They grow with the square of what lies in one heap."""


class CrowdedError(CadvisionError):
    """More than ``MAX_OVERLAPS``. The message lacks the file's name."""


def as_complex(points: np.ndarray) -> np.ndarray:
    return points[..., 0] + 1j * points[..., 1]


def as_pairs(points: np.ndarray) -> np.ndarray:
    return np.stack([points.real, points.imag], -1)


def turn(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The signed angle from one step to the next."""
    return np.angle(after * before.conj())


def slack(step: np.ndarray, tolerance: float) -> np.ndarray:
    """How far rounding may have turned a step. One that is too short to have a direction gets a half turn."""
    length = np.abs(step)
    return np.where(length < tolerance / 2, np.pi, np.arctan2(tolerance, length))


def run_ids(continues: np.ndarray) -> np.ndarray:
    """Number N rows by their run, given for each of the last N - 1 whether it goes on from the one before.

    >>> run_ids(np.array([True, False, True])).tolist()
    [0, 0, 1, 1]
    """
    return offsets_of(~continues)


def same_pen(drawing: Drawing) -> np.ndarray:
    """For each row but the first, whether it is painted like the one before."""
    return (np.diff(drawing.layer) == 0) & (np.diff(drawing.width) == 0) & ~np.diff(drawing.filled)


def best_in_runs(values: np.ndarray, run: np.ndarray) -> np.ndarray:
    """The index of each run's greatest value. ``run`` rises from 0 without gaps."""
    greatest = np.maximum.reduceat(values, np.flatnonzero(np.diff(run, prepend=-1)))
    best = np.flatnonzero(values == greatest[run])
    return best[np.diff(run[best], prepend=-1) > 0]


def meeting(points: np.ndarray, tolerance: float) -> np.ndarray:
    """How many of the points lie where each does."""
    cells = np.round(points.ravel() / tolerance * 4)
    spot = dense_ids(cells.real * 2**26 + cells.imag)
    return np.bincount(spot)[spot].reshape(points.shape)


def sizes(drawing: Drawing) -> np.ndarray:
    """The longer side of each primitive's box."""
    return np.maximum(*(drawing.boxes[:, 2:] - drawing.boxes[:, :2]).T)


def reshaped(drawing: Drawing, rows: np.ndarray, vertices: np.ndarray, counts: np.ndarray) -> Drawing:
    """New chains with the columns of these rows, which may repeat."""
    bare = drawing.replace(vertices=np.zeros((0, 2)), offsets=np.zeros(len(drawing) + 1, np.int64))
    return bare.take(rows).replace(vertices=vertices, offsets=offsets_of(counts))


def with_shapes(drawing: Drawing, rows: np.ndarray, shapes: np.ndarray) -> Drawing:
    """A chain for each line, or each ring if its row is filled, of shapely's ``shapes``."""
    parts, owner = shapely.get_parts(shapes, return_index=True)
    parts, nested = shapely.get_parts(parts, return_index=True)
    owner = rows[owner[nested]]
    rings, polygon = shapely.get_rings(parts, return_index=True)
    lines = np.flatnonzero((shapely.get_dimensions(parts) == 1) & ~drawing.filled[owner])
    lines = lines[~shapely.is_empty(parts[lines])]
    chains = np.concatenate([rings, parts[lines]])
    owner = owner[np.concatenate([polygon, lines])]
    return reshaped(drawing, owner, shapely.get_coordinates(chains), shapely.get_num_coordinates(chains))


def lines_of(drawing: Drawing) -> np.ndarray:
    return shapely.linestrings(drawing.vertices, indices=expand(drawing.counts)[0])


def areas_of(drawing: Drawing) -> np.ndarray:
    """A valid shapely area inside each chain, which must be closed and have four vertices or more."""
    areas = shapely.polygons(shapely.linearrings(drawing.vertices, indices=expand(drawing.counts)[0]))
    crossed = ~shapely.is_valid(areas)
    areas[crossed] = shapely.make_valid(areas[crossed], method="structure", keep_collapsed=False)
    return areas


def near_pairs(shapes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """2×P indices of the shapely shapes, and of the others, whose boxes meet."""
    tree, found, total = shapely.STRtree(others), [np.zeros((2, 0), np.int64)], 0
    batch = MAX_OVERLAPS // max(len(others), 1) + 1
    for first in range(0, len(shapes), batch):
        found.append(tree.query(shapes[first : first + batch]) + np.array([[first], [0]]))
        if (total := total + found[-1].shape[1]) > MAX_OVERLAPS:
            raise CrowdedError(
                f"has more than the limit of {MAX_OVERLAPS:,} overlaps with fills on a page. "
                "Plot it without shading."
            )
    return np.hstack(found)


def in_order(*parts: Drawing) -> Drawing:
    """The parts together, in the order of their ids."""
    whole = Drawing.concatenate(parts)
    return whole.take(np.argsort(whole.id, kind="stable"))
