"""The computed style of an element, as far as it decides what shows."""

import re
from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from tinycss2.color4 import parse_color

from cadvision.io.readers.svg.coordinates import Viewport
from cadvision.io.readers.svg.paths import NUMBER

_FONT_SIZE = re.compile(rf"{NUMBER}(?:px|pt|pc|mm|cm|in|r?em|%)")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_LINK = re.compile(r"url\(\s*['\"]?#([^'\")]*)")
_FAINTEST = 0.004
"""Less opacity than this does not change a pixel of 8 bits."""
_NEARLY_WHITE = 0.99


class Paint(NamedTuple):
    """``colour`` is red, green and blue from 0 to 1, or else the value as text, such as a pattern's link."""

    colour: Hashable
    alpha: float


class Style(NamedTuple):
    """What an element's children inherit.

    Attributes:
        opacity: The product of its own and that of all around it.
        variables: CSS's custom properties.
    """

    visibility: str = "visible"
    color: str = "black"
    fill: str = "black"
    stroke: str = "none"
    fill_rule: str = "nonzero"
    text_anchor: str = "start"
    dominant_baseline: str = "auto"
    opacity: float = 1.0
    fill_opacity: float = 1.0
    stroke_opacity: float = 1.0
    stroke_width: float = 1.0
    font_size: float = 16.0
    variables: tuple[tuple[str, str], ...] = ()

    def under(self, declared: Mapping[str, str], viewport: Viewport) -> "Style":
        """A child's style. A value that makes no sense is passed over, as in a browser."""
        variables = dict(self.variables) | {k: v for k, v in declared.items() if k.startswith("--")}
        changes: dict = {"variables": tuple(variables.items())}
        for name, text in declared.items():
            value = _VARIABLE.sub(lambda use: variables.get(use[1], use[2] or "").strip(), text)
            field = name.replace("-", "_")
            if value.lower() in ("inherit", "unset", ""):
                continue
            with suppress(ValueError):
                if field.endswith("opacity"):
                    share = float(value.removesuffix("%")) / (100 if value.endswith("%") else 1)
                    changes[field] = min(1, max(0, share)) * (self.opacity if field == "opacity" else 1)
                elif field == "stroke_width":
                    changes[field] = max(0, viewport.length(value, "r"))
                elif field in ("font", "font_size"):
                    size = found[0] if (found := _FONT_SIZE.search(value)) else value
                    relative = re.sub(r"(?<!r)em$", "e2%", size).replace("rem", "em")
                    changes["font_size"] = Viewport(self.font_size, 0).length(relative, "x")
                elif field in Style._fields[:7]:
                    changes[field] = value if "url(" in value else value.lower()
        return self._replace(**changes)

    def fill_paint(self) -> Paint | None:
        return self._paint(self.fill, self.fill_opacity)

    def stroke_paint(self) -> Paint | None:
        return self._paint(self.stroke, self.stroke_opacity) if self.stroke_width else None

    def _paint(self, value: str, opacity: float) -> Paint | None:
        colour, alpha = paint_of(self.color if value == "currentcolor" else value)
        alpha *= opacity * self.opacity
        return Paint(colour, alpha) if alpha > _FAINTEST and self.visibility == "visible" else None


@lru_cache(1024)
def paint_of(value: str) -> Paint:
    colour = parse_color(value)
    if colour is None or isinstance(colour, str) or colour.space not in ("srgb", "hsl", "hwb"):
        return Paint(value, float(value != "none"))
    parts = tuple(round(part or 0, 3) for part in colour.to("srgb").coordinates)
    return Paint((1.0, 1.0, 1.0) if min(parts) >= _NEARLY_WHITE else parts, colour.alpha)


def link_in(value: str) -> str | None:
    """The id in ``url(#id)``."""
    return found[1] if (found := _LINK.match(value)) else None
