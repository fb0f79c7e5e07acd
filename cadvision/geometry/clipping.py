"""Cutting block instances to their clipping boundaries (XCLIP)."""

import numpy as np
import shapely

from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand, groups, offsets_of

_FLATNESS = 1e-5
"""How far the chain that replaces a cut arc may stray, as a share of the size of what is clipped."""


def clip_instances(drawing: Drawing, clips: np.ndarray, matrices: np.ndarray) -> tuple[Drawing, int]:
    """What remains, and how many primitives lay wholly outside.

    Args:
        clips: For each block instance a polygon in its block's coordinates, or None.
        matrices: For each block instance the 2×3 map from those coordinates to the drawing's.
    """
    clipped = np.append(~shapely.is_missing(clips), False)
    parents = np.append(drawing.insert_parents, -1)
    owner, dropped = drawing.insert, 0
    while (owner >= 0).any():
        parts = [drawing.take(~clipped[owner])]
        owners = [owner[~clipped[owner]]]
        rows = np.flatnonzero(clipped[owner])
        for members in groups(owner[rows]):
            instance = owner[rows[members[0]]]
            part, outside = _clip(drawing.take(rows[members]), clips[instance], matrices[instance])
            parts.append(part)
            owners.append(np.full(len(part), instance))
            dropped += outside
        drawing, owner = Drawing.concatenate(parts), parents[np.concatenate(owners)]
    return drawing, dropped


def within_clips(
    points: np.ndarray, owner: np.ndarray, parents: np.ndarray, clips: np.ndarray, matrices: np.ndarray
) -> np.ndarray:
    """Which of the N×2 points, each in the block instance ``owner``, no clip around it hides."""
    clipped, parents = np.append(~shapely.is_missing(clips), False), np.append(parents, -1)
    shown = np.ones(len(points), bool)
    while (owner >= 0).any():
        rows = np.flatnonzero(clipped[owner])
        for members in groups(owner[rows]):
            instance = owner[rows[members[0]]]
            window = _placed(clips[instance], matrices[instance])
            shown[rows[members]] &= shapely.intersects_xy(window, points[rows[members]])
        owner = parents[owner]
    return shown


def _placed(clip: shapely.Geometry, matrix: np.ndarray) -> shapely.Geometry:
    return shapely.make_valid(shapely.transform(clip, lambda points: points @ matrix[:, :2].T + matrix[:, 2]))


def _clip(drawing: Drawing, clip: shapely.Geometry, matrix: np.ndarray) -> tuple[Drawing, int]:
    size = np.ptp(drawing.vertices, axis=0).max()
    window = _placed(clip, matrix).buffer(1e-9 * size, join_style="mitre")  # Lines on the edge stay.
    shapely.prepare(window)
    flat = drawing.flatten(_FLATNESS * size)
    lines = shapely.linestrings(flat.vertices, indices=expand(flat.counts)[0])
    inside = shapely.covers(window, lines)
    crossing = np.flatnonzero(shapely.intersects(window, lines) & ~inside)
    pieces, whole = shapely.get_parts(shapely.intersection(lines[crossing], window), return_index=True)
    real = shapely.length(pieces) > 1e-7 * size
    pieces, rows = pieces[real], crossing[whole[real]]
    cut = flat.take(rows).replace(
        vertices=shapely.get_coordinates(pieces),
        offsets=offsets_of(shapely.get_num_coordinates(pieces)),
    )
    return Drawing.concatenate([drawing.take(inside), cut]), int((~inside).sum()) - len(np.unique(rows))
