"""Geometry that lies exactly on other geometry, as after pasting a plan twice."""

import numpy as np

from cadvision.structures.drawing import Drawing

_GRAIN = 1e-4
"""Points count as one within this share of the median primitive's length."""
_MIX = np.uint64(0x9E3779B97F4A7C15)


def repeated(drawing: Drawing, entity: np.ndarray) -> np.ndarray:
    """The primitives that add nothing to their layer.

    A block goes only as a whole, and so does an entity such as a polyline. So a wall and a window that share
    a line both keep it.

    Args:
        entity: Equal among the primitives of one entity.
    """
    if not len(drawing):
        return np.zeros(0, bool)
    grain = _GRAIN * np.median(drawing.lengths)

    def cells(values: np.ndarray) -> list[np.ndarray]:
        # The odd offset keeps round coordinates away from the cells' borders.
        return list(np.floor(values.T / grain + 0.37).clip(-9e18, 9e18).astype(np.int64))

    either_way = _hash(*cells(drawing.ends[:, 0])) + _hash(*cells(drawing.ends[:, 1]))
    shape = _hash(either_way, *cells(drawing.midpoints), *cells(drawing.lengths[:, None]), drawing.layer)
    instance = drawing.insert + 1
    _, entity = np.unique(_hash(entity, instance), return_inverse=True)
    new_instance = (np.bincount(instance, _first(shape)) > 0)[instance] | (instance == 0)
    new_entity = (np.bincount(entity, _first(_hash(shape, instance))) > 0)[entity]
    return ~(new_instance & new_entity & _first(_hash(shape, entity)))


def _hash(*columns: np.ndarray) -> np.ndarray:
    keys = np.ones(len(columns[0]), np.uint64)
    for column in columns:
        keys = (keys + column.astype(np.uint64)) * _MIX
        keys ^= keys >> np.uint64(29)
    return keys


def _first(keys: np.ndarray) -> np.ndarray:
    first = np.zeros(len(keys), bool)
    first[np.unique(keys, return_index=True)[1]] = True
    return first
