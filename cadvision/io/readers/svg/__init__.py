"""SVG drawings, FloorPlanCAD's among them."""

from cadvision.io.readers.svg.reader import read_svg

__all__ = ["read_svg"]
