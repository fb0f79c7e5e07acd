"""Primitives and users' names as pieces of SVG."""

import html
import re
from itertools import pairwise

import numpy as np
import orjson

from cadvision.io.ellipses import ellipses_of
from cadvision.structures.drawing import Drawing

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    """Safe as an element's text and as an attribute's value."""
    return html.escape(_NOT_XML.sub("\ufffd", text))


def rows_as_text(table: np.ndarray, decimals: int) -> list[str]:
    """Each row's numbers with commas between. orjson prints them ten times faster than Python does."""
    if not len(table):
        return []
    rounded = np.ascontiguousarray(table.round(decimals))
    return orjson.dumps(rounded, option=orjson.OPT_SERIALIZE_NUMPY).decode()[2:-2].split("],[")


def path_data(drawing: Drawing, decimals: int) -> list[str]:
    """Each primitive's ``d``, spelt as in FloorPlanCAD. A whole ellipse takes two arcs."""
    points = rows_as_text(drawing.vertices, decimals)
    data = ["M " + " L ".join(points[first:last]) for first, last in pairwise(drawing.offsets.tolist())]
    ellipses, (centre, u, v), sweep = ellipses_of(drawing), drawing.arcs, drawing.sweep[drawing.is_arc]
    closed = drawing.is_closed[drawing.is_arc]
    sweep = np.where(closed, np.pi, sweep)[:, None]
    tilt = np.where(ellipses.circular, 0, np.degrees(np.arctan2(ellipses.major[:, 1], ellipses.major[:, 0])))
    for row, start, end, radii, degrees, large, onward, whole in zip(
        np.flatnonzero(drawing.is_arc).tolist(),
        rows_as_text(centre + u, decimals),
        rows_as_text(centre + u * np.cos(sweep) + v * np.sin(sweep), decimals),
        rows_as_text(ellipses.radii, decimals),
        rows_as_text(tilt[:, None], decimals),
        (sweep[:, 0] > np.pi).tolist(),
        ellipses.onward.tolist(),
        closed.tolist(),
    ):
        arc = f"A {radii} {degrees} {large:d},{onward:d}"
        data[row] = f"M {start} {arc} {end}" + (f" {arc} {start}" if whole else "")
    return data
