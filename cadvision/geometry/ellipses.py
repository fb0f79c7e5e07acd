"""Arcs in the terms that file formats use."""

from typing import NamedTuple

import numpy as np

from cadvision.structures.drawing import Drawing


class Ellipses(NamedTuple):
    """Arcs ``centre + major cos t + minor sin t`` from ``t = start``, with the axes at right angles.

    Attributes:
        radii: A×2 lengths of the two axes.
        onward: Whether the arc turns from +x towards +y.
    """

    centre: np.ndarray
    major: np.ndarray
    radii: np.ndarray
    start: np.ndarray
    onward: np.ndarray
    circular: np.ndarray


def ellipses_of(drawing: Drawing) -> Ellipses:
    """One row for each primitive under ``is_arc``."""
    centre, u, v = drawing.arcs
    uu, vv, uv = (u * u).sum(1), (v * v).sum(1), (u * v).sum(1)
    circular = np.hypot(uu - vv, 2 * uv) < 1e-6 * uu
    turn = np.where(circular, 0, np.arctan2(2 * uv, uu - vv) / 2)
    cos, sin = np.cos(turn)[:, None], np.sin(turn)[:, None]
    major, minor = u * cos + v * sin, v * cos - u * sin
    radii = np.stack([np.hypot(*major.T), np.hypot(*minor.T)], 1)
    return Ellipses(centre, major, radii, -turn, u[:, 0] * v[:, 1] > u[:, 1] * v[:, 0], circular)


def without_flat_arcs(drawing: Drawing) -> Drawing:
    """An arc seen edge on has no minor axis, which no format allows. It becomes a line."""
    radii = ellipses_of(drawing).radii
    flat = np.zeros(len(drawing), bool)
    flat[drawing.is_arc] = radii[:, 1] < 1e-6 * radii[:, 0]
    if not flat.any():
        return drawing
    edge_on = drawing.take(flat)
    lines = edge_on.boxes.reshape(-1, 2, 2).copy()
    falling = ellipses_of(edge_on).major.prod(1) < 0
    lines[falling, :, 1] = lines[falling, ::-1, 1]
    offsets = 2 * np.arange(len(lines) + 1)
    straight = edge_on.replace(vertices=lines.reshape(-1, 2), offsets=offsets, sweep=np.zeros(len(lines)))
    return Drawing.concatenate([drawing.take(~flat), straight])
