"""The scales that a file of each kind may have, and how likely each is before anything is measured."""

from collections import Counter
from typing import NamedTuple

from cadvision.analysis.notation import noted_ratio
from cadvision.structures.sheet import Paper, Sheet
from cadvision.structures.units import METRES

_UNITS = {"mm": 0.45, "m": 0.3, "cm": 0.12, "in": 0.1, "ft": 0.03}
_ROUND_FACTORS = {
    1: 1,
    2: 0.006,
    0.5: 0.006,
    10: 0.002,
    0.1: 0.002,
    4: 0.002,
    0.25: 0.002,
    5: 0.002,
    0.2: 0.002,
}
"""A plan at 1:200 on a sheet that is plotted at 1:100, and so on."""
_RATIOS = {50: 0.12, 100: 0.2, 200: 0.08, 48: 0.05, 96: 0.03}
_RARER_RATIOS = (1, 10, 20, 25, 75, 125, 150, 250, 300, 400, 500, 1000, 24, 32, 64, 128, 192)
_HEADER_ODDS, _NOTE_ODDS, _VIEWPORT_ODDS = 3.0, 0.4, 30.0
_ODD_UNIT_DENSITY, _FITTED_PAGE_DENSITY = 0.003, 0.2


class Candidate(NamedTuple):
    """``claim`` names what in the file speaks for it, and ``exact`` is whether that rules out a near miss."""

    metres: float
    odds: float
    claim: str = ""
    exact: bool = False


def candidates(sheet: Sheet) -> tuple[list[Candidate], float]:
    """The round scales, and the odds of any other for each unit of its logarithm."""
    if sheet.paper is not None:
        return _on_paper(sheet, sheet.paper), _FITTED_PAGE_DENSITY
    found = [
        Candidate(METRES[unit] * factor, odds * share, exact=factor == 1)
        for unit, odds in _UNITS.items()
        for factor, share in _ROUND_FACTORS.items()
    ]
    if header := sheet.header_unit:
        usual = sum(candidate.odds for candidate in found if candidate.metres == header)
        found.append(Candidate(header, (_HEADER_ODDS - 1) * max(usual, 0.05), "the header", True))
    return found, _ODD_UNIT_DENSITY


def _on_paper(sheet: Sheet, paper: Paper) -> list[Candidate]:
    """A note is no proof, since a plot that is fitted to its page keeps it."""
    found = [
        Candidate(METRES[unit] * viewport.model_units, odds * _VIEWPORT_ODDS, "the page's viewport", True)
        for viewport in paper.viewports
        for unit, odds in _UNITS.items()
    ]
    if paper.render is None:  # An SVG may keep the units of the CAD file that it came from.
        found += [Candidate(METRES[unit], odds, exact=True) for unit, odds in _UNITS.items()]
    if size := paper.metres_per_unit:
        ratios = dict.fromkeys(_RARER_RATIOS, 0.006) | _RATIOS
        found += [Candidate(size * ratio, odds) for ratio, odds in ratios.items()]
        notes = Counter(ratio for text in sheet.texts if (ratio := noted_ratio(text.text)))
        found += [Candidate(size * ratio, _NOTE_ODDS, "the scale note") for ratio in notes]
    return found
