"""``text`` and its ``tspan``s, as lines."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cadvision.io.readers.lettering import text_width
from cadvision.io.readers.svg.coordinates import Viewport
from cadvision.io.readers.svg.styles import Style

_CAPITAL = 0.7
"""Its height, over the font's size."""
_BEFORE_ANCHOR = {"middle": 0.5, "end": 1.0}
_ABOVE_ANCHOR = {"middle": 0.0, "central": 0.0, "hanging": -0.5, "text-before-edge": -0.8}
"""The middle of a capital, in its heights, by ``dominant-baseline``."""
_WIDEST_SPACE = 2.0
"""In capital heights. A wider gap in a line parts two texts."""

StyleOf = Callable[[Any, Style], Style | None]
"""An element's style under its parent's, or None if it is not displayed."""


@dataclass
class _Line:
    """``left`` and ``right`` are where it would lie if it started at its anchor."""

    style: Style
    left: float
    right: float
    y: float
    text: str = ""

    @property
    def height(self) -> float:
        return _CAPITAL * self.style.font_size


def lines_of(
    text: Any, style: Style, viewport: Viewport, style_of: StyleOf
) -> Iterator[tuple[str, np.ndarray]]:
    """Each line's text and frame, as in ``Note``."""
    lines: list[_Line] = []
    x = y = 0.0
    for positions, own, words in _runs(text, style, style_of):
        xs, ys, dx, dy = (_lengths(positions, name, own, viewport) for name in ("x", "y", "dx", "dy"))
        x, y = (xs or [x])[0] + sum(dx[:1]), (ys or [y])[0] + sum(dy[:1])
        if not (words.strip() or (lines and not xs)) or not (own.fill_paint() or own.stroke_paint()):
            continue
        line = lines[-1] if lines else None
        level = line and abs(y - line.y) < line.height * (0.1 if xs else 0.9)  # A raised digit has no x.
        if not (line and level and -line.height < x - line.right < _WIDEST_SPACE * line.height):
            lines.append(line := _Line(own, x, x, y))
        elif x - line.right > line.height / 2:
            line.text += " "
        # PDF conversions give every letter its own x.
        x = (xs[-1] if len(xs) > 1 else x) + _CAPITAL * own.font_size * text_width(
            words[max(len(xs) - 1, 0) :]
        )
        line.text, line.right = line.text + words, x
    for line in lines:
        if plain := " ".join(line.text.split()):
            width, style = line.right - line.left, line.style
            across = line.left + width * (0.5 - _BEFORE_ANCHOR.get(style.text_anchor, 0))
            down = line.y - line.height * _ABOVE_ANCHOR.get(style.dominant_baseline, 0.5)
            yield plain, np.array([(across, down, 0), (1, 0, 0), (0, -line.height, 0)])


def _runs(element: Any, style: Style, style_of: StyleOf) -> Iterator[tuple[Any, Style, str]]:
    """Each stretch of characters, with the attributes that place it and its style."""
    waiting: list[tuple[Any, Style, bool]] = [(element, style, False)]
    while waiting:
        element, style, is_tail = waiting.pop()
        words = (element.tail if is_tail else element.text) or ""
        spaced = " " * words[:1].isspace() + " ".join(words.split()) + " " * words.lstrip()[-1:].isspace()
        yield {} if is_tail else element.attrib, style, spaced
        for child in () if is_tail else reversed(element):
            waiting.append((child, style, True))
            if str(child.tag).rpartition("}")[2] in ("tspan", "a") and (own := style_of(child, style)):
                waiting.append((child, own, False))


def _lengths(positions: Any, name: str, style: Style, viewport: Viewport) -> list[float]:
    return [
        float(text[:-2]) * style.font_size if text.endswith("em") else viewport.length(text, name)
        for text in positions.get(name, "").replace(",", " ").split()
    ]
