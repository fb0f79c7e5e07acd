"""SVG's lengths, transforms and viewports."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cadvision.io.readers.limits import MAX_COORDINATE
from cadvision.io.readers.svg.paths import NUMBER, numbers_in

PIXELS = {
    "": 1,
    "px": 1,
    "mm": 96 / 25.4,
    "cm": 96 / 2.54,
    "in": 96,
    "pt": 4 / 3,
    "pc": 16,
    "em": 16,
    "ex": 8,
}
_LENGTH = re.compile(rf"\s*({NUMBER})\s*({'|'.join(PIXELS)}|%)\s*")
_TRANSFORM = re.compile(r"\b(\w+)\s*\(([^()]*)\)")

Attributes = Mapping[str, str]


class Viewport(NamedTuple):
    """What percentages are shares of."""

    width: float
    height: float

    def lengths(self, attributes: Attributes, *names: str, default: str = "0") -> list[float]:
        return [self._length(attributes.get(name, default), name) for name in names]

    def _length(self, text: str, name: str) -> float:
        if not (found := _LENGTH.fullmatch(text)):
            raise ValueError(f"'{text}' is not a length")
        if found[2] != "%":
            return float(found[1]) * PIXELS[found[2]]
        whole = self.width if "x" in name or name == "width" else self.height
        return float(found[1]) / 100 * (math.hypot(*self) / math.sqrt(2) if name == "r" else whole)


def affine(a: float = 1, b: float = 0, c: float = 0, d: float = 1, e: float = 0, f: float = 0) -> np.ndarray:
    """SVG's ``matrix(a b c d e f)`` as 4×4."""
    return np.array([[a, c, 0, e], [b, d, 0, f], [0, 0, 1, 0], [0, 0, 0, 1]], np.float64)


def parse_transform(text: str) -> np.ndarray:
    matrix = affine()
    for name, arguments in _TRANSFORM.findall(text):
        matrix = matrix @ _step(name, numbers_in(arguments))
    return matrix


def _step(name: str, values: list[float]) -> np.ndarray:
    match name, values:
        case "matrix", [_, _, _, _, _, _]:
            return affine(*values)
        case "translate", [x, *rest]:
            return affine(e=x, f=rest[0] if rest else 0)
        case "scale", [x, *rest]:
            return affine(a=x, d=rest[0] if rest else x)
        case "rotate", [degrees, *pivot]:
            x, y = pivot or (0, 0)
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            return affine(cos, sin, -sin, cos, x - x * cos + y * sin, y - x * sin - y * cos)
        case "skewX", [degrees]:
            return affine(c=math.tan(math.radians(degrees)))
        case "skewY", [degrees]:
            return affine(b=math.tan(math.radians(degrees)))
    raise ValueError(f"'{name}' is not a transform")


def view_box(attributes: Attributes) -> list[float] | None:
    """x, y, width and height."""
    box = numbers_in(attributes.get("viewBox", ""))
    return box if len(box) == 4 and sum(map(abs, box)) < MAX_COORDINATE and min(box[2:]) > 0 else None


def fit_view_box(attributes: Attributes, width: float, height: float) -> np.ndarray:
    """The map from inside a nested ``svg`` or a ``symbol`` to a viewport of this size."""
    if not (box := view_box(attributes)):
        return affine()
    rule = attributes.get("preserveAspectRatio", "")
    across, down = width / box[2], height / box[3]
    if "none" not in rule:
        across = down = max(across, down) if "slice" in rule else min(across, down)
    x, y = (0 if f"{axis}Min" in rule else 1 if f"{axis}Max" in rule else 0.5 for axis in "xY")
    left, top = x * (width - box[2] * across), y * (height - box[3] * down)
    return affine(a=across, d=down, e=left - box[0] * across, f=top - box[1] * down)


def printed_scale(root: Attributes) -> float | None:
    """Metres of paper per user unit, if the page has a physical size."""
    width, box = _LENGTH.fullmatch(root.get("width", "")), view_box(root)
    if not (box and width and width[2] in ("mm", "cm", "in") and float(width[1]) > 0):
        return None
    return float(width[1]) * PIXELS[width[2]] * 0.0254 / 96 / box[2]
