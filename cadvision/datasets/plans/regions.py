"""Strokes for Shapely's shapes."""

import numpy as np
import shapely

from cadvision.datasets.plans.pen import Pen


def outline(shape: shapely.Geometry) -> Pen:
    """The straight pieces of any lines or polygons."""
    parts = shapely.get_parts(shapely.boundary(shape) if shapely.get_dimensions(shape) == 2 else shape)
    points, part = shapely.get_coordinates(parts, return_index=True)
    ends = np.hstack([points[:-1], points[1:]])[part[:-1] == part[1:]]
    return Pen().lines(ends[np.hypot(*(ends[:, 2:] - ends[:, :2]).T) > 1e-4])


def hatch(shape: shapely.Geometry, step: float, angle: float) -> Pen:
    """Parallel lines inside a shape."""
    if shape.is_empty:
        return Pen()
    x0, y0, x1, y1 = shape.bounds
    reach = np.hypot(x1 - x0, y1 - y0) / 2
    points = (np.arange(-reach, reach, step)[:, None] * 1j + [-reach, reach]) * np.exp(1j * angle) + complex(
        x0 + x1, y0 + y1
    ) / 2
    return outline(
        shapely.intersection(shapely.multilinestrings(np.stack([points.real, points.imag], -1)), shape)
    )
