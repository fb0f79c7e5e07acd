"""The DXF entities that are areas, drawn into a block as their outlines. Patterns are never expanded."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from ezdxf.entities import ArcEdge, EllipseEdge, LineEdge, PolylinePath
from ezdxf.lldxf.const import VERTEXNAMES
from ezdxf.math import Vec2, arc_angle_span_deg

from cadvision.io.readers.blocks import WHITE, Block, Fill
from cadvision.io.readers.dxf.shapes import SPLINE_FLATNESS, draw_bulged, in_own_plane, spline_points

_GAP = 1e-6
"""Edges meet if their ends lie within this share of an edge's size."""


def _colour(entity: Any, pattern: str = "") -> tuple:
    return "DXF", entity.dxf.color, entity.dxf.get("true_color"), pattern


def _hatch(block: Block, entity: Any) -> None:
    dxf, solid = entity.dxf, bool(entity.dxf.solid_fill)
    fill = Fill(
        _colour(entity, "" if solid else dxf.pattern_name), solid, stroked=entity.dxftype() == "MPOLYGON"
    )
    with in_own_plane(block, entity), block.filling(fill):
        for path in list(entity.paths.rendering_paths(dxf.get("hatch_style", 0))) or entity.paths:
            if isinstance(path, PolylinePath):
                draw_bulged(block, [(*corner, 0) for corner in path.vertices], dxf.elevation.z, closed=True)
            else:
                _edge_ring(block, path.edges, dxf.elevation.z)


def _edge_ring(block: Block, edges: list, z: float) -> None:
    """Programs write edges in either direction, and leave gaps between them."""
    runs = [run for run in map(_run_of, edges) if len(run[0]) > 1]
    if not runs:
        return
    ends = runs[0][0][0], runs[0][0][-1]
    here = start = ends[0] if len(runs) < 3 else max(ends, key=lambda end: _distance(end, runs[1][0]))
    for points, bulge in runs:
        if math.dist(here, points[-1]) < math.dist(here, points[0]):
            points, bulge = points[::-1], -bulge if bulge else bulge
        if math.dist(here, points[0]) > _GAP * math.dist(points[0], points[len(points) // 2]):
            block.line([*here, z, *points[0], z])
        if bulge is None:
            block.chain(np.pad(points, ((0, 0), (0, 1)), constant_values=z))
        else:
            draw_bulged(block, [(x, y, bulge, 0) for x, y in points], z, closed=False)
        here = points[-1]
    if math.dist(here, start) > _GAP * math.dist(here, points[(len(points) - 1) // 2]):
        block.line([*here, z, *start, z])


def _distance(point: list[float], run: list[list[float]]) -> float:
    return min(math.dist(point, run[0]), math.dist(point, run[-1]))


def _run_of(edge: Any) -> tuple[list[list[float]], float | None]:
    """An edge's points, and the bulge between each two. None is for a curve that is one chain."""
    if isinstance(edge, LineEdge):
        return [list(edge.start), list(edge.end)], 0.0
    if isinstance(edge, ArcEdge):
        sweep = arc_angle_span_deg(edge.start_angle, edge.end_angle)
        parts = 2 if sweep > 359 else 1
        angles = (edge.start_angle + sweep * part / parts for part in range(parts + 1))
        points = [list(edge.center + Vec2.from_deg_angle(angle, edge.radius)) for angle in angles]
        return points, math.tan(math.radians(sweep / parts / 4))
    if isinstance(edge, EllipseEdge):
        curve = edge.construction_tool()
        chords = math.ceil(curve.param_span / math.sqrt(8 * SPLINE_FLATNESS))
        return [[point.x, point.y] for point in curve.vertices(curve.params(chords + 1))], None
    return spline_points(edge.construction_tool())[:, :2].tolist(), None


def _corners(entity: Any) -> list[Any]:
    """A triangle leaves out its fourth corner, or repeats its third."""
    return list(dict.fromkeys(entity.dxf.get(name) for name in VERTEXNAMES if entity.dxf.hasattr(name)))


def _ring(block: Block, corners: list[Any], fill: Fill) -> None:
    with block.filling(fill):
        for start, end in zip(corners, corners[1:] + corners[:1]):
            if start != end:
                block.line([*start.xyz, *end.xyz])


def _solid(block: Block, entity: Any) -> None:
    """Its corners come in a zigzag."""
    corners = _corners(entity)
    with in_own_plane(block, entity):
        _ring(block, corners[:2] + corners[:1:-1], Fill(_colour(entity)))


def _face(block: Block, entity: Any) -> None:
    """One that is not level is the side of something in 3D."""
    corners = _corners(entity)
    if all(math.isclose(corner.z, corners[0].z, abs_tol=1e-9) for corner in corners):
        _ring(block, corners, Fill(_colour(entity)))
    else:
        block.skipped["3DFACE"] += 1


def _wipeout(block: Block, entity: Any) -> None:
    _ring(block, entity.boundary_path_wcs(), Fill(WHITE, opaque=True))


AREAS: dict[str, Callable[[Block, Any], None]] = {
    "HATCH": _hatch,
    "MPOLYGON": _hatch,
    "SOLID": _solid,
    "TRACE": _solid,
    "3DFACE": _face,
    "WIPEOUT": _wipeout,
}
