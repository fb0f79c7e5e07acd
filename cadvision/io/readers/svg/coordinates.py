"""SVG's lengths, transforms and viewports."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cadvision.io.readers.limits import MAX_COORDINATE
from cadvision.io.readers.svg.paths import NUMBER, numbers_in
from cadvision.structures.sheet import Box

PIXELS = {
    "": 1,
    "px": 1,
    "mm": 96 / 25.4,
    "cm": 96 / 2.54,
    "in": 96,
    "pt": 4 / 3,
    "pc": 16,
    "Q": 96 / 101.6,
    "em": 16,
    "ex": 8,
}
_PHYSICAL = ("mm", "cm", "in", "pt", "pc", "Q")
_METRES_PER_PIXEL = 0.0254 / 96
_EVEN_STRETCH = 0.01
_DEGREES = {"deg": 1, "rad": 180 / math.pi, "grad": 0.9, "turn": 360}
_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_ARGUMENT = re.compile(rf"({NUMBER})([a-zQ%]*)")
_LENGTH = re.compile(rf"\s*({NUMBER})\s*({'|'.join(PIXELS)}|%)\s*")
_TRANSFORM = re.compile(r"\b(\w+)\s*\(([^()]*)\)")

Attributes = Mapping[str, str]


class Viewport(NamedTuple):
    """What percentages are shares of."""

    width: float
    height: float

    def lengths(self, attributes: Attributes, *names: str, default: str = "0") -> list[float]:
        return [self.length(attributes.get(name, default), name) for name in names]

    def length(self, text: str, name: str) -> float:
        if not (found := _LENGTH.fullmatch(text)):
            raise ValueError(f"'{text}' is not a length")
        if found[2] != "%":
            return float(found[1]) * PIXELS[found[2]]
        whole = self.width if "x" in name or name == "width" else self.height
        return float(found[1]) / 100 * (math.hypot(*self) / math.sqrt(2) if name == "r" else whole)


def affine(a: float = 1, b: float = 0, c: float = 0, d: float = 1, e: float = 0, f: float = 0) -> np.ndarray:
    """SVG's ``matrix(a b c d e f)`` as 4×4."""
    return np.array([[a, c, 0, e], [b, d, 0, f], [0, 0, 1, 0], [0, 0, 0, 1]], np.float64)


def parse_transform(text: str, viewport: Viewport) -> np.ndarray:
    """An attribute's or CSS's, whose numbers have units."""
    matrix = affine()
    for name, arguments in _TRANSFORM.findall(text):
        axes = "y" if name.endswith("Y") else "xy"
        values = [
            float(number) * _DEGREES[unit]
            if unit in _DEGREES
            else viewport.length(number + unit, axes[place % len(axes)])
            for place, (number, unit) in enumerate(_ARGUMENT.findall(arguments))
        ]
        matrix = matrix @ _step(name, values)
    return matrix


def transform_origin(text: str, box: tuple[float, ...]) -> tuple[float, float]:
    """In a box of x, y, width and height."""
    first, second, *_ = *text.lower().split(), "center", "center"
    if first in ("top", "bottom") or second in ("left", "right"):
        first, second = second, first
    x, y = (
        Viewport(*box[2:]).length(_SIDES.get(word, word), axis)
        for word, axis in ((first, "x"), (second, "y"))
    )
    return box[0] + x, box[1] + y


def _step(name: str, values: list[float]) -> np.ndarray:
    match name, values:
        case "matrix", [_, _, _, _, _, _]:
            return affine(*values)
        case "matrix3d", [a, b, _, _, c, d, _, _, _, _, _, _, e, f, _, _]:
            return affine(a, b, c, d, e, f)
        case "translateY", [y]:
            return affine(f=y)
        case "scaleX", [x]:
            return affine(a=x)
        case "scaleY", [y]:
            return affine(d=y)
        case "translateZ" | "scaleZ", [_]:
            return affine()
        case "translate" | "translateX" | "translate3d", [x, *rest]:
            return affine(e=x, f=rest[0] if rest else 0)
        case "scale" | "scale3d", [x, *rest]:
            return affine(a=x, d=rest[0] if rest else x)
        case "rotate" | "rotateZ", [degrees, *pivot]:
            x, y = pivot or (0, 0)
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            return affine(cos, sin, -sin, cos, x - x * cos + y * sin, y - x * sin - y * cos)
        case "skew" | "skewX", [degrees, *rest]:
            return affine(b=math.tan(math.radians(sum(rest))), c=math.tan(math.radians(degrees)))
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


def page_of(root: Attributes) -> tuple[Box | None, float | None]:
    """The edges of what shows, and the metres of paper in a user unit, as far as the root says them."""
    box, size, physical = view_box(root), [], False
    for name in ("width", "height"):
        found = _LENGTH.fullmatch(root.get(name, ""))
        if found and found[2] != "%" and 0 < float(found[1]) < MAX_COORDINATE:
            size.append(float(found[1]) * PIXELS[found[2]])
            physical |= found[2] in _PHYSICAL
        else:
            size.append(0)
    width, height = size
    if box:
        width, height = (
            width or height * box[2] / box[3] or box[2],
            height or width * box[3] / box[2] or box[3],
        )
    fit = fit_view_box(root, width, height)
    across, down, left, top = fit[[0, 1, 0, 1], [0, 1, 3, 3]].tolist()
    if not (1 / MAX_COORDINATE < min(across, down) <= max(across, down) < MAX_COORDINATE):
        return None, None
    if not math.isclose(across, down, rel_tol=_EVEN_STRETCH):
        physical = False
    edges = -left / across, -top / down, (width - left) / across, (height - top) / down
    return edges if width and height else None, math.sqrt(
        across * down
    ) * _METRES_PER_PIXEL if physical else None
