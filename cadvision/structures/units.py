"""Units of length that drawings come in."""

import math
import re

from cadvision.errors import CadvisionError, UsageError

METRES = {"mm": 0.001, "cm": 0.01, "m": 1.0, "in": 0.0254, "ft": 0.3048}


_RATIO = re.compile(r"1\s*[:/]\s*(\d+(?:\.\d+)?)")
_INCHES_TO_FEET = re.compile(
    r"""(?:(\d+)[ -]+(?=\d+/))?(\d+(?:\.\d+)?)(?:/([1-9]\d*))?\s*(?:"|”|″|''|in)?"""
    r"""\s*=\s*([1-9]\d*)\s*(?:'|’|′|ft)"""
    r"""(?:\s*-?\s*0\s*(?:"|”|″|'')?)?"""
)
PAGE_SCALE = f"{_INCHES_TO_FEET.pattern}|{_RATIO.pattern}"
_INCH_SCALES = {24: "1/2", 32: "3/8", 48: "1/4", 64: "3/16", 96: "1/8", 128: "3/32", 192: "1/16"}


def page_ratio(text: str) -> float | None:
    """How many times larger the building is than its plot, if ``text`` says so.

    >>> page_ratio("1:100"), page_ratio("1/4\\"=1'"), page_ratio("mm")
    (100.0, 48.0, None)
    """
    if found := _RATIO.fullmatch(text.strip()):
        return float(found[1]) or None
    if found := _INCHES_TO_FEET.fullmatch(text.strip()):
        inches = int(found[1] or 0) + float(found[2]) / int(found[3] or 1)
        return 12 * int(found[4]) / inches if inches else None
    return None


def metres_per(units: str | float, paper: float | None = None) -> float:
    """Metres in one drawing unit, given a unit's name, that number itself, or a page's scale.

    Args:
        paper: The metres of paper in one drawing unit, which a page's scale needs.

    >>> metres_per("ft"), metres_per("0.05"), metres_per("1:50", paper=0.001)
    (0.3048, 0.05, 0.05)
    """
    if ratio := page_ratio(str(units)):
        if paper is None:
            raise CadvisionError(
                f"does not say how large its paper is, so {units} means nothing for it. "
                "Give --units a unit, or the metres in one drawing unit or pixel."
            )
        return ratio * paper
    try:
        metres = METRES.get(str(units).lower()) or float(str(units).removesuffix(" m"))
    except ValueError:
        metres = math.nan
    if not 1e-7 <= metres <= 1e3:
        raise UsageError(
            f"'{units}' is not a unit. Give {', '.join(METRES)}, a scale such as 1:100, "
            "or the metres in one drawing unit."
        )
    return metres


def check_units(units: str | float | None) -> None:
    """Refuse what is no unit for any file, before a file is read."""
    if units is not None:
        metres_per(units, paper=1.0)


def scale_name(metres: float, paper: float | None) -> str:
    """As ``metres_per`` reads it back: a page's scale if the size of its paper is known, or else the unit.

    >>> scale_name(0.1, 0.001), scale_name(0.048, 0.001), scale_name(0.01, None)
    ('1:100', '1/4"=1\\'', 'cm')
    """
    if paper is None:
        return unit_name(metres)
    ratio = float(f"{metres / paper:.4g}")
    return f"{_INCH_SCALES[int(ratio)]}\"=1'" if ratio in _INCH_SCALES else f"1:{ratio:.10g}"


def unit_name(metres: float) -> str:
    return next((name for name in METRES if math.isclose(METRES[name], metres)), f"{metres:.4g} m")
