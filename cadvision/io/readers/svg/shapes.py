"""The SVG elements that are lines and curves, drawn into a block."""

import math
import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from cadvision.io.readers.blocks import Block
from cadvision.io.readers.svg.coordinates import Attributes, Viewport
from cadvision.io.readers.svg.floorplancad import CHAIN
from cadvision.io.readers.svg.paths import draw_path, numbers_in


def _path(block: Block, attributes: Attributes, viewport: Viewport) -> None:
    data = attributes.get("d", "")
    if CHAIN in attributes and re.fullmatch(r"M[-\d., eL]*", data):
        points = np.reshape(numbers_in(data[1:].replace("L", " ")), (-1, 2))
        if len(points) > 1:
            block.chain(np.pad(points, ((0, 0), (0, 1))))
    else:
        draw_path(block, data)


def _line(block: Block, attributes: Attributes, viewport: Viewport) -> None:
    x0, y0, x1, y1 = viewport.lengths(attributes, "x1", "y1", "x2", "y2")
    block.line([x0, y0, 0, x1, y1, 0])


def _polyline(block: Block, attributes: Attributes, viewport: Viewport) -> None:
    draw_path(block, "M" + attributes.get("points", ""))


def _polygon(block: Block, attributes: Attributes, viewport: Viewport) -> None:
    draw_path(block, "M" + attributes.get("points", "") + "Z")


def _circle(block: Block, attributes: Attributes, viewport: Viewport) -> None:
    x, y, radius = viewport.lengths(attributes, "cx", "cy", "r")
    block.arc((x, y, 0), (radius, 0, 0), (0, radius, 0))


def _radii(attributes: Attributes, viewport: Viewport) -> list[float]:
    """One radius stands for both."""
    given = [name for name in ("rx", "ry") if attributes.get(name, "auto") != "auto"]
    return viewport.lengths(attributes, given[0], given[-1]) if given else [0, 0]


def _ellipse(block: Block, attributes: Attributes, viewport: Viewport) -> None:
    (x, y), (rx, ry) = viewport.lengths(attributes, "cx", "cy"), _radii(attributes, viewport)
    block.arc((x, y, 0), (rx, 0, 0), (0, ry, 0))


def _rect(block: Block, attributes: Attributes, viewport: Viewport) -> None:
    x, y, width, height = viewport.lengths(attributes, "x", "y", "width", "height")
    if min(width, height) <= 0:
        block.skipped["degenerate"] += 1
        return
    rx, ry = _radii(attributes, viewport)
    rx, ry = (min(rx, width / 2), min(ry, height / 2)) if min(rx, ry) > 0 else (0, 0)
    left, top, right, bottom = x + rx, y + ry, x + width - rx, y + height - ry
    centres = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    outwards = [(0, -ry), (rx, 0), (0, ry), (-rx, 0)]
    for side, (((x0, y0), (x1, y1)), (dx, dy)) in enumerate(zip(pairwise(centres), outwards)):
        if (x0, y0) != (x1, y1):
            block.line([x0 + dx, y0 + dy, 0, x1 + dx, y1 + dy, 0])
        if rx:
            block.arc((x1, y1, 0), (rx, 0, 0), (0, ry, 0), (side - 1) * math.pi / 2, math.pi / 2)


SHAPES: dict[str, Callable[[Block, Attributes, Viewport], None]] = {
    "path": _path,
    "line": _line,
    "polyline": _polyline,
    "polygon": _polygon,
    "circle": _circle,
    "ellipse": _ellipse,
    "rect": _rect,
}
