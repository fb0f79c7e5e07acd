"""Boundary curves as SVG and DXF, in pixels, with the image's corner at the origin."""

from pathlib import Path

import numpy as np

from cadvision.io.files import whole_file
from cadvision.structures.curves import Curves


def write_curves_svg(path: Path, curves: Curves, shape: tuple[int, int], scale: int = 1) -> None:
    """A drawing that lies exactly over the image. ``scale`` sets only the size that it is shown at."""
    height, width = shape

    def pairs(points: np.ndarray) -> str:
        return " ".join(f"{x:.2f},{y:.2f}" for x, y in (points + 0.5).tolist())

    def dots(points: np.ndarray) -> list[str]:
        return [f'<circle cx="{x:.2f}" cy="{y:.2f}" r="1"/>' for x, y in (points + 0.5).tolist()]

    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width * scale}" height="{height * scale}">',
        '<g id="boundaries" fill="none" stroke="black" stroke-width="0.5" stroke-linejoin="round">',
        *(f'<polyline points="{pairs(points)}"/>' for points in curves.polylines),
        '</g>\n<g id="corners" fill="#0072b2">',
        *dots(curves.corners),
        '</g>\n<g id="junctions" fill="#d55e00">',
        *dots(curves.junctions),
        "</g>\n</svg>\n",
    ]
    with whole_file(path) as scratch:
        scratch.write_text("\n".join(lines), encoding="utf-8")


def write_curves_dxf(path: Path, curves: Curves, shape: tuple[int, int]) -> None:
    """Polylines and points on the layers BOUNDARIES, CORNERS and JUNCTIONS. y points up, as in CAD."""
    import ezdxf.filemanagement  # slow to import, and seldom asked for

    height, width = shape

    def upright(points: np.ndarray) -> list[list[float]]:
        return ((points + 0.5) * (1, -1) + (0, height)).round(3).tolist()

    document = ezdxf.filemanagement.new(units=0)
    for layer, color in (("BOUNDARIES", 7), ("CORNERS", 5), ("JUNCTIONS", 1)):
        document.layers.add(layer, color=color)
    space = document.modelspace()
    for points in curves.polylines:
        closed = bool((points[0] == points[-1]).all())
        outline = upright(points[:-1] if closed else points)
        space.add_lwpolyline(outline, "xy", close=closed, dxfattribs={"layer": "BOUNDARIES"})
    for layer, points in (("CORNERS", curves.corners), ("JUNCTIONS", curves.junctions)):
        for point in upright(points):
            space.add_point(point, dxfattribs={"layer": layer})
    document.set_modelspace_vport(max(shape), (width / 2, height / 2))
    with whole_file(path) as scratch:
        document.saveas(scratch)
