"""The DXF entities that are lines and curves, drawn into a block."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import pairwise
from typing import Any

import numpy as np
from ezdxf.lldxf.const import VTX_SPLINE_FRAME_CONTROL_POINT
from ezdxf.math import Z_AXIS, BSpline, arc_angle_span_deg, ellipse_param_span

from cadvision.io.readers.blocks import Block, Point
from cadvision.io.readers.limits import MAX_COORDINATE
from cadvision.structures.ragged import expand

SPLINE_FLATNESS = 3e-5
"""How far a spline's chain may stray, as a share of its size: 2 mm in 50 m."""
_PROBES = 8
_MIN_BULGE = 1e-6


def in_own_plane(block: Block, entity: Any) -> AbstractContextManager:
    """Arcs and 2D polylines have coordinates in a plane of their own, which mirroring turns over."""
    if Z_AXIS.isclose(entity.dxf.extrusion):
        return nullcontext()
    plane, matrix = entity.ocs(), np.eye(4)
    matrix[:3, :3] = np.array([plane.ux.xyz, plane.uy.xyz, plane.uz.xyz]).T
    return block.transformed(matrix)


def _line(block: Block, entity: Any) -> None:
    block.line([*entity.dxf.start.xyz, *entity.dxf.end.xyz])


def _circle(block: Block, entity: Any, start: float = 0.0, sweep: float = math.tau) -> None:
    radius = abs(entity.dxf.radius)
    with in_own_plane(block, entity):
        block.arc(entity.dxf.center.xyz, (radius, 0, 0), (0, radius, 0), start, sweep)


def _arc(block: Block, entity: Any) -> None:
    start, end = entity.dxf.start_angle, entity.dxf.end_angle
    _circle(block, entity, math.radians(start), math.radians(arc_angle_span_deg(start, end)))


def _ellipse(block: Block, entity: Any) -> None:
    dxf = entity.dxf
    sweep = ellipse_param_span(dxf.start_param, dxf.end_param)
    block.arc(dxf.center.xyz, dxf.major_axis.xyz, entity.minor_axis.xyz, dxf.start_param, sweep)


def _spline(block: Block, entity: Any) -> None:
    if entity.closed and entity.fit_point_count() > 2 and not entity.control_point_count():
        block.chain(_loop_through(np.array(entity.fit_points)))
    else:
        block.chain(spline_points(entity.construction_tool()))


def spline_points(curve: BSpline) -> np.ndarray:
    knots = np.unique(curve.knots()[curve.degree : curve.count + 1])
    return _flattened(lambda at: np.array([point.xyz for point in curve.points(at.tolist())]), knots)


def _loop_through(points: np.ndarray) -> np.ndarray:
    """ezdxf would leave a closed spline open if it has only fit points."""
    from scipy.interpolate import CubicSpline

    points = np.vstack([points, points[:1]])
    knots, distinct = np.unique(
        np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1).cumsum(), return_index=True
    )
    return _flattened(CubicSpline(knots, points[distinct], bc_type="periodic"), knots)


def _flattened(points_at: Callable[[np.ndarray], np.ndarray], knots: np.ndarray) -> np.ndarray:
    """Probe how sharply each knot span bends, then give it as many chords as that calls for."""
    starts, widths = knots[:-1], np.diff(knots)
    probes = points_at((starts[:, None] + widths[:, None] * np.linspace(0, 1, _PROBES + 1)).ravel())
    bend = np.linalg.norm(np.diff(probes.reshape(len(starts), -1, 3), 2, axis=1), axis=2).max(1)
    tolerance = SPLINE_FLATNESS * np.linalg.norm(probes - probes[0], axis=1).max()
    chords = np.nan_to_num(np.ceil(_PROBES * np.sqrt(bend / (8 * tolerance)))).clip(1, 1000).astype(np.int64)
    span, step = expand(chords)
    return points_at(np.append(starts[span] + widths[span] * step / chords[span], knots[-1]))


def draw_bulged(block: Block, corners: Sequence[Sequence[float]], z: float, closed: bool) -> None:
    """Segments between ``(x, y, bulge, width)``. A bulge is the tangent of a quarter of its arc's angle."""
    for (x0, y0, bulge, width), (x1, y1, _, _) in pairwise(_loop(corners, closed)):
        if width != block.pen.width:
            block.pen = block.pen._replace(width=width)
        if abs(bulge) < _MIN_BULGE:
            block.line([x0, y0, z, x1, y1, z])
            continue
        lean = (1 / bulge - bulge) / 4
        x, y = (x0 + x1) / 2 - lean * (y1 - y0), (y0 + y1) / 2 + lean * (x1 - x0)
        block.arc((x, y, z), (x0 - x, y0 - y, 0), (y - y0, x0 - x, 0), 0, 4 * math.atan(bulge))


def _loop(points: Sequence[Point], closed: bool) -> Sequence[Point]:
    return [*points, points[0]] if closed and points and points[0][:2] != points[-1][:2] else points


def _width(start: float, end: float, usual: float) -> float:
    """A segment that tapers, such as an arrowhead, has that of its narrow end."""
    width = min(start, end) if start or end else usual
    return width if 0 < width < MAX_COORDINATE else 0.0


def _lwpolyline(block: Block, entity: Any) -> None:
    width, points = entity.dxf.const_width, np.reshape(entity.lwpoints.values, (-1, 5)).tolist()
    corners = [(x, y, bulge, _width(start, end, width)) for x, y, start, end, bulge in points]
    with in_own_plane(block, entity):
        draw_bulged(block, corners, entity.dxf.elevation, entity.closed)


def _polyline(block: Block, entity: Any) -> None:
    vertices = [v.dxf for v in entity.vertices if not v.dxf.flags & VTX_SPLINE_FRAME_CONTROL_POINT]
    if not all(vertex.hasattr("location") for vertex in vertices):
        raise ValueError("a vertex has no location")
    if entity.is_2d_polyline:
        width = _width(entity.dxf.default_start_width, entity.dxf.default_end_width, 0)
        corners = [
            (*v.location.xyz[:2], v.bulge, _width(v.start_width, v.end_width, width)) for v in vertices
        ]
        with in_own_plane(block, entity):
            draw_bulged(block, corners, entity.dxf.elevation.z, entity.is_closed)
    elif entity.is_3d_polyline:
        for start, end in pairwise(_loop([v.location.xyz for v in vertices], entity.is_closed)):
            block.line([*start, *end])
    else:
        block.skipped["MESH"] += 1


SHAPES: dict[str, Callable[[Block, Any], None]] = {
    "LINE": _line,
    "CIRCLE": _circle,
    "ARC": _arc,
    "ELLIPSE": _ellipse,
    "SPLINE": _spline,
    "LWPOLYLINE": _lwpolyline,
    "POLYLINE": _polyline,
}
