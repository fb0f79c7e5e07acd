"""Lengths and scales as drawings print them."""

import re
import unicodedata
from typing import NamedTuple

from cadvision.structures.units import METRES, PAGE_SCALE, page_ratio

_NUMBER = r"\d{1,3}(?:[ ,]\d{3})+(?:\.\d+)?|\d*[.,]\d+|\d+"
_METRIC = re.compile(rf"({_NUMBER}) ?(mm|cm|m|мм|см|м)?\.?", re.IGNORECASE)
_IMPERIAL = re.compile(
    r"""(?:(\d+) ?'[ -]*)?(?:(\d+(?:\.\d+)?)(?![/\d]))?[ -]*(?:(\d+)/([1-9]\d*))? ?(?:"|''?)?"""
)
_QUOTES = str.maketrans({"’": "'", "′": "'", "‘": "'", "”": '"', "“": '"', "⁄": "/"})
_UNITS = METRES | {"мм": METRES["mm"], "см": METRES["cm"], "м": METRES["m"]}


class Length(NamedTuple):
    """``unit`` is in metres, and None for a bare number. ``step`` is the place of the last digit."""

    value: float
    unit: float | None
    step: float


def printed_length(text: str) -> Length | None:
    """The length, if the text is one and nothing else.

    >>> printed_length("2,60"), printed_length("8'-6 1/2\\""), printed_length("D2")
    (Length(value=2.6, unit=None, step=0.01), Length(value=102.5, unit=0.0254, step=0.5), None)
    """
    text = _plain(re.sub(r"(?<=\d)[⁰¹²³⁴-⁹]$", "", text))  # German plans raise the half centimetre
    if found := _METRIC.fullmatch(text):
        value, step = _number(found[1])
        return Length(value, _UNITS[found[2].lower()] if found[2] else None, step) if value else None
    if re.search("['\"]", text) and (found := _IMPERIAL.fullmatch(text)):
        feet, inches, part, parts = (float(group or 0) for group in found.groups())
        value = 12 * feet + inches + part / (parts or 1)
        return Length(value, METRES["in"], 1 / (parts or 1)) if value else None
    return None


def printed_sides(text: str) -> tuple[float, float] | None:
    """The metres of a room's two sides, if the text gives them.

    >>> printed_sides("3.5 X 4 M"), printed_sides("3600×4200"), printed_sides("D 80x210")
    ((3.5, 4.0), (3.6, 4.2), None)
    """
    sides = [printed_length(part) for part in re.split("[xX×х*]", text)]
    if len(sides) != 2 or not (sides[0] and sides[1]):
        return None
    shorter = min(sides[0].value, sides[1].value)
    unit = sides[1].unit or sides[0].unit or METRES["m" if shorter < 30 else "cm" if shorter < 800 else "mm"]
    return sides[0].value * unit, sides[1].value * unit


def noted_ratio(text: str) -> float | None:
    """The scale in a note. Dates, slopes and sheet numbers look alike, so it must be a usual kind of figure.

    >>> noted_ratio("ESCALA 1/50"), noted_ratio("M 1:100 (A3)"), noted_ratio("1/18"), noted_ratio("1/50/2020")
    (50.0, 100.0, None, None)
    """
    found = re.search(rf"(?<![\d/:.])(?:{PAGE_SCALE})(?![\d/:])", _plain(text))
    ratio = page_ratio(found[0]) if found else None
    return ratio if ratio and found and ("=" in found[0] or (ratio >= 20 and ratio % 5 == 0)) else None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", re.sub(r"(?=[¼-¾⅛-⅞])", " ", text)).translate(_QUOTES).strip()


def _number(digits: str) -> tuple[float, float]:
    """A comma before three digits groups thousands. If it was a decimal comma, the unit takes that up."""
    whole, _, decimals = re.sub(r"[ ,](?=\d{3}(?!\d))", "", digits).replace(",", ".").partition(".")
    return float(f"0{whole}.{decimals}"), 10.0 ** -len(decimals)
