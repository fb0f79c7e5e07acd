"""The DXF entities that are lettering, as lines of plain text."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from ezdxf.math import Z_AXIS, Vec3
from ezdxf.tools.text import MTextContext, MTextParser, TokenType, plain_text

from cadvision.io.readers.dxf.document import plain_name
from cadvision.io.readers.lettering import text_width

Line = tuple[str, np.ndarray]
"""Text and its frame, as in ``Note``."""

_LINE_PITCH = 5 / 3
_SURELY_WRAPPED = 1.3
"""How much wider than its column a paragraph must seem, since its width is only estimated."""
_MIDDLE_ABOVE_ANCHOR = {0: 0.5, 1: 0.8, 2: 0.0, 3: -0.5}
"""By vertical alignment: baseline, bottom, middle and top. In capital heights."""
_ALIGNED, _MIDDLE, _FIT = 3, 4, 5
_BACKWARD, _UPSIDE_DOWN = 2, 4
_BREAKS = (TokenType.NEW_PARAGRAPH, TokenType.NEW_COLUMN, TokenType.WRAP_AT_DIMLINE)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def _decoded(content: str) -> str:
    return re.sub(r"%%(\d{3})", lambda code: chr(int(code[1])), plain_name(content))


def _text(entity: Any) -> Iterator[Line]:
    dxf = entity.dxf
    if not (text := " ".join(plain_text(_decoded(dxf.text)).split())):
        return
    along, anchor = Vec3.from_deg_angle(dxf.rotation), dxf.insert
    right, above = 0.5, _MIDDLE_ABOVE_ANCHOR.get(dxf.valign, 0.5)
    if dxf.halign in (_ALIGNED, _FIT) and not anchor.isclose(end := dxf.get("align_point", anchor)):
        along, anchor, right = (end - anchor).normalize(), anchor.lerp(end), 0.0
    elif dxf.halign or dxf.valign:
        anchor, right = dxf.get("align_point", anchor), {0: 0.5, 2: -0.5}.get(dxf.halign, 0.0)
        above = 0.0 if dxf.halign == _MIDDLE else above
    up = along.orthogonal() * dxf.height * (-1 if dxf.text_generation_flag & _UPSIDE_DOWN else 1)
    along *= -1 if dxf.text_generation_flag & _BACKWARD else 1
    middle = anchor + along * (right * text_width(text) * dxf.height * dxf.width) + up * above
    yield text, np.array([point.xyz for point in entity.ocs().points_to_wcs([middle, along, up])])


def _attribute(entity: Any) -> Iterator[Line]:
    if entity.has_embedded_mtext_entity:
        return _mtext(entity.virtual_mtext_entity())
    return _text(entity)


def _mtext(entity: Any) -> Iterator[Line]:
    dxf = entity.dxf
    along = entity.get_text_direction().normalize()
    axes = np.array([dxf.insert.xyz, along.xyz, dxf.extrusion.cross(along).normalize().xyz])
    paragraphs = paragraphs_of(entity.text, dxf.char_height)
    return _set(paragraphs, axes, dxf.attachment_point, dxf.get("width", 0), dxf.line_spacing_factor)


def _multileader(entity: Any) -> Iterator[Line]:
    """Its text or, if it ends in a block such as a door's tag, that block's attributes."""
    context = entity.context
    if text := context.mtext:
        along = text.text_direction.normalize()
        axes = np.array([text.insert.xyz, along.xyz, Z_AXIS.cross(along).xyz])
        paragraphs = paragraphs_of(text.default_content, context.char_height)
        yield from _set(paragraphs, axes, text.alignment, text.width, text.line_spacing_factor)
    elif context.block:
        paragraphs = paragraphs_of(r"\P".join(a.text for a in entity.block_attribs), context.char_height)
        yield from _set(paragraphs, np.array([context.block.insert.xyz, (1, 0, 0), (0, 1, 0)]), 5, 0, 1)


def paragraphs_of(content: str, height: float) -> list[tuple[str, float]]:
    """Each paragraph of MTEXT without its codes, and the height of its tallest word."""
    context = MTextContext()
    context.cap_height = height
    paragraphs: list[list[tuple[str, float]]] = [[]]
    for token in MTextParser(_decoded(content), context):
        if token.type in _BREAKS:
            paragraphs.append([])
        elif token.type == TokenType.WORD:
            paragraphs[-1].append((token.data, token.ctx.cap_height))
        else:
            paragraphs[-1].append((_unstacked(*token.data) if token.type == TokenType.STACK else " ", 0.0))
    return [
        (
            " ".join("".join(word for word, _ in words).split()),
            max((h for _, h in words), default=0) or height,
        )
        for words in paragraphs
    ]


def _unstacked(upper: str, lower: str, divider: str) -> str:
    """The space keeps 6½ from reading as 61/2."""
    upper, lower = upper.strip(), lower.strip()
    return f" {upper}/{lower}" if upper and lower else upper.translate(_RAISED) + lower


def _set(
    paragraphs: list[tuple[str, float]], axes: np.ndarray, attachment: int, column: float, spacing: float
) -> Iterator[Line]:
    """Stack paragraphs at an anchor. One that wraps stays whole, at the middle of its rows.

    Args:
        axes: 3×3, in rows: the anchor, and unit vectors along and up.
        attachment: Where the anchor is, from 1 (top left) to 9 (bottom right).
    """
    placed, depth = [], 0.0
    for number, (text, height) in enumerate(paragraphs):
        width, pitch, rows = text_width(text) * height, _LINE_PITCH * spacing * height, 1
        if 0 < column < width / _SURELY_WRAPPED and " " in text:
            width, rows = column, min(math.ceil(width / column), text.count(" ") + 1)
        top = depth + (pitch - height if number else 0)
        depth = top + height + (rows - 1) * pitch
        placed.append((text, width, height, (top + depth) / 2))
    down, across = divmod(attachment - 1, 3)
    for text, width, height, middle in placed:
        if text:
            offsets = [[1, width * (1 - across) / 2, depth * down / 2 - middle], [0, 1, 0], [0, 0, height]]
            yield text, offsets @ axes


TEXTS: dict[str, Callable[[Any], Iterator[Line]]] = {
    "TEXT": _text,
    "MTEXT": _mtext,
    "ATTRIB": _attribute,
    "ATTDEF": _attribute,
    "MULTILEADER": _multileader,
    "MLEADER": _multileader,
}
