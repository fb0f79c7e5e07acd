"""Linear and aligned DIMENSIONs, with the text that is printed on them."""

from fractions import Fraction
from typing import Any

import numpy as np
from ezdxf.math import Vec3

from cadvision.io.readers.dxf.text import TEXTS, Line, paragraphs_of

_ROTATED, _ALIGNED = 0, 1
_ENGINEERING, _ARCHITECTURAL, _FRACTIONAL = 3, 4, 5
_NO_TRAILING_ZEROS = 8


def linear_dimension(entity: Any) -> Line | None:
    """None for one of another kind, or with no text or no length."""
    if entity.dimtype not in (_ROTATED, _ALIGNED):
        return None
    dxf = entity.dxf
    on_line, first, second = (Vec3(dxf.get(name, (0, 0))) for name in ("defpoint", "defpoint2", "defpoint3"))
    if first == second:
        return None
    along = (second - first).normalize()
    if entity.dimtype == _ROTATED:
        along = entity.ocs().to_wcs(Vec3.from_deg_angle(dxf.get("angle", 0)))
    span = along.project(second - first)
    middle = on_line + along.project(first.lerp(second) - on_line)
    text = _drawn_text(entity) or _styled_text(entity, span.magnitude)
    return (text, np.array([middle.xyz, (span / 2).xyz, (0, 0, 0)])) if text and span else None


def _drawn_text(entity: Any) -> str:
    parts = (part for part in entity.get_geometry_block() or () if part.dxftype() in ("TEXT", "MTEXT"))
    return " ".join(text for part in parts for text, _ in TEXTS[part.dxftype()](part))


def _styled_text(entity: Any, length: float) -> str:
    """What a CAD program prints for a dimension that was saved without its picture."""
    style = entity.override()
    value = length * abs(float(style.get("dimlfac", 1)) or 1)
    if step := float(style.get("dimrnd", 0)):
        value = round(value / step) * step
    form, digits = style.get("dimlunit", 2), min(max(int(style.get("dimdec", 2)), 0), 8)
    if form in (_ENGINEERING, _ARCHITECTURAL, _FRACTIONAL):
        number = _imperial(value, form, digits)
    else:
        number = f"{value:.{digits}f}"
        if digits and int(style.get("dimzin", _NO_TRAILING_ZEROS)) & _NO_TRAILING_ZEROS:
            number = number.rstrip("0").rstrip(".")
        number = number.replace(".", chr(int(style.get("dimdsep", 0)) or ord(".")))
    around = str(style.get("dimpost", ""))
    measured = around.replace("<>", number) if "<>" in around else number + around
    content = (entity.dxf.text or "<>").replace("<>", measured)
    return " ".join(text for text, _ in paragraphs_of(content, 1) if text)


def _imperial(inches: float, form: int, digits: int) -> str:
    if form == _ENGINEERING:
        feet, rest = divmod(round(inches, digits), 12)
        return f"{feet:.0f}'-{rest:.{digits}f}\""
    whole, part = divmod(Fraction(round(inches * 2**digits), 2**digits), 1)
    fraction = f" {part}" if part else ""
    return f"{whole}{fraction}" if form == _FRACTIONAL else f"{whole // 12}'-{whole % 12}{fraction}\""
