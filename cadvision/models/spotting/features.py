"""Measures of each primitive and of the groups it is in. None depends on names, or on a line's direction."""

import numpy as np

from cadvision.geometry.groups import chains, dense_ids, group_boxes
from cadvision.structures.drawing import Drawing

GEOMETRY_FEATURES = 32
INK_FEATURES, INK_CHANNELS = 4, 2
_JOINT_METRES = 0.0031


def log_size(metres: np.ndarray) -> np.ndarray:
    """About -1.5 for a centimetre, 0 for half a metre, and at most 2."""
    return np.log(metres.clip(0.005, 27) / 0.5) / 2


def describe(drawing: Drawing, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """N×32 features of primitives whose tokens lie at ``positions``, and N×3 layer, instance and chain."""
    lengths, ends = drawing.lengths, drawing.ends
    along = ends[:, 1] - ends[:, 0]
    chord = np.hypot(*along.T)
    double = 2 * np.arctan2(along[:, 1], along[:, 0])
    radius = np.where(drawing.is_arc, lengths / drawing.sweep.clip(1e-9), 0.5)
    chain, degree = chains(ends, _JOINT_METRES)
    degree = np.sort(degree, axis=1)
    in_block = drawing.insert >= 0
    insert = dense_ids(drawing.insert)
    columns = [
        log_size(lengths),
        np.minimum(lengths, 0.6) / 0.3 - 1,
        np.minimum(lengths, 3) / 1.5 - 1,
        np.cos(double),
        np.sin(double),
        np.cos(2 * double),
        drawing.is_arc,
        drawing.is_closed,
        drawing.sweep / 3,
        log_size(radius),
        np.sqrt((1 - chord / lengths.clip(1e-9)).clip(0)) * 2,
        np.tanh(4 * (drawing.midpoints - ends.mean(1))),
        degree == 1,
        degree > 2,
        np.bincount(chain, degree[:, 0] == 1)[chain] == 0,
        _surroundings(drawing, chain, positions),
        in_block,
        _surroundings(drawing, insert, positions) * in_block[:, None],
        np.full(len(drawing), drawing.layer.min() < drawing.layer.max()),
        np.bincount(drawing.layer, lengths)[drawing.layer] / (lengths.sum() + 1e-9),
        in_block & (np.bincount(insert)[insert] < 4),
    ]
    return np.column_stack(columns), np.column_stack([drawing.layer, drawing.insert, chain])


def describe_ink(drawing: Drawing) -> np.ndarray:
    """N×4: solid or not; the pen against the usual one; whether it is known; its width. Zeros where unknown.

    The first ``INK_CHANNELS`` of them also go into the picture.
    """
    known = drawing.width > 0
    pens, weights = np.log(np.where(known, drawing.width, 1)), drawing.lengths.clip(max=2) * known
    heavier = (pens - pens @ weights / (weights.sum() + 1e-9)).clip(-1.5, 1.5)
    return np.column_stack([drawing.filled, heavier * known, known, (log_size(drawing.width) + 1.5) * known])


def _surroundings(drawing: Drawing, group: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The width, height and stroke length of each primitive's group, and the way to its centre."""
    box = group_boxes(drawing.boxes, group)[group]
    way = (box[:, :2] + box[:, 2:]) / 2 - positions
    stroke = np.bincount(group, drawing.lengths)[group]
    return np.column_stack([log_size(box[:, 2:] - box[:, :2]), log_size(stroke / 4), 2 * way.clip(-1.5, 1.5)])
